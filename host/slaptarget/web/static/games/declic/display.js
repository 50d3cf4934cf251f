// Déclic!? on the display.

import { h } from "../../core/dom.js";
import { duration, phrase, t, unbroken } from "../../core/language.js";
import { page } from "../../core/page.js";
import { icon } from "../../parts/icons.js";
import { namesOf, player, playerTag } from "../../parts/standings.js";
import { answerTag, count, nameTag, poster, sign } from "../../parts/widgets.js";
import { decisions } from "./decisions.js";
import { asked, padsUp, whichSentence, whoReads } from "./prompts.js";
import { timeline } from "./results.js";

export const display = (game) => ({
  stage: stage(game),
  lead: nextReader(game),
  tiles: playerTiles(game),
  decisions: decisions(game, false),
});

function stage(game) {
  if (page.view.paused) return poster("paused", "pause", t("paused"));
  if (game.reading) return results(game);
  if (game.phase === "slapping") {
    return poster("slap", null, h("span.shout", t("slap")), narration(game), handsLegend());
  }
  if (game.phase === "reading") {
    const who = game.host_reads ? null : whoReads(game);
    return poster("listen", "sound", narration(game) ?? t("listen"), who);
  }
  if (game.voided)
    return poster("void", "void", t("voice.void"), whoReads(game), whichSentence(game));
  return poster(
    `reads ${game.reader}`,
    "book",
    whoReads(game),
    !game.host_reads && whichSentence(game),
    deal(game),
    smiley(game),
  );
}

const smiley = ({ style }) =>
  style === "pile" && page.view.first_game && h("small.smiley", icon("smiley"), " ", t("smiley"));

/** With no voice, the table reads the host's sentence from the screen. */
function narration(game) {
  const { captions, speaker } = page.view;
  const isRead = game.host_reads && speaker === "nobody";
  return isRead ? unbroken(captions.find((caption) => caption.narration)?.text) : null;
}

/** Printed cards are dealt by hand, once it is known who starts. */
function deal({ digital, players, reader, tiebreak }) {
  if (digital || tiebreak.length > 0) return null;
  const { name, pile } = players[reader];
  return h("small", t("deal", { others: pile - 1, count: pile, name }));
}

/** While a verdict has the stage, the next reader is named in the prompt. */
function nextReader(game) {
  if (game.phase !== "waiting" || !game.reading || page.view.paused) return null;
  return [whoReads(game), " ", whichSentence(game)];
}

const handsLegend = () =>
  h(
    "span.legend.centred",
    h("span.row.left-hand", icon("hand"), answerTag(false)),
    h("span.row", answerTag(true), icon("hand")),
  );

function results(game) {
  const { reading } = game;
  const { photo_finish: photo } = page.view;
  const verdict = h(
    "div.pops",
    { key: `${reading.judged} ${reading.winner}` },
    reading.sentence && h("p.sentence", unbroken(reading.sentence)),
    reading.truth !== null &&
      h("p.truth", phrase("answer_is", { answer: answerTag(reading.truth) })),
    headline(game),
    reading.payer !== null &&
      h(
        "p.payer",
        phrase(`voice.pays_${reading.paid_with}`, { name: playerTag(game, reading.payer) }),
      ),
  );
  return h(
    "section.stage.split",
    h("div.verdict.fit", verdict),
    reading.hands.length > 0 && h("div.race.column", timeline(game), photo && photoFinish(photo)),
  );
}

const photoFinish = (src) =>
  h("figure.photo", { key: src }, h("figcaption", t("photo_finish")), h("img", { src, alt: "" }));

function headline(game) {
  const { by_lot: byLot, hands, judged, lead_us: leadUs, winner } = game.reading;
  if (!judged || game.phase === "pick") {
    const [title, line] = asked(game);
    return [
      h("h2", title),
      line ? h("p.lead", line) : !game.digital && h("p.payer", t("each_by_pad")),
    ];
  }
  if (winner === null) return h("h2", t(hands.length > 0 ? "nobody_right" : "nobody_slapped"));
  // The last card has levelled the scores, so a crown would pass for the end of the game.
  if (game.tiebreak.length > 0) {
    return [
      h("p.payer", phrase("takes_last_card", { name: playerTag(game, winner) })),
      h("h2", t("tiebreak_title")),
      h("p.lead", t("level_on_top", { names: namesOf(game, game.tiebreak) })),
    ];
  }
  const isMeasured = leadUs && !hands.some(({ right, untimed }) => right && untimed);
  const how = isMeasured ? t("wins_by", { lead: duration(leadUs) }) : t("wins_card");
  const { name, number } = player(game, winner);
  return [
    h("h2", nameTag([icon("crown"), name], number)),
    h("p.lead", byLot ? t("wins_by_lot") : how),
  ];
}

function handsUpFlag(one) {
  const hand = (isUp, side) =>
    h("span", { class: `${side ? "" : "left-hand"} ${isUp ? "" : "is-resting"}` }, icon("hand"));
  return sign("flag.hands-up", t("hands_up"), padsUp(one).map(hand));
}

function playerTiles(game) {
  const tile = (one, seat) => {
    const { name, points, pile, head_start_ms: headStartMs } = one;
    const isReader = seat === game.reader;
    const isDown = one.hand_down && !game.reading;
    const state = isReader ? "is-reader" : isDown ? "is-down" : one.answering ? "" : "is-out";
    return h(
      "li.tile.coloured",
      { key: seat, colour: one.target_seat, class: state },
      h("span.tile-name.fit", h("bdi", name)),
      h(
        "span.tile-counts.row.centred",
        h("b.pops", { key: points }, count("star", t("points_count", { count: points }), points)),
        count("cards", t("pile_count", { count: pile }), pile),
      ),
      h(
        "span.tile-flags",
        isReader && sign("flag", t("reader"), icon("book")),
        isDown && sign("flag.pops", t("hand_down"), icon("hand")),
        padsUp(one).includes(true) && handsUpFlag(one),
        headStartMs > 0 && h("small.flag", t("head_start_short", { ms: headStartMs })),
      ),
    );
  };
  return h("ul.tiles.centred", game.players.map(tile));
}
