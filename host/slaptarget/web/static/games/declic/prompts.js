// Who reads, and what the table does next.

import { h } from "../../core/dom.js";
import { phrase, t } from "../../core/language.js";
import { page } from "../../core/page.js";
import { fewNames, namesOf, player, playerTag } from "../../parts/standings.js";
import { isUnopened, needsPhone } from "../../parts/table.js";

export function step(game) {
  const name = game.reader === null ? t("anyone") : player(game, game.reader).name;
  const whoTaps = game.players[game.reader]?.simulated ? t("anyone") : name;
  if (game.question) return t("next_reply", { name: whoTaps });
  switch (game.phase) {
    case "waiting":
      return beforeReading(game, name);
    case "reading":
      return handsUp(game) || (game.host_reads ? listen(game, name) : t("next_lift", { name }));
    case "slapping":
      if (!game.may_go_on) return howToSlap(game, name);
      return t(game.host_reads ? "next_host_goes_on" : "next_go_on", { name });
    case "truth":
      return t("next_truth", { name: whoTaps });
    default:
      return t(page.view.controllers > 0 || page.sheet ? "next_pick" : "next_lots");
  }
}

function beforeReading(game, name) {
  if (page.view.hands_off && !page.view.target.virtual) return t("next_hands_off");
  if (needsPhone()) return t("next_need_phone");
  if (game.host_reads) return handsUp(game) || listen(game, name);
  return handsUp(game) || t(isUnopened() ? "next_take_phone" : "next_hold");
}

/** Someone who is read for has nothing in hand to remind them that they do not answer. */
function toTheTable(key, game, name) {
  const sitsOut = game.host_reads && game.reader !== null;
  return sitsOut ? `${t(key)} ${t("sits_out", { name })}` : t(key);
}

const listen = (game, name) =>
  toTheTable(page.view.speaker === "nobody" ? "next_read_the_screen" : "next_listen", game, name);

const howToSlap = (game, name) =>
  toTheTable(`next_slap_${page.view.target.virtual ? "keys" : game.style}`, game, name);

/** For a player's left pad and right pad, whether it lacks the hand that should rest on it. */
export const padsUp = ({ target_seat: seat }) =>
  [2 * seat, 2 * seat + 1].map((pad) => page.view.hands_up.includes(pad));

function handsUp({ players }) {
  if (page.view.target.virtual) return false; // its hands go back to their pads by themselves
  const names = players
    .filter((one) => !one.simulated && padsUp(one).includes(true))
    .map(({ name }) => name);
  return names.length > 0 && t("next_rest", { count: names.length, names: fewNames(names) });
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
  if (game.voided) return null;
  if (!game.reading) return t("any_sentence");
  return game.reading.winner === game.reader ? t("colour_won") : null;
}

/** What the table is being asked, as a title and a line. */
export function asked(game) {
  const { question, reading } = game;
  if (question)
    return [t(question.kind === "truth" ? "who_is_right" : "look_at_pile"), wording(game)];
  if (game.phase === "pick") return [t("too_close"), namesOf(game, reading.tied)];
  return [t("true_or_false"), null];
}

/** The words that the voice says, with the players' colours. */
function wording(game) {
  const { kind, seat, winner, payer, decides, rivals, head_starts_ms: headStarts } = game.question;
  let key = kind;
  if (kind === "verdict") key += (winner === null ? "" : "_wins") + (payer === null ? "" : "_pays");
  if (kind === "lowest") {
    const how = headStarts.length > 0 ? "first" : rivals.length > 0 ? "lowest" : "there";
    key = `${how}_for_${decides}`;
  }
  const tag = (who) => playerTag(game, who);
  const names = namesOf(game, rivals);
  return [
    headStarts.map(([who, ms]) => [phrase("voice.has_head_start", { name: tag(who), ms }), " "]),
    phrase(`voice.ask_${key}`, { name: tag(seat), payer: tag(payer ?? seat), names }),
  ];
}
