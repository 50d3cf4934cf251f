// What the voice says, in print. A long speech is shown a piece at a time, at a speaker's pace.

import { h } from "../core/dom.js";
import { unbroken } from "../core/language.js";
import { page, redraw } from "../core/page.js";

const PIECE_CHARACTERS = 140;
const MS_A_CHARACTER = 65;

let speech = "";
let batch = null;
let saidIn = null;
let pieces = [];
let timer;

/** The host's sentence is held back while it is spoken, or good readers would beat the child. */
function currentSpeech() {
  const { captions, game, speaker } = page.view;
  const isHeldBack = speaker !== "nobody" && game?.phase === "reading";
  return captions.map(({ text, narration }) => (narration && isHeldBack ? "…" : text)).join(" ");
}

/** Breaks after a sentence if it can, else after a comma, else between words. */
function split(text) {
  if (text.length <= PIECE_CHARACTERS) return [text];
  const head = text.slice(0, PIECE_CHARACTERS);
  const [piece] = head.match(/^.*[.!?] /) ?? head.match(/^.*, /) ?? head.match(/^.* /) ?? [head];
  return [piece, ...split(text.slice(piece.length))];
}

function awaitNextPiece() {
  clearTimeout(timer);
  if (pieces.length < 2) return;
  const turnPiece = () => {
    pieces.shift();
    awaitNextPiece();
    redraw();
  };
  timer = setTimeout(turnPiece, pieces[0].length * MS_A_CHARACTER);
}

/** What was said goes when the game moves on, or the last verdict would pass for the next. */
export function captions() {
  const { captions: said, game } = page.view;
  const isNew = speech !== currentSpeech() || batch !== said[0]?.id;
  if (isNew || saidIn !== game?.phase) {
    [speech, batch, saidIn] = [currentSpeech(), said[0]?.id, game?.phase];
    pieces = isNew ? split(unbroken(speech)) : [];
    awaitNextPiece();
  }
  return h("div.captions.fit", { "aria-live": "polite" }, h("p", pieces[0]));
}
