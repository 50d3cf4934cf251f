// The hands of one reading on a time line, a lane each, fastest first.

import { h } from "../core/dom.js";
import { duration, t } from "../core/language.js";
import { icon } from "./icons.js";
import { answerTag, colour, mark } from "./widgets.js";

// So that a close race looks close, rather than being stretched across the screen.
const SHORTEST_SPAN_US = 50_000;

export function gapText(hand, at) {
  if (hand.tied_with_previous) return t("tied");
  return at === 0 ? t("first_hand") : `+${duration(hand.after_first_us)}`;
}

export function timeline({ players, reading }) {
  const spanUs = Math.max(SHORTEST_SPAN_US, ...reading.hands.map((hand) => hand.after_first_us));
  const lane = (hand, at) => {
    const { name, target_seat: seat } = players[hand.seat];
    const isWinner = hand.seat === reading.winner;
    const notes = [hand.early && t("early"), hand.both_hands && t("both_hands")].filter(Boolean);
    return h(
      "li.lane",
      {
        key: hand.seat,
        class: `${colour(seat)} ${isWinner ? "is-winner" : ""}`,
        vars: { at: hand.after_first_us / spanUs, order: at },
      },
      h("span.lane-name.fit", h("bdi", name)),
      h("span.lane-track", h("span.lane-hand", icon(isWinner ? "crown" : "hand"))),
      h(
        "span.lane-gap.fit",
        h("span", gapText(hand, at), notes.length > 0 && h("small", notes.join(", "))),
      ),
      answerTag(hand.answer),
      hand.right === null ? h("span") : mark(hand.right),
    );
  };
  return h("ol.timeline", { "aria-label": t("order_of_hands") }, reading.hands.map(lane));
}
