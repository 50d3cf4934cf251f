// Déclic!? with no target: two buttons on each player's phone, and one that the reader holds.

import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { page } from "../../core/page.js";
import { asPad } from "../../core/touches.js";
import { captions } from "../../parts/captions.js";
import { icon } from "../../parts/icons.js";
import { controller as sharedController } from "./controller.js";
import { decisions } from "./decisions.js";
import { step as stepOnTarget, whoReads } from "./prompts.js";

export function controller(game) {
  const seat = game.players.findIndex(({ name }) => name === page.you.player);
  if (seat < 0) return sharedController(game);
  return seat === game.reader ? [sharedController(game), holdButton(game)] : answerer(game, seat);
}

function holdButton({ phase, host_reads: hostReads }) {
  if (hostReads || !["waiting", "reading"].includes(phase)) return null;
  const label = t(phase === "waiting" ? "phones.hold" : "phones.let_go");
  return h("button.pad.is-hold", { type: "button", ...asPad }, icon("hand"), label);
}

function answerer(game, seat) {
  const { phase, players, reader } = game;
  const { answering, hand_down: isDown } = players[seat];
  const isJudging = ["truth", "pick"].includes(phase);
  const lacksReader = reader === null || page.view.missing_phones.includes(players[reader].name);
  if (lacksReader && isJudging) return sharedController(game);
  const pad = (answer) =>
    h(
      "button.pad",
      { type: "button", class: `is-${answer}`, disabled: !answering, ...asPad },
      t(`${answer}`),
    );
  const cue = isDown ? t("phones.answered") : phase === "slapping" ? t("slap") : whoReads(game);
  return [
    captions(),
    h("div.cue.fit", { role: "status" }, h("p", !isJudging && cue)),
    lacksReader && phase === "waiting" && decisions(game, true),
    h("div.buzzers", pad(false), pad(true)),
  ];
}

/** The prompts that would speak of pads. */
export function step(game) {
  const { phase, players, reader, host_reads: hostReads } = game;
  if (!page.view.target.phones) return stepOnTarget(game);
  const name = reader === null ? t("anyone") : players[reader].name;
  if (phase === "waiting" && page.view.hands_off) return t("phones.next_fingers_off");
  if (phase === "pick") return t("next_pick");
  if (phase === "slapping" && !game.may_go_on) return t("phones.next_tap");
  if (hostReads && phase !== "truth") return stepOnTarget(game);
  return t(`phones.next_${phase}`, { name });
}
