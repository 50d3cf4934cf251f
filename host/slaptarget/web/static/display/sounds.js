// Time's Up!'s ticks and buzzer, synthesised.

import { HURRY_S } from "../core/countdown.js";

const OUT_OF_TIME_MS = 1000;

let audio = null;

export const soundsAreOn = () => audio !== null;

export function enableSounds() {
  audio = new AudioContext();
}

function tone(type, frequency, lengthS, volume) {
  if (!audio) return;
  const now = audio.currentTime;
  const oscillator = new OscillatorNode(audio, { type, frequency });
  const envelope = new GainNode(audio, { gain: volume });
  envelope.gain.setTargetAtTime(0, now + lengthS * 0.7, lengthS * 0.06);
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(now);
  oscillator.stop(now + lengthS);
}

export function tick(secondsLeft) {
  if (secondsLeft > HURRY_S) tone("triangle", 700, 0.03, 0.1);
  else if (secondsLeft > 0) tone("triangle", 1100, 0.07, 0.4);
}

/** The buzzer waits for the daemon's word that the turn is over: its clock is the one that counts. */
export function soundChanges(before, game, remainingMs) {
  if (before?.phase !== "turn" || !game) return;
  if (game.phase !== "turn") {
    if (remainingMs < OUT_OF_TIME_MS) tone("sawtooth", 150, 0.9, 0.35);
  } else if (game.found > before.found) tone("sine", 1320, 0.18, 0.3);
  else if (game.face_down > before.face_down) tone("sine", 260, 0.15, 0.3);
}
