// What surrounds every screen, on either page.

import { h } from "../core/dom.js";
import { gameModule, page, startPage } from "../core/page.js";
import { GAMES } from "../games/index.js";
import { lobbyScreen } from "../lobby/lobby.js";
import { setupScreen } from "../lobby/setup.js";
import { watchPadKeys } from "./pads.js";
import { currentSheet } from "./sheet.js";
import { offlineNotice, warnings } from "./status.js";

/** `follow(isFirst)` runs after each message. `parts` describes this page's share of the screen. */
export function openPage(role, follow, parts) {
  const onView = (before, isFirst) => {
    for (const game of Object.values(GAMES)) game.follow?.(before, isFirst);
    follow(isFirst);
  };
  startPage(role, GAMES, () => [page.view && frame(parts()), offlineNotice()], onView);
  watchPadKeys();
}

function frame({ header, main }) {
  const { game, lobby, screen } = page.view;
  const logo = page.role === "display" && h("img.logo", { src: "/static/icon.svg", alt: "" });
  const top = h(
    "header.top.row",
    logo,
    h("h1", (!lobby && gameModule()?.title) || "slaptarget"),
    header,
  );
  const props = { inert: !page.online, "data-screen": screen, "data-phase": game?.phase };
  return [h("div.frame", props, top, warnings(), main), currentSheet()];
}

export function currentScreen(game) {
  const shared = { lobby: lobbyScreen, calibration: setupScreen, setup: setupScreen, game };
  return (shared[page.view.screen] ?? gameModule().screens[page.view.screen][page.role])();
}
