// The middle of the phone, when it has one thing to say.

import { h } from "../core/dom.js";
import { icon } from "../parts/icons.js";

export const notice = (picture, title, ...lines) =>
  h(
    "div.notice.fit",
    h(
      "div",
      picture && icon(picture),
      h("h2", title),
      lines.map((line) => line && h("p", line)),
    ),
  );
