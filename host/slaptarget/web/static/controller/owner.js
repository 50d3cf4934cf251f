// Whose phone this is. It is asked at once when everyone plays on phones, and else on request.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { tabMemory } from "../core/memory.js";
import { page, redraw, send } from "../core/page.js";
import { nameForm } from "../lobby/players.js";
import { button, notice } from "../parts/widgets.js";

let owner = tabMemory.get("player");
let hasAsked = false;
let wantsToSay = null;

const claim = (name) => send("claim", { name });
const isFree = (name) => page.view.missing_phones.includes(name);

function remember(name) {
  owner = name;
  tabMemory.set("player", name);
}

/** Call with each view. After a reload or a lost link, the phone takes its name back once it is free. */
export function followOwner(isFirst) {
  const { player } = page.you;
  if (player && !hasAsked) remember(player);
  if (isFirst || !isFree(owner)) hasAsked = false;
  if (!player && isFree(owner) && !hasAsked) hasAsked = claim(owner);
}

function want(toSay) {
  wantsToSay = toSay;
  redraw();
}

/** Null unless this phone has yet to say whose it is. */
export function whoseScreen() {
  const { lobby, missing_phones: free, on_phones: onPhones } = page.view;
  if (!(wantsToSay ?? onPhones) || page.you.player || isFree(owner)) return null;
  if (!lobby && free.length === 0) return null;
  return h(
    "main.hand",
    notice("phone", t("phones.whose"), lobby && t(`phones.${free.length ? "pick" : "type"}_name`)),
    h(
      "div.grid.names",
      free.map((name) => button(name, () => claim(name), { class: "primary one-line" })),
    ),
    lobby && nameForm(t("phones.join"), claim),
    button(t("phones.nobodys"), () => want(false), { class: "quiet" }),
  );
}

/** In the lobby, it is also the way to choose again. */
export function ownerBadge() {
  const { player, trusted } = page.you;
  const { screen, on_phones: onPhones } = page.view;
  const choose = () => {
    remember(null);
    if (player) claim(null);
    want(true);
  };
  if (trusted && !whoseScreen() && (screen === "lobby" || (onPhones && !player))) {
    return button(player ?? t("phones.mine"), choose, { class: "one-line", icon: "phone" });
  }
  return player && h("bdi.badge.row", player);
}
