// Who plays: names, seats and head starts, or teams and the first speaker.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { page, send } from "../core/page.js";
import { icon } from "../parts/icons.js";
import { closeSheet, openSheet, sheet, thenClose } from "../parts/sheet.js";
import { button, colour, menu, toggle } from "../parts/widgets.js";
import { setOption } from "./options.js";

const MOST_PLAYERS = 12;
const MOST_TEAMS = 6;
const MOST_IN_A_COLUMN = { declic: 8, times_up: 6 };
const NAME_LENGTH = 24;
const HEAD_STARTS_MS = [0, 50, 100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000];

const edit = (name, field) => (value) => send("edit_player", { name, [field]: value });
const mayPlayNeighbours = ({ players }) => [5, 7].includes(players.length);
const hasTeams = (options) => !(options.neighbours && mayPlayNeighbours(options));
const teamCount = ({ players }) => Math.min(Math.max(players.length >> 1, 2), MOST_TEAMS);
const teamLetter = (team) => "ABCDEF"[team];

export function playersPanel({ options, claiming }) {
  const rows = options.players.map((player, at) => playerRow(player, at, options, claiming));
  return h(
    "section.panel.players",
    h("h2", t("the_players")),
    addForm(rows.length),
    rows.length === 0 && h("p.roster-hint", t("who_plays")),
    h("ul.roster", { class: rows.length > MOST_IN_A_COLUMN[options.game] && "is-crowded" }, rows),
    options.game === "times_up" && rows.length > 0 && timesUpOrder(options),
  );
}

const nameInput = (props) =>
  h("input", { name: "player", maxlength: NAME_LENGTH, autocomplete: "off", ...props });

function addForm(players) {
  const isFull = players === MOST_PLAYERS;
  const keysArePads = page.role === "display" && page.view.target.virtual;
  const placeholder = t(players > 0 && keysArePads ? "next_player" : "new_player");
  const onsubmit = (event) => {
    event.preventDefault();
    const input = event.target.elements.player;
    // An empty name ends the typing, and gives the keys back to the virtual pads.
    if (!input.value.trim()) return input.blur();
    if (send("add_player", { name: input.value })) input.value = "";
    input.focus();
  };
  return h(
    "form.add-player",
    { onsubmit },
    nameInput({ "aria-label": t("new_player"), placeholder, disabled: isFull }),
    button(t("add"), null, { key: "add", type: "submit", icon: "plus", disabled: isFull }),
  );
}

function playerRow(player, at, options, claiming) {
  const { name, seat, team, head_start_ms: headStartMs, read_for: isReadFor } = player;
  const isDeclic = options.game === "declic";
  const inTeam = !isDeclic && hasTeams(options);
  const number = isDeclic ? seat : inTeam ? team : at;
  const nextTeam = () => edit(name, "team")((team + 1) % teamCount(options));
  const teamLabel = t("change_team", { name, team: teamLetter(team) });
  return h(
    "li.player",
    { key: name, class: `${colour(number)} ${name === claiming ? "is-claiming" : ""}` },
    inTeam
      ? h(
          "button.token.repeats",
          { type: "button", onclick: nextTeam, "aria-label": teamLabel },
          teamLetter(team),
        )
      : h("span.token", number === null ? "?" : number + 1),
    h(
      "button.player-edit",
      {
        type: "button",
        "aria-label": t("edit_player", { name }),
        onclick: () => openSheet(() => playerSheet(name)),
      },
      h("span.fit", h("bdi", name)),
      isDeclic && headStartMs > 0 && h("small", t("head_start_short", { ms: headStartMs })),
      isDeclic && isReadFor && options.digital && icon("sound"),
      icon("edit"),
    ),
  );
}

function timesUpOrder(options) {
  const speakers = [[null, t("draw_lots")], ...options.players.map(({ name }) => [name, name])];
  return h(
    "div.stack.order",
    h("p.note", t(hasTeams(options) ? "teams_explained" : "neighbours_explained")),
    mayPlayNeighbours(options) &&
      toggle(t("neighbours"), options.neighbours, setOption("neighbours")),
    menu(t("first_speaker"), speakers, options.first, setOption("first")),
  );
}

function playerSheet(name) {
  const { options } = page.view.lobby;
  const player = options.players.find((one) => one.name === name);
  if (!player) return null;
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = event.target.elements.player.value;
    if (typed !== name) edit(name, "rename")(typed);
    closeSheet();
  };
  const remove = thenClose(() => send("remove_player", { name }));
  return sheet(
    name,
    h(
      "form.stack",
      { onsubmit },
      h("label.field", h("span.field-name", t("name")), nameInput({ value: name, required: true })),
      options.game === "declic" ? declicFields(player, options) : timesUpFields(player, options),
      h(
        "div.pair",
        button(t("remove_player"), remove, { icon: "cross" }),
        button(t("done"), null, { type: "submit", class: "primary" }),
      ),
    ),
  );
}

const numbered = (length, label) => Array.from({ length }, (_, at) => [at, label(at)]);

function declicFields(player, options) {
  const { name, head_start_ms: headStartMs } = player;
  const seats = numbered(page.view.target.seats, (seat) => t("seat_number", { seat: seat + 1 }));
  const headStarts = [...new Set([...HEAD_STARTS_MS, headStartMs])]
    .sort((a, b) => a - b)
    .map((ms) => [ms, ms ? `${ms} ms` : t("no_head_start")]);
  return [
    menu(t("seat"), [[null, t("seat_by_slap")], ...seats], player.seat, edit(name, "seat")),
    menu(t("head_start"), headStarts, headStartMs, edit(name, "head_start_ms")),
    h("p.note", t("head_start_explained")),
    options.digital && toggle(t("read_for"), player.read_for, edit(name, "read_for")),
  ];
}

function timesUpFields(player, options) {
  const { players } = options;
  const places = numbered(players.length, (at) => `${at + 1}`);
  const teams = numbered(teamCount(options), teamLetter);
  return [
    menu(t("position"), places, players.indexOf(player), edit(player.name, "position")),
    hasTeams(options) && menu(t("team"), teams, player.team, edit(player.name, "team")),
  ];
}
