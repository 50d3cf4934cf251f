// The table in any game: what it does next, and its say (undo, pause, end, rematch).

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { decide, gameModule, page, send, sendAtStep } from "../core/page.js";
import { openJoinSheet } from "./join.js";
import { closeSheet, openSheet, question, sheet, thenClose } from "./sheet.js";
import { fewNames } from "./standings.js";
import { button } from "./widgets.js";

/** Play waits until the card has been opened on a phone. */
export const isUnopened = () => page.view.secret?.opened === false;

export function lostTitle() {
  const { missing_phones: missing, target } = page.view;
  if (!target.phones) return t("unplugged");
  return t("phones.missing", { count: missing.length, names: fewNames(missing) });
}

/** Whether play waits for a player's phone, or for a controller to show a secret on. */
export function needsPhone() {
  const { controllers, game, secret, target } = page.view;
  if (target.phones) return target.state !== "connected";
  return Boolean(secret) && controllers === 0 && !game?.host_reads;
}

export function nextStep() {
  const { game, paused, rematch_armed: armed, replay } = page.view;
  if (replay) return null;
  if (paused === "phone") return t("next_clock_waits", { name: page.view.secret?.holder });
  if (paused && page.view.target.phones && needsPhone()) return t("phones.next_missing");
  if (paused) return t(paused === "table" ? "next_resume" : `next_plug_in_${game.name}`);
  if (game.phase === "finished") return armed ? t("next_rematch") : null;
  return gameModule().step(game);
}

export const tool = (type, shortcut, disabled) =>
  button(t(type), () => decide(type), { icon: type, shortcut, disabled });

export function tableTools() {
  const { can_undo: canUndo, game, paused } = page.view;
  return h(
    "div.tools",
    tool("undo", "u z", !canUndo),
    gameModule().tools?.(game),
    tool("pause", "p", game.phase === "finished" || Boolean(paused)),
    button(t("more"), () => openSheet(moreSheet), { icon: "menu", shortcut: "m" }),
  );
}

function moreSheet() {
  const { game } = page.view;
  return sheet(
    t("more"),
    gameModule().more?.(game),
    button(t("phone"), openJoinSheet, { icon: "phone" }),
    game.phase !== "finished" && button(t("leave_game"), () => sendAtStep("lobby")),
    button(t("end"), () => openSheet(endSheet), {
      icon: "crown",
      shortcut: "e",
      disabled: game.phase === "finished",
    }),
  );
}

function endSheet() {
  if (page.view.game.phase === "finished") return null;
  const end = thenClose(() => decide("end"));
  return question(
    t("end_question"),
    h("p", t("end_explained")),
    [t("keep_playing"), closeSheet],
    [t("end"), end, { shortcut: "c" }],
  );
}

export const virtualTargetButton = () =>
  !page.view.target.virtual && button(t("use_virtual"), useVirtualTarget, { icon: "hand" });

function useVirtualTarget() {
  send("virtual");
  // The keys are about to become pads, and the first name would be typed as slaps.
  if (page.view.lobby?.options.players.length === 0)
    document.querySelector(".add-player input").focus();
}

export function pauseDecisions() {
  const { paused, target } = page.view;
  if (paused === "phone") return null;
  const options = { class: "big primary", icon: "play", shortcut: "p" };
  const resume = button(t("resume"), () => decide("resume"), options);
  if (target.state === "connected") return resume;
  if (target.phones) return playWithoutButton(page.view.missing_phones);
  if (gameModule().seated) return virtualTargetButton();
  return [target.state === "lost" && virtualTargetButton(), resume];
}

function playWithoutButton(names) {
  const label = t("phones.without", { names: fewNames(names, 2) });
  return button(label, () => send("play_without", { names }), { class: "one-line" });
}

export const podiumDecisions = (game) => [
  gameModule().correction?.(game),
  button(t("rematch"), () => sendAtStep("start"), { class: "big primary", shortcut: "r" }),
  button(t("to_lobby"), () => sendAtStep("lobby"), { shortcut: "l" }),
];
