// Stands in for the daemon's WebSocket: `feed` and `drop` drive it, and `commands` is what it took.

window.commands = [];
window.sockets = [];
window.WebSocket = class {
  static CONNECTING = 0;
  static OPEN = 1;
  readyState = 0;

  constructor(url) {
    this.url = url;
    window.sockets.push(this);
  }

  send(text) {
    window.commands.push(JSON.parse(text));
  }

  close() {
    this.readyState = 3;
    this.onclose?.();
  }
};

window.feed = (message) => {
  const socket = window.sockets.at(-1);
  socket.readyState = 1;
  socket.onmessage({ data: JSON.stringify(message) });
};

window.drop = () => window.sockets.at(-1).close();
