// The family's history: each player's record, the past games, and the controls of a replay.

import { h } from "../core/dom.js";
import { duration, t } from "../core/language.js";
import { ask, page, redraw } from "../core/page.js";
import { icon } from "./icons.js";
import { openSheet, question, sheet } from "./sheet.js";
import { colouredRow, scoreTable } from "./standings.js";
import { button } from "./widgets.js";

const FIRST_SHOWN = 12;

let listing = null;
let shown = FIRST_SHOWN;

export const historyButton = () =>
  button(t("history.title"), openHistory, { class: "quiet", icon: "book" });

async function openHistory() {
  [listing, shown] = [null, FIRST_SHOWN];
  openSheet(historySheet);
  await refresh();
}

async function refresh() {
  listing = (await ask("GET", "/api/games")) ?? { failed: true };
  redraw();
}

const historySheet = () => sheet(t("history.title"), h("div.history.stack", content()));

function content() {
  if (listing === null) return h("p.note", { role: "status" }, t("history.loading"));
  if (listing.failed) return null;
  const { games, players } = listing;
  if (games.length === 0) return h("p.note", t("history.none"));
  return [
    players.length > 0 && recordsTable(players),
    h("ol.stack", games.slice(0, shown).map(gameRow)),
    games.length > shown && button(t("history.more"), showMore, { class: "quiet" }),
  ];
}

function showMore() {
  shown *= 3;
  redraw();
}

function recordsTable(players) {
  const row = ({ name, games, wins, best_reaction_us: us }, at) =>
    colouredRow(at, h("bdi", name), [games, us === null ? "–" : duration(us)], wins);
  const headings = [t("history.games"), t("history.best_reaction"), t("history.wins")];
  return scoreTable(headings, players.map(row));
}

const pathOf = ({ id }) => `/api/games/${encodeURIComponent(id)}`;

const gameRow = (past) =>
  h(
    "li.past-game.row.wraps",
    { key: past.id },
    description(past),
    page.you.trusted && actions(past),
  );

function actions(past) {
  const post = (action) => () => ask("POST", `${pathOf(past)}/${action}`);
  return h(
    "div.wraps",
    past.game &&
      !past.finished &&
      button(t("history.resume"), post("resume"), { class: "primary" }),
    past.game && button(t("history.watch"), post("watch"), { icon: "eye" }),
    button(t("history.delete"), () => openSheet(() => deleteSheet(past)), { class: "quiet" }),
  );
}

function description({ game, started, finished, simulated_seats, players, points, winners }) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  const notes = [
    new Date(started).toLocaleString(page.view.language, style),
    game && !finished && t("history.unfinished"),
    simulated_seats.length === players.length && game && t("history.simulated"),
  ];
  const score = (name, seat) =>
    h("span", winners.includes(seat) && icon("crown"), h("bdi", name), h("b", `(${points[seat]})`));
  return h(
    "div.past-summary.wraps",
    h("b", game ? page.games[game].title : t("history.damaged")),
    h("span.note", notes.filter(Boolean).join(" · ")),
    h("p.wraps", players.map(score)),
  );
}

function deleteSheet(past) {
  const back = () => openSheet(historySheet);
  const remove = async () => {
    listing = null;
    back();
    await ask("DELETE", pathOf(past));
    await refresh();
  };
  return question(
    t("history.delete_question"),
    description(past),
    [t("history.keep"), back],
    [t("history.delete"), remove],
  );
}

const control = (action, options) =>
  button(t(`history.${action}`), () => ask("POST", `/api/replay/${action}`), options);

export function replayControls() {
  const { playback } = page.view;
  if (!playback) return null;
  const hasEnded = playback.state === "ended";
  const toggle = playback.state === "paused" ? "play" : "pause";
  return h(
    "div.replay-controls.row.centred.wraps",
    hasEnded
      ? h("p", { role: "status" }, t("history.ended"))
      : h("progress", { max: 100, value: playback.percent, "aria-label": t("history.progress") }),
    page.you.trusted && [
      control(toggle, { icon: toggle, key: "toggle", disabled: hasEnded }),
      control("restart", { icon: "undo" }),
      playback.can_close && control("close", { icon: "cross" }),
    ],
  );
}
