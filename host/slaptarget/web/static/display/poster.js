// A stage with one thing to say, as large as it can be said.

import { h } from "../core/dom.js";

export const poster = (key, picture, title, ...lines) =>
  h(
    "section.stage.poster.fit",
    { key },
    h(
      "div.pops",
      picture && h("div.poster-picture", picture),
      h("h2", title),
      lines.map((line) => line && h("p", line)),
    ),
  );
