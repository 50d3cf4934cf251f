// The small pieces that every screen is made of.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { isPadKey } from "../core/pad_keys.js";
import { icon } from "./icons.js";

const KEY_LABELS = { ArrowLeft: "←", ArrowRight: "→" };

/** `shortcut` lists keys, of which the first free one serves. Other options are the element's own. */
export function button(label, onclick, { icon: picture, shortcut: keys, ...props } = {}) {
  const shortcut = keys?.split(" ").find((key) => !isPadKey(key));
  return h(
    "button.button",
    { key: label, onclick, "aria-keyshortcuts": shortcut, ...props },
    picture && icon(picture),
    label && h("span", label),
    shortcut && h("kbd", { "aria-hidden": true }, KEY_LABELS[shortcut] ?? shortcut.toUpperCase()),
  );
}

export const iconButton = (picture, label, onclick, props) =>
  button(null, onclick, { icon: picture, key: picture, "aria-label": label, ...props });

/** Two large buttons, as the pads are: no on the left and yes on the right. */
export function leftOrRight(labels, choose, { style = "", disabled } = {}) {
  const side = (shortcut, at) =>
    button(t(labels[at]), () => choose(at === 1), {
      class: `big is-${at === 1} ${style}`,
      shortcut,
      disabled: labels[at] === disabled,
    });
  return h("div.pair", Object.keys(KEY_LABELS).map(side));
}

/** A choice that has a picture, a title and a line about it. */
export function card(selector, isChosen, onclick, picture, title, about) {
  const words = h("span", h("b", title), h("small", about));
  return h(`button.card.${selector}`, { "aria-pressed": isChosen, onclick }, picture, words);
}

/** One of a few `[value, label]` pairs. */
export function choice(title, pairs, chosen, choose) {
  const option = ([value, label]) =>
    button(label, () => choose(value), { key: value, "aria-pressed": value === chosen });
  return h(
    "div.field",
    { key: title, role: "group", "aria-label": title },
    h("span.field-name", title),
    h("div.segments", pairs.map(option)),
  );
}

/** One of many `[value, label]` pairs. */
export function menu(title, pairs, chosen, choose) {
  const value = String(pairs.findIndex(([option]) => option === chosen));
  const onchange = ({ target }) => choose(pairs[target.value][0]);
  const options = pairs.map(([, label], at) => h("option", { value: at }, label));
  return field(title, h("select", { value, onchange }, options));
}

export const field = (title, control) =>
  h("label.field", { key: title }, h("span.field-name", title), control);

export const toggle = (label, isOn, set) =>
  h(
    "button.toggle.row",
    { key: label, role: "switch", "aria-checked": isOn, onclick: () => set(!isOn) },
    h("span.toggle-track"),
    h("span", label),
  );

export const nameTag = (name, number) => h("bdi.name", { colour: number }, name);

export const answerTag = (answer, label = t(`${answer}`)) =>
  h("span.answer", { class: `is-${answer}` }, label);

/** What is drawn and not written, with its words for a screen reader. */
export const sign = (selector, label, ...content) =>
  h(`span.${selector}`, { role: "img", "aria-label": label }, content);

/** A round tick or a square cross: the shape says it without the colour. */
export const mark = (isRight) =>
  isRight
    ? sign("mark.is-right", t("right"), icon("check"))
    : sign("mark", t("wrong"), icon("cross"));

export const count = (picture, label, value) => sign("count", label, icon(picture), value);

function statement(picture, title, lines) {
  const paragraphs = lines.map((line) => line && h("p", line));
  return [picture && h("div.picture", icon(picture)), h("h2", title), paragraphs];
}

/** One thing to say, as large as it can be said: on the display, and as a `notice` on a phone. */
export const poster = (key, picture, title, ...lines) =>
  h("section.stage.poster.fit", { key }, h("div.pops", statement(picture, title, lines)));

export const notice = (picture, title, ...lines) =>
  h("div.notice.fit", h("div", statement(picture, title, lines)));
