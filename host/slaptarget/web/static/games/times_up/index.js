// Time's Up!, as the pages see it.

export { controller } from "./controller.js";
export { follow } from "./countdown.js";
export { display, scorePad as finalScores } from "./display.js";
export * as lobby from "./lobby.js";
export { screens } from "./removal.js";
export { countCorrection as correction, step } from "./turn.js";

export const title = "Time’s Up!";
export const picture = "sand";
export const padWords = ["pass", "found"];

export const sides = ({ scores }) => scores;

export function player({ players, scores }, seat) {
  return { name: players[seat], number: scores.findIndex(({ seats }) => seats.includes(seat)) };
}
