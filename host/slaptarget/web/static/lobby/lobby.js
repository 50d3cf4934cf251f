// The lobby, the same on the display and on a phone: the game, the players, the target.

import { h } from "../core/dom.js";
import { LANGUAGES, t } from "../core/language.js";
import { gameModule, mayCommand, page, sendAtStep, setOption } from "../core/page.js";
import { historyButton } from "../parts/history.js";
import { icon } from "../parts/icons.js";
import { openSheetAtStep, question } from "../parts/sheet.js";
import { fewNames } from "../parts/standings.js";
import { messageText } from "../parts/status.js";
import { button, card, choice } from "../parts/widgets.js";
import { ourCardsButton } from "./our_cards.js";
import { playersPanel } from "./players.js";
import { targetPanel } from "./target.js";

export function lobbyScreen() {
  const { lobby } = page.view;
  return h(
    "main.lobby",
    { inert: !mayCommand() },
    lobby.saved_game?.finished === false && resumeOffer(lobby.saved_game),
    optionsPanel(lobby),
    playersPanel(lobby),
    targetPanel(lobby),
    startBar(lobby),
  );
}

const resume = () => sendAtStep("resume_game");
const start = () => sendAtStep("start");

function unfinished({ game, players, points }) {
  const scores = fewNames(
    players.map((name, seat) => `${name}\u00a0(${points[seat]})`),
    6,
  );
  return h("span", h("b", t("unfinished", { game: page.games[game].title })), " ", scores);
}

function newGameSheet() {
  const { saved_game: saved } = page.view.lobby;
  return question(
    t("new_game_question"),
    saved && h("p", unfinished(saved)),
    [t("resume_game"), resume],
    [t("new_game"), start],
  );
}

function resumeOffer(saved) {
  return h(
    "section.resume.row",
    h("p.fit", unfinished(saved)),
    button(t("resume_game"), resume, { class: "primary", icon: "play" }),
  );
}

function startBar(lobby) {
  const { problem, saved_game: saved } = lobby;
  return h(
    "footer.start.row",
    historyButton(),
    saved?.finished && button(t("last_podium"), resume, { class: "quiet" }),
    h("p.fit", { role: "status" }, advice(lobby)),
    button(t("start"), saved?.finished === false ? () => openSheetAtStep(newGameSheet) : start, {
      class: "big primary",
      icon: "play",
      disabled: Boolean(problem),
    }),
  );
}

function advice({ problem, options, claiming, fewest_players: fewest, most_players: most }) {
  const { controllers, target } = page.view;
  if (problem?.code === "too_few_players") {
    return t("need_players", { count: fewest - options.players.length });
  }
  if (problem?.code === "too_many_players") return t("most_players", { count: most });
  if (problem?.code === "too_few_seats") return t("most_seats", { count: target.seats });
  if (problem) return messageText(problem);
  const { advice: own, isReadAloud } = gameModule().lobby ?? {};
  if (options.digital && controllers === 0 && !isReadAloud?.(options))
    return t("digital_needs_phone");
  return own?.(options) || t(claiming ? "seats_to_claim" : "all_set");
}

function optionsPanel({ options, own_deck: deck }) {
  const cards = [false, true].map((digital) => [digital, t(digital ? "digital" : "printed")]);
  return h(
    "section.panel.options",
    h("h2", t("the_game")),
    h("div.games.stack", Object.entries(page.games).map(gameCard)),
    gameModule().lobby?.ways?.(),
    choice(t("cards"), cards, options.digital, setOption("digital")),
    choice(t("language"), LANGUAGES, options.language, setOption("language")),
    ourCardsButton(deck),
    gameModule().lobby?.variants?.(options),
  );
}

function gameCard([game, { picture, title }]) {
  const [isChosen, choose] = [gameModule() === page.games[game], () => setOption("game")(game)];
  return card("game-card.row", isChosen, choose, icon(picture), title, t(`about_${game}`));
}
