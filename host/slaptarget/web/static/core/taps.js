// Makes a tap mean what was on the screen when the finger came down, and mean it once.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 40;
const CLICK_FOLLOWS_MS = 100;
const LONGEST_PRESS_MS = 2000;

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

/** The second tap would land on whatever the first one brought up in the same place. */
export function ignoreDoubleTaps() {
  let last = null;
  const onClick = (event) => {
    if (event.detail === 0 || !event.target.closest("button:not(.repeats)")) return;
    const isDouble =
      last &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP_PX;
    if (isDouble) {
      event.preventDefault();
      event.stopPropagation();
    } else last = event;
  };
  addEventListener("click", onClick, true);
}

export const isTyping = ({ target }) => target.matches("input, select");
export const isPlainKey = (event) => !(event.ctrlKey || event.metaKey || event.altKey);
