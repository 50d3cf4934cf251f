// Déclic!?, as the pages see it.

export { controller, step } from "./controller.js";
export { more, tools } from "./decisions.js";
export { display } from "./display.js";
export * as lobby from "./lobby.js";
export { chooseForTheTable as follow } from "./lobby.js";
export { finalScores } from "./results.js";

export const title = "Déclic!?";
export const picture = "hand";
export const seated = true;
export const padWords = ["false", "true"];

export function player({ players }, seat) {
  const { name, simulated, target_seat: number } = players[seat];
  return { name, number, simulated };
}

export const sides = ({ players }) =>
  players.map(({ points }, at) => ({ seats: [at], total: points }));
