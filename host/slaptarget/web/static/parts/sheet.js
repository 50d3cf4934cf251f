// A panel over the screen, for whatever the table seldom needs.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { change, page, send } from "../core/page.js";
import { errorToast } from "./status.js";
import { button, iconButton } from "./widgets.js";

/** `draw` is called at each redraw, and closes the sheet by returning nothing. */
export const openSheet = (draw) => change({ sheet: draw });
export const closeSheet = () => change({ sheet: null });

/** For a sheet about this moment of the game, which must not outlive it. */
export function openSheetAtStep(draw) {
  const { step } = page.view;
  openSheet(() => page.view.step === step && draw());
}

export const thenClose = (action) => (value) => {
  action(value);
  closeSheet();
};

let isDeciding = false;

/** An open sheet holds off automatic lots, and the computer's next sentence. */
function tellDeciding(open) {
  if (open !== isDeciding) send("deciding", { open });
  isDeciding = open;
}

export function currentSheet() {
  const drawn = page.online && page.sheet?.();
  if (!drawn) page.sheet = null;
  tellDeciding(Boolean(drawn && page.view.game));
  return drawn || errorToast();
}

export function sheet(title, ...content) {
  const props = {
    key: title,
    "aria-label": title,
    mounted: (dialog) => dialog.showModal(),
    onclose: closeSheet,
    onpointerdown: ({ target, currentTarget }) => target === currentTarget && closeSheet(),
  };
  return h(
    "dialog.sheet",
    props,
    h(
      "div.sheet-body",
      h("header.row", h("h2", title), iconButton("cross", t("close"), closeSheet)),
      content,
      errorToast(),
    ),
  );
}

/** Asks before something that is hard to take back. Each answer is `[label, action, options]`. */
export const question = (title, detail, no, [label, action, options]) =>
  sheet(
    title,
    detail,
    h("div.pair", button(...no), button(label, action, { class: "danger", ...options })),
  );
