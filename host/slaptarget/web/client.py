"""One WebSocket. It holds only the newest message, so a stalled client costs nothing."""

import asyncio
from contextlib import suppress
from typing import Literal

from aiohttp import WSMsgType, web

Role = Literal["feed", "display", "controller"]


class Client:
    def __init__(
        self, socket: web.WebSocketResponse, role: Role, trusted: bool, local: bool
    ) -> None:
        self.socket = socket
        self.role = role
        self.trusted = trusted
        self.local = local
        self._newest = b""
        self._wake = asyncio.Event()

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
