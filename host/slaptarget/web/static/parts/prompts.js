// In a few words, whose turn it is and what the table does next.

import { timeIsUp } from "../core/countdown.js";
import { h } from "../core/dom.js";
import { phrase, t } from "../core/language.js";
import { page } from "../core/page.js";
import { namesOf, player, playerTag } from "./standings.js";

const hasTarget = () => page.view.target.state === "connected";

/** Whether a secret is waiting, with no controller to show it on. */
export function needsPhone() {
  const { controllers, game, secret } = page.view;
  return Boolean(secret) && controllers === 0 && !game?.host_reads;
}

export function nextStep() {
  const { game, paused, rematch_armed: armed, replay } = page.view;
  if (replay || timeIsUp()) return null;
  if (paused) return t(paused === "table" ? "next_resume" : `next_plug_in_${game.name}`);
  if (game.phase === "finished") return armed ? t("next_rematch") : null;
  return game.name === "declic" ? declicStep(game) : timesUpStep(game);
}

function declicStep(game) {
  const { controllers, hands_off: handsOff } = page.view;
  const name = game.reader === null ? "" : player(game, game.reader).name;
  switch (game.phase) {
    case "waiting":
      if (handsOff) return t("next_hands_off");
      if (game.host_reads) return t("next_listen");
      if (needsPhone()) return t("next_need_phone");
      return t(game.digital && !page.you.secret ? "next_take_phone_and_hold" : "next_hold");
    case "reading":
      return t(game.host_reads ? "next_listen" : "next_lift", { name });
    case "slapping":
      return t("next_slap");
    case "truth":
      return t(game.reading.needs === "each" ? "next_each" : "next_truth", { name });
    default:
      return t(controllers > 0 ? "next_pick" : "next_lots");
  }
}

function timesUpStep(game) {
  if (needsPhone()) return t("next_need_phone");
  if (game.phase === "turn") {
    if (!hasTarget()) return t("next_buttons");
    return t(game.may_pass ? "next_found_or_pass" : "next_found");
  }
  const go = t(hasTarget() ? "next_go" : "next_go_button");
  return game.digital ? `${t("next_take_phone")} ${go}` : go;
}

export function whoReads(game) {
  if (game.reader === null) return t("host_reads");
  return phrase(game.host_reads ? "host_reads_for" : "reads", {
    name: playerTag(game, game.reader),
  });
}

export function whichSentence(game) {
  if (game.tiebreak.length > 0) return t("tiebreak", { names: namesOf(game, game.tiebreak) });
  if (game.colour) return h("span.ink", { class: `is-${game.colour}` }, t(`read_${game.colour}`));
  if (game.sentence_number > 1) return t("same_card", { number: game.sentence_number });
  // Only the table can see the back of a printed card.
  if (!game.reading) return t("any_sentence");
  return game.reading.winner === game.reader ? t("colour_won") : null;
}

export const truthQuestion = ({ needs }) => t(needs === "each" ? "who_is_right" : "true_or_false");

export const whoGuesses = (game) =>
  t("guessers", { count: game.guessers.length, names: namesOf(game, game.guessers) });

export function turnResult(game) {
  const { found, speaker } = game.last_turn;
  return phrase("turn_result", { count: found, name: playerTag(game, speaker) });
}

export const roundRule = (game) =>
  game.may_pass ? t(`rule_${game.round}`) : `${t(`rule_${game.round}`)} ${t("no_pass_rule")}`;
