// The display: what the whole table sees. It is never sent a secret.

import { followCountdown } from "../core/countdown.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { mayCommand, page, redraw, startPage } from "../core/page.js";
import { calibrationScreen, followCalibration } from "../lobby/calibration.js";
import { lobbyScreen } from "../lobby/lobby.js";
import { frame, title } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { openJoinSheet, qrCode } from "../parts/join.js";
import { offlineNotice, targetBadge } from "../parts/status.js";
import { button } from "../parts/widgets.js";
import { gameScreen, removalScreen } from "./game.js";
import { virtualPads, watchPadKeys } from "./pads.js";
import { buzz, enableSounds, soundChanges, soundsAreOn, tick } from "./sounds.js";
import { enableVoice, followCaptions } from "./voice.js";

const SCREENS = {
  lobby: lobbyScreen,
  calibration: calibrationScreen,
  removal: removalScreen,
  game: gameScreen,
};

function screen() {
  if (!page.view) return offlineNotice();
  return frame(topBar(), SCREENS[page.view.screen](), virtualPads());
}

function topBar() {
  return [
    h("img.logo", { src: "/static/icon.svg", alt: "" }),
    title(),
    !soundsAreOn() &&
      button(t("sound_on"), allowSound, { class: "primary beckons", icon: "sound" }),
    !page.you.trusted && h("span.badge", icon("eye"), t("view_only")),
    targetBadge(),
    mayCommand() && !page.view.lobby && joinButton(),
  ];
}

const joinButton = () =>
  page.you.join_url
    ? h("button.qr-button", { type: "button", onclick: openJoinSheet }, qrCode())
    : button(t("phone"), openJoinSheet, { class: "quiet", icon: "phone" });

/** Browsers stay silent until a click or a key, and any one will do. */
function allowSound() {
  if (soundsAreOn() || navigator.userActivation?.hasBeenActive === false) return;
  enableSounds();
  enableVoice();
  redraw();
}

function onView(before, isFirst) {
  if (!isFirst) soundChanges(before.game, page.view.game);
  followCountdown({ onSecond: tick, onTimeUp: buzz });
  followCalibration(before);
  followCaptions(isFirst);
}

startPage("display", screen, onView);
watchPadKeys();
addEventListener("click", allowSound);
addEventListener("keyup", allowSound);
