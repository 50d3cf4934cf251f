"""One WebSocket. It holds only the newest message, so a stalled client costs nothing."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from aiohttp import WSMsgType, web

Role = Literal["feed", "display", "controller"]

_PING_S = 0.5
_PLAYERS_PING_S = 0.1  # a player's touches come back with the answers


@dataclass(eq=False)
class Client:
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
