// The style of play, who reads, seats and head starts.

import { h } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { mayCommand, page, send, setOption } from "../../core/page.js";
import { edit, numbered } from "../../lobby/players.js";
import { ICON_PATHS, icon } from "../../parts/icons.js";
import { card, menu, toggle } from "../../parts/widgets.js";

const HEAD_STARTS_MS = [0, 50, 100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000];

const chosen = new Set();

/** Call with each view. It makes the choices that the table has not made yet, once each. */
export function chooseForTheTable(_, isFirst) {
  const { lobby, target } = page.view;
  if (isFirst) chosen.clear();
  if (lobby?.options.game !== "declic" || !mayCommand()) return;
  const choose = (name, options) =>
    chosen.has(name) || (chosen.add(name) && send("options", options));
  // Someone who is only trying it out has no printed cards, and no second screen.
  if (lobby.first_run && target.virtual) choose("cards", { digital: true, host_reads: true });
  if (lobby.options.style === null && target.centre) choose("style", { style: "pile" });
}

export function ways() {
  if (page.view.target.phones) return null;
  const way = (style) => {
    const [isChosen, choose] = [style === page.view.lobby.style, () => setOption("style")(style)];
    const words = [t(`style_${style}`), t(`about_style_${style}`)];
    return card("style-card", isChosen, choose, stylePicture(style), ...words);
  };
  return h("div.pair", { role: "group", "aria-label": t("style") }, ["pads", "pile"].map(way));
}

/** The disc from above, with three players' hands where they land. */
function stylePicture(style) {
  const reach = style === "pile" ? 7 : 33;
  const seat = (number) =>
    h(
      "g",
      { colour: number, transform: `rotate(${120 * number})` },
      h("path.style-pads", { d: "M-24 27h21v16h-14zM24 27h-21v16h14z" }),
    );
  const hand = (number) =>
    h("path.style-hand", {
      colour: number,
      d: ICON_PATHS.hand,
      transform: `rotate(${120 * number}) translate(${reach / 3} ${reach}) scale(1.6) translate(-12 -12)`,
    });
  return h(
    "svg.style-picture",
    { viewBox: "-50 -50 100 100", "aria-hidden": true },
    h("circle.disc-foam", { r: 50 }),
    style === "pile" && h("circle.style-centre", { r: 25 }),
    [0, 1, 2].map(seat),
    [0, 1, 2].map(hand),
  );
}

export const isReadAloud = (options) => options.host_reads;

export const footer = (options) =>
  options.digital && toggle(t("host_reads_all"), options.host_reads, setOption("host_reads"));

export const advice = ({ players }) => players.length === 2 && t("no_race");

export const row = ({ head_start_ms: ms, read_for: isReadFor }, _, { digital }) => ({
  flags: [
    ms > 0 && h("small", t("head_start_short", { ms })),
    isReadFor && digital && icon("sound"),
  ],
});

/** Taking a seat moves whoever has it, so the choice says who and where. */
function seatLabel(seat, player, { players }) {
  const sitter = players.find((one) => one !== player && one.seat === seat);
  const key = player.seat === null ? "seat_unseats" : "seat_swaps";
  return t(sitter ? key : "seat_number", { seat: seat + 1, name: sitter?.name });
}

export function fields(player, options) {
  const { name, head_start_ms: headStartMs } = player;
  const seats = numbered(page.view.target.seats, (seat) => seatLabel(seat, player, options));
  const headStarts = [...new Set([...HEAD_STARTS_MS, headStartMs])]
    .sort((a, b) => a - b)
    .map((ms) => [ms, ms ? `${ms} ms` : t("no_head_start")]);
  return [
    !options.phones &&
      menu(t("seat"), [[null, t("seat_by_slap")], ...seats], player.seat, edit(name, "seat")),
    menu(t("head_start"), headStarts, headStartMs, edit(name, "head_start_ms")),
    h("p.note", t("head_start_explained")),
    options.digital &&
      !options.host_reads &&
      toggle(t("read_for"), player.read_for, edit(name, "read_for")),
  ];
}
