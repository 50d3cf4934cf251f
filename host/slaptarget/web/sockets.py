"""The WebSockets: each is taken in, handed to the backend, and served until it closes."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, Protocol

from aiohttp import WSMsgType, web

from slaptarget.web.access import Access

Role = Literal["feed", "display", "controller"]

_ROLES: dict[str, Role] = {"/ws": "feed", "/ws/display": "display", "/ws/controller": "controller"}
_MOST_CLIENTS = 64  # of each kind, so that watchers cannot crowd out the players
_HEARTBEAT_S = 10.0  # notices any client that has gone without a word
_SILENCE_S = 3.0  # a controller that answers pings is missed sooner, since play may wait for it
_PING_S = 0.5
_PLAYERS_PING_S = 0.1  # a player's touches come back with the answers


@dataclass(eq=False)
class Client:
    """It holds only the newest message, so a stalled one costs nothing."""

    socket: web.WebSocketResponse
    role: Role
    trusted: bool
    local: bool
    player: str | None = None  # whose own phone this is
    is_deciding: bool = False  # a sheet is open on it
    voice_since_ns: int | None = None  # if it offers to speak
    error: object = None  # the last one that it was told
    error_id: int = 0
    _newest: bytes = b""
    _wake: asyncio.Event = field(default_factory=asyncio.Event)

    def post(self, message: bytes) -> None:
        if message != self._newest:
            self._newest = message
            self._wake.set()

    async def deliver(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._wake.wait()
                self._wake.clear()
                await self.socket.send_frame(self._newest, WSMsgType.TEXT)

    async def ping(self) -> None:
        """A page cannot see the protocol's own pings. By these it knows that the link is up."""
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(_PLAYERS_PING_S if self.player else _PING_S)
                await self.socket.send_json({"ping": time.monotonic_ns() // 1000})


class Backend(Protocol):
    """What the pages show and steer."""

    max_command_bytes: int

    def state(self) -> bytes: ...
    def photo_finish(self) -> str | None: ...
    def join(self, client: Client) -> None: ...
    def leave(self, client: Client) -> None: ...
    def command(self, client: Client, message: str) -> None: ...


class Sockets:
    def __init__(self, backend: Backend, access: Access) -> None:
        self.routes = [web.get(path, partial(self._serve, role)) for path, role in _ROLES.items()]
        self._backend = backend
        self._access = access
        self._clients: set[Client] = set()

    async def close(self, local_too: bool) -> None:
        leaving = [client for client in self._clients if local_too or not client.local]
        for client in leaving:
            client.trusted = False  # at once: a stalled socket takes a while to close
        await asyncio.gather(*(client.socket.close(drain=False) for client in leaving))

    async def _serve(self, role: Role, request: web.Request) -> web.StreamResponse:
        trusted = role != "feed" and self._access.is_trusted(request)
        if sum(client.trusted == trusted for client in self._clients) >= _MOST_CLIENTS:
            raise web.HTTPServiceUnavailable(text="Too many screens are connected.")
        wants_pings = "ping" in request.query
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_S,
            receive_timeout=_SILENCE_S if wants_pings and role == "controller" else None,
            max_msg_size=self._backend.max_command_bytes + 1,  # the first size that is refused
            compress=False,
            timeout=0.5,
        )
        await socket.prepare(request)
        client = Client(socket, role, trusted, self._access.is_local(request))
        senders = [client.deliver(), client.ping()] if wants_pings else [client.deliver()]
        sending = [asyncio.create_task(sender) for sender in senders]
        self._clients.add(client)
        try:
            self._backend.join(client)
            with suppress(TimeoutError):
                async for message in socket:
                    if message.type is WSMsgType.TEXT and message.data and client.trusted:
                        self._backend.command(client, message.data)
                    await asyncio.sleep(0)  # a flood from one client must not hold up the pads
        finally:
            for task in sending:
                task.cancel()
            self._clients.remove(client)
            self._backend.leave(client)
        return socket
