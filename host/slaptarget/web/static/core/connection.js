// A WebSocket that comes back by itself. Nothing is queued: a late command is a wrong one.

import { withToken } from "./token.js";

const RETRY_MS = 1000;
const ASLEEP_MS = 3000;

/** `onMessage(message, isFirst)` is told which message opens each connection. Returns `send`. */
export function connect(path, onMessage, onLost) {
  let socket;
  let retry;
  let hiddenAt = 0;

  function open() {
    clearTimeout(retry);
    let isFirst = true;
    socket = new WebSocket(location.origin.replace(/^http/, "ws") + withToken(path));
    socket.onmessage = ({ data }) => {
      const wasFirst = isFirst;
      isFirst = false;
      onMessage(JSON.parse(data), wasFirst);
    };
    socket.onclose = () => {
      onLost();
      retry = setTimeout(open, RETRY_MS);
    };
  }

  // After a sleep the socket can look open although the daemon has long dropped it.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) hiddenAt = Date.now();
    else if (Date.now() - hiddenAt > ASLEEP_MS && socket.readyState !== WebSocket.CONNECTING) {
      socket.onmessage = socket.onclose = null;
      socket.close();
      onLost();
      open();
    }
  });

  open();
  return (command) => {
    if (socket.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(command));
    return true;
  };
}
