"""Runs the firmware's detector over scans, and puts its hits on the trace's clock."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from slap_protocol import ticks
from slaptarget.bench.traces.feeder import Feeder
from slaptarget.bench.traces.trace import MAX_COUNT
from slaptarget.capture.trace import Scan

_LONGEST_GAP_US = 60_000_000  # well inside half a lap of the device's clock


@dataclass(frozen=True, slots=True)
class Hit:
    """A line of `bench detect --json`. In a pile it is an arrival, and `pad` the one it left."""

    pad: int
    t_us: int
    uncertainty_us: int
    reported_us: int
    """The scan at which the hit entered the send queue."""


@dataclass(frozen=True, slots=True)
class Tuning:
    """What the firmware tells its detector about the scanner and the pads."""

    ceiling: int = MAX_COUNT
    floor: int = 0
    hand_counts: tuple[int, ...] = ()


UNTUNED = Tuning()


@dataclass(frozen=True, slots=True)
class Findings:
    """What the detector made of the pads by the end of a trace."""

    scan_period_us: int
    """0 if the trace ended before start-up did."""
    healths: tuple[int, ...]


class Detection:
    """Iterate over it once for the hits, in contact order; then ask for its `findings`."""

    def __init__(self, scans: Iterable[Scan], tuning: Tuning = UNTUNED) -> None:
        self._scans = iter(scans)
        self._first = next(self._scans)
        self.pad_count = len(self._first.counts)
        self._feeder = Feeder(
            self.pad_count, tuning.ceiling, tuning.floor, tuning.hand_counts, self._first.is_pile
        )
        self.detector = self._feeder.detector

    def __iter__(self) -> Iterator[Hit]:
        clock = DeviceClock()
        for scan in chain([self._first], self._scans):
            now_us = clock.advance(scan.t_us)
            for found in self._feeder.scan(now_us & ticks.MASK, scan.numbers):
                yield clock.hit(*found, now_us)
        yield from (clock.hit(*found, now_us) for found in self._feeder.drain())

    def findings(self) -> Findings:
        healths = tuple(map(self.detector.health, range(self.pad_count)))
        return Findings(self.detector.scan_period_us(), healths)


def detect(scans: Iterable[Scan], tuning: Tuning = UNTUNED) -> Iterator[Hit]:
    """The hits in contact order, as they are found. There must be at least one scan."""
    return iter(Detection(scans, tuning))


class DeviceClock:
    """The trace's clock with its long gaps cut short, so that it can wrap without ambiguity."""

    def __init__(self) -> None:
        self._last_us: int | None = None
        self._cuts_us: list[int] = []  # on this clock, where time was taken out
        self._skipped_us = [0]  # how much in all, before each cut and after the last

    def advance(self, t_us: int) -> int:
        """This clock's time, not yet wrapped, at the next scan."""
        if self._last_us is not None and t_us - self._last_us > _LONGEST_GAP_US:
            self._cuts_us.append(self._last_us - self._skipped_us[-1] + _LONGEST_GAP_US // 2)
            self._skipped_us.append(self._skipped_us[-1] + t_us - self._last_us - _LONGEST_GAP_US)
        self._last_us = t_us
        return t_us - self._skipped_us[-1]

    def hit(self, pad: int, device_us: int, uncertainty_us: int, now_us: int) -> Hit:
        """For an event popped at `now_us`, a time that `advance` gave."""
        contact_us = now_us - ((now_us - device_us) & ticks.MASK)
        return Hit(pad, self._on_trace(contact_us), uncertainty_us, self._on_trace(now_us))

    def _on_trace(self, time_us: int) -> int:
        return time_us + self._skipped_us[bisect(self._cuts_us, time_us)]
