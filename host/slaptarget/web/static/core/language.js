// Words, lists and durations in the table's language.

import en from "../words/en.js";
import fr from "../words/fr.js";

const WORDS = { en, fr };
let language = navigator.language.startsWith("fr") ? "fr" : "en";

export function setLanguage(code) {
  language = code;
  document.documentElement.lang = code;
}

export const hasWords = (key) => key in WORDS[language];

/** The phrase in pieces, so that a value may be an element. A pair is singular and plural. */
export function phrase(key, values = {}) {
  let words = WORDS[language][key];
  if (Array.isArray(words)) {
    words = words[new Intl.PluralRules(language).select(values.count) === "one" ? 0 : 1];
  }
  return words.split(/\{(\w+)\}/).map((piece, at) => (at % 2 ? values[piece] : piece));
}

export const t = (key, values) => phrase(key, values).join("");

/** French sets its punctuation off with spaces, at which a line must not break. */
export const unbroken = (text) => text?.replace(/ (?=[!?:;»])|(?<=«) /g, "\u00a0");

export const listOf = (names) =>
  new Intl.ListFormat(language === "en" ? "en-GB" : language).format(names);

export function duration(us) {
  const [value, digits, unit] =
    us >= 999_500 ? [us / 1e6, 2, "s"] : [us / 1e3, us < 1000 ? 1 : 0, "ms"];
  return `${value.toLocaleString(language, { maximumFractionDigits: digits })}\u00a0${unit}`;
}
