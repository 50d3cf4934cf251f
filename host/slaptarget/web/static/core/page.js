// What both pages share: the view on show, the way back to the daemon, and redrawing.

import { keepScreenAwake } from "./awake.js";
import { connect, request } from "./connection.js";
import { render } from "./dom.js";
import { fitText } from "./fit.js";
import { setLanguage } from "./language.js";
import { guardTaps, refuseStrayTaps, watchPresses } from "./taps.js";
import { answerPing, forgetTouches } from "./touches.js";

const ERROR_SHOWN_MS = 6000;
const REFUSAL_SHOWN_MS = 2500;
const IS_A_PHONE = matchMedia("(pointer: coarse)").matches;

export const page = {
  role: null,
  games: null,
  view: null,
  you: null,
  online: false,
  /** This browser has no link that the daemon accepts. */
  refused: false,
  error: null,
  /** Draws the sheet that is open over the screen. */
  sheet: null,
  /** Choices not yet confirmed. They are dropped when the game moves on. */
  draft: {},
};

let transmit;
export let redraw;
let errorTimer;
/** Where the game will be once it has obeyed this page's taps. */
let stepAwaited = 0;

/** `onView(before, isFirst)` runs after each message, with `page` up to date. */
export function startPage(role, games, screen, onView) {
  Object.assign(page, { role, games });
  const root = document.getElementById("page");
  const whenReleased = watchPresses();
  let drawnView = null;
  let lastErrorId = 0;
  let isNewConnection = false;

  const draw = () => {
    render(root, screen());
    fitText(root);
  };
  redraw = () => {
    // Within the lobby, what moves is what the table has just asked for.
    const inLobby = [page.view, drawnView].every((view) => view?.screen === "lobby");
    const byTheGame = page.view !== drawnView && !inLobby;
    drawnView = page.view;
    guardTaps(draw, byTheGame);
  };

  function show({ view, you }) {
    const before = page.view;
    const isNewError = you.error && you.error_id !== lastErrorId;
    const isNewScene = view.step.split(".")[0] !== before?.step.split(".")[0];
    if (isNewError || isNewScene || isNewConnection) stepAwaited = 0;
    if (view.step !== before?.step) page.draft = {};
    if (view.screen !== before?.screen) page.sheet = null;
    Object.assign(page, { view, you, online: true });
    setLanguage(view.language);
    onView(before, isNewConnection);
    isNewConnection = false;
    redraw();
    if (isNewError) showError(you.error);
    lastErrorId = you.error_id;
  }

  transmit = connect(
    `/ws/${role}`,
    (message, isFirst) => {
      if (isFirst) forgetTouches();
      isNewConnection ||= isFirst;
      whenReleased(() => show(message));
    },
    (refused) => whenReleased(() => change({ online: false, refused })),
    (ping) => (page.you?.player ? answerPing(ping) : undefined),
    // Out of sight, a phone can be neither slapped nor read, and its clock may stop.
    () => document.hidden && (page.you?.player || (page.you?.secret && IS_A_PHONE)),
  );
  refuseStrayTaps((code) => showError({ code }, REFUSAL_SHOWN_MS));
  keepScreenAwake();
  addEventListener("resize", draw);
  redraw();
}

/** The module of the game that is being played, chosen or set up. */
export function gameModule() {
  const { game, lobby, screen } = page.view;
  const setsUp = Object.values(page.games).find(({ screens }) => screens?.[screen]);
  return setsUp ?? page.games[game?.name ?? lobby?.options.game];
}

export function change(fields) {
  Object.assign(page, fields);
  redraw();
}

export const changeDraft = (fields) => change({ draft: { ...page.draft, ...fields } });

function showError(error, shownMs = ERROR_SHOWN_MS) {
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => change({ error: null }), shownMs);
  change({ error });
}

/** The reply to a request, or null once its error has been shown. */
export async function ask(method, path) {
  const reply = await request(method, path);
  if (reply.error) showError({ code: "failed", text: reply.error });
  return reply.error ? null : reply;
}

export const mayCommand = () => page.you.trusted && !page.view.replay;

/** Whether it was sent. */
export const send = (type, fields) => transmit({ type, ...fields });

export const setOption = (name) => (value) => send("options", { [name]: value });

/** For a command that holds only while the game is where this screen shows it. */
export const sendAtStep = (type, fields) => send(type, { step: page.view.step, ...fields });

const stepNumber = () => Number(page.view.step.split(".").at(-1));
const tapsUnseen = () => Math.max(stepAwaited - stepNumber(), 0);

export function decide(type, fields) {
  return sendAtStep("event", { event: { type, ...fields }, after: tapsUnseen() || undefined });
}

/** A decision that moves the game by one step, so that the next need not wait for its view. */
export function tally(type, fields) {
  const after = tapsUnseen();
  if (sendAtStep("event", { event: { type, ...fields }, after }))
    stepAwaited = stepNumber() + after + 1;
}
