// The virtual target's pads, on screen and on the keys.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { hasPads, keyLabels, keyOf, learnLayout, padOf, seatsInUse } from "../core/pad_keys.js";
import { gameModule, page, redraw, send } from "../core/page.js";
import { isCommandKey } from "../core/taps.js";
import { icon } from "./icons.js";
import { padName } from "./status.js";

/** For each key or pointer that is down, its pads. */
const holds = new Map();

const isDown = (pad) => [...holds.values()].some((pads) => pads.includes(pad));

function press(holder, pads) {
  const landing = pads.filter((pad) => !isDown(pad));
  holds.set(holder, pads);
  if (landing.length > 0) send("pads", { pads: landing, down: true });
  redraw();
}

function release(holder) {
  const pads = holds.get(holder);
  if (!holds.delete(holder)) return;
  const lifting = pads.filter((pad) => !isDown(pad));
  if (lifting.length > 0) send("pads", { pads: lifting, down: false });
  redraw();
}

function releaseAll() {
  for (const holder of [...holds.keys()]) release(holder);
}

export function watchPadKeys() {
  addEventListener("keydown", (event) => {
    const pad = padOf(event.code);
    if (pad === null || !isCommandKey(event)) return;
    event.preventDefault();
    if (event.key.length === 1) keyLabels.set(event.code, event.key);
    press(event.code, [pad]);
  });
  addEventListener("keyup", ({ code }) => release(code));
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => release(pointerId));
  }
  addEventListener("blur", releaseAll);
  addEventListener("pagehide", releaseAll);
  learnLayout().catch(() => {}); // where a browser will not tell, keys are learnt as they are hit
}

/** Until the slapping closes, a pad that lit up alone would show the table a hand's answer. */
function isLit(pads) {
  const seat = pads[0] >> 1;
  if (!["reading", "slapping"].includes(page.view.game?.phase)) return pads.every(isDown);
  return isDown(2 * seat) || isDown(2 * seat + 1);
}

function padButton(pads, label, style, ...content) {
  const props = {
    class: style,
    "aria-label": label,
    "aria-pressed": isLit(pads),
    onpointerdown: (event) => event.button === 0 && press(event.pointerId, pads),
    oncontextmenu: (event) => event.preventDefault(),
    onkeydown: ({ code, repeat }) => code === "Space" && !repeat && press(code, pads),
  };
  return h("button.pad", props, content);
}

/** A seat's share of the target's lights, or with no seat, all of them. */
function lights(seat) {
  const { lights: all, target } = page.view;
  const at = (edge) => (edge * all.length) / target.seats;
  const shown = seat === null ? all : all.slice(Math.floor(at(seat)), Math.ceil(at(seat + 1)));
  return h(
    "span.lights",
    shown.map((levels) => h("i", { vars: { light: `rgb(${levels})` } })),
  );
}

function seatPads(seat) {
  const { padWords = ["false", "true"], seated } = gameModule() ?? {};
  const isAnySeat = page.view.game && !seated;
  const side = (pad, word) =>
    padButton(
      [pad],
      padName(pad),
      `is-${pad % 2 === 1}`,
      h("kbd", keyOf(pad)),
      h("small", t(word)),
    );
  const both = [2 * seat, 2 * seat + 1];
  return h(
    "div.seat-pads",
    { key: seat, colour: isAnySeat ? null : seat, class: isAnySeat && "is-any-seat" },
    side(both[0], padWords[0]),
    padButton(
      both,
      t("pad_both", { seat: seat + 1 }),
      "is-both",
      isAnySeat ? [h("span", icon("hand"), icon("hand")), h("small", t("hold"))] : seat + 1,
    ),
    side(both[1], padWords[1]),
    lights(isAnySeat ? null : seat),
  );
}

export const virtualPads = (seats) =>
  hasPads() &&
  h(
    "div.pads.centred",
    { role: "group", "aria-label": t("target_virtual") },
    (seats ?? seatsInUse()).map(seatPads),
  );
