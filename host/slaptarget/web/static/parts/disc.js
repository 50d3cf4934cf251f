// The target from above. Seat 1 is nearest, and the next seat is to its left: clockwise.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";

const point = (turns, radius) => [
  (-radius * Math.sin(turns * 2 * Math.PI)).toFixed(2),
  (radius * Math.cos(turns * 2 * Math.PI)).toFixed(2),
];

function wedge(from, to) {
  const outer = `M${point(from, 92)}A92 92 0 0 1 ${point(to, 92)}`;
  return `${outer}L${point(to, 40)}A40 40 0 0 0 ${point(from, 40)}z`;
}

/** `padProps(pad)` gives each pad's class, key and variables. */
export function disc(seats, padProps) {
  const half = 0.5 / seats;
  const seatShape = (_, seat) => {
    const middle = seat / seats;
    const [x, y] = point(middle, 68);
    const pad = (number, d) => h("path.disc-pad", { key: number, d, ...padProps(number) });
    return h(
      "g",
      { colour: seat },
      pad(2 * seat, wedge(middle, middle + half - 0.005)),
      pad(2 * seat + 1, wedge(middle - half + 0.005, middle)),
      h("circle.disc-label", { cx: x, cy: y, r: 12 }),
      h("text", { x, y }, seat + 1),
    );
  };
  return h(
    "svg.disc",
    { viewBox: "-100 -100 200 200", role: "img", "aria-label": t("the_target") },
    h("circle.disc-foam", { r: 99 }),
    Array.from({ length: seats }, seatShape),
    h("image", { href: "/static/icon.svg", x: -28, y: -28, width: 56, height: 56 }),
  );
}
