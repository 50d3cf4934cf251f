// The touches on a player's own phone. Each has the screen's own time stamp, and goes to the daemon
// with the answer to its next ping. By those answers the daemon measures this phone's clock.

const MOST_IN_AN_ANSWER = 100;
const OLDEST_STAMP_MS = 3000; // a page that stalls for longer has been missed

const touches = [];
/** For each finger that is down, its button. */
const fingers = new Map();

const microseconds = (ms) => Math.round(ms * 1000);
const isHeld = (button) => [...fingers.values()].includes(button);

function note(button, isDown, stampMs) {
  const nowMs = performance.now();
  // After a sleep, some browsers stamp events by another clock.
  const ms = nowMs - stampMs < OLDEST_STAMP_MS ? Math.min(stampMs, nowMs) : nowMs;
  touches.push([microseconds(ms), button.matches(".is-true"), isDown]);
  button.ariaPressed = isDown;
}

function lift({ pointerId, timeStamp }) {
  const button = fingers.get(pointerId);
  if (fingers.delete(pointerId) && !isHeld(button)) note(button, false, timeStamp);
}

/** The handlers of a button that stands for a pad: the right one if it is `.is-true`. */
export const asPad = {
  onpointerdown({ currentTarget: button, pointerId, timeStamp }) {
    if (!isHeld(button)) note(button, true, timeStamp);
    fingers.set(pointerId, button);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, lift);
  },
  oncontextmenu: (event) => event.preventDefault(),
};

/** Those from before a lost link were meant for an earlier sentence. */
export const forgetTouches = () => touches.splice(0);

export function answerPing(ping) {
  // A button that has left the screen may never report its finger's going.
  for (const [pointerId, button] of fingers) {
    if (!button.isConnected) lift({ pointerId, timeStamp: performance.now() });
  }
  const latest = touches.splice(0, MOST_IN_AN_ANSWER);
  return { type: "touches", ping, now_us: microseconds(performance.now()), touches: latest };
}
