// Teams, the order round the table, and the variants.

import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { page, send, setOption } from "../../core/page.js";
import { edit, numbered } from "../../lobby/players.js";
import { closeSheet, openSheet, sheet } from "../../parts/sheet.js";
import { button, choice, menu, toggle } from "../../parts/widgets.js";

const MOST_TEAMS = 6;

const mayPlayNeighbours = ({ players }) => [5, 7].includes(players.length);
const hasTeams = (options) => !(options.neighbours && mayPlayNeighbours(options));
const teamCount = ({ players }) => Math.min(Math.max(players.length >> 1, 2), MOST_TEAMS);
const teamLetter = (team) => "ABCDEF"[team];

export function row({ name, team }, at, options) {
  if (!hasTeams(options)) return { number: at };
  const onclick = () => edit(name, "team")((team + 1) % teamCount(options));
  const label = t("change_team", { name, team: teamLetter(team) });
  const token = h("button.token.repeats", { onclick, "aria-label": label }, teamLetter(team));
  return { number: team, token };
}

export function fields(player, options) {
  const { players } = options;
  const places = numbered(players.length, (at) => `${at + 1}`);
  const teams = numbered(teamCount(options), teamLetter);
  return [
    menu(t("position"), places, players.indexOf(player), edit(player.name, "position")),
    hasTeams(options) && menu(t("team"), teams, player.team, edit(player.name, "team")),
  ];
}

export function footer(options) {
  const speakers = [[null, t("draw_lots")], ...options.players.map(({ name }) => [name, name])];
  return h(
    "div.stack.order",
    h("p.note", t(hasTeams(options) ? "teams_explained" : "neighbours_explained")),
    options.teams_by_hand &&
      hasTeams(options) &&
      button(t("suggest_teams"), () => send("suggest_teams"), { class: "quiet" }),
    mayPlayNeighbours(options) &&
      toggle(t("neighbours"), options.neighbours, setOption("neighbours")),
    menu(t("first_speaker"), speakers, options.first, setOption("first")),
  );
}

export const variants = ({ deck_size: count }) =>
  button(t("variants_summary", { count }), () => openSheet(variantsSheet), { icon: "edit" });

function variantsSheet() {
  const { options } = page.view.lobby;
  const sizes = [30, 40, 50].map((size) => [size, `${size}`]);
  const colours = ["blue", "yellow"].map((name) => [name, t(`side_${name}`)]);
  const removals = [0, 2, 4].map((count) => [count, t(`removal_${count}`)]);
  return sheet(
    t("variants"),
    choice(t("deck_size"), sizes, options.deck_size, setOption("deck_size")),
    options.digital && [
      choice(t("word_colour"), colours, options.colour, setOption("colour")),
      choice(t("removal"), removals, options.removal, setOption("removal")),
    ],
    toggle(t("no_pass"), options.no_pass, setOption("no_pass")),
    button(t("done"), closeSheet, { class: "primary" }),
  );
}
