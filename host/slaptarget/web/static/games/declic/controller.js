// Déclic!? on the controller. With no target, each player's phone has two buttons, or one to hold.

import { handOver, hideButton, readyButton, secretCard } from "../../controller/secret.js";
import { h } from "../../core/dom.js";
import { phrase, t, unbroken } from "../../core/language.js";
import { page } from "../../core/page.js";
import { asPad } from "../../core/touches.js";
import { captions } from "../../parts/captions.js";
import { icon } from "../../parts/icons.js";
import { virtualPads } from "../../parts/pads.js";
import { player } from "../../parts/standings.js";
import { nextStep } from "../../parts/table.js";
import { answerTag, notice } from "../../parts/widgets.js";
import { decisions } from "./decisions.js";
import { asked, step as stepOnTarget, whichSentence, whoReads } from "./prompts.js";

const sharedController = (game) => [content(game), readersPads(game)];

/** With the virtual target, the tab that shows the sentence is also where its reader holds a pad. */
function readersPads({ phase, players, reader, host_reads: hostReads }) {
  const mayHold = ["waiting", "reading"].includes(phase) && !hostReads;
  return mayHold && virtualPads([players[reader].target_seat]);
}

function content(game) {
  // On phones, the reader's True and False would turn up at SLAP! and look like everyone's.
  const isRace = page.view.target.phones && game.phase === "slapping" && !game.may_go_on;
  const buttons = !isRace && decisions(game, true);
  const { phase, reading } = game;
  if (phase === "pick") return [notice(null, ...asked(game), game.question && nextStep()), buttons];
  if (phase === "truth") return [notice(null, asked(game)[0], unbroken(reading.sentence)), buttons];
  if (game.host_reads) return [captions(), notice("sound", t("host_reads"), nextStep()), buttons];
  if (!game.digital) {
    const sentence = phase === "waiting" && whichSentence(game);
    return [captions(), notice("book", whoReads(game), sentence, nextStep()), buttons];
  }
  const { secret } = page.you;
  if (!secret) {
    return [captions(), handOver(player(game, game.reader).number), readyButton(), buttons];
  }
  const answer =
    typeof secret.answer === "string"
      ? t(`judge_${secret.answer}`)
      : phrase("answer_is", { answer: answerTag(secret.answer) });
  return [
    secretCard(unbroken(secret.sentence), `is-${game.colour}`, answer),
    h("p.next-step", nextStep()),
    phase === "waiting" ? h("div.pair", hideButton(), buttons) : buttons,
  ];
}

export function controller(game) {
  const seat = game.players.findIndex(({ name }) => name === page.you.player);
  if (seat < 0 || !page.view.target.phones) return sharedController(game);
  return seat === game.reader ? [sharedController(game), holdButton(game)] : answerer(game, seat);
}

function holdButton({ phase, host_reads: hostReads }) {
  if (hostReads || !["waiting", "reading"].includes(phase)) return null;
  const label = t(phase === "waiting" ? "phones.hold" : "phones.let_go");
  return h("button.pad.is-hold", { ...asPad }, icon("hand"), label);
}

const lacksReader = ({ players, reader }) =>
  reader === null || page.view.missing_phones.includes(players[reader].name);

function answerer(game, seat) {
  const { phase, players } = game;
  const { answering, hand_down: isDown } = players[seat];
  const isJudging = ["truth", "pick"].includes(phase);
  if (lacksReader(game) && isJudging) return sharedController(game);
  const pad = (answer) =>
    h("button.pad", { class: `is-${answer}`, disabled: !answering, ...asPad }, t(`${answer}`));
  const cue = isDown ? t("phones.answered") : phase === "slapping" ? t("slap") : whoReads(game);
  return [
    captions(),
    h(
      "div.cue.fit",
      { role: "status" },
      h("p", isJudging || page.view.hands_off ? step(game) : cue),
    ),
    lacksReader(game) && phase === "waiting" && decisions(game, true),
    h("div.buzzers.centred", pad(false), pad(true)),
  ];
}

/** The prompts that would speak of pads. */
export function step(game) {
  const { phase, players, reader, host_reads: hostReads } = game;
  if (!page.view.target.phones) return stepOnTarget(game);
  const name = lacksReader(game) ? t("anyone") : players[reader].name;
  if (phase === "waiting" && page.view.hands_off) return t("phones.next_fingers_off");
  if (phase === "pick") return t("next_pick");
  if (phase === "slapping" && !game.may_go_on)
    return name !== page.you.player && t("phones.next_tap");
  if (hostReads && phase !== "truth") return stepOnTarget(game);
  if (phase === "waiting" && lacksReader(game)) return game.digital && t("phones.next_no_reader");
  return t(`phones.next_${phase}`, { name });
}
