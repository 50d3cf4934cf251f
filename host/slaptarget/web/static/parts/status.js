// The state of the target and of the connection, and whatever has gone wrong.

import { h } from "../core/dom.js";
import { hasWords, listOf, t } from "../core/language.js";
import { page } from "../core/page.js";
import { icon } from "./icons.js";

export const messageText = ({ code, text }) =>
  hasWords(`error_${code}`) ? t(`error_${code}`, { text }) : text;

export const padName = (pad) =>
  t(pad % 2 ? "pad_right" : "pad_left", { seat: Math.floor(pad / 2) + 1 });

export function targetBadge() {
  const { replay, target } = page.view;
  if (replay) return h("span.badge.row", icon("play"), t("replay"));
  if (page.view.on_phones) return h("span.badge.row", icon("phone"), t("phones.badge"));
  const isConnected = target.state === "connected";
  const state = isConnected && target.virtual ? "virtual" : target.state;
  return h(
    "span.badge.target-state.row",
    { class: `is-${target.state}`, role: "status" },
    icon(isConnected ? "check" : "plug"),
    t(`target_${state}`),
  );
}

export function warnings() {
  const { lobby, replay, setup, target, warnings: messages } = page.view;
  const held = target.held_pads.map(padName);
  const texts = [
    ...messages.map(messageText),
    ...(target.problem && !replay && !setup ? [t("target_problem", { text: target.problem })] : []),
    ...faultyPads(target.faulty_pads),
    ...(held.length > 0 ? [t("held_pads", { count: held.length, pads: listOf(held) })] : []),
    ...(lobby && target.noisy_under_hands ? [t("noisy_under_hands")] : []),
  ];
  if (texts.length === 0) return null;
  return h("div.warnings.row", { role: "alert" }, icon("warning"), h("p.fit", texts.join(" · ")));
}

function faultyPads(pads) {
  return [...new Set(pads.map(({ health }) => health))].map((health) => {
    const names = pads.filter((one) => one.health === health).map(({ pad }) => padName(pad));
    const fault = hasWords(`health_${health}`) ? t(`health_${health}`) : health;
    return t("faulty_pads", { count: names.length, fault, pads: listOf(names) });
  });
}

export const errorToast = () =>
  page.error && h("p.toast", { role: "alert" }, messageText(page.error));

export function offlineNotice() {
  if (page.online) return null;
  const [picture, key] = page.refused
    ? ["phone", `needs_link_${page.role}`]
    : ["plug", page.view ? "offline" : "connecting"];
  return h("div.offline", { role: "alert" }, h("p", icon(picture), t(key)));
}
