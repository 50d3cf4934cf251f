// The third game's module for the pages, served as games/first_to_slap/index.js.

import CATALOGUES from "/words.js";
import { t } from "../../core/language.js";
import { scoreRow, scoreTable, standings } from "../../parts/standings.js";
import { notice, poster } from "../../parts/widgets.js";

// A real game has these in the catalogues.
Object.assign(CATALOGUES.en.page, {
  about_first_to_slap: "Three slaps win.",
  practise_first_to_slap: "Try a slap!",
  next_plug_in_first_to_slap: "Plug it back in.",
});

export const title = "First to slap";
export const picture = "bolt";
export const seated = true;
export const padWords = ["slap", "slap"];

export const player = ({ players }, seat) => ({ name: players[seat], number: seat });
export const sides = ({ points }) => points.map((total, seat) => ({ seats: [seat], total }));
export const step = () => t("about_first_to_slap");
export const display = ({ points }) => ({ stage: poster("score", null, points.join(" – ")) });
export const controller = () => notice("bolt", t("slap"));

export function finalScores(game) {
  const rows = standings(game).map(({ seats, total }) => scoreRow(game, seats, [], total));
  return scoreTable([t("points")], rows);
}
