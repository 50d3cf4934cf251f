// The hands of one reading, on a time line or in a pile, and the reaction times of a whole game.

import { h } from "../../core/dom.js";
import { duration, t } from "../../core/language.js";
import { icon } from "../../parts/icons.js";
import {
  fewNames,
  gapText,
  originUs,
  scoreRow,
  scoreTable,
  standings,
} from "../../parts/standings.js";
import { answerTag, mark } from "../../parts/widgets.js";

// So that a close race looks close, rather than being stretched across the screen.
const SHORTEST_SPAN_US = 50_000;

/** A hand from the side, flat on the one below. */
const PALM = "M0 3h38c8-3 16-3 26-2l30 5c6 1 6 9 0 9H68l10 1c4 1 3 4-1 4H48L38 17H0z";

export function timeline({ players, reading, style }) {
  const isPile = style === "pile";
  const gapUs = (hand) => Math.max(hand.after_first_us - originUs(reading.hands), 0);
  const spanUs = Math.max(SHORTEST_SPAN_US, ...reading.hands.map(gapUs));
  const lane = (hand, at) => {
    const { name, target_seat: colour } = players[hand.seat];
    const isWinner = hand.seat === reading.winner;
    const vars = { at: gapUs(hand) / spanUs, order: at };
    return h(
      "li.lane",
      { key: hand.seat, colour, class: [isWinner && "is-winner", hand.early && "is-early"], vars },
      h("span.lane-name.fit", h("bdi", name)),
      isPile
        ? h(
            "span.lane-palm",
            h(
              "svg.palm",
              { viewBox: "0 0 100 20", preserveAspectRatio: "none" },
              h("path", { d: PALM }),
            ),
            isWinner && icon("crown"),
          )
        : h("span.lane-track", h("span.lane-hand.coloured", icon(isWinner ? "crown" : "hand"))),
      h(
        "span.lane-gap.fit",
        h("span", gapText(reading.hands, at), hand.both_hands && h("small", t("both_hands"))),
      ),
      answerTag(hand.answer),
      hand.right === null ? h("span") : mark(hand.right),
    );
  };
  const props = { class: isPile && "is-pile", "aria-label": t(`order_in_${style}`) };
  return h("ol.timeline.column", props, reading.hands.map(lane));
}

export const finalScores = (game) => [fastestHand(game), reactionTable(game)];

function reactionTable(game) {
  const time = (us) => (us === null ? "–" : duration(us));
  const rows = standings(game).map(({ seats, total }) => {
    const { best_reaction_us: best, mean_reaction_us: mean } = game.players[seats[0]];
    return scoreRow(game, seats, [time(best), time(mean)], total);
  });
  return scoreTable([t("best"), t("average"), t("points")], rows);
}

function fastestHand(game) {
  const timed = game.players.filter(({ best_reaction_us: us }) => us !== null);
  if (timed.length === 0) return null;
  const bestUs = Math.min(...timed.map((one) => one.best_reaction_us));
  // Times that read the same share the title: the target may well have called them a tie.
  const time = duration(bestUs);
  const names = timed
    .filter((one) => duration(one.best_reaction_us) === time)
    .map(({ name }) => name);
  return h(
    "p.fastest.row.centred",
    icon("bolt"),
    h("span", t("fastest_hand", { names: fewNames(names), time })),
  );
}
