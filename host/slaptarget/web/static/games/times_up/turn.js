// What both pages show of a turn: who speaks, what the table does next, and its buttons.

import { h } from "../../core/dom.js";
import { phrase, t } from "../../core/language.js";
import { decide, page, tally } from "../../core/page.js";
import { namesOf, playerTag } from "../../parts/standings.js";
import { isUnopened, needsPhone } from "../../parts/table.js";
import { button, iconButton, leftOrRight } from "../../parts/widgets.js";
import { timeIsUp } from "./countdown.js";

export function step(game) {
  const hasTarget = page.view.target.state === "connected";
  if (timeIsUp()) return null;
  if (needsPhone()) return t("next_need_phone");
  if (game.phase === "turn") {
    if (!hasTarget) return t("next_buttons");
    return t(game.may_pass ? "next_found_or_pass" : "next_found");
  }
  if (isUnopened()) return t("next_take_phone");
  return t(hasTarget ? "next_go" : "next_go_button");
}

export const whoGuesses = (game) =>
  t("guessers", { count: game.guessers.length, names: namesOf(game, game.guessers) });

export function turnResult(game) {
  const { found, speaker } = game.last_turn;
  return phrase("turn_result", { count: found, name: playerTag(game, speaker) });
}

export const roundRule = (game) =>
  game.may_pass ? t(`rule_${game.round}`) : `${t(`rule_${game.round}`)} ${t("no_pass_rule")}`;

/** It waits out the buzzer, so that a late "Found" cannot start the next turn. */
export const goButton = () =>
  button(t("go"), () => decide("go"), {
    class: "big primary",
    icon: "sand",
    shortcut: "g",
    disabled: timeIsUp() || isUnopened(),
  });

export function turnButtons(game) {
  const options = { style: "quick", disabled: !game.may_pass && "pass" };
  return [
    leftOrRight(["pass", "found"], (isFound) => tally(isFound ? "found" : "pass"), options),
    button(t("fault"), () => tally("fault"), { icon: "warning", shortcut: "f" }),
  ];
}

/** For a card said in time and tapped late, or tapped by mistake. */
export function countCorrection({ last_turn: turn }) {
  if (!turn) return null;
  const correct = (picture, change, shortcut, disabled) =>
    iconButton(picture, t(`count_${picture}`), () => tally("correct_count", { change }), {
      class: "repeats",
      shortcut,
      disabled,
    });
  return h(
    "div.stepper.row",
    correct("minus", -1, "-", turn.found === 0),
    h("span", t("last_turn", { count: turn.found })),
    correct("plus", 1, "+", !turn.can_add),
  );
}
