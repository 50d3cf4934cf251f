// Time's Up!'s ticks and buzzer, synthesised.

import { HURRY_S } from "../core/countdown.js";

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

export const buzz = () => tone("sawtooth", 150, 0.9, 0.35);

export function soundChanges(before, game) {
  if (before?.phase !== "turn" || game?.phase !== "turn") return;
  if (game.found > before.found) tone("sine", 1320, 0.18, 0.3);
  else if (game.face_down > before.face_down) tone("sine", 260, 0.15, 0.3);
}
