// Keeps the screen on, since nobody touches the laptop during a game, nor a phone while they mime.

const FRAME_MS = 1000;

export function keepScreenAwake() {
  const hold = navigator.wakeLock ? () => navigator.wakeLock.request() : blankVideo();
  const request = () => document.hidden || hold().catch(() => {}); // it may need a tap first
  document.addEventListener("visibilitychange", request);
  addEventListener("pointerup", request);
  request();
}

/**
 * Wake Lock needs HTTPS or localhost, but a playing video keeps a screen on too. Chromium and
 * Firefox accept a live stream that is in view. WebKit also wants a sound track that is not muted.
 */
function blankVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const paint = canvas.getContext("2d");
  const stream = canvas.captureStream();
  setInterval(() => paint.fillRect(0, 0, 2, 2), FRAME_MS);
  if (navigator.audioSession) {
    navigator.audioSession.type = "ambient"; // so that the phone's music plays on
    stream.addTrack(new AudioContext().createMediaStreamDestination().stream.getAudioTracks()[0]);
  }
  const video = Object.assign(document.createElement("video"), {
    className: "awake",
    ariaHidden: "true",
    playsInline: true,
    muted: !navigator.audioSession,
    srcObject: stream,
  });
  document.body.append(video);
  return () => video.play();
}
