"""A target as a measuring instrument. Every wait is on the target's own clock."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from slap_firmware.capture import ROWS
from slap_protocol import messages, requests
from slap_protocol.reports import Fault, Heartbeat, Hello, Hit, Meter, Report, Scan, Timing
from slaptarget.capture.download import Download
from slaptarget.errors import UserError
from slaptarget.link.errors import Crashing
from slaptarget.messages import Phrase

SWEEP_US = 90_000  # two heartbeats, so about ten sweeps of the meters a second
_ASK_AGAIN_US = 500_000
_MOST_REQUESTS = 10
_RENEW_KNOCKS_US = 1_000_000  # the board listens for 2 s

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


class Sweeps:
    """Gathers meters, which arrive one by one, into sweeps of every pad."""

    def __init__(self, pad_count: int) -> None:
        self.spoilt = 0  # sweeps that lost a meter, and with it perhaps a peak
        self._pad_count = pad_count
        self._meters: list[Meter] = []

    def add(self, meter: Meter) -> list[Meter] | None:
        """Returns the sweep that this meter completes."""
        if meter.pad != len(self._meters):
            self.spoilt += 1
            self._meters = []
        if meter.pad == len(self._meters):
            self._meters.append(meter)
        if len(self._meters) < self._pad_count:
            return None
        sweep, self._meters = self._meters, []
        return sweep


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
        self.on_report: Callable[[Report], None] = lambda report: None
        self.restarts = 0
        self.listens_for_knocks = False
        self._link = link
        self._heard: defaultdict[type[Report], list[Any]] = defaultdict(list)
        self._download: Download | None = None
        self._capture_id: int | None = None
        self._knocks_asked_us = 0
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

    def until(self, find: Callable[[], _Found | None], patience_us: int) -> _Found | None:
        """Reads until `find` gives something true. None if patience runs out first."""
        deadline_us = self.beat.device_us + patience_us
        while not (found := find()):
            if self.beat.device_us >= deadline_us:
                return None
            self._read()
        return found

    def wait(self, duration_us: int) -> None:
        self.until(lambda: None, duration_us)

    def meters(self) -> list[Meter]:
        """One of every pad."""

        def sweep() -> list[Meter] | None:
            sweeps = Sweeps(self.hello.pad_count)
            return next(filter(None, map(sweeps.add, self.heard(Meter))), None)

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

    def capture_now(self, with_centre: bool = False) -> list[Scan]:
        """Scans that all come after this call."""
        self.wait(ROWS * self.beat.scan_period_us)
        return self._capture(messages.CAPTURE_NOW, with_centre)

    def capture_last_hit(self, with_centre: bool = False) -> list[Scan]:
        return self._capture(messages.CAPTURE_LAST_HIT, with_centre)

    def _capture(self, which: int, with_centre: bool) -> list[Scan]:
        which |= messages.CAPTURE_DIFFERENCES * with_centre
        self._download = download = Download(self.send, which, self._capture_id)
        while not download.finished:
            self._read()
        if not download.complete or not download.scans:
            raise Deaf(Phrase("verify.no_scans"))
        self._capture_id = download.capture_id
        return download.scans

    def _ask(self, request: bytes, kind: type[Report], find: Callable[[], _Found | None]) -> _Found:
        for _ in range(_MOST_REQUESTS):
            self.heard(kind).clear()
            self.send(request)
            if found := self.until(find, _ASK_AGAIN_US + 20 * self.beat.scan_period_us):
                return found
        raise Deaf(Phrase("verify.no_answer"))

    def _read(self) -> None:
        restarts = self.restarts
        for report in self._link.read():
            self.on_report(report)
            self._heard[type(report)].append(report)
            match report:
                case Hello() if report.boot_id != self.hello.boot_id:
                    self.hello = report
                    self.restarts += 1
                    self._beat = self._download = self._capture_id = None
                    self._knocks_asked_us = 0
                case Fault() if self._traceback:  # it never got going again, so no clock runs
                    raise Crashing(self._link.port, report.traceback)
                case Fault():
                    self._traceback = report.traceback
                case Heartbeat():
                    self._on_heartbeat(report)
                case Scan() if self._download:
                    self._download.on_scan(report)
        if self.restarts != restarts:
            traceback, self._traceback = self._traceback, ""
            raise Restarted(traceback)

    def _on_heartbeat(self, beat: Heartbeat) -> None:
        self._beat = beat
        if self._download:
            self._download.on_heartbeat(beat)
        if self.listens_for_knocks and beat.device_us - self._knocks_asked_us > _RENEW_KNOCKS_US:
            self._knocks_asked_us = beat.device_us
            self.send(requests.watch_knocks())
