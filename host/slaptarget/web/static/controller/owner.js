// Whose phone this is, when every player has their own.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { tabMemory } from "../core/memory.js";
import { page, redraw, send } from "../core/page.js";
import { nameForm } from "../lobby/players.js";
import { button, notice } from "../parts/widgets.js";

let owner = tabMemory.get("player");
let hasAsked = false;
let isNobodys = false;

const claim = (name) => send("claim", { name });
const isFree = (name) => page.view.missing_phones?.includes(name);

function remember(name) {
  owner = name;
  tabMemory.set("player", name);
}

/** Call with each view. After a reload or a lost link, the phone takes its name back once it is free. */
export function followOwner(isFirst) {
  const { player } = page.you;
  if (player && !hasAsked) remember(player);
  if (isFirst || !isFree(owner)) hasAsked = false;
  if (!player && isFree(owner) && !hasAsked && !document.hidden) hasAsked = claim(owner);
}

document.addEventListener("visibilitychange", () => page.view && followOwner(false));

/** Null unless this phone has yet to say whose it is. */
export function whoseScreen() {
  const { lobby, missing_phones: free } = page.view;
  if (!free || page.you.player || isNobodys || isFree(owner)) return null;
  if (!lobby && free.length === 0) return null;
  const decline = () => {
    isNobodys = true;
    redraw();
  };
  return h(
    "main.hand",
    notice("phone", t("phones.whose"), lobby && t(`phones.${free.length ? "pick" : "type"}_name`)),
    h(
      "div.grid.names",
      free.map((name) => button(name, () => claim(name), { class: "primary one-line" })),
    ),
    lobby && nameForm(t("phones.join"), claim),
    button(t("phones.nobodys"), decline, { class: "quiet" }),
  );
}

/** In the lobby, it is also the way to choose again. */
export function ownerBadge() {
  const { player } = page.you;
  const { lobby, missing_phones: free } = page.view;
  const chooseAgain = () => {
    remember(null);
    isNobodys = false;
    if (player) claim(null);
    else redraw();
  };
  if (free && (player ? lobby : isNobodys)) {
    return button(player ?? t("phones.whose"), chooseAgain, { class: "one-line", icon: "edit" });
  }
  return player && h("bdi.badge.row", player);
}
