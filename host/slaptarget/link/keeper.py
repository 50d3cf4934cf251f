"""Keeps a link up from a thread of its own, and says when it comes and goes."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from slap_protocol.reports import Report
from slaptarget.link import ports
from slaptarget.link.connection import Connection, connect
from slaptarget.link.errors import LinkError, LinkLost, NoTarget, NotATarget
from slaptarget.messages import Phrase

_SEARCH_EVERY_S = 0.5
# Opening a port resets some devices, so one that is not a target is left alone for a while.
_STRANGER_REST_S = 30.0


@dataclass(frozen=True)
class Connected:
    port: str


@dataclass(frozen=True)
class Disconnected:
    problem: LinkError


LinkNews = Report | Connected | Disconnected


class LinkKeeper:
    """`deliver` is called from the keeper's thread."""

    def __init__(
        self, deliver: Callable[[Sequence[LinkNews]], None], first: Connection | None = None
    ) -> None:
        """With `first`, only that device is sought again, under its name or by its USB id."""
        self._deliver = deliver
        self._connection = first
        self._port = first.port if first else None
        self._usb_ids = set(ports.USB_BRIDGES) if first is None else _usb_ids_of(first.port)
        self._strangers: dict[str, tuple[float, LinkError]] = {}
        self._answered: str | None = None  # the last target's port, until it is unplugged
        self._stopping = threading.Event()
        self._using_ports = threading.Lock()
        self._is_asked_to_lend = False
        self._thread = threading.Thread(target=self._run, name="link", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Does not wait: the thread may be in the middle of a handshake."""
        self._stopping.set()

    def send(self, frames: bytes) -> None:
        """Dropped if the link is down, which the thread reports."""
        if connection := self._connection:
            with suppress(LinkError):
                connection.send(frames)

    @contextmanager
    def lend_port(self) -> Iterator[None]:
        """Waits until the keeper has let go of every port, which a handshake can delay."""
        while not self._using_ports.acquire(timeout=ports.READ_TIMEOUT_S):
            self._is_asked_to_lend = True
        try:
            yield
        finally:
            self._is_asked_to_lend, self._strangers = False, {}
            self._using_ports.release()

    def _run(self) -> None:
        last_problem = ""
        while not self._stopping.is_set():
            with self._using_ports:
                try:
                    self._connection = self._connection or self._search()
                    last_problem = ""
                    self._relay(self._connection)
                except LinkError as problem:
                    if str(problem) != last_problem:
                        last_problem = str(problem)
                        self._tell([Disconnected(problem)])
                if self._connection:
                    self._connection.close()
                    self._connection = None
            self._stopping.wait(_SEARCH_EVERY_S)

    def _relay(self, connection: Connection) -> None:
        self._answered = connection.port
        self._tell([Connected(connection.port)])
        while not self._stopping.is_set():
            if self._is_asked_to_lend:
                raise NoTarget
            if reports := connection.read():
                self._tell(reports)

    def _tell(self, news: Sequence[LinkNews]) -> None:
        if not self._stopping.is_set():
            self._deliver(news)

    def _search(self) -> Connection:
        names = [
            port.device for port in ports.candidates() if (port.vid, port.pid) in self._usb_ids
        ]
        now = time.monotonic()
        self._strangers = {
            name: (until, problem)
            for name, (until, problem) in self._strangers.items()
            if name in names and now < until
        }
        if self._answered not in (self._port, *names):
            self._answered = None
        problem: LinkError = NoTarget()
        silent = None  # says more than any other device's problem
        for name in dict.fromkeys([self._port, *names] if self._port else names):
            if name in self._strangers:
                problem = self._strangers[name][1]
                continue
            try:
                return connect(name)
            except LinkError as error:
                problem = error
                if isinstance(error, NotATarget) and name not in (self._port, self._answered):
                    self._strangers[name] = (now + _STRANGER_REST_S, error)
            if name == self._answered and type(problem) is NotATarget:
                silent = LinkLost(name, Phrase("port.silent"))
        raise (silent or problem).with_traceback(None)


def _usb_ids_of(name: str) -> set[tuple[int | None, int | None]]:
    return {(port.vid, port.pid) for port in ports.candidates() if port.device == name}
