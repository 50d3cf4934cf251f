// The controller: the secret for one player, and the table's say.

import { followCountdown } from "../core/countdown.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { page, startPage } from "../core/page.js";
import { calibrationScreen } from "../lobby/calibration.js";
import { lobbyScreen } from "../lobby/lobby.js";
import { icon } from "../parts/icons.js";
import { currentSheet } from "../parts/sheet.js";
import { gameTitle } from "../parts/standings.js";
import { offlineNotice, targetBadge, warnings } from "../parts/status.js";
import { gameScreen } from "./game.js";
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
  const { game, screen: name } = page.view;
  return [
    h(
      "div.frame",
      { inert: !page.online, "data-screen": name, "data-phase": game?.phase },
      h("header.top", h("h1", game ? gameTitle(game.name) : "slaptarget"), targetBadge()),
      warnings(),
      refusal() ?? SCREENS[name](),
    ),
    currentSheet(),
    offlineNotice(),
  ];
}

function refusal() {
  const notice = (picture, key) => h("main.hand", h("div.notice", icon(picture), h("h2", t(key))));
  if (page.view.replay) return notice("play", "replay_no_controls");
  return page.you.trusted ? null : notice("phone", "scan_first");
}

startPage("controller", screen, (_, isFirst) => {
  followCountdown();
  followSecret(isFirst);
});
watchShortcuts();
