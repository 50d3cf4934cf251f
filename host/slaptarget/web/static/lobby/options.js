// The choice of game, cards and variants.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { changeDraft, page, send } from "../core/page.js";
import { withToken } from "../core/token.js";
import { icon } from "../parts/icons.js";
import { closeSheet, openSheet, sheet } from "../parts/sheet.js";
import { gameTitle } from "../parts/standings.js";
import { button, choice, toggle } from "../parts/widgets.js";

const LANGUAGES = Object.entries({ en: "English", fr: "Français" });

export const setOption = (name) => (value) => send("options", { [name]: value });

export function optionsPanel({ options, own_deck: deck }) {
  const cards = [false, true].map((digital) => [digital, t(digital ? "digital" : "printed")]);
  return h(
    "section.panel.options",
    h("h2", t("the_game")),
    h("div.games", gameCard("declic", "hand", options), gameCard("times_up", "sand", options)),
    choice(t("cards"), cards, options.digital, setOption("digital")),
    choice(t("language"), LANGUAGES, options.language, setOption("language")),
    options.digital &&
      button(t("deck_named", { name: deck?.name ?? t("builtin") }), () => openSheet(deckSheet), {
        key: "deck",
        class: "one-line",
        icon: "cards",
      }),
    options.game === "times_up" &&
      button(t("variants_summary", { count: options.deck_size }), () => openSheet(variantsSheet), {
        key: "variants",
        icon: "edit",
      }),
  );
}

function gameCard(game, picture, options) {
  const onclick = () => setOption("game")(game);
  return h(
    "button.game-card",
    { type: "button", key: game, "aria-pressed": options.game === game, onclick },
    icon(picture),
    h("span", h("b", gameTitle(game)), h("small", t(`about_${game}`))),
  );
}

function variantsSheet() {
  const { options } = page.view.lobby;
  const sizes = [30, 40, 50].map((size) => [size, `${size}`]);
  const colours = ["blue", "yellow"].map((name) => [name, t(`side_${name}`)]);
  const removals = [0, 2, 4].map((count) => [count, t(`removal_${count}`)]);
  return sheet(
    t("variants"),
    choice(t("deck_size"), sizes, options.deck_size, setOption("deck_size")),
    options.digital && [
      choice(t("word_colour"), colours, options.colour, setOption("colour")),
      choice(t("removal"), removals, options.removal, setOption("removal")),
    ],
    toggle(t("no_pass"), options.no_pass, setOption("no_pass")),
    button(t("done"), closeSheet, { class: "primary" }),
  );
}

function deckSheet() {
  const { own_deck: deck } = page.view.lobby;
  const { isUploading, uploadError } = page.draft;
  return sheet(
    t("deck"),
    h(
      "p",
      h("b", deck ? t("own_deck", { name: deck.name, count: deck.items }) : t("builtin_deck")),
    ),
    deck?.notes.map((note) => h("p.note", note)),
    h(
      "label.button.upload",
      icon("plus"),
      t(isUploading ? "uploading" : "upload"),
      h("input", { type: "file", onchange: upload, disabled: isUploading }),
    ),
    uploadError && h("p.problem", { role: "alert" }, t("upload_failed", { text: uploadError })),
    h("p.note", t("deck_formats")),
    deck && button(t("use_builtin"), () => send("builtin_deck")),
    button(t("done"), closeSheet, { class: "primary" }),
  );
}

async function upload({ target: input }) {
  const [file] = input.files;
  if (!file) return;
  changeDraft({ isUploading: true, uploadError: null });
  const uploadError = await post(file).catch(() => t("upload_lost"));
  input.value = ""; // or the same file, once mended, could not be chosen again
  changeDraft({ isUploading: false, uploadError });
}

async function post(file) {
  const address = withToken("/api/deck", { name: file.name });
  const response = await fetch(address, { method: "POST", body: file });
  return (await response.json()).error;
}
