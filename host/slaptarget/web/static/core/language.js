// Words, lists and durations in the table's language.

// biome-ignore lint/correctness/noUnresolvedImports: web/page_files.py makes it
import CATALOGUES from "/words.js";

/** Each language's code, and its name for itself. */
export const LANGUAGES = Object.entries(CATALOGUES).map(([code, all]) => [code, all.language.name]);

const preferred = navigator.language.slice(0, 2);
let language = preferred in CATALOGUES ? preferred : "en";

export function setLanguage(code) {
  language = code;
  document.documentElement.lang = code;
}

/** A key is `section.name`, or a name in the section `page`. */
function entry(key) {
  const [name, section = "page"] = key.split(".").reverse();
  return CATALOGUES[language][section]?.[name];
}

export const hasWords = (key) => entry(key) !== undefined;

/** The phrase in pieces, so that a value may be an element. A pair is singular and plural. */
export function phrase(key, values = {}) {
  let words = entry(key);
  if (Array.isArray(words)) {
    words = words[entry("language.singular_counts").includes(values.count) ? 0 : 1];
  }
  return words.split(/\{(\w+)\}/).map((piece, at) => (at % 2 ? values[piece] : piece));
}

export const t = (key, values) => phrase(key, values).join("");

/** French sets its punctuation off with spaces, at which a line must not break. */
export const unbroken = (text) => text?.replace(/ (?=[!?:;»])|(?<=«) /g, "\u00a0");

export const listOf = (names) =>
  names.length < 2
    ? names.join("")
    : t("language.and", { others: names.slice(0, -1).join(", "), last: names.at(-1) });

/** Halves round up. `Words.duration` on the host gives the same to the voice. */
export function duration(us) {
  const stepUs = us >= 999_500 ? 10_000 : us >= 1000 ? 1000 : 100;
  const rounded = Math.round(us / stepUs) * stepUs;
  const [number, unit] = rounded >= 1e6 ? [rounded / 1e6, "s"] : [rounded / 1e3, "ms"];
  return `${String(number).replace(".", entry("language.decimal_mark"))}\u00a0${unit}`;
}
