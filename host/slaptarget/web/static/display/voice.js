// Speaks the captions, while the daemon names this page as the one voice.
// When a speech fails, the page withdraws its offer, and the daemon has it said another way.

import { page, redraw, send } from "../core/page.js";

const FASTEST_MS_A_CHARACTER = 10; // ordinary speech takes about 65
const SLOWEST_MS_A_CHARACTER = 140;
const SILENCE_MS = 2500;
const MOST_BROKEN = 2; // after that it is the engine, which may list hundreds of voices

const synthesis = window.speechSynthesis;
const broken = new Set();

let isEnabled = false;
/** Safari drops every utterance, with no event, until it has been given one inside a tap. */
let hasSpokenInATap = false;
let offered = false;
let wasVoice = false;
let batch = null;
let watchdog;
/** Held until spoken: a browser may collect an utterance, and never report its end. */
let utterances = [];

/** The browser has refused to speak until it is tapped. */
export const voiceAwaitsATap = () => Boolean(synthesis) && !isEnabled;

export function enableVoice() {
  isEnabled = true;
  offerVoice();
  redraw();
}

synthesis?.addEventListener("voiceschanged", offerVoice);
for (const type of ["click", "keyup"]) addEventListener(type, onTap);

function onTap() {
  if (hasSpokenInATap || !synthesis || navigator.userActivation?.hasBeenActive === false) return;
  hasSpokenInATap = true;
  synthesis.speak(new SpeechSynthesisUtterance(""));
  enableVoice();
}

/** Any other would be sent the players' names. Firefox does not mark Linux's own voices as local. */
const isLocal = (voice) => voice.localService || voice.voiceURI?.startsWith("urn:moz-tts:speechd:");

function bestVoice() {
  const voices = (synthesis?.getVoices() ?? [])
    .filter(({ lang, name }) => lang.split(/[-_]/)[0] === page.view.language && !broken.has(name))
    .filter(isLocal);
  return broken.size < MOST_BROKEN && (voices.find((voice) => voice.default) ?? voices[0]);
}

function offerVoice() {
  if (page.view) offer(isEnabled && Boolean(bestVoice()));
}

function offer(canSpeak) {
  if (canSpeak !== offered && send("voice", { can_speak: canSpeak })) offered = canSpeak;
}

/** Call with each view. What was said before this page connected is not said again. */
export function followCaptions(isFirst) {
  const { captions, speaker } = page.view;
  const isVoice = page.you.is_voice;
  // The daemon forgets the offer of a page that has left, or that froze in mid-sentence.
  if (isFirst || (wasVoice && !isVoice)) offered = false;
  wasVoice = isVoice;
  offerVoice();
  const isNew = captions[0]?.id !== batch;
  batch = captions[0]?.id;
  if (isNew || !isVoice) hush();
  if (isNew && isVoice && speaker === "browser" && !isFirst) speak(captions);
}

function hush() {
  clearTimeout(watchdog);
  if (utterances.length === 0) return;
  // Some browsers report a cancelled utterance as ended, which would open the slapping.
  for (const one of utterances) one.onstart = one.onend = one.onerror = null;
  utterances = [];
  synthesis.cancel();
}

function giveUp(voice, error) {
  if (error === "not-allowed" || (error === "silent" && !hasSpokenInATap)) {
    isEnabled = hasSpokenInATap = false;
  } else if (!["interrupted", "canceled"].includes(error)) {
    broken.add(voice.name);
  }
  hush();
  offer(false);
}

function speak(captions) {
  const voice = bestVoice();
  if (!voice || captions.length === 0) return;
  let turnMs;
  const expectEvent = (withinMs) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, withinMs, voice, "silent");
  };
  const awaitStart = () => {
    turnMs = performance.now();
    expectEvent(SILENCE_MS);
  };
  utterances = captions.map(({ id, speech, narration }) => {
    // Some engines take angle brackets for speech markup.
    const utterance = new SpeechSynthesisUtterance(speech.replace(/[<>]/g, " "));
    utterance.onstart = () => expectEvent(SILENCE_MS + speech.length * SLOWEST_MS_A_CHARACTER);
    utterance.onerror = ({ error }) => giveUp(voice, error);
    utterance.onend = () => {
      // Some engines that cannot speak report no error, only an end that comes at once.
      const isTooSoon = performance.now() - turnMs < speech.length * FASTEST_MS_A_CHARACTER;
      if (isTooSoon) return giveUp(voice, "too-soon");
      if (narration) send("spoken", { caption: id });
      if (utterance === utterances.at(-1)) clearTimeout(watchdog);
      else awaitStart();
    };
    return Object.assign(utterance, { voice, lang: voice.lang });
  });
  awaitStart();
  for (const utterance of utterances) synthesis.speak(utterance);
}
