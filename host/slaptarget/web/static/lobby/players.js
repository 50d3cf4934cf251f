// Who plays: names, seats and head starts, or teams and the first speaker.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { gameModule, page, send } from "../core/page.js";
import { icon } from "../parts/icons.js";
import { closeSheet, openSheet, sheet, thenClose } from "../parts/sheet.js";
import { button, field } from "../parts/widgets.js";

const MOST_PLAYERS = 12;
const MOST_IN_A_COLUMN = 6;
const NAME_LENGTH = 24;
const AGE = { name: "age", type: "number", inputmode: "numeric", min: 1, max: 120 };

export const edit = (name, field) => (value) => send("edit_player", { name, [field]: value });

const ageOf = (name) => new Map(Object.entries(page.you.ages)).get(name);

export function playersPanel({ options, claiming, offers_opponents: offersOpponents }) {
  const rows = options.players.map((player, at) => playerRow(player, at, options, claiming));
  return h(
    "section.panel.players",
    h("h2", t("the_players")),
    addForm(rows.length),
    rows.length === 0 && h("p.roster-hint", t("who_plays")),
    h("ul.roster", { class: rows.length > MOST_IN_A_COLUMN && "is-crowded" }, rows),
    offersOpponents &&
      button(t("add_opponents"), () => send("add_opponents"), {
        class: rows.length === 1 && "primary",
        icon: "robot",
      }),
    rows.length > 0 && gameModule().lobby?.footer(options),
  );
}

const nameInput = (props) =>
  h("input", { name: "player", maxlength: NAME_LENGTH, autocomplete: "off", ...props });

const typedAge = (input) => input?.valueAsNumber || null;

/** `take(name, age)` says whether they were sent. */
export function nameForm(label, take, { placeholder = t("new_player"), disabled, asksAge } = {}) {
  const onsubmit = (event) => {
    event.preventDefault();
    const { player: input, age } = event.target.elements;
    // An empty name ends the typing, and gives the keys back to the virtual pads.
    if (!input.value.trim()) return input.blur();
    if (take(input.value, typedAge(age))) event.target.reset();
    input.focus();
  };
  return h(
    "form.add-player.row",
    { onsubmit },
    nameInput({ "aria-label": t("new_player"), placeholder, disabled }),
    asksAge && h("input.age", { ...AGE, "aria-label": t("age"), placeholder: t("age"), disabled }),
    button(label, null, { key: "add", type: "submit", icon: "plus", disabled }),
  );
}

function addForm(players) {
  const keysArePads = page.role === "display" && page.view.target.virtual;
  const placeholder = t(players > 0 && keysArePads ? "next_player" : "new_player");
  const add = (name, age) => send("add_player", { name, age });
  const disabled = players === MOST_PLAYERS;
  return nameForm(t("add"), add, { placeholder, disabled, asksAge: true });
}

function playerRow(player, at, options, claiming) {
  const { name } = player;
  const { number = player.seat, token, flags } = gameModule().lobby?.row(player, at, options) ?? {};
  return h(
    "li.player.coloured",
    { key: name, colour: number, class: name === claiming && "is-claiming" },
    token || h("span.token", number === null ? "?" : number + 1),
    h(
      "button.player-edit.row",
      {
        "aria-label": t("edit_player", { name }),
        onclick: () => openSheet(() => playerSheet(name)),
      },
      h("span.fit", h("bdi", name)),
      ageOf(name) && h("small.years", t("years", { count: ageOf(name) })),
      flags,
      player.simulated && icon("robot"),
      !page.view.missing_phones.includes(name) && icon("phone"),
      icon("edit"),
    ),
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
  const onchange = ({ target }) => target.reportValidity() && edit(name, "age")(typedAge(target));
  const remove = thenClose(() => send("remove_player", { name }));
  return sheet(
    name,
    h(
      "form.stack",
      { onsubmit },
      field(t("name"), nameInput({ value: name, required: true })),
      field(t("age_explained"), h("input", { ...AGE, value: ageOf(name), onchange })),
      gameModule().lobby?.fields(player, options),
      h(
        "div.pair",
        button(t("remove_player"), remove, { icon: "cross" }),
        button(t("done"), null, { type: "submit", class: "primary" }),
      ),
    ),
  );
}

export const numbered = (length, label) => Array.from({ length }, (_, at) => [at, label(at)]);
