// In a few words, what the table does next.

import { t } from "../core/language.js";
import { page } from "../core/page.js";
import { player } from "./standings.js";

const hasTarget = () => page.view.target.state === "connected";

/** Whether a secret is waiting, with no controller to show it on. */
export function needsPhone() {
  const { controllers, game, secret } = page.view;
  return Boolean(secret) && controllers === 0 && !game?.host_reads;
}

export function nextStep() {
  const { game, paused, rematch_armed: armed, replay } = page.view;
  if (replay) return null;
  if (paused) return t(paused === "table" ? "next_resume" : "next_plug_in");
  if (game.phase === "finished") return armed ? t("next_rematch") : null;
  return game.name === "declic" ? declicStep(game) : timesUpStep(game);
}

function declicStep(game) {
  const { controllers, hands_off: handsOff } = page.view;
  const name = game.reader === null ? "" : player(game, game.reader).name;
  switch (game.phase) {
    case "waiting":
      if (handsOff) return t("next_hands_off");
      if (game.host_reads) return t("next_listen");
      return t(needsPhone() ? "next_need_phone" : "next_hold");
    case "reading":
      return t(game.host_reads ? "next_listen" : "next_lift", { name });
    case "slapping":
      return t("next_slap");
    case "truth":
      return t(game.reading.needs === "each" ? "next_each" : "next_truth", { name });
    default:
      return t(controllers > 0 ? "next_pick" : "next_lots");
  }
}

function timesUpStep(game) {
  if (needsPhone()) return t("next_need_phone");
  if (game.phase === "turn") {
    if (!hasTarget()) return t("next_buttons");
    return t(game.may_pass ? "next_found_or_pass" : "next_found");
  }
  const go = t(hasTarget() ? "next_go" : "next_go_button");
  return game.digital ? `${t("next_take_phone")} ${go}` : go;
}

export const roundRule = (game) =>
  game.may_pass ? t(`rule_${game.round}`) : `${t(`rule_${game.round}`)} ${t("no_pass_rule")}`;
