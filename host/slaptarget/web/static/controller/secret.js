// The secret on a phone. Its holder says that they are ready, and it then stays on that phone.

import { h } from "../core/dom.js";
import { phrase, t } from "../core/language.js";
import { tabMemory } from "../core/memory.js";
import { page, send, sendAtStep } from "../core/page.js";
import { closeSheet, openSheet, question, thenClose } from "../parts/sheet.js";
import { button, nameTag, notice } from "../parts/widgets.js";

/** By which the daemon knows this tab again after a reload or a lost link. */
const phone = tabMemory.get("phone") ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
tabMemory.set("phone", phone);

let heldKey = tabMemory.get("ready");
let shownStep = null;

const sayReady = (key, fields) => send("ready", { key, phone, ...fields });

/** Call with each view. After a reload or a sleep, the same holder gets the same secret back. */
export function followSecret(isFirst) {
  const { secret: offer, step } = page.view;
  const isHere = Boolean(page.you.secret);
  // A card counts only once the daemon knows that it has reached this screen.
  if (isHere && (isFirst || step !== shownStep)) sendAtStep("shown");
  const hasLeft = shownStep !== null && !isHere && !isFirst;
  shownStep = isHere ? step : null;
  if (isHere) heldKey = offer.key;
  else if (hasLeft || heldKey !== offer?.key) heldKey = null;
  else if (isFirst) sayReady(heldKey, { again: true });
  tabMemory.set("ready", heldKey);
}

/** For a phone without the secret. `doing` is the phrase for what its holder is busy with. */
export function handOver(number, doing = "has_the_card") {
  const { holder, held } = page.view.secret;
  const name = nameTag(holder, number);
  return held
    ? notice("speech", phrase(doing, { name }), t("on_another_phone"))
    : notice("phone", phrase("pass_phone", { name }), t("no_peeking"));
}

export function readyButton() {
  const { key, held } = page.view.secret;
  if (held) {
    const ask = () => openSheet(() => takeOverSheet(key));
    return button(t("take_over"), ask, { class: "quiet" });
  }
  const options = { class: "big primary", icon: "eye", shortcut: "r v" };
  return button(t("ready"), () => sayReady(key), options);
}

function takeOverSheet(key) {
  const { secret } = page.view;
  if (secret?.key !== key) return null;
  return question(
    t("take_over_question", { name: secret.holder }),
    h("p", t("take_over_explained")),
    [t("leave_it_there"), closeSheet],
    [t("take_over"), thenClose(() => sayReady(key, { take_over: true }))],
  );
}

/** A player's own phone is not passed round, so it has nothing to hide. */
export const hideButton = () =>
  page.you.player !== page.view.secret.holder &&
  button(t("hide"), () => sayReady(null), { shortcut: "r v" });

export const secretCard = (text, style, ...notes) =>
  h(
    "div.secret",
    { class: style },
    h("div.fit", h("p.pops", { key: text }, text)),
    notes.map((note) => note && h("p.secret-note", note)),
  );
