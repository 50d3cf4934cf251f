// The controller: the secret for one player, and the table's say.

import { followCountdown } from "../core/countdown.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { page, startPage } from "../core/page.js";
import { calibrationScreen, followCalibration } from "../lobby/calibration.js";
import { lobbyScreen } from "../lobby/lobby.js";
import { frame, title } from "../parts/frame.js";
import { offlineNotice, targetBadge } from "../parts/status.js";
import { gameScreen } from "./game.js";
import { notice } from "./notice.js";
import { removalScreen } from "./removal.js";
import { followSecret } from "./secret.js";
import { watchShortcuts } from "./shortcuts.js";

const SCREENS = {
  lobby: lobbyScreen,
  calibration: calibrationScreen,
  removal: removalScreen,
  game: gameScreen,
};

function screen() {
  if (!page.view) return offlineNotice();
  return frame([title(), targetBadge()], refusal() ?? SCREENS[page.view.screen]());
}

function refusal() {
  if (page.view.replay) return h("main.hand", notice("play", t("replay_no_controls")));
  return page.you.trusted ? null : h("main.hand", notice("phone", t("scan_first")));
}

startPage("controller", screen, (before, isFirst) => {
  followCalibration(before);
  followCountdown();
  followSecret(isFirst);
});
watchShortcuts();
