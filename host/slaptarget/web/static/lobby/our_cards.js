// The family's own sentences and words: typing, listing and deleting them, and loading files.

import { request } from "../core/connection.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { changeDraft, page, setOption } from "../core/page.js";
import { icon } from "../parts/icons.js";
import { closeSheet, openSheet, sheet } from "../parts/sheet.js";
import { button, choice, iconButton, toggle } from "../parts/widgets.js";

const ANSWERS = [true, false, "table", "each"];

/** What the view said of the cards when their list was last asked for. */
let listedAt = null;

export function ourCardsButton(deck) {
  const open = () => {
    listedAt = null;
    changeDraft({ cards: null, cardError: null, uploadError: null, isAdded: false });
    openSheet(ourCardsSheet);
  };
  const label = deck ? t("our_cards_count", { count: deck.items }) : t("write_our_cards");
  return button(label, open, { key: "deck", class: "one-line", icon: "cards" });
}

async function list() {
  const cards = await request("GET", "/api/cards");
  changeDraft(cards.error ? { cardError: cards.error } : { cards });
}

function ourCardsSheet() {
  const { own_deck: deck, options } = page.view.lobby;
  const now = JSON.stringify([options.game, deck]); // another phone may be writing too
  if (now !== listedAt) list();
  listedAt = now;
  const { cards, cardError, isUploading, uploadError } = page.draft;
  return sheet(
    t("our_cards"),
    cards && writingForm(cards.kind),
    cardError && problem(t("card_failed", { text: cardError })),
    deck && toggle(t("only_ours"), options.only_ours, setOption("only_ours")),
    deck?.problem && problem(t("error_deck_too_small", { text: deck.problem })),
    cards && cardList(cards),
    h(
      "label.button.upload",
      icon("plus"),
      t(isUploading ? "uploading" : "upload"),
      h("input", { type: "file", onchange: upload, disabled: isUploading }),
    ),
    uploadError && problem(t("upload_failed", { text: uploadError })),
    h("p.note", t("deck_formats")),
    button(t("done"), finish, { class: "primary" }),
  );
}

/** A card that was typed and not added is added first, or told what it lacks. */
function finish() {
  const form = document.querySelector("form.write-card");
  return form?.elements.card.value.trim() ? form.requestSubmit() : closeSheet();
}

const problem = (text) => h("p.problem", { key: text, role: "alert" }, text);
const answerName = (answer) => t(`card_answer_${answer}`);

function writingForm(kind) {
  const { answer, isAdded } = page.draft;
  const onsubmit = async (event) => {
    event.preventDefault();
    const input = event.target.elements.card;
    const text = input.value;
    input.value = "";
    input.focus();
    changeDraft({ answer: undefined }); // or the next sentence would take it unnoticed
    const { error } = await request("POST", "/api/cards", JSON.stringify({ text, answer }));
    if (error && !input.value) input.value = text;
    changeDraft({ cardError: error, isAdded: !error, ...(error && { answer }) });
    list();
  };
  const answers = ANSWERS.map((one) => [one, answerName(one)]);
  return h(
    "form.write-card.stack",
    { onsubmit },
    h("input", {
      name: "card",
      autocomplete: "off",
      "aria-label": t(`new_${kind}`),
      placeholder: t(`new_${kind}`),
    }),
    kind === "sentences" && [
      h("p.note", t("card_blanks", { blank: `{${t("card_blank")}}` })),
      choice(t("card_answer"), answers, answer, (one) => changeDraft({ answer: one })),
    ],
    button(t("add"), null, { key: "add", type: "submit", icon: "plus" }),
    h("p.note", { key: "status", role: "status" }, t(isAdded ? "card_added" : "cards_mix")),
  );
}

function cardList({ written, files, damaged }) {
  const rows = [
    ...written.map(({ id, text, answer }) =>
      row(id, text, answer !== undefined && answerName(answer)),
    ),
    ...files.map(({ id, name, items: count, notes }) =>
      row(id, t("own_deck", { name, count }), notes),
    ),
    ...damaged.map((id) => row(id, id, t("card_file_damaged"))),
  ];
  // On the television the list would give the game away, so it starts folded.
  const open = page.role !== "display" || written.length === 0;
  return (
    rows.length > 0 && h("details.our-cards", { open }, h("summary", t("card_list")), h("ul", rows))
  );
}

function row(id, text, details) {
  const remove = async () => {
    const { error } = await request("DELETE", `/api/cards/${encodeURIComponent(id)}`);
    changeDraft({ cardError: error, isAdded: false });
    list();
  };
  return h(
    "li",
    { key: id },
    h(
      "div",
      h("bdi", text),
      [details].flat().map((detail) => detail && h("small", detail)),
    ),
    iconButton("cross", t("delete_card", { text }), remove, { class: "quiet" }),
  );
}

async function upload({ target: input }) {
  const [file] = input.files;
  if (!file) return;
  changeDraft({ isUploading: true, uploadError: null, isAdded: false });
  const { error } = await request("POST", "/api/deck", file, { name: file.name });
  input.value = ""; // or the same file, once mended, could not be chosen again
  changeDraft({ isUploading: false, uploadError: error });
  list();
}
