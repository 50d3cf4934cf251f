// "Set up my target". The daemon leads, and says what to show and which answers are on offer.

import { withToken } from "../core/connection.js";
import { h } from "../core/dom.js";
import { duration, t } from "../core/language.js";
import { mayCommand, page, send } from "../core/page.js";
import { disc } from "../parts/disc.js";
import { button } from "../parts/widgets.js";
import { meter } from "./calibration.js";

const STEPS = ["board", "pads", "calibration", "race", "report"];
const STARTER_SEATS = [2, 3, 4];
/** Answers that are never the expected one, although they come first. */
const ASIDES = ["skip", "skip_seat", "remeasure"];

export function setupButton() {
  const { outdated, state } = page.view.target;
  const style = outdated ? "primary" : state === "connected" && "quiet";
  const label = t(outdated ? "setup.update_offer" : "setup.open");
  return button(label, () => send("setup", { action: "open" }), { class: style });
}

export function setupScreen() {
  const { setup } = page.view;
  const stepName = (step) =>
    h("li", { "aria-current": step === setup.step && "step" }, t(`setup.step_${step}`));
  const hasAdvice = setup.notes.length + setup.findings.length > 0;
  return h(
    "main.setup",
    { "data-step": setup.step },
    h("ol.setup-steps", STEPS.map(stepName)),
    h("div.instruction.fit", h("h2", { role: "status" }, setup.prompt)),
    h(
      "div.setup-body",
      picture(setup),
      h(
        "section.setup-facts",
        setup.percent !== null && h("progress", { max: 100, value: setup.percent }),
        setup.calibration && meters(setup.calibration),
        setup.step === "race" && h("p.race-verdict", raceVerdict(page.view.lobby.practice)),
        hasAdvice && h("div.advice", setup.notes.map(note), setup.findings.map(finding)),
        setup.step === "board" && setup.findings.length > 0 && mayCommand() && starterLinks(),
      ),
    ),
    mayCommand() && h("footer.actions", actions(setup)),
  );
}

function picture({ step, calibration }) {
  const { lobby, language, target } = page.view;
  if (step === "report") return null;
  if (step === "race" || step === "calibration") {
    const isLit = (pad) =>
      calibration
        ? pad === calibration.asked && "is-asked"
        : lobby.practice.some(({ seat, answer }) => 2 * seat + answer === pad) && "is-hit";
    return disc(target.seats, (pad) => ({ class: isLit(pad) }));
  }
  // The picture follows the language and the board, so its address must too.
  const src = withToken("/api/setup/wiring.svg", { of: `${language}-${target.scanner}` });
  return mayCommand() && h("img.wiring", { src, alt: t("setup.wiring") });
}

const meters = ({ meters: all, full_scale: fullScale }) =>
  h(
    "ul.meters",
    all.map((one) => meter(one, fullScale)),
  );

const note = (text) => h("p", text);

const finding = ({ cause, cure, evidence, level }) =>
  h("p.finding", { class: `is-${level}` }, h("b", cause), " ", [...evidence, cure].join(" · "));

function starterLinks() {
  const link = (count) =>
    h(
      "a.button.quiet",
      { href: withToken(`/api/setup/starter-${count}.pdf`), target: "_blank" },
      t("setup.players", { count }),
    );
  return h("div.starter-links", h("p", t("setup.print")), STARTER_SEATS.map(link));
}

function raceVerdict(slaps) {
  if (slaps.length === 0) return null;
  const seat = slaps[0].seat + 1;
  const rival = slaps.findIndex((slap) => slap.seat !== slaps[0].seat);
  if (rival < 0) return t("setup.race_alone", { seat });
  if (slaps[rival].tied_with_previous) return t("setup.race_tied");
  return t("setup.race_won", { seat, gap: duration(slaps[rival].after_first_us) });
}

function actions({ actions: offered, has_report: hasReport, percent, step, turn }) {
  const answer = (action, at) =>
    button(t(`setup.do_${action}`), () => send("setup", { action, turn }), {
      class: at === 0 && !ASIDES.includes(action) && "primary",
    });
  const download = { href: withToken("/api/setup/report.zip"), download: "report.zip" };
  const isReady = step === "race" || step === "report";
  return [
    hasReport &&
      offered.includes("remeasure") &&
      h("a.button.primary", download, t("setup.do_download")),
    offered.map(answer),
    percent === null &&
      button(t(isReady ? "setup.do_play" : "setup.do_close"), () =>
        send("setup", { action: "close" }),
      ),
  ];
}
