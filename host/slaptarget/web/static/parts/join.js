// How other machines get in: the network switch, the QR code, and the links for watching.

import { withToken } from "../core/connection.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { ask, page, redraw, send } from "../core/page.js";
import { closeSheet, openSheet, question, sheet, thenClose } from "./sheet.js";
import { button, menu, toggle } from "./widgets.js";

export const openJoinSheet = () => openSheet(() => sheet(t("phone"), joinPanel()));

export function qrCode(url = page.you.join_url) {
  // The browser must not reuse the picture of a token that has since changed.
  const src = withToken("/api/qr.svg", { address: url.split("/")[2], edition: url.slice(-4) });
  return h("img.qr", { src, alt: t("qr_code") });
}

export function joinPanel() {
  const { lan } = page.view;
  const { join_url: url } = page.you;
  const isDisplay = page.role === "display";
  return h(
    "div.join.row",
    url && qrCode(),
    h(
      "div.join-text",
      // From a phone, closing the network could not be taken back.
      (isDisplay || !lan) && toggle(t("lan"), lan, (open) => send("lan", { open })),
      url && h("p.address", url),
      lan && !url && h("p.note", t("no_network")),
      url && button(t("links"), openLinks, { class: "quiet" }),
      isDisplay &&
        h("a", { href: "/controller", target: "_blank", rel: "noopener" }, t("controller_here")),
    ),
  );
}

async function openLinks() {
  const { links = [] } = (await ask("GET", "/api/links")) ?? {};
  let [chosen] = links;
  const choose = (link) => {
    chosen = link;
    redraw();
  };
  const addresses = links.map((link) => [link, link.address]);
  const line = (use) =>
    h("div.field", h("span.field-name", t(`link_${use}`)), h("p.link", chosen[use]));
  openSheet(
    () =>
      chosen &&
      sheet(
        t("links"),
        links.length > 1 && menu(t("link_address"), addresses, chosen, choose),
        h("div.join.row", qrCode(chosen.join)),
        ["join", "watch", "overlay"].map(line),
        page.view.lobby && button(t("history.renew"), () => openSheet(renewSheet)),
      ),
  );
}

const renewSheet = () =>
  question(
    t("history.renew_question"),
    h("p", t("history.renew_explained")),
    [t("history.renew_keep"), closeSheet],
    [t("history.renew"), thenClose(() => ask("POST", "/api/token"))],
  );
