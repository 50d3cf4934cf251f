// The way to the daemon: requests, and a WebSocket that comes back by itself.
//
// Nothing is queued: a late command is a wrong one. A lost Wi-Fi link closes nothing, so the daemon
// pings, and silence means that it has gone.

import { t } from "./language.js";
import { browserMemory } from "./memory.js";

const CHECK_MS = 250;
const SILENT_CHECKS = 10; // counted, not timed, so that a busy page does not blame the link
const CHECKS_A_KNOCK = 2;
const KNOCK_MS = 2000;

// The link's token lets another machine in. The QR code's is kept, and taken off the address.
// A watcher's stays there, so that it can be bookmarked and never replaces the QR code's.
const inLink = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
const token = inLink("watch") ?? inLink("token") ?? browserMemory.get("token");

if (inLink("token") && browserMemory.set("token", inLink("token"))) {
  history.replaceState(null, "", location.pathname);
}
// Opening a new link in the same tab changes only the fragment.
addEventListener("hashchange", () => location.hash && location.reload());

export function withToken(path, parameters = {}) {
  const query = new URLSearchParams(token ? { ...parameters, token } : parameters).toString();
  return query ? `${path}?${query}` : path;
}

/** The reply's fields. If it failed, `error` says why. */
export const request = (method, path, body, parameters) =>
  fetch(withToken(path, parameters), { method, body })
    .then((response) => response.json())
    .catch(() => ({ error: t("history.unreachable") }));

/**
 * `onMessage(message, isFirst)` is told which message opens each connection, and `onLost(isRefused)`
 * whether this browser lacks a link. `answer(ping)` may give a command to send back. There is no
 * connection while `isAway()`. Returns `send`.
 */
export function connect(path, onMessage, onLost, answer, isAway) {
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
      onMessage(message, isFirst);
      isFirst = false;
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

  function check() {
    checks += 1;
    if (socket && (checks >= SILENT_CHECKS || isAway?.())) drop();
    if (!socket && checks % CHECKS_A_KNOCK === 0 && !isAway?.()) knock();
  }

  setInterval(check, CHECK_MS);
  document.addEventListener("visibilitychange", check);
  open();
  return (command) => {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(command));
    return true;
  };
}
