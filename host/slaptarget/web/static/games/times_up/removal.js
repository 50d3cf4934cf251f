// Time's Up!'s secret removal: each player strikes out the words that they like least.

import { handOver, hideButton, readyButton } from "../../controller/secret.js";
import { h } from "../../core/dom.js";
import { phrase, t } from "../../core/language.js";
import { tabMemory } from "../../core/memory.js";
import { changeDraft, page, sendAtStep } from "../../core/page.js";
import { gameLayout } from "../../display/game.js";
import { needsPhone, tool } from "../../parts/table.js";
import { button, nameTag, poster } from "../../parts/widgets.js";

export const screens = { removal: { display, controller } };

function display() {
  const { players, seat, count } = page.view.removal;
  const doing = page.view.secret.held ? "is_choosing" : "pass_phone";
  const title = phrase(doing, { name: nameTag(players[seat], seat) });
  const progress = t("removal_progress", { at: seat + 1, players: players.length });
  const step = t(needsPhone() ? "next_need_phone" : "next_remove", { count });
  return gameLayout({ stage: poster(seat, "phone", title, progress) }, step, waysOut());
}

const waysOut = () => [
  button(t("skip_removal"), () => sendAtStep("skip_removal")),
  h(
    "div.tools",
    tool("undo", "u"),
    button(t("back_to_lobby"), () => sendAtStep("lobby"), { icon: "menu" }),
  ),
];

/** Kept in the tab too, so that a reload does not lose them. It keeps places, and no word. */
function struckOut() {
  const kept = JSON.parse(tabMemory.get("struck"));
  return page.draft.positions ?? (kept?.step === page.view.step ? kept.positions : []);
}

function strikeOut(positions) {
  tabMemory.set("struck", JSON.stringify({ step: page.view.step, positions }));
  changeDraft({ positions });
}

function controller() {
  const { seat, count } = page.view.removal;
  const { secret } = page.you;
  if (!secret) return h("main.hand", handOver(seat, "is_choosing"), readyButton(), waysOut());
  const positions = struckOut();
  const wordButton = (word, at) => {
    const isStruck = positions.includes(at);
    const next = isStruck
      ? positions.filter((one) => one !== at)
      : [...positions, at].slice(-count);
    return button(word, () => strikeOut(next), {
      key: at,
      class: "word repeats",
      "aria-pressed": isStruck,
    });
  };
  return h(
    "main.hand",
    h("header.pair", h("h2.task", t("remove_words", { count })), hideButton()),
    h("div.grid.words", secret.words.map(wordButton)),
    button(
      t("remove_chosen", { chosen: positions.length, count }),
      () => sendAtStep("remove_words", { positions }),
      { key: "remove", class: "big primary", shortcut: "c", disabled: positions.length !== count },
    ),
  );
}
