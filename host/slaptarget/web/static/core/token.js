// The QR code's token, which makes another machine trusted.

import { browserMemory } from "./memory.js";

const scannedToken = () => new URLSearchParams(location.hash.slice(1)).get("token");
const token = scannedToken() ?? browserMemory.get("token");

if (scannedToken() && browserMemory.set("token", token)) {
  history.replaceState(null, "", location.pathname);
}
// Scanning a new code into the same tab changes only the fragment.
addEventListener("hashchange", () => scannedToken() && location.reload());

export function withToken(path, parameters = {}) {
  const query = new URLSearchParams(token ? { ...parameters, token } : parameters).toString();
  return query ? `${path}?${query}` : path;
}
