// Who is where, in either game, and the tables that say so.

import { h } from "../core/dom.js";
import { duration, listOf, t } from "../core/language.js";
import { gameModule } from "../core/page.js";
import { nameTag } from "./widgets.js";

export const player = (game, seat) => gameModule().player(game, seat);

export function playerTag(game, seat) {
  const { name, number } = player(game, seat);
  return nameTag(name, number);
}

export const namesOf = (game, seats) => listOf(seats.map((seat) => player(game, seat).name));

/** For a small space: a crowd is cut short. */
export function fewNames(names, most = 3) {
  const others = t("others", { count: names.length - most + 1 });
  return listOf(names.length > most ? [...names.slice(0, most - 1), others] : names);
}

export const winnersText = (game) =>
  game.winners.length === 0
    ? t("no_winner")
    : t("wins_game", { count: game.winners.length, names: namesOf(game, game.winners) });

/** Players or teams, best first. Winning a tiebreak puts a player above equal points. */
export function standings(game) {
  const sides = gameModule().sides(game);
  const merit = ({ seats, total }) => total + (game.winners.includes(seats[0]) ? 0.5 : 0);
  return sides
    .map((side) => ({ ...side, rank: 1 + sides.filter((s) => merit(s) > merit(side)).length }))
    .sort((a, b) => a.rank - b.rank);
}

export function scoreTable(headings, rows) {
  const heading = (text) => h("th", { scope: "col" }, text);
  return h("table.scores", h("thead", h("tr", h("td"), headings.map(heading))), h("tbody", rows));
}

export function colouredRow(number, name, values, total) {
  const cells = [values.map((value) => h("td", value)), h("td.total", total)];
  return h("tr.coloured", { colour: number }, h("th", { scope: "row" }, name), cells);
}

export const scoreRow = (game, seats, values, total) =>
  colouredRow(player(game, seats[0]).number, namesOf(game, seats), values, total);

/** Gaps run from the first hand that was timed, and not early. */
export const originUs = (hands) =>
  (hands.find(({ early, untimed }) => !early && !untimed) ?? hands[0]).after_first_us;

/** A hand that is tied with the next is never called first. */
export function gapText(hands, at) {
  const hand = hands[at];
  const gapUs = hand.after_first_us - originUs(hands);
  if (hand.early) return t("early");
  if (hand.untimed) return t("untimed");
  if (hand.tied_with_previous) return t("tied");
  if (gapUs > 0) return `+${duration(gapUs)}`;
  if (hands[at + 1]?.tied_with_previous) return t("tied");
  return hands.slice(0, at).every(({ early }) => early) ? t("first_hand") : null;
}

export function scoreStrip(game) {
  const chip = ({ seats, total }) =>
    h(
      "li.row.centred.coloured",
      { colour: player(game, seats[0]).number },
      h("bdi", namesOf(game, seats)),
      h("b", total),
    );
  return h(
    "ul.score-strip.wraps",
    { "aria-label": t("points") },
    gameModule().sides(game).map(chip),
  );
}
