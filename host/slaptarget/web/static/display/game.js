// A game on the display: the stage or the podium, what to do next, captions and the table's say.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { gameModule, mayCommand, page } from "../core/page.js";
import { captions } from "../parts/captions.js";
import { replayControls } from "../parts/history.js";
import { icon } from "../parts/icons.js";
import { joinPanel } from "../parts/join.js";
import { fewNames, player, standings, winnersText } from "../parts/standings.js";
import {
  lostTitle,
  needsPhone,
  nextStep,
  pauseDecisions,
  podiumDecisions,
  tableTools,
} from "../parts/table.js";
import { poster } from "../parts/widgets.js";

const CONFETTI = 28;
const HEIGHTS = ["58%", "42%", "30%"];

export function gameScreen() {
  const { game, paused } = page.view;
  const isOver = game.phase === "finished";
  const shown = isOver
    ? { stage: podium(game), decisions: podiumDecisions(game) }
    : gameModule().display(game);
  if (paused) shown.decisions = pauseDecisions();
  if (paused === "target_lost" && !isOver) {
    const picture = page.view.target.phones ? "phone" : "plug";
    shown.stage = poster("lost", picture, lostTitle(), t("paused"));
  }
  return gameLayout(shown, nextStep(), [h("div.decisions", shown.decisions), tableTools()]);
}

export const gameLayout = ({ stage, lead, tiles }, step, controls) =>
  h(
    "main.game.column",
    // While the game waits for a phone, the way to join is large enough to scan from the sofa.
    h("div.wings", stage, mayCommand() && needsPhone() && joinPanel()),
    h("div.prompt.fit", h("p", { key: step }, lead && h("b", lead), lead && " ", step)),
    tiles,
    h("footer.foot.row", captions(), replayControls(), mayCommand() && h("div.say", controls)),
  );

function podium(game) {
  const isWon = game.winners.length > 0;
  return h(
    "section.stage.split.podium",
    isWon && confetti(),
    h(
      "div.winners.stack",
      h("div.verdict.fit", h("h2.pops", winnersText(game))),
      isWon && steps(game),
    ),
    h("div.board.fit", h("div", gameModule().finalScores(game))),
  );
}

/** The three best results. Those who are level share a step. */
function steps(game) {
  const sides = standings(game);
  const ranks = [...new Set(sides.map(({ rank }) => rank))].slice(0, 3);
  const step = (rank, at) => {
    const level = sides.filter((side) => side.rank === rank);
    const seats = level.flatMap((side) => side.seats);
    const numbers = level.map((side) => player(game, side.seats[0]).number);
    const stripes = numbers.map((number) => h("i", { colour: number }));
    return h(
      "li.step",
      { colour: level.length === 1 ? numbers[0] : null, vars: { height: HEIGHTS[at] } },
      h("div.step-names.fit", h("span", fewNames(seats.map((seat) => player(game, seat).name)))),
      h("div.step-block", stripes, h("b", at === 0 ? icon("crown") : rank)),
    );
  };
  return h("ol.steps.centred", ranks.map(step));
}

function confetti() {
  const piece = (_, at) =>
    h("i", { colour: at, vars: { x: at / CONFETTI, delay: ((at * 11) % 17) / 17 } });
  return h("div.confetti", { "aria-hidden": true }, Array.from({ length: CONFETTI }, piece));
}
