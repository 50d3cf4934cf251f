"""The target, real or virtual: its news, brought onto the event loop, and its lights."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from slap_protocol import requests
from slaptarget.errors import UserError
from slaptarget.games.interface import Light
from slaptarget.link.connection import Connection, connect
from slaptarget.link.errors import NoTarget
from slaptarget.link.keeper import Disconnected, LinkKeeper, LinkNews
from slaptarget.table.target_status import TargetStatus
from slaptarget.virtual.orders import Build, Order
from slaptarget.virtual.process import START_S, VirtualTarget

_SOONEST_NS = 200_000_000  # drawing the strip takes the firmware away from the pads
_AGAIN_NS = 1_000_000_000  # makes up for a lost frame or a replug; unrenewed, they go dark


class TargetLink:
    def __init__(self, board: TargetStatus, on_news: Callable[[Sequence[LinkNews]], None]) -> None:
        self.virtual: VirtualTarget | None = None
        self.virtual_build = Build(centre=True)
        self._board = board
        self._on_news = on_news
        self._loop = asyncio.get_running_loop()
        self._keeper: LinkKeeper | None = None

    def keep(self, connection: Connection | None) -> None:
        """Keeps this connection up, or with None, searches USB for a target."""
        if self._keeper:
            self._keeper.stop()
        self._keeper = LinkKeeper(self._deliver, connection)
        self._keeper.start()

    async def use_virtual(self) -> None:
        if self._board.virtual:
            return
        self._board.virtual = True
        try:
            self.virtual = await asyncio.to_thread(VirtualTarget, self.virtual_build)
            self.keep(await asyncio.to_thread(connect, self.virtual.url, timeout_s=START_S))
        except UserError:
            self._board.virtual = False
            raise

    def forget_virtual_target(self) -> None:
        self.close()
        self.virtual, self._board.virtual = None, False
        self._deliver([Disconnected(NoTarget())])
        self.keep(None)

    def lend_port(self) -> AbstractContextManager[None]:
        """For a thread that flashes the board. The target is sought again afterwards."""
        return self._keeper.lend_port() if self._keeper else nullcontext()

    def send(self, frames: bytes) -> None:
        if self._keeper:
            self._keeper.send(frames)

    def order(self, order: Order) -> None:
        """Only a virtual target takes orders."""
        if self.virtual:
            self.virtual.order(order)

    def close(self) -> None:
        if self._keeper:
            self._keeper.stop()
        if self.virtual:
            self.virtual.close()

    def _deliver(self, news: Sequence[LinkNews]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._on_news, news)


class Lights:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.wanted: Sequence[Light] = ()  # none: leave them to go dark
        self._send = send
        self._sent: Sequence[Light] = ()
        self._sent_ns = -_AGAIN_NS

    def tick(self, host_ns: int) -> None:
        wait_ns = _AGAIN_NS if self.wanted == self._sent else _SOONEST_NS
        if self.wanted and host_ns - self._sent_ns >= wait_ns:
            self._send(requests.set_lights(list(self.wanted)))
            self._sent, self._sent_ns = self.wanted, host_ns
