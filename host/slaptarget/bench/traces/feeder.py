"""Runs under MicroPython, on a computer or a board: feeds packed scans to the detector.

`on_micropython` sends this source ahead of the scans, and reads what it prints.
"""

import struct
from array import array

from slap_firmware.detector import Detector
from slap_protocol import ticks
from slap_protocol.messages import DIFFERENCE_ZERO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_HIT = 1  # kinds of event in the detector's queue
_ARRIVAL = 2
_DRAIN_US, _DRAIN_SCANS = 35_000, 5
_LANDED_US = 5000  # a contact any nearer to the end may be a hand that was still coming


def record_layout(pad_count: int, is_pile: bool = False) -> str:
    """The clock's laps and ticks and the counts; in a pile, the differences and their sign."""
    return "<iI" + "H" * pad_count + "h" * (pad_count + 1) * is_pile


class Feeder:
    """The pads' detector, and in a pile the centre's, fed as the firmware's loop feeds them."""

    def __init__(
        self,
        pad_count: int,
        ceiling: int,
        floor: int,
        hand_counts: "tuple[int, ...]",
        is_pile: bool = False,
    ) -> None:
        self._differences = array("H", [0] * pad_count) if is_pile else None
        self.detector = Detector(pad_count, ceiling, floor, hand_counts, self._differences, is_pile)
        self._counts = array("H", [0] * pad_count)
        self._event = array("i", [0] * 4)
        self._layout = record_layout(pad_count, is_pile)
        self._wanted = _ARRIVAL if is_pile else _HIT
        self._row: Sequence[int] = ()
        self._row_before: Sequence[int] = ()
        self._laps = self._device_us = 0

    def scan(self, device_us: int, numbers: "Sequence[int]") -> "list[tuple[int, int, int]]":
        """Takes a row of a trace. Each hit is a pad, its `device_us` and its uncertainty."""
        self._row_before, self._row, self._device_us = self._row, numbers, device_us
        pad_count, event = len(self._counts), self._event
        self._counts[:] = array("H", numbers[:pad_count])
        if self._differences:
            self._differences[:] = array("H", [DIFFERENCE_ZERO + n for n in numbers[pad_count:-1]])
        has_events = self.detector.feed(
            self._counts, device_us, numbers[-1] if self._differences else 0
        )
        hits = []
        while has_events and self.detector.pop(event):
            if event[0] == self._wanted:
                hits.append((event[1], event[2], event[3]))
        return hits

    def drain(self) -> "list[tuple[int, int, int]]":
        """The hits held back when a trace ends. Its last two rows go on until they are out."""
        end_us, period_us, hits = self._device_us, self.detector.scan_period_us(), []
        for scan in range(_DRAIN_SCANS + _DRAIN_US // period_us if period_us else 0):
            hits += self.scan(ticks.add(end_us, (scan + 1) * period_us), self._row_before)
        self._device_us = end_us
        return [hit for hit in hits if ticks.diff(end_us, hit[1]) >= _LANDED_US]

    def feed(self, records: bytes) -> None:
        for offset in range(0, len(records), struct.calcsize(self._layout)):
            record = struct.unpack_from(self._layout, records, offset)
            self._laps = record[0]
            self._print(self.scan(record[1], record[2:]))
        print("fed", len(records))

    def feed_file(self, name: str, chunk_bytes: int) -> None:
        with open(name, "rb") as file:
            while records := file.read(chunk_bytes):
                self.feed(records)

    def _print(self, hits: "list[tuple[int, int, int]]") -> None:
        for hit in hits:
            print("hit", *hit, self._laps, self._device_us)

    def end(self) -> None:
        self._print(self.drain())
        healths = [self.detector.health(pad) for pad in range(len(self._counts))]
        print("end", self.detector.scan_period_us(), *healths)
