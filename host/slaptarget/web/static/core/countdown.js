// Time's Up!'s clock between two views.

import { page, redraw } from "./page.js";

export const TURN_S = 40;
export const HURRY_S = 10;
const JITTER_MS = 250;
const OUT_OF_TIME_MS = 1000;
const TIME_UP_SHOWN_MS = 3000; // as long as the pads stay dead

let endsAt = null;
let timer;
let isTimeUp = false;

function remainingMs() {
  if (endsAt === null) return page.view.game?.remaining_ms ?? 0;
  return Math.max(endsAt - performance.now(), 0);
}

export const secondsLeft = () => Math.ceil(remainingMs() / 1000);

/** Whether the last turn has only just run out. */
export function timeIsUp() {
  const { game, paused } = page.view;
  return isTimeUp && game.phase === "waiting" && Boolean(game.last_turn) && !paused;
}

/**
 * Call with each view. `onSecond` is called as the number on show changes. `onTimeUp` waits for the
 * daemon's word that the turn is over: its clock is the one that counts.
 */
export function followCountdown({ onSecond, onTimeUp } = {}) {
  const { game, paused } = page.view;
  if (game && game.phase !== "turn" && endsAt !== null && remainingMs() < OUT_OF_TIME_MS) {
    showTimeUp();
    onTimeUp?.();
  }
  if (game?.phase !== "turn" || paused) {
    clearTimeout(timer);
    endsAt = null;
    return;
  }
  const reported = performance.now() + game.remaining_ms;
  if (endsAt !== null && Math.abs(reported - endsAt) < JITTER_MS) return;
  endsAt = reported;
  awaitNextSecond(onSecond);
}

function showTimeUp() {
  isTimeUp = true;
  setTimeout(() => {
    isTimeUp = false;
    redraw();
  }, TIME_UP_SHOWN_MS);
}

function awaitNextSecond(onSecond) {
  clearTimeout(timer);
  if (remainingMs() === 0) return;
  const tick = () => {
    if (!page.online) {
      endsAt = null;
      return;
    }
    onSecond?.(secondsLeft());
    redraw();
    awaitNextSecond(onSecond);
  };
  timer = setTimeout(tick, (remainingMs() % 1000 || 1000) + 5);
}
