"""The daemon's target, real or virtual, with its news brought onto the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from slaptarget.link.connection import Connection, connect
from slaptarget.link.errors import NoTarget
from slaptarget.link.keeper import Disconnected, LinkKeeper, LinkNews
from slaptarget.virtual.orders import Build, Order
from slaptarget.virtual.process import START_S, VirtualTarget


class TargetLink:
    def __init__(self, on_news: Callable[[Sequence[LinkNews]], None]) -> None:
        self.virtual: VirtualTarget | None = None
        self.virtual_build = Build(centre=True)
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
        self.virtual = await asyncio.to_thread(VirtualTarget, self.virtual_build)
        self.keep(await asyncio.to_thread(connect, self.virtual.url, timeout_s=START_S))

    def forget_dead_virtual_target(self) -> bool:
        if self.virtual is None or self.virtual.is_running:
            return False
        self.forget_virtual_target()
        return True

    def forget_virtual_target(self) -> None:
        self.close()
        self.virtual = None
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
