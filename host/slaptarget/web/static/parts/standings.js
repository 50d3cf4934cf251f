// Who is where, in either game, and the tables that say so.

import { h } from "../core/dom.js";
import { duration, listOf, t } from "../core/language.js";
import { icon } from "./icons.js";
import { colour, nameTag } from "./widgets.js";

export const gameTitle = (name) => (name === "declic" ? "Déclic!?" : "Time’s Up!");

/** A Déclic!? player has their seat's colour, and a Time's Up! player their team's. */
export function player(game, seat) {
  if (game.name === "declic") {
    return { name: game.players[seat].name, number: game.players[seat].target_seat };
  }
  const number = game.scores.findIndex(({ seats }) => seats.includes(seat));
  return { name: game.players[seat], number };
}

export function playerTag(game, seat) {
  const { name, number } = player(game, seat);
  return nameTag(name, number);
}

export const namesOf = (game, seats) => listOf(seats.map((seat) => player(game, seat).name));

/** For a small space: a crowd is cut short. */
export const fewNames = (names) =>
  listOf(
    names.length > 3 ? [...names.slice(0, 2), t("others", { count: names.length - 2 })] : names,
  );

export const winnersText = (game) =>
  t("wins_game", { count: game.winners.length, names: namesOf(game, game.winners) });

/** Players or teams, best first. Winning a tiebreak puts a player above equal points. */
export function standings(game) {
  const sides =
    game.name === "declic"
      ? game.players.map(({ points }, seat) => ({ seats: [seat], total: points }))
      : game.scores;
  const merit = ({ seats, total }) => total + (game.winners.includes(seats[0]) ? 0.5 : 0);
  return sides
    .map((side) => ({ ...side, rank: 1 + sides.filter((s) => merit(s) > merit(side)).length }))
    .sort((a, b) => a.rank - b.rank);
}

function table(headings, rows) {
  const heading = (text) => h("th", { scope: "col" }, text);
  return h("table.scores", h("thead", h("tr", h("td"), headings.map(heading))), h("tbody", rows));
}

function row(game, seats, cells, total) {
  return h(
    "tr",
    { class: colour(player(game, seats[0]).number) },
    h("th", { scope: "row" }, namesOf(game, seats)),
    cells.map((cell) => h("td", cell)),
    h("td.total", total),
  );
}

export function scorePad(game) {
  const sides = game.phase === "finished" ? standings(game) : game.scores;
  const played = (points, at) => (at < game.round ? points : "·");
  return table(
    [...[1, 2, 3].map((round) => t("round_short", { round })), t("total")],
    sides.map(({ seats, rounds, total }) => row(game, seats, rounds.map(played), total)),
  );
}

function reactionTable(game) {
  const time = (us) => (us === null ? "–" : duration(us));
  const rows = standings(game).map(({ seats, total }) => {
    const { best_reaction_us: best, mean_reaction_us: mean } = game.players[seats[0]];
    return row(game, seats, [time(best), time(mean)], total);
  });
  return table([t("best"), t("average"), t("points")], rows);
}

function fastestHand(game) {
  const timed = game.players.filter(({ best_reaction_us: us }) => us !== null);
  if (timed.length === 0) return null;
  const bestUs = Math.min(...timed.map((one) => one.best_reaction_us));
  // Times that read the same share the title: the target may well have called them a tie.
  const time = duration(bestUs);
  const names = timed
    .filter((one) => duration(one.best_reaction_us) === time)
    .map(({ name }) => name);
  return h(
    "p.fastest",
    icon("bolt"),
    h("span", t("fastest_hand", { names: fewNames(names), time })),
  );
}

export const finalScores = (game) =>
  game.name === "declic" ? [fastestHand(game), reactionTable(game)] : scorePad(game);
