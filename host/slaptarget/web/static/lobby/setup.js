// "Set up my target", and a calibration alone. The daemon says what to show and what can be answered.

import { withToken } from "../core/connection.js";
import { h } from "../core/dom.js";
import { duration, t } from "../core/language.js";
import { mayCommand, page, send } from "../core/page.js";
import { disc } from "../parts/disc.js";
import { button } from "../parts/widgets.js";

const STEPS = ["board", "pads", "calibration", "race", "report"];
const STARTER_SEATS = [2, 3, 4];
/** Answers that are never the expected one, although they come first. */
const ASIDES = ["skip", "skip_check", "remeasure"];

export function setupButton() {
  const { outdated, state } = page.view.target;
  const style = outdated ? "primary" : state === "connected" && "quiet";
  const label = t(outdated ? "setup.update_offer" : "setup.open");
  return button(label, () => send("setup", { action: "open" }), { class: style });
}

export function setupScreen() {
  const { calibration, lobby, setup } = page.view;
  const shown = setup ?? calibration;
  const { findings, hint, meters, notes, percent, prompt, step } = shown;
  const lacksPads = findings.length > 0 && !meters.some(({ state }) => state === "ok");
  const stepName = (name) =>
    h("li", { "aria-current": name === step && "step" }, t(`setup.step_${name}`));
  return h(
    "main.setup.column",
    { "data-step": step },
    setup && h("ol.setup-steps.centred.wraps", STEPS.map(stepName)),
    h("div.instruction.fit", h("div", { role: "status" }, h("h2", prompt), h("p", hint))),
    h(
      "div.setup-body.centred",
      picture(shown),
      h(
        "section.setup-facts.column",
        percent !== null && h("progress", { max: 100, value: percent }),
        meters.length > 0 && h("ul.meters.grid", meters.map(meterWithin(shown.full_scale))),
        step === "race" && h("p.race-verdict", raceVerdict(lobby.practice)),
        notes.map((note) => h("p", withCode(note))),
        findings.map(finding),
        setup && lacksPads && mayCommand() && ["a4", "letter"].map(starterLinks),
      ),
    ),
    mayCommand() && h("footer.actions.centred.wraps", actions(shown, Boolean(setup))),
  );
}

function picture({ asked, learnt, step }) {
  const { language, lobby, target } = page.view;
  const isHit = (pad) => lobby.practice.some(({ seat, answer }) => 2 * seat + answer === pad);
  const pads = {
    calibration: (pad) => (pad === asked ? "is-asked" : !learnt.includes(pad) && "is-free"),
    race: (pad) => isHit(pad) && "is-hit",
  }[step];
  if (pads) return disc(target.seats, (pad) => ({ class: pads(pad) }));
  if (step === "report" || target.virtual || !mayCommand()) return null;
  // The picture follows the language and the board, so its address must too.
  const src = withToken("/api/setup/wiring.svg", { of: `${language}-${target.scanner}` });
  return h("img.wiring", { src, alt: t("setup.wiring") });
}

function meterWithin(fullScale) {
  const share = (counts) => Math.min(counts / fullScale, 1);
  return ({ pad, state, level, threshold }) =>
    h(
      "li.meter",
      { key: pad, colour: pad >> 1 },
      h("b", t(pad % 2 ? "meter_right" : "meter_left", { seat: (pad >> 1) + 1 })),
      state === "ok"
        ? [
            h("span.meter-bar", { vars: { level: share(level), threshold: share(threshold) } }),
            h("span", level),
          ]
        : h("span.meter-fault", t(`health_${state}`)),
    );
}

/** A command to type stands between backticks. */
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));

function finding({ cause, cure, evidence, level }) {
  const advice = withCode([...evidence, cure].join(" · "));
  return h("p.finding", { class: `is-${level}` }, h("b", cause), " ", advice);
}

const download = (style, file, label) =>
  h("a.button", { class: style, href: withToken(`/api/setup/${file}`), download: file }, label);

function starterLinks(paper) {
  const link = (count) =>
    download("quiet", `starter-${count}-${paper}.pdf`, t("setup.players", { count }));
  return [h("p", t(`setup.print_${paper}`)), h("div.wraps", STARTER_SEATS.map(link))];
}

function raceVerdict(slaps) {
  if (slaps.length === 0) return null;
  const seat = slaps[0].seat + 1;
  const rival = slaps.findIndex((slap) => slap.seat !== slaps[0].seat);
  if (rival < 0) return t("setup.race_alone", { seat });
  if (slaps[rival].tied_with_previous) return t("setup.race_tied");
  return t("setup.race_won", { seat, gap: duration(slaps[rival].after_first_us) });
}

function actions({ actions: offered, percent, step, turn }, isWhole) {
  const answer = (action, label, isExpected) =>
    button(t(`setup.do_${label}`), () => send(isWhole ? "setup" : "calibrate", { action, turn }), {
      class: isExpected && "primary",
      key: action === "yes" ? turn : action, // a key that is held down must not agree twice
    });
  const leaving = step === "race" || step === "report" ? "play" : isWhole ? "close" : "back";
  return [
    offered.includes("remeasure") && download("primary", "report.zip", t("setup.do_download")),
    offered.map((action, at) => answer(action, action, at === 0 && !ASIDES.includes(action))),
    percent === null && answer("close", leaving),
  ];
}
