"""A target as a measuring instrument. Every wait is on the target's own clock."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Protocol, TypeVar

from slap_firmware.capture import ROWS
from slap_protocol import messages, requests
from slap_protocol.reports import Fault, Heartbeat, Hello, Hit, Meter, Report, Scan, Stored, Timing
from slaptarget.capture.download import Download
from slaptarget.errors import UserError
from slaptarget.link.errors import Crashing
from slaptarget.messages import Phrase

SWEEP_US = 90_000  # two heartbeats, so about ten sweeps of the meters a second
_ASK_AGAIN_US = 500_000
_DEAF_US = 10_000_000

_Found = TypeVar("_Found")
_Report = TypeVar("_Report", bound=Report)


class Link(Protocol):
    """What this needs of a `Connection`."""

    port: str
    hello: Hello

    def send(self, frames: bytes) -> None: ...

    def read(self) -> list[Report]: ...


class Restarted(Exception):
    """Whatever was being measured is lost. Its message is the traceback, if there was a crash."""


class Deaf(UserError):
    """The target talks, and does not answer."""


class Watch(NamedTuple):
    """What a target said over some seconds."""

    hello: Hello
    sweeps: Sequence[list[Meter]]
    beats: Sequence[Heartbeat]
    hits: Sequence[Hit]


class Probe:
    def __init__(self, link: Link) -> None:
        self.hello = link.hello
        self.send = link.send
        self.restarts = 0
        self._link = link
        self._heard: defaultdict[type[Report], list[Any]] = defaultdict(list)
        self._download = Download(self.send)
        self._beat: Heartbeat | None = None
        self._traceback = ""

    @property
    def beat(self) -> Heartbeat:
        while self._beat is None:
            self._read()
        return self._beat

    def pads_down(self) -> set[int]:
        return {pad for pad in range(self.hello.pad_count) if self.beat.pads_down >> pad & 1}

    def forget(self) -> None:
        self._heard.clear()

    def heard(self, kind: type[_Report]) -> list[_Report]:
        """Since the last `forget`."""
        return self._heard[kind]

    def until(
        self, find: Callable[[], _Found | None], patience_us: int, request: bytes = b""
    ) -> _Found | None:
        """Reads until `find` gives something true, or patience runs out. `request` is repeated."""
        ask_us = start_us = self.beat.device_us
        while not (found := find()) and self.beat.device_us - start_us < patience_us:
            if request and self.beat.device_us >= ask_us:
                self.send(request)
                ask_us = self.beat.device_us + _ASK_AGAIN_US + 20 * self.beat.scan_period_us
            self._read()
        return found or None

    def wait(self, duration_us: int) -> None:
        self.until(lambda: None, duration_us)

    def meters(self) -> list[Meter]:
        """One of every pad."""
        pads = list(range(self.hello.pad_count))

        def sweep() -> list[Meter] | None:
            latest = self.heard(Meter)[-len(pads) :]
            return latest if [meter.pad for meter in latest] == pads else None

        return self._ask(requests.read_meters(), Meter, sweep)

    def watch(self, is_enough: Callable[[Sequence[list[Meter]], float], bool]) -> Watch:
        """Sweeps the meters until `is_enough`, which is given them and the seconds gone by."""
        start_us, sweeps = self.beat.device_us, [self.meters()]
        self.forget()  # earlier hits had been waiting on the board for a host
        while True:
            self.wait(SWEEP_US)
            sweeps.append(self.meters())
            if is_enough(sweeps, (self.beat.device_us - start_us) / 1e6):
                return Watch(self.hello, sweeps, self.heard(Heartbeat)[:], self.heard(Hit)[:])

    def timing(self) -> Timing:
        """Since it was last asked for."""
        return self._ask(requests.read_timing(), Timing, lambda: self.heard(Timing))[0]

    def store(self, pads: list[tuple[int, int]]) -> bool:
        """Each pad's GPIO and hand counts. True if the board restarts, and then runs on them."""

        def is_refused() -> bool:
            return not all(answer.succeeded for answer in self.heard(Stored))

        try:  # a repeat does no harm: a board that has restarted has another boot id
            with suppress(Deaf):
                self._ask(requests.store_pads(self.hello.boot_id, pads), Stored, is_refused)
        except Restarted:
            return [(meter.pin, meter.hand_counts) for meter in self.meters()] == pads
        return False

    def capture_now(self, with_centre: bool = False) -> list[Scan]:
        """Scans that all come after this call."""
        self.wait(ROWS * self.beat.scan_period_us)
        return self._capture(messages.CAPTURE_NOW, with_centre)

    def capture_last_hit(self, with_centre: bool = False) -> list[Scan]:
        return self._capture(messages.CAPTURE_LAST_HIT, with_centre)

    def _capture(self, which: int, with_centre: bool) -> list[Scan]:
        self._download.start(which | messages.CAPTURE_DIFFERENCES * with_centre)
        while self._download.is_under_way:
            for report in self._read():
                if scans := self._download.on_report(report):
                    return scans
        raise Deaf(Phrase("verify.no_scans"))

    def _ask(self, request: bytes, kind: type[Report], find: Callable[[], _Found | None]) -> _Found:
        self.heard(kind).clear()
        if found := self.until(find, _DEAF_US, request):
            return found
        raise Deaf(Phrase("verify.no_answer"))

    def _read(self) -> list[Report]:
        restarts, reports = self.restarts, self._link.read()
        for report in reports:
            self._heard[type(report)].append(report)
            match report:
                case Hello() if report.boot_id != self.hello.boot_id:
                    self.hello, self._beat, self._download = report, None, Download(self.send)
                    self.restarts += 1
                case Fault() if self._traceback:  # it never got going again, so no clock runs
                    raise Crashing(self._link.port, report.traceback)
                case Fault():
                    self._traceback = report.traceback
                case Heartbeat():
                    self._beat = report
        if self.restarts != restarts:
            traceback, self._traceback = self._traceback, ""
            raise Restarted(traceback)
        return reports
