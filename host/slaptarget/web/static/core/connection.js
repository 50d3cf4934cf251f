// A WebSocket that comes back by itself. Nothing is queued: a late command is a wrong one.
//
// A lost Wi-Fi link closes nothing, so the daemon pings, and silence means that it has gone.

import { withToken } from "./token.js";

const CHECK_MS = 250;
const SILENT_CHECKS = 10; // counted, not timed, so that a busy page does not blame the link
const CHECKS_A_KNOCK = 2;
const KNOCK_MS = 2000;

/**
 * `onMessage(message, isFirst)` is told which message opens each connection, and `onLost(isRefused)`
 * whether this browser lacks a link. `answer(ping)` may give a command to send back. Returns `send`.
 */
export function connect(path, onMessage, onLost, answer) {
  let socket = null;
  let checks = 0;

  function open() {
    let isFirst = true;
    checks = 0;
    socket = new WebSocket(location.origin.replace(/^http/, "ws") + withToken(path, { ping: 1 }));
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      checks = 0;
      if (message.ping) return socket.send(JSON.stringify(answer?.(message.ping)) ?? "");
      const wasFirst = isFirst;
      isFirst = false;
      onMessage(message, wasFirst);
    };
  }

  function drop() {
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    onLost(false);
  }

  // Browsers slow down a WebSocket that keeps failing, and do not say why it failed.
  async function knock() {
    const options = { method: "HEAD", signal: AbortSignal.timeout(KNOCK_MS) };
    const reply = await fetch(withToken("/api/state"), options).catch(() => null);
    if (socket || !reply) return;
    if (reply.ok) open();
    else onLost(reply.status === 403);
  }

  setInterval(() => {
    checks += 1;
    if (socket && checks >= SILENT_CHECKS) drop();
    if (!socket && checks % CHECKS_A_KNOCK === 0) knock();
  }, CHECK_MS);

  open();
  return (command) => {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(command));
    return true;
  };
}
