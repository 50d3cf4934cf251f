// The link's token, which lets another machine in. The QR code's is kept, and taken off the address.
// A watcher's stays there, so that it can be bookmarked and never replaces the QR code's.

import { browserMemory } from "./memory.js";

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
