// The display: what the whole table sees. It is never sent a secret.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { mayCommand, page } from "../core/page.js";
import { setupButton } from "../lobby/setup.js";
import { currentScreen, openPage } from "../parts/frame.js";
import { historyButton } from "../parts/history.js";
import { icon } from "../parts/icons.js";
import { openJoinSheet, qrCode } from "../parts/join.js";
import { virtualPads } from "../parts/pads.js";
import { targetBadge } from "../parts/status.js";
import { button } from "../parts/widgets.js";
import { gameScreen } from "./game.js";
import { awaitSound, soundsAreOn } from "./sounds.js";
import { enableVoice, followCaptions, voiceAwaitsATap } from "./voice.js";

const topBar = () => [
  (!soundsAreOn() || voiceAwaitsATap()) &&
    button(t("sound_on"), null, { class: "primary beckons", icon: "sound" }),
  !page.you.trusted && [
    page.view.lobby && historyButton(),
    h("span.badge.row", icon("eye"), t("view_only")),
  ],
  page.view.screen === "lobby" && page.view.target.virtual && mayCommand() && setupButton(),
  targetBadge(),
  mayCommand() && !page.view.lobby && joinButton(),
];

const joinButton = () =>
  page.you.join_url
    ? h("button.qr-button", { type: "button", onclick: openJoinSheet }, qrCode())
    : button(t("phone"), openJoinSheet, { class: "quiet", icon: "phone" });

openPage("display", followCaptions, () => ({
  header: topBar(),
  main: [currentScreen(gameScreen), virtualPads()],
}));
awaitSound(enableVoice);
