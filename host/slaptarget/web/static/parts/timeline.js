// The hands of one reading on a time line, a lane each, fastest first.

import { h } from "../core/dom.js";
import { duration, t } from "../core/language.js";
import { icon } from "./icons.js";
import { answerTag, colour, mark } from "./widgets.js";

// So that a close race looks close, rather than being stretched across the screen.
const SHORTEST_SPAN_US = 50_000;

/** Gaps run from the first hand that was not early. */
const originUs = (hands) => (hands.find(({ early }) => !early) ?? hands[0]).after_first_us;

/** A hand that is tied with the next is never called first. */
export function gapText(hands, at) {
  const hand = hands[at];
  const gapUs = hand.after_first_us - originUs(hands);
  if (hand.early) return t("early");
  if (hand.tied_with_previous) return t("tied");
  if (gapUs > 0) return `+${duration(gapUs)}`;
  return t(hands[at + 1]?.tied_with_previous ? "tied" : "first_hand");
}

export function timeline({ players, reading }) {
  const gapUs = (hand) => Math.max(hand.after_first_us - originUs(reading.hands), 0);
  const spanUs = Math.max(SHORTEST_SPAN_US, ...reading.hands.map(gapUs));
  const lane = (hand, at) => {
    const { name, target_seat: seat } = players[hand.seat];
    const isWinner = hand.seat === reading.winner;

    return h(
      "li.lane",
      {
        key: hand.seat,
        class: `${colour(seat)} ${isWinner ? "is-winner" : ""} ${hand.early ? "is-early" : ""}`,
        vars: { at: gapUs(hand) / spanUs, order: at },
      },
      h("span.lane-name.fit", h("bdi", name)),
      h("span.lane-track", h("span.lane-hand", icon(isWinner ? "crown" : "hand"))),
      h(
        "span.lane-gap.fit",
        h("span", gapText(reading.hands, at), hand.both_hands && h("small", t("both_hands"))),
      ),
      answerTag(hand.answer),
      hand.right === null ? h("span") : mark(hand.right),
    );
  };
  return h("ol.timeline", { "aria-label": t("order_of_hands") }, reading.hands.map(lane));
}
