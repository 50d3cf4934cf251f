// The table's say in Déclic!?: the truth, a pick, and a corrected verdict.

import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { changeDraft, decide, page, sendAtStep } from "../../core/page.js";
import { openSheet, openSheetAtStep, sheet, thenClose } from "../../parts/sheet.js";
import { tool } from "../../parts/table.js";
import { answerTag, button, leftOrRight, mark } from "../../parts/widgets.js";

const giveTruth = (fields) => decide("truth", fields);
const correctTruth = thenClose((fields) => decide("correct_truth", fields));

/** With `inPlace`, a truth for each player is asked for here rather than in a sheet. */
export function decisions(game, inPlace) {
  if (["verdict", "both", "hand"].includes(game.question?.kind)) return yesOrNo(game.question);
  if (game.phase === "pick") return pickButtons(game, inPlace);
  if (game.phase === "truth" && (game.question || game.reading.needs === "each")) {
    return inPlace ? truthPerPlayer(game.reading, giveTruth) : eachButton(giveTruth, "primary");
  }
  // The truth comes last, so that it stays under the thumb when the slapping closes.
  if (game.phase === "truth") return [eachButton(giveTruth), truthButtons(giveTruth)];
  if (game.phase === "slapping") return closingButtons(game);
  if (game.phase === "waiting" && game.digital && !game.host_reads) {
    const readForMe = () => decide("read", { by_host: true });
    return button(t("read_for_me"), readForMe, { icon: "sound", shortcut: "h" });
  }
  return null;
}

/** The reader can close the slapping, unless the deck is about to give the truth itself. */
function closingButtons({ digital, players }) {
  const needs = digital ? page.you.secret?.answer : "table";
  if (needs === "table") return truthButtons(giveTruth);
  const nobody = () => giveTruth({ answers: players.map(() => null) });
  const options = { shortcut: "c", disabled: players.some((one) => one.hand_down) };
  return needs === "each" && button(t("nobody_answers"), nobody, options);
}

const truthButtons = (give) => leftOrRight(["false", "true"], (answer) => give({ answer }));

function eachButton(give, style) {
  const isCorrection = give === correctTruth;
  const reading = page.view.game[isCorrection ? "last" : "reading"];
  const draw = () => sheet(t("per_player"), truthPerPlayer(reading, give));
  const open = () => (isCorrection ? openSheetAboutVerdict : openSheetAtStep)(draw);
  const options = { class: style, shortcut: "e", disabled: !reading.hands.length };
  return button(t("per_player"), open, options);
}

/** Every hand starts as right, or as it was judged, and the reader flags the wrong ones. */
function truthPerPlayer(reading, give) {
  const { players } = page.view.game;
  const flipped = page.draft.flipped ?? {};
  const isRight = (hand) =>
    !hand.both_hands && (hand.right ?? true) !== Boolean(flipped[hand.seat]);
  const answers = players.map(() => null);
  for (const hand of reading.hands) answers[hand.seat] = hand.answer === isRight(hand);
  const row = (hand, at) =>
    h(
      "button.button.hand-row.repeats.coloured",
      {
        key: hand.seat,
        colour: players[hand.seat].target_seat,
        "aria-keyshortcuts": at + 1,
        disabled: hand.both_hands,
        onclick: () => changeDraft({ flipped: { ...flipped, [hand.seat]: !flipped[hand.seat] } }),
      },
      h("bdi", players[hand.seat].name),
      hand.both_hands ? h("small", t("both_hands")) : answerTag(hand.answer),
      mark(isRight(hand)),
      h("kbd", { "aria-hidden": true }, at + 1),
    );
  return h(
    "div.stack",
    h("p.note", t("flag_wrong")),
    reading.hands.map(row),
    button(t("confirm"), () => give({ answers }), { class: "primary", shortcut: "c" }),
  );
}

function playerButton(game, seat, onclick, shortcut) {
  const { name, target_seat: number } = game.players[seat];
  return button(name, onclick, { class: "coloured", colour: number, shortcut });
}

const yesOrNo = ({ seat }) =>
  leftOrRight(["reply_no", "reply_yes"], (yes) => decide("reply", { seat, yes }));

function pickButtons(game, inPlace) {
  const { tied, tie_decides: stake, may_be_nobody: mayBeNobody } = game.reading;
  const pick = (seat) => () => decide("pick", { seat });
  const names = tied.map((seat, at) => playerButton(game, seat, pick(seat), `${at + 1}`));
  const title = t(`pick_for_${stake}`);
  const choose = () => openSheetAtStep(() => sheet(title, h("div.stack", names)));
  const nobody = t(stake === "penalty" ? "nobody_pays" : "nobody_wins");
  return [
    inPlace
      ? h("div.stack", h("p.note", title), names)
      : button(title, choose, { class: "primary" }),
    stake === "penalty" || mayBeNobody
      ? button(nobody, pick(null), { shortcut: "n" })
      : button(t("draw_lots"), () => sendAtStep("draw_lots"), { icon: "dice", shortcut: "d" }),
  ];
}

export const tools = ({ phase }) => tool("void", "x", ["waiting", "finished"].includes(phase));

/** It stays open while play goes on, until another verdict takes this one's place. */
function openSheetAboutVerdict(draw) {
  const verdict = () => JSON.stringify(page.view.game.last);
  const opened = verdict();
  openSheet(() => verdict() === opened && draw());
}

export const more = (game) =>
  button(t("correct"), () => openSheetAboutVerdict(correctionSheet), {
    icon: "edit",
    shortcut: "c",
    disabled: !game.can_correct,
  });

function correctionSheet() {
  const { game } = page.view;
  if (!game.can_correct) return null;
  const award = (seat) => thenClose(() => decide("correct_winner", { seat }));
  return sheet(
    t("correct"),
    h("h3", t("truth_was")),
    game.last.needs !== "each" && truthButtons(correctTruth),
    eachButton(correctTruth),
    game.phase !== "pick" && [
      h("h3", t("card_goes_to")),
      h(
        "div.grid",
        game.could_have_won.map((seat) => playerButton(game, seat, award(seat))),
        button(t("nobody"), award(null)),
      ),
    ],
  );
}
