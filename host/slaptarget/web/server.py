"""The socket that the pages are served on, and the guard in front of every route."""

import asyncio
import errno
import io
import logging
import socket
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

import msgspec
import segno
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from slaptarget.errors import UserError
from slaptarget.messages import Language, Phrase, words
from slaptarget.web.access import Access, is_loopback, is_own_site
from slaptarget.web.addresses import lan_addresses
from slaptarget.web.backend import Backend
from slaptarget.web.page_files import page_routes
from slaptarget.web.sockets import Sockets
from slaptarget.web.uploads import Uploads

__all__ = ["Action", "Address", "Backend", "NotFound", "WebServer", "local_url"]

# Called with the blanks of its path. It gives the reply's fields, or raises `UserError`.
Action = Callable[..., Awaitable[Mapping[str, object] | None]]

_EVERY_INTERFACE = "0.0.0.0"
_IDLE_S = 30.0  # or silent connections would pile up until no file could be opened
_PUBLIC_PATHS = ("/ws", "/api/state", "/api/schema", "/api/photo.svg")
_WATCHERS_PATHS = (*_PUBLIC_PATHS, "/ws/display", "/ws/controller", "/api/games")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Vary": "Origin",
}
_CLIENTS_FAULTS = (ConnectionError, HttpProcessingError, web.RequestPayloadError)

# A client that hangs up or talks nonsense is not the table's trouble. Our own faults are logged.
_log = logging.getLogger(__name__)
_log.addFilter(lambda line: not (line.exc_info and isinstance(line.exc_info[1], _CLIENTS_FAULTS)))


class Address(NamedTuple):
    host: str
    port: int
    advertise: str | None = None  # HOST or HOST:PORT for the QR code, ahead of those found


class Links(msgspec.Struct):
    """The ways in through one address. They carry the tokens: only trusted clients may be told."""

    address: str
    join: str
    watch: str
    overlay: str


class _PortInUse(UserError):
    pass


class NotFound(UserError):
    """An action was asked about something that is not there."""


