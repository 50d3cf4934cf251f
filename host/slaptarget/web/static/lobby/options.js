// The choice of game, cards and variants.

import { h } from "../core/dom.js";
import { LANGUAGES, t } from "../core/language.js";
import { gameModule, page, send } from "../core/page.js";
import { icon } from "../parts/icons.js";
import { choice } from "../parts/widgets.js";
import { ourCardsButton } from "./our_cards.js";

export const setOption = (name) => (value) => send("options", { [name]: value });

export function optionsPanel({ options, own_deck: deck }) {
  const cards = [false, true].map((digital) => [digital, t(digital ? "digital" : "printed")]);
  return h(
    "section.panel.options",
    h("h2", t("the_game")),
    h("div.games", Object.entries(page.games).map(gameCard)),
    gameModule().lobby?.ways?.(),
    choice(t("cards"), cards, options.digital, setOption("digital")),
    choice(t("language"), LANGUAGES, options.language, setOption("language")),
    ourCardsButton(deck),
    gameModule().lobby?.variants?.(options),
  );
}

function gameCard([game, { picture, title }]) {
  const onclick = () => setOption("game")(game);
  return h(
    "button.game-card",
    { type: "button", key: game, "aria-pressed": gameModule() === page.games[game], onclick },
    icon(picture),
    h("span", h("b", title), h("small", t(`about_${game}`))),
  );
}
