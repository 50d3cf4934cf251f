// A scoreboard to lay over a video. It reads the public feed, and is blank outside a game.

import { connect } from "../core/connection.js";
import { h, render } from "../core/dom.js";
import { duration, setLanguage, t } from "../core/language.js";
import { page } from "../core/page.js";
import { GAMES } from "../games/index.js";
import { namesOf, player, scoreStrip, winnersText } from "../parts/standings.js";

/** From the view and not from captions, so that a reload keeps it and an undo takes it away. */
function lastVerdict(game) {
  const { phase, reading, last_turn: turn } = game;
  if (phase === "finished") return winnersText(game);
  if (turn) return t("turn_result", { count: turn.found, name: player(game, turn.speaker).name });
  if (!reading?.judged) return null;
  const truth = reading.truth === null ? "" : t(`voice.${reading.truth}`);
  return `${truth} ${outcome(game, reading)}`.trim();
}

function outcome(game, { winner, lead_us: leadUs, by_lot: byLot, tied, hands }) {
  if (game.phase === "pick") return t("voice.too_close", { names: namesOf(game, tied) });
  if (winner === null) return t(hands.length > 0 ? "voice.nobody_right" : "voice.nobody_slapped");
  const { name } = player(game, winner);
  if (byLot) return t("voice.wins_by_lot", { name });
  return leadUs ? t("voice.wins_by", { name, lead: duration(leadUs) }) : t("voice.wins", { name });
}

function strip(game) {
  const verdict = lastVerdict(game);
  return h(
    "main.strip.stack",
    verdict && h("p.last-verdict.pops", { key: verdict, role: "status" }, verdict),
    scoreStrip(game),
  );
}

const root = document.getElementById("page");

function show(view) {
  Object.assign(page, { view, games: GAMES });
  setLanguage(view.language);
  render(root, view.game && strip(view.game));
}

connect("/ws", show, () => render(root));
