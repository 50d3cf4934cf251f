// Time's Up! on the controller.

import { handOver, readyButton, secretCard } from "../../controller/secret.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { page } from "../../core/page.js";
import { player, playerTag } from "../../parts/standings.js";
import { count, notice } from "../../parts/widgets.js";
import { secondsLeft, timeIsUp } from "./countdown.js";
import {
  countCorrection,
  goButton,
  roundRule,
  turnButtons,
  turnResult,
  whoGuesses,
} from "./turn.js";

export function controller(game) {
  const { secret } = page.you;
  const isTurn = game.phase === "turn";
  const correction = countCorrection(game);
  if (timeIsUp()) return [notice("sand", t("time_up"), turnResult(game)), correction, goButton()];
  if (game.digital && !secret) {
    const number = player(game, game.speaker).number;
    return [
      turnStatus(game),
      handOver(number, isTurn ? "is_speaking" : undefined),
      correction,
      readyButton(),
    ];
  }
  return [
    turnStatus(game),
    isTurn && secret
      ? secretCard(secret.word, "is-word", t(`round_${game.round}`))
      : notice("speech", playerTag(game, game.speaker), whoGuesses(game), roundRule(game)),
    isTurn ? turnButtons(game) : [correction, goButton()],
  ];
}

const turnStatus = ({ round, found, cards_left: left }) =>
  h(
    "div.turn-status",
    h("span", t("round", { round })),
    h("b", { role: "timer" }, secondsLeft()),
    h(
      "span",
      count("check", `${found} ${t("tally_found", { count: found })}`, found),
      count("cards", t("cards_left", { count: left }), left),
    ),
  );
