"""Who may watch, and who may see secrets and give commands.

This computer is trusted, and so is a phone with the token from the QR code. The watch token gives
only what the TV shows. Any other machine gets nothing. Nor does another web site: it cannot forge
Origin, and a name of its own pointed at this address shows in Host. A site that was allowed by name
may read what is public, and nothing else.
"""

import base64
import hmac
import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from aiohttp import web

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For")
_WATCH_TOKEN_LETTERS = 12  # 60 bits, and few enough to type with a TV's remote


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def new_token() -> str:
    return secrets.token_urlsafe(16)


def is_own_site(request: web.Request) -> bool:
    host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
    return origin is None or origin.lower() in (f"http://{host}", f"https://{host}")


class Access:
    def __init__(self, host: str) -> None:
        self.token = new_token()
        self.allowed_origins: frozenset[str] = frozenset()
        machine = socket.gethostname().lower().removesuffix(".local")
        self._names = {"localhost", machine, f"{machine}.local", host.lower()}

    @property
    def watch_token(self) -> str:
        """Made from the token, so that it lasts exactly as long and does not give it away."""
        digest = hmac.digest(self.token.encode(), b"watch", "sha256")
        return base64.b32encode(digest).decode().lower()[:_WATCH_TOKEN_LETTERS]

    def is_local(self, request: web.Request) -> bool:
        proxied = any(header in request.headers for header in _PROXY_HEADERS)
        return is_loopback(request.remote or "") and not proxied and self._is_own_name(request)

    def is_trusted(self, request: web.Request) -> bool:
        return self.is_local(request) or _offers(request, self.token)

    def may_watch(self, request: web.Request) -> bool:
        return self.is_trusted(request) or _offers(request, self.watch_token)

    def _is_own_name(self, request: web.Request) -> bool:
        try:
            name = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
        except ValueError:
            return False
        return name in self._names or _address(name) is not None


def _offers(request: web.Request, token: str) -> bool:
    offered = request.query.get("token", "").encode(errors="replace")
    return secrets.compare_digest(offered, token.encode())