class WebServer:
    """Until it is started, routes can be added, and `access` can be given a token and origins."""

    def __init__(
        self, backend: Backend, address: Address, language: Callable[[], Language]
    ) -> None:
        self.lan = False
        self._backend = backend
        self._language = language
        self._host, self._port, self._advertise = address
        self.access = Access(self._host)
        self._sockets = Sockets(backend, self.access)
        self._bound_host = self._host
        self._addresses: list[str] = []  # each HOST:PORT that other machines can use, best first
        self._switching = asyncio.Lock()
        self._listener: asyncio.Server | None = None
        self._application = web.Application(middlewares=[self._guard])
        self._runner = web.AppRunner(
            self._application,
            logger=_log,
            access_log=None,
            keepalive_timeout=_IDLE_S,
            shutdown_timeout=0.5,
        )
        self._add_own_routes()

    @property
    def url(self) -> str:
        return local_url(self._host, self._port)

    @property
    def links(self) -> list[Links]:
        join, watch = f"#token={self.access.token}", f"#watch={self.access.watch_token}"
        paths = (f"/controller{join}", f"/{watch}", f"/overlay{watch}")
        return [Links(one, *(f"http://{one}{path}" for path in paths)) for one in self._addresses]

    @property
    def join_url(self) -> str | None:
        return next((link.join for link in self.links), None)

    def add_action(self, method: str, path: str, action: Action) -> None:
        """A JSON route, for trusted clients unless its path is one for watchers."""
        self._add_json_route(method, path, lambda request: action(**request.match_info))

    def add_form(self, path: str, action: Action) -> None:
        """The same for a POST, whose body the action is given."""

        async def answer(request: web.Request) -> Mapping[str, object] | None:
            return await action(await request.read())

        self._add_json_route("POST", path, answer)

    def add_file(self, path: str, content_type: str, make: Callable[..., bytes | None]) -> None:
        """For trusted clients. `make` runs in a thread, with the blanks of the path."""

        async def handle(request: web.Request) -> web.Response:
            body = await asyncio.to_thread(make, **request.match_info)
            return web.Response(body=body, status=200 if body else 404, content_type=content_type)

        self._application.router.add_get(path, handle)

    async def start(self, lan: bool, any_port: bool = False) -> None:
        """With `any_port`, a port that is taken gives way to a free one."""
        await self._runner.setup()
        lan = lan or not is_loopback(self._host)
        try:
            await self._listen(lan)
        except _PortInUse:
            if not any_port:
                raise
            self._port = 0
            await self._listen(lan)

    async def set_lan(self, lan: bool) -> None:
        """Opens to the network, or closes to it. Pages on this computer stay connected."""
        async with self._switching:
            if lan == self.lan:
                return
            try:
                await self._listen(lan)
            except UserError:
                await self._listen(self.lan)
                raise
        if not lan:
            await self._sockets.close(local_too=False)

    async def change_token(self, token: str) -> None:
        """Every other machine is cut off until it has a new link."""
        self.access.token = token
        await self._sockets.close(local_too=False)

    def find_lan_address(self) -> bool:
        """Whether it has changed: after a power cut, the router is slower to start than we are."""
        before, host = self._addresses, self._bound_host
        hosts = lan_addresses() if host == _EVERY_INTERFACE else [host]
        hosts = [self._advertise, *hosts] if self._advertise else hosts
        with_ports = (one if ":" in one else f"{one}:{self._port}" for one in hosts)
        self._addresses = list(dict.fromkeys(with_ports)) if self.lan else []
        return self._addresses != before

    async def stop(self) -> None:
        if self._listener:
            self._listener.close()
        await self._sockets.close(local_too=True)
        await self._runner.cleanup()

    async def _listen(self, lan: bool) -> None:
        host = self._host
        if lan == is_loopback(host):
            host = _EVERY_INTERFACE if lan else "127.0.0.1"
        if self._listener:
            self._listener.close()
        assert self._runner.server is not None
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._listener = await asyncio.get_running_loop().create_server(
                self._runner.server, host, self._port, family=family
            )
        except (OSError, UnicodeError) as error:
            raise _cannot_listen(host, self._port, error) from None
        self._port = self._listener.sockets[0].getsockname()[1]
        self.lan, self._bound_host = lan, host
        self.find_lan_address()

    def _add_own_routes(self) -> None:
        self._application.on_response_prepare.append(self._add_headers)
        self._application.add_routes(
            [
                *page_routes(),
                *self._sockets.routes(),
                web.get("/api/state", self._state),
                web.get("/api/qr.svg", self._qr_code),
                web.get("/api/photo.svg", self._photo_finish),
            ]
        )
        self.add_action("GET", "/api/links", self._list_links)
        self._add_json_route("POST", "/api/deck", Uploads(self._backend).receive)

    def _add_json_route(self, method: str, path: str, answer: Action) -> None:
        async def handle(request: web.Request) -> web.StreamResponse:
            try:
                fields, status = await answer(request) or {"error": None}, 200
            except UserError as error:
                fields = {"error": words(self._language()).of(error)}
                status = 404 if isinstance(error, NotFound) else 422
            body = msgspec.json.encode(fields)
            return web.Response(body=body, status=status, content_type="application/json")

        self._application.router.add_route(method, path, handle)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        path, say = request.path, words(self._language()).say
        if not (is_own_site(request) or self._is_allowed_to_read(request)):
            raise web.HTTPForbidden(text=say("daemon.other_site"))
        if not self.lan and not is_loopback(request.remote or ""):
            raise web.HTTPForbidden(text=say("daemon.closed_to_network"))
        is_let_in = self.access.may_watch if path in _WATCHERS_PATHS else self.access.is_trusted
        if path.startswith(("/api/", "/ws")) and not is_let_in(request):
            raise web.HTTPForbidden(text=say("daemon.scan_first"))
        return await handler(request)

    def _is_allowed_to_read(self, request: web.Request) -> bool:
        origin = request.headers.get("Origin")
        return request.path in _PUBLIC_PATHS and origin in self.access.allowed_origins

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        framers = self.access.allowed_origins if request.path == "/overlay" else ()
        ancestors = " ".join(sorted(framers)) or "'none'"
        policy = f"default-src 'self'; frame-ancestors {ancestors}; base-uri 'none'"
        response.headers.update({**_HEADERS, "Content-Security-Policy": policy})
        if self._is_allowed_to_read(request):
            response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]

    async def _state(self, request: web.Request) -> web.Response:
        return web.Response(body=self._backend.state(), content_type="application/json")

    async def _list_links(self) -> dict[str, object]:
        return {"links": self.links}

    async def _qr_code(self, request: web.Request) -> web.Response:
        wanted = request.query.get("address")
        url = next((link.join for link in self.links if wanted in (None, link.address)), None)
        if url is None:
            raise web.HTTPNotFound(text=words(self._language()).say("daemon.closed_to_network"))
        picture = io.BytesIO()
        segno.make_qr(url).save(picture, kind="svg", omitsize=True, light="#fff")
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    async def _photo_finish(self, request: web.Request) -> web.Response:
        picture = self._backend.photo_finish()
        if picture is None:  # the game may have moved on since the page asked
            return web.Response(status=204)
        return web.Response(text=picture, content_type="image/svg+xml")


def local_url(host: str, port: int) -> str:
    """Of the display, for a browser on this computer."""
    host = "127.0.0.1" if host == _EVERY_INTERFACE else host
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _cannot_listen(host: str, port: int, error: OSError | UnicodeError) -> UserError:
    if isinstance(error, UnicodeError):
        return UserError(Phrase("daemon.not_a_host", host=host))
    if error.errno == errno.EADDRINUSE:
        return _PortInUse(Phrase("daemon.port_in_use", port=str(port)))
    return UserError(Phrase("daemon.cannot_serve", address=f"{host}:{port}", cause=error.strerror))
