// Stands in for the daemon's WebSocket: `feed` and `drop` drive it, and `commands` is what it took.

window.isCutOff = false; // as by lost Wi-Fi, which closes nothing and answers nothing
window.commands = [];
window.sockets = [];
window.WebSocket = class {
  static CONNECTING = 0;
  static OPEN = 1;
  readyState = 0;

  constructor(url) {
    this.url = url;
    window.sockets.push(this);
    setInterval(() => window.isCutOff || this.onmessage?.({ data: '{"ping": 1}' }), 500);
  }

  send(text) {
    if (text) window.commands.push(JSON.parse(text));
  }

  close() {
    this.readyState = 3;
    this.onclose?.();
  }
};

const realFetch = window.fetch;
window.fetch = async (url, options) =>
  options?.method === "HEAD"
    ? window.isCutOff
      ? new Promise(() => {})
      : { ok: true }
    : realFetch(url, options);

const realTimeout = window.setTimeout.bind(window); // a test may freeze the page's time

window.feed = async (message) => {
  while (!window.sockets.at(-1).onmessage) await new Promise((wake) => realTimeout(wake, 20));
  const socket = window.sockets.at(-1);
  socket.readyState = 1;
  socket.onmessage({ data: JSON.stringify(message) });
};

window.drop = () => window.sockets.at(-1).close();
