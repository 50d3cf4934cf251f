// Time's Up!'s clock between two views.

import { page, redraw } from "./page.js";

export const TURN_S = 40;
export const HURRY_S = 10;
const JITTER_MS = 250;

let endsAt = null;
let timer;

export function remainingMs() {
  if (endsAt === null) return page.view.game?.remaining_ms ?? 0;
  return Math.max(endsAt - performance.now(), 0);
}

export const secondsLeft = () => Math.ceil(remainingMs() / 1000);

/** Call with each view. `onSecond` is called as the number on show changes. */
export function followCountdown(onSecond = () => {}) {
  const { game, paused } = page.view;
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

function awaitNextSecond(onSecond) {
  clearTimeout(timer);
  if (remainingMs() === 0) return;
  const tick = () => {
    if (!page.online) {
      endsAt = null;
      return;
    }
    onSecond(secondsLeft());
    redraw();
    awaitNextSecond(onSecond);
  };
  timer = setTimeout(tick, (remainingMs() % 1000 || 1000) + 5);
}
