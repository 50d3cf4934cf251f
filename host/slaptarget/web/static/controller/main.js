// The controller: the secret for one player, and the table's say.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { gameModule, page } from "../core/page.js";
import { isCommandKey, topLayer } from "../core/taps.js";
import { currentScreen, openPage } from "../parts/frame.js";
import { replayControls } from "../parts/history.js";
import { scoreStrip, winnersText } from "../parts/standings.js";
import { targetBadge } from "../parts/status.js";
import {
  lostTitle,
  nextStep,
  pauseDecisions,
  podiumDecisions,
  tableTools,
} from "../parts/table.js";
import { notice } from "../parts/widgets.js";
import { followOwner, ownerBadge, whoseScreen } from "./owner.js";
import { followSecret } from "./secret.js";

function refusal() {
  if (page.view.replay) return h("main.hand", notice("play", t("replay")), replayControls());
  return page.you.trusted ? null : h("main.hand", notice("phone", t("needs_link_controller")));
}

const gameScreen = () => h("main.hand", content(page.view.game), tableTools());

function content(game) {
  const { paused } = page.view;
  const { controller, correction, finalScores } = gameModule();
  if (game.phase === "finished") {
    const board = h("div", h("h2", winnersText(game)), finalScores(game));
    return [h("div.board.fit", board), podiumDecisions(game)];
  }
  if (paused && paused !== "phone") {
    const title = paused === "table" ? t("paused") : lostTitle();
    return [notice("pause", title, nextStep()), correction?.(game), pauseDecisions()];
  }
  return [game.phase === "waiting" && scoreStrip(game), controller(game)];
}

function follow(isFirst) {
  followOwner(isFirst);
  followSecret(isFirst);
}

/** A key presses the button that shows it, so a shortcut can do nothing that a tap could not. */
function pressShortcut(event) {
  if (event.defaultPrevented) return; // it was a pad
  if (!page.online || !isCommandKey(event)) return;
  // On AZERTY the digits need Shift, so they also answer by position.
  const [byLetter, byPosition] = [event.key, event.code.replace("Digit", "")].map((key) =>
    topLayer().querySelector(`button[aria-keyshortcuts="${CSS.escape(key)}" i]:enabled`),
  );
  const pressed = byLetter ?? byPosition;
  if (!pressed) return;
  event.preventDefault();
  pressed.click();
}

openPage("controller", follow, () => ({
  header: ownerBadge() || targetBadge(),
  main: refusal() ?? whoseScreen() ?? currentScreen(gameScreen),
}));
addEventListener("keydown", pressShortcut);
