// What surrounds every screen, on either page.

import { h } from "../core/dom.js";
import { page } from "../core/page.js";
import { currentSheet } from "./sheet.js";
import { gameTitle } from "./standings.js";
import { offlineNotice, warnings } from "./status.js";

export function frame(header, ...content) {
  const { game, screen } = page.view;
  return [
    h(
      "div.frame",
      { inert: !page.online, "data-screen": screen, "data-phase": game?.phase },
      h("header.top", header),
      warnings(),
      content,
    ),
    currentSheet(),
    offlineNotice(),
  ];
}

export function title() {
  const { game, removal } = page.view;
  const name = removal ? "times_up" : game?.name;
  return h("h1", name ? gameTitle(name) : "slaptarget");
}
