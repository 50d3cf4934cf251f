// Makes a tap mean what its owner saw, and mean it once.
//
// One rule covers every screen: a button that turns up where a finger is aiming must settle before
// it counts. A finger aims where it last tapped, and at any button that the game has just taken away.

const DOUBLE_TAP_MS = 350;
const SETTLE_MS = 1000; // to see that the screen has changed, and stop a finger on its way
const FINGER_PX = 12;
const CLICK_FOLLOWS_MS = 100;
const LONGEST_PRESS_MS = 2000;

let lastTap = null;
const vacated = new Set();
const settling = new WeakMap();

/** Returns `whenReleased(work)`, which puts off the latest work while a button is pressed. */
export function watchPresses() {
  let timer = null;
  let waiting = null;

  function release() {
    const work = waiting;
    timer = waiting = null;
    work?.();
  }

  function releaseIn(delayMs) {
    clearTimeout(timer);
    timer = setTimeout(release, delayMs);
  }

  addEventListener("pointerdown", ({ target }) => {
    if (target.closest("button:not(.pad)")) releaseIn(LONGEST_PRESS_MS);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => timer && releaseIn(CLICK_FOLLOWS_MS));
  }
  addEventListener("click", () => timer && releaseIn(0), true);
  return (work) => {
    if (timer) waiting = work;
    else work();
  };
}

export const topLayer = () => document.querySelector("dialog[open]") ?? document;

function liveButtons() {
  const buttons = [...topLayer().querySelectorAll("button:enabled:not(.pad)")];
  return new Map(buttons.map((button) => [button, button.getBoundingClientRect()]));
}

const overlap = (a, b) =>
  a && b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** A `.quick` button is one that is played against the clock. */
function settle(button) {
  const wake = () => button.removeAttribute("aria-disabled");
  button.setAttribute("aria-disabled", true);
  clearTimeout(settling.get(button));
  settling.set(button, setTimeout(wake, button.matches(".quick") ? DOUBLE_TAP_MS : SETTLE_MS));
}

/** Every change of screen goes through here. */
export function guardTaps(draw, byTheGame) {
  const before = liveButtons();
  draw();
  const after = liveButtons();
  for (const [button, box] of byTheGame ? before : []) {
    if (JSON.stringify(box) === JSON.stringify(after.get(button))) continue;
    vacated.add(box);
    setTimeout(() => vacated.delete(box), SETTLE_MS);
  }
  for (const [button, box] of after) {
    const isNewAt = (aim) => overlap(box, aim) && !overlap(before.get(button), aim);
    if ([lastTap, ...vacated].some(isNewAt)) settle(button);
  }
}

/** `onRefused(code)` must tell the player. A `.repeats` button counts every tap, however quick. */
export function refuseStrayTaps(onRefused) {
  let last = null;
  const onPointerDown = ({ clientX: x, clientY: y, target }) => {
    lastTap = new DOMRect(x - FINGER_PX, y - FINGER_PX, 2 * FINGER_PX, 2 * FINGER_PX);
    // A finger that is still drumming has not noticed the change.
    const button = target.closest("button[aria-disabled]");
    if (button) settle(button);
  };
  const onClick = (event) => {
    const { detail, target, timeStamp } = event;
    const button = target.closest("button:not(.pad)");
    if (!button || detail === 0) return; // a key names its button, wherever that is
    const isDouble = button === last?.button && timeStamp - last.timeStamp < DOUBLE_TAP_MS;
    const isSettling = button.hasAttribute("aria-disabled");
    if (isSettling || (isDouble && !button.matches(".repeats"))) {
      event.preventDefault();
      event.stopPropagation();
      onRefused(isSettling ? "screen_changed" : "double_tap");
    } else last = { button, timeStamp };
  };
  addEventListener("pointerdown", onPointerDown, true);
  addEventListener("click", onClick, true);
}

/** Not typing, not a key held down, and not one of the browser's own shortcuts. */
export const isCommandKey = ({ altKey, ctrlKey, metaKey, repeat, target }) =>
  !(altKey || ctrlKey || metaKey || repeat || target.matches("input, select"));
