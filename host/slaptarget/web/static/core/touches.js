// The touches on a player's own phone. Each has the screen's own time stamp, and goes to the daemon
// with the answer to its next ping. By those answers the daemon measures this phone's clock.

const MOST_IN_AN_ANSWER = 100;
const OLDEST_STAMP_MS = 2000;

const touches = [];
/** For each finger that is down, its button. */
const fingers = new Map();

const microseconds = (ms) => Math.round(ms * 1000);
const isHeld = (button) => [...fingers.values()].includes(button);

function note(button, isDown, stampMs) {
  const nowMs = performance.now();
  // After a sleep, some browsers stamp events by another clock.
  const ms = Math.abs(nowMs - stampMs) < OLDEST_STAMP_MS ? stampMs : nowMs;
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

/** A phone that is out of sight cannot be slapped, so it says nothing and is missed. */
export function answerPing(ping, isAPlayers) {
  // A button that has left the screen may never report its finger's going.
  for (const [pointerId, button] of fingers) {
    if (!button.isConnected) lift({ pointerId, timeStamp: performance.now() });
  }
  const latest = touches.splice(0, MOST_IN_AN_ANSWER);
  if (!isAPlayers || document.hidden) return undefined;
  return { type: "touches", ping, now_us: microseconds(performance.now()), touches: latest };
}
