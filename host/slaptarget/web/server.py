"""The socket that the pages are served on, and the routes behind it."""

import asyncio
import errno
import io
import logging
import socket
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
import segno
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from slaptarget.errors import UserError
from slaptarget.messages import Language, Phrase, words
from slaptarget.web.access import Access, is_loopback
from slaptarget.web.addresses import lan_addresses
from slaptarget.web.page_files import page_routes
from slaptarget.web.sockets import Backend, Sockets

# It gives the reply's fields, or raises `UserError`.
Action = Callable[..., Awaitable[Mapping[str, object] | None]]

_EVERY_INTERFACE = "0.0.0.0"
_IDLE_S = 30.0  # or silent connections would pile up until no file could be opened
_STALL_S = 10.0  # a phone that falls asleep in an upload must not keep the others waiting
_NAME_CHARACTERS = 100
_CLIENTS_FAULTS = (ConnectionError, HttpProcessingError, web.RequestPayloadError)

# A client that hangs up or talks nonsense is not the table's trouble. Our own faults are logged.
_log = logging.getLogger(__name__)
_log.addFilter(lambda line: not (line.exc_info and isinstance(line.exc_info[1], _CLIENTS_FAULTS)))


class Address(NamedTuple):
    host: str
    port: int
    advertise: str | None = None  # HOST or HOST:PORT for the QR code, ahead of those found
    origins: tuple[str, ...] = ()  # other sites that may read what is public


class Links(msgspec.Struct):
    """The ways in through one address. They carry the tokens: only trusted clients may be told."""

    address: str
    join: str
    watch: str
    overlay: str


class NotFound(UserError):
    """An action was asked about something that is not there."""


class WebServer:
    def __init__(
        self, backend: Backend, address: Address, token: str, language: Callable[[], Language]
    ) -> None:
        self.lan = False
        self._backend = backend
        self._language = language
        self._host, self._port, self._advertise, origins = address
        self.access = Access(self._host, token, origins)
        self._sockets = Sockets(backend, self.access)
        self._addresses: list[str] = []  # each HOST:PORT that other machines can use, best first
        self._switching = asyncio.Lock()
        self._listener: asyncio.Server | None = None
        application = web.Application(middlewares=[self._guard])
        application.on_response_prepare.append(self.access.add_headers)
        self._runner = web.AppRunner(
            application,
            logger=_log,
            access_log=None,
            keepalive_timeout=_IDLE_S,
            shutdown_timeout=0.5,
        )
        self._router = application.router
        self._router.add_routes([*page_routes(), *self._sockets.routes])
        self._router.add_get("/api/state", self._state)
        self._router.add_get("/api/links", self._list_links)
        self._router.add_get("/api/qr.svg", self._qr_code)
        self._router.add_get("/api/photo.svg", self._photo_finish)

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
        """The action is given the blanks of its path."""

        async def handle(request: web.Request) -> web.Response:
            return _json(await action(**request.match_info))

        self._router.add_route(method, path, handle)

    def add_upload(self, path: str, most_bytes: int, action: Action) -> None:
        """The action is given a body and its name. One at a time, so many need no more memory."""
        turn = asyncio.Lock()

        async def handle(request: web.Request) -> web.Response:
            _check_size(request.content_length or 0, most_bytes)
            name = request.query.get("name", "deck")[-_NAME_CHARACTERS:]
            async with turn:
                return _json(await action(await _body(request, most_bytes), name))

        self._router.add_post(path, handle)

    def add_file(self, path: str, content_type: str, make: Callable[..., bytes | None]) -> None:
        """`make` runs in a thread, with the blanks of the path."""

        async def handle(request: web.Request) -> web.Response:
            body = await asyncio.to_thread(make, **request.match_info)
            return web.Response(body=body, status=200 if body else 404, content_type=content_type)

        self._router.add_get(path, handle)

    async def start(self, lan: bool, any_port: bool = False) -> None:
        """With `any_port`, a port that is taken gives way to a free one."""
        await self._runner.setup()
        lan = lan or not is_loopback(self._host)
        try:
            await self._listen(lan)
        except UserError:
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
        before, host = self._addresses, self._host_for(self.lan)
        hosts = [self._advertise, *(lan_addresses() if host == _EVERY_INTERFACE else [host])]
        with_ports = (one if ":" in one else f"{one}:{self._port}" for one in hosts if one)
        self._addresses = list(dict.fromkeys(with_ports)) if self.lan else []
        return self._addresses != before

    async def stop(self) -> None:
        if self._listener:
            self._listener.close()
        await self._sockets.close(local_too=True)
        await self._runner.cleanup()

    def _host_for(self, lan: bool) -> str:
        is_as_given = lan != is_loopback(self._host)
        return self._host if is_as_given else _EVERY_INTERFACE if lan else "127.0.0.1"

    async def _listen(self, lan: bool) -> None:
        if self._listener:
            # A process that is just starting holds a copy, which would keep the port taken.
            for listening in self._listener.sockets:
                with suppress(OSError):  # only Linux can
                    listening.shutdown(socket.SHUT_RDWR)
            self._listener.close()
        assert self._runner.server is not None
        host, port = self._host_for(lan), self._port
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._listener = await asyncio.get_running_loop().create_server(
                self._runner.server, host, port, family=family
            )
        except UnicodeError:
            raise UserError(Phrase("daemon.not_a_host", host=host)) from None
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise UserError(Phrase("daemon.port_in_use", port=str(port))) from None
            cause = Phrase("daemon.cannot_serve", address=f"{host}:{port}", cause=error.strerror)
            raise UserError(cause) from None
        self.lan, self._port = lan, self._listener.sockets[0].getsockname()[1]
        self.find_lan_address()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if objection := self.access.objection(request, self.lan):
            raise web.HTTPForbidden(text=words(self._language()).say(objection))
        try:
            return await handler(request)
        except UserError as error:
            status = 404 if isinstance(error, NotFound) else 422
            return _json({"error": words(self._language()).of(error)}, status)

    async def _state(self, request: web.Request) -> web.Response:
        return web.Response(body=self._backend.state(), content_type="application/json")

    async def _list_links(self, request: web.Request) -> web.Response:
        return _json({"links": self.links})

    async def _qr_code(self, request: web.Request) -> web.Response:
        wanted = request.query.get("address")
        url = next((link.join for link in self.links if wanted in (None, link.address)), None)
        if url is None:
            raise NotFound(Phrase("daemon.closed_to_network"))
        picture = io.BytesIO()
        segno.make_qr(url).save(picture, kind="svg", omitsize=True, light="#fff")
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    async def _photo_finish(self, request: web.Request) -> web.Response:
        svg = self._backend.photo_finish()  # the game may have moved on since the page asked
        return web.Response(text=svg, status=200 if svg else 204, content_type="image/svg+xml")


def local_url(host: str, port: int) -> str:
    """Of the display, for a browser on this computer."""
    host = "127.0.0.1" if host == _EVERY_INTERFACE else host
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _json(fields: Mapping[str, object] | None, status: int = 200) -> web.Response:
    return web.json_response(body=msgspec.json.encode(fields or {"error": None}), status=status)


async def _body(request: web.Request, most_bytes: int) -> bytes:
    body = bytearray()
    try:
        while chunk := await asyncio.wait_for(request.content.readany(), _STALL_S):
            body += chunk
            _check_size(len(body), most_bytes)
    except (TimeoutError, web.RequestPayloadError):
        raise UserError(Phrase("daemon.upload_broken")) from None
    return bytes(body)


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise UserError(Phrase("daemon.upload_too_large", megabytes=most_bytes // 1_000_000))
