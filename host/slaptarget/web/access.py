"""Who may watch, and who may see secrets and give commands.

This computer is trusted, and so is a phone with the token from the QR code. The watch token gives
only what the TV shows. Any other machine gets nothing. Nor does another web site: it cannot forge
Origin, and a name of its own pointed at this address shows in Host. A site that was allowed by name
may read what is public, and nothing else.
"""

import base64
import hmac
import secrets
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from aiohttp import web

_PUBLIC_PATHS = ("/ws", "/api/state", "/api/schema", "/api/photo.svg")
_WATCHERS_PATHS = (*_PUBLIC_PATHS, "/ws/display", "/ws/controller", "/api/games")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Vary": "Origin",
}
_WATCH_TOKEN_LETTERS = 12  # 60 bits, and few enough to type with a TV's remote


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


class Access:
    def __init__(self, host: str, token: str, allowed_origins: tuple[str, ...] = ()) -> None:
        self.token, self.allowed_origins = token, allowed_origins
        machine = socket.gethostname().lower().removesuffix(".local")
        self._names = {"localhost", machine, f"{machine}.local", host.lower()}

    @property
    def watch_token(self) -> str:
        """Made from the token, so that it lasts exactly as long and does not give it away."""
        digest = hmac.digest(self.token.encode(), b"watch", "sha256")
        return base64.b32encode(digest).decode().lower()[:_WATCH_TOKEN_LETTERS]

    def objection(self, request: web.Request, lan: bool) -> str | None:
        """The phrase that says why a request is refused, if it is."""
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        is_own_site = origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
        if not (is_own_site or self._is_allowed_to_read(request)):
            return "daemon.other_site"
        if not (lan or is_loopback(request.remote or "")):
            return "daemon.closed_to_network"
        is_watching = request.path in _WATCHERS_PATHS and _offers(request, self.watch_token)
        is_a_page = not request.path.startswith(("/api/", "/ws"))
        return None if is_a_page or is_watching or self.is_trusted(request) else "daemon.scan_first"

    def is_local(self, request: web.Request) -> bool:
        try:
            name = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
        except ValueError:
            return False
        is_own_name = name in self._names or _address(name) is not None
        is_proxied = "Forwarded" in request.headers or "X-Forwarded-For" in request.headers
        return is_loopback(request.remote or "") and is_own_name and not is_proxied

    def is_trusted(self, request: web.Request) -> bool:
        return self.is_local(request) or _offers(request, self.token)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        framers = self.allowed_origins if request.path == "/overlay" else ()
        ancestors = " ".join(sorted(framers)) or "'none'"
        policy = f"default-src 'self'; frame-ancestors {ancestors}; base-uri 'none'"
        response.headers.update({**_HEADERS, "Content-Security-Policy": policy})
        if self._is_allowed_to_read(request):
            response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]

    def _is_allowed_to_read(self, request: web.Request) -> bool:
        origin = request.headers.get("Origin")
        return request.path in _PUBLIC_PATHS and origin in self.allowed_origins


def _offers(request: web.Request, token: str) -> bool:
    offered = request.query.get("token", "").encode(errors="replace")
    return secrets.compare_digest(offered, token.encode())
