// Time's Up! on the display.

import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { page } from "../../core/page.js";
import { icon } from "../../parts/icons.js";
import { playerTag, scoreRow, scoreTable, standings } from "../../parts/standings.js";
import { poster } from "../../parts/widgets.js";
import { HURRY_S, secondsLeft, TURN_S, timeIsUp } from "./countdown.js";
import {
  countCorrection,
  goButton,
  roundRule,
  turnButtons,
  turnResult,
  whoGuesses,
} from "./turn.js";

export const display = (game) => ({
  stage: stage(game),
  decisions: game.phase === "turn" ? turnButtons(game) : [countCorrection(game), goButton()],
});

function stage(game) {
  if (timeIsUp()) return poster("time up", null, h("span.shout", t("time_up")), turnResult(game));
  const isTurn = game.phase === "turn";
  return h(
    "section.stage.split.times-up",
    { key: isTurn },
    isTurn ? clock() : h("div.verdict.fit", speaker(game)),
    isTurn
      ? h("div.verdict.fit", h("div", speaker(game), tallies(game)))
      : h("div.board.fit", h("div", readOut(game), scorePad(game), cardsLeft(game))),
  );
}

function speaker(game) {
  return h(
    "div.speaker.pops",
    { key: game.speaker },
    h("p.round", t("round", { round: game.round }), " · ", t(`round_${game.round}`)),
    h(
      "h2",
      page.view.paused && game.phase !== "turn" ? t("paused") : playerTag(game, game.speaker),
    ),
    h("p.guessers", whoGuesses(game)),
    h("p.rule", roundRule(game)),
  );
}

function clock() {
  const seconds = secondsLeft();
  const { paused } = page.view;
  // The ring takes a second to get there, so it aims for the end of this one.
  const left = Math.max(paused ? seconds : seconds - 1, 0) / TURN_S;
  return h(
    "svg.clock",
    { viewBox: "-50 -50 100 100", role: "timer", class: seconds <= HURRY_S && "is-hurried" },
    h("circle.clock-face", { r: 44 }),
    h("circle.clock-ring", { r: 44, pathLength: 1, vars: { left } }),
    h("text.clock-seconds", seconds),
    paused && h("text.clock-note", { y: 28 }, t("paused")),
  );
}

function tallies({ found, cards_left: left }) {
  const tally = (picture, value, key) =>
    h(
      "p.tally",
      { key },
      h("b.pops", { key: value }, icon(picture), value),
      t(key, { count: value }),
    );
  return h(
    "div.tallies.centred",
    tally("check", found, "tally_found"),
    tally("cards", left, "tally_left"),
  );
}

const cardsLeft = (game) =>
  h("p.cards-left.centred", icon("cards"), t("cards_left", { count: game.cards_left }));

const readOut = ({ read_out: words }) =>
  words.length > 0 &&
  h(
    "ul.read-out.centred.wraps",
    h("li.read-out-title", t("words_were")),
    words.map((word) => h("li.read-out-word", word)),
  );

export function scorePad(game) {
  const sides = game.phase === "finished" ? standings(game) : game.scores;
  const played = (points, at) => (at < game.round ? points : "·");
  return scoreTable(
    [...[1, 2, 3].map((round) => t("round_short", { round })), t("total")],
    sides.map(({ seats, rounds, total }) => scoreRow(game, seats, rounds.map(played), total)),
  );
}
