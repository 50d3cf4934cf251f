// The frame of a game on the display: the stage, what to do next, captions and the table's say.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { gameModule, mayCommand, page } from "../core/page.js";
import { replayControls } from "../history/replay.js";
import { captions } from "../parts/captions.js";
import { icon } from "../parts/icons.js";
import { joinPanel } from "../parts/join.js";
import { poster } from "../parts/poster.js";
import {
  lostTitle,
  needsPhone,
  nextStep,
  pauseDecisions,
  podiumDecisions,
  tableTools,
} from "../parts/table.js";
import { podium } from "./podium.js";

export function gameScreen() {
  const { game, paused } = page.view;
  const isOver = game.phase === "finished";
  const shown = isOver
    ? { stage: podium(game), decisions: [gameModule().correction?.(game), podiumDecisions()] }
    : gameModule().display(game);
  if (paused) shown.decisions = pauseDecisions();
  if (paused === "target_lost" && !isOver) {
    const picture = icon(page.view.target.phones ? "phone" : "plug");
    shown.stage = poster("lost", picture, lostTitle(), t("paused"));
  }
  return gameLayout(shown, nextStep(), [h("div.decisions", shown.decisions), tableTools()]);
}

export const gameLayout = ({ stage, lead, tiles }, step, controls) =>
  h(
    "main.game",
    // While the game waits for a phone, the way to join is large enough to scan from the sofa.
    h("div.wings", stage, mayCommand() && needsPhone() && joinPanel()),
    h("div.prompt.fit", h("p", { key: step }, lead && h("b", lead), lead && " ", step)),
    tiles,
    h("footer.foot", captions(), replayControls(), mayCommand() && h("div.say", controls)),
  );
