// The target in the lobby: claiming seats, practice slaps, and the way in for a phone.

import { h } from "../core/dom.js";
import { phrase, t } from "../core/language.js";
import { gameModule, page, send } from "../core/page.js";
import { disc } from "../parts/disc.js";
import { icon } from "../parts/icons.js";
import { joinPanel } from "../parts/join.js";
import { gapText } from "../parts/standings.js";
import { virtualTargetButton } from "../parts/table.js";
import { answerTag, button, nameTag } from "../parts/widgets.js";
import { setupButton } from "./setup.js";

const PRACTICE_SHOWN = 3;

export function targetPanel(lobby) {
  if (lobby.options.phones) return phonesPanel();
  const isConnected = page.view.target.state === "connected";
  return h(
    "section.panel.target",
    h("h2", t("the_target")),
    isConnected ? connected(lobby) : missing(),
    page.you.trusted && joinPanel(),
  );
}

const phonesPanel = () =>
  h(
    "section.panel.target.is-phones",
    h("h2", t("phones.title")),
    page.you.trusted && [h("p.invitation.fit", h("span", t("phones.invitation"))), joinPanel()],
    button(t("phones.use_target"), () => send("options", { phones: false }), { class: "quiet" }),
  );

function playOnPhones() {
  send("lan", { open: true });
  // A family that has chosen nothing yet probably has no printed cards either.
  send("options", { phones: true, digital: page.view.lobby.first_run || undefined });
}

const phonesButton = (style) => button(t("phones.play"), playOnPhones, { class: style });

function missing() {
  if (page.view.target.virtual) return h("div.no-target", h("p", t("virtual_starting")));
  return h(
    "div.no-target",
    icon("plug"),
    h("p", h("b", t("plug_in"))),
    !gameModule().seated && h("p.note", t("needs_no_target", { game: gameModule().title })),
    setupButton(),
    phonesButton("primary"),
    virtualTargetButton(),
  );
}

function connected({ options, claiming, practice }) {
  const { seats } = page.view.target;
  const { padWords, seated: hasSeats } = gameModule();
  const sitter = (seat) => hasSeats && options.players.find((player) => player.seat === seat);
  const padProps = (pad) => {
    const slap = practice.find(({ seat, answer }) => 2 * seat + answer === pad);
    const isFree = hasSeats && !sitter(pad >> 1);
    return { key: `${pad} ${slap?.id}`, class: [isFree && "is-free", slap && "is-hit"] };
  };
  const slapRow = (slap, at) =>
    h(
      "li.row.centred",
      { key: `${slap.seat} ${slap.id}` },
      nameTag(sitter(slap.seat)?.name ?? t("seat_number", { seat: slap.seat + 1 }), slap.seat),
      answerTag(slap.answer, t(padWords[Number(slap.answer)])),
      practice.length > 1 && h("span", gapText(practice, at)),
    );
  const seated = options.players.filter(({ seat }) => seat !== null).length;
  const invitation =
    claiming && seated < seats
      ? phrase("claim", { name: h("bdi", claiming) })
      : t(`practise_${options.game}`);
  return [
    h("p.invitation.fit", h("span", invitation)),
    h(
      "div.try-out",
      disc(seats, padProps),
      h("ol.practice.fit", practice.slice(0, PRACTICE_SHOWN).map(slapRow)),
    ),
    h(
      "div.pair",
      hasSeats &&
        button(t("clear_seats"), () => send("clear_seats"), { class: "quiet", disabled: !seated }),
      button(t("calibrate"), () => send("calibrate", { action: "open" }), { class: "quiet" }),
      page.view.target.virtual ? phonesButton("quiet") : setupButton(),
    ),
  ];
}
