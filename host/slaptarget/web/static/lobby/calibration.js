// Calibration: live meters, then a slap on each pad in turn.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { mayCommand, page, send, showError } from "../core/page.js";
import { disc } from "../parts/disc.js";
import { padName } from "../parts/status.js";
import { button, colour } from "../parts/widgets.js";

// The first of each is the one that is expected, if any is.
const ACTIONS = {
  meters: ["begin", "close"],
  asking: [null, "skip", "again", "close"],
  review: ["save", "again", "close"],
  saving: [],
  saved: ["close"],
  failed: ["save", "close"],
};

const shortName = (pad) => t(pad % 2 ? "meter_right" : "meter_left", { seat: (pad >> 1) + 1 });

/** Call with each view. Losing the target ends a calibration, which must not pass for a success. */
export function followCalibration(before) {
  const { calibration, target } = page.view;
  const wasUnsaved = ["asking", "review", "saving"].includes(before?.calibration?.phase);
  if (wasUnsaved && !calibration && target.state !== "connected") {
    showError({ code: "calibration_lost" });
  }
}

export function calibrationScreen() {
  const { calibration, target } = page.view;
  const { asked, hint, learnt } = calibration;
  const padProps = (pad) => ({
    class: pad === asked ? "is-asked" : !learnt.some((one) => one.pad === pad) && "is-free",
  });
  return h(
    "main.calibration",
    h("div.instruction.fit", h("div", h("h2", instruction(calibration)), h("p", hintText(hint)))),
    disc(target.seats, padProps),
    h(
      "section.panel",
      h(
        "ul.meters",
        calibration.meters.map((one) => meter(one, calibration.full_scale)),
      ),
      h("div.findings.fit", h("p", findings(calibration).join(" ") || null)),
    ),
    mayCommand() && h("footer.actions", actions(calibration)),
  );
}

function instruction({ phase, asked, learnt }) {
  if (phase === "review" && learnt.length === 0) return t("calibration_nothing");
  return t(`calibration_${phase}`, { pad: padName(asked ?? 0) });
}

function hintText(hint) {
  if (!hint) return null;
  const { code, pad, other } = hint;
  const isSwap = code === "again" && other !== null && other !== pad;
  return t(isSwap ? "hint_swap" : `hint_${code}`, {
    pad: padName(pad ?? 0),
    meter: shortName(pad ?? 0),
    other: shortName(other ?? 0),
  });
}

function findings({ centre, learnt, phase, warnings }) {
  const isCentreNews = centre && (phase === "meters" || centre !== "no_hand");
  const swap = ({ pad, wire }) => t("finding_swap", { pad: shortName(pad), wire: shortName(wire) });
  const warning = ({ code, pad, other, percent }) =>
    code === "weak" || code === "crosstalk"
      ? t(`finding_${code}`, { pad: shortName(pad), other: shortName(other ?? 0), percent })
      : t("finding_fault", { pad: shortName(pad), fault: t(`health_${code}`) });
  return [
    ...(isCentreNews ? [t(`centre_${centre}`)] : []),
    ...learnt.filter(({ pad, wire }) => pad !== wire).map(swap),
    ...warnings.map(warning),
  ];
}

export function meter({ pad, state, level, threshold }, fullScale) {
  const share = (counts) => Math.min(Math.max(counts / fullScale, 0), 1);
  const vars = { level: share(level), threshold: share(threshold) };
  return h(
    "li.meter",
    { key: pad, class: colour(pad >> 1) },
    h("b", shortName(pad)),
    state === "ok"
      ? [h("span.meter-bar", { vars }), h("span", level)]
      : h("span.meter-fault", t(`health_${state}`)),
  );
}

function actions({ phase, learnt }) {
  const actionButton = (name, at) =>
    name &&
    button(
      t(`calibrate_${name}`),
      () => send("calibrate", { action: name === "again" ? "begin" : name }),
      { class: at === 0 && "primary", disabled: name === "save" && learnt.length === 0 },
    );
  return ACTIONS[phase].map(actionButton);
}
