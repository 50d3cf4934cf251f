"""Keeps the raw scans round the last hit, for the bench and the photo finish.

Three rings change roles and are never copied: one is being written, one holds the last hit, and
one is being sent. So a slow reader neither loses its rows nor holds up the scan.
"""

from array import array
from struct import calcsize, pack_into

from slap_protocol.messages import CAPTURE_LAST_HIT, CAPTURE_NOW, SCAN, SCAN_LAYOUT
from slap_protocol.portable import const, micropython, ptr8, ptr16

ROWS = const(256)  # 64 ms at a 250 µs scan
_ROWS_AFTER_HIT = const(80)  # takes in a rival 10 ms behind, and lets its curve settle
_ROWS_OF_OVERLAP = const(56)  # start the next ring too, for a hand that is then on its way
_HEADER_SIZE = calcsize(SCAN_LAYOUT)


@micropython.viper
def _store_row(ring: object, start: int, scan: object, pad_count: int):  # type: ignore[no-untyped-def]
    rows = ptr16(ring)
    counts = ptr16(scan)
    for pad in range(pad_count):
        rows[start + pad] = counts[pad]


@micropython.viper
def _pack_row(payload: object, ring: object, start: int, pad_count: int) -> int:
    out = ptr8(payload)
    rows = ptr16(ring)
    size = int(_HEADER_SIZE)
    for pad in range(pad_count):
        out[size] = rows[start + pad] & 0xFF
        out[size + 1] = rows[start + pad] >> 8
        size += 2
    return size


class _Ring:
    def __init__(self, pad_count: int) -> None:
        # From a range, which needs no second buffer of the same size. Unwritten rows are not read.
        self.counts = array("H", range(ROWS * pad_count))
        self.device_us = array("i", range(ROWS))
        self.written = 0  # stays below 2 * ROWS: past ROWS it only says that the ring is full

    def add(self, device_us: int, counts: "array[int]", pad_count: int) -> None:
        written = self.written
        row = written & (ROWS - 1)
        self.device_us[row] = device_us
        _store_row(self.counts, row * pad_count, counts, pad_count)
        self.written = ROWS if written == 2 * ROWS - 1 else written + 1


class Capture:
    def __init__(self, boot_id: int, counts: "array[int]") -> None:
        self._boot_id = boot_id
        self._counts = counts
        self._pad_count = len(counts)
        self._writing = _Ring(self._pad_count)
        self._last_hit = _Ring(self._pad_count)
        self._sending = _Ring(self._pad_count)
        self._rows_to_freeze = 0
        self._last_hit_wanted = False
        self._capture_id = 0
        self._next_row = -1

    def record(self, device_us: int) -> None:
        self._writing.add(device_us, self._counts, self._pad_count)
        if self._rows_to_freeze:
            self._rows_to_freeze -= 1
            if self._rows_to_freeze < _ROWS_OF_OVERLAP:
                self._last_hit.add(device_us, self._counts, self._pad_count)
            if not self._rows_to_freeze:
                self._freeze()

    def note_hit(self) -> None:
        if not self._rows_to_freeze:
            self._last_hit.written = 0
            self._rows_to_freeze = _ROWS_AFTER_HIT

    def request(self, which: int, first_row: int) -> None:
        if which == CAPTURE_LAST_HIT:
            self._last_hit_wanted = True
            if not self._rows_to_freeze:
                self._send_last_hit()
        elif which == CAPTURE_NOW:
            self._writing = self._send(self._writing)
        else:
            self._next_row = first_row

    def pack(self, payload: bytearray) -> int:
        """The next row asked for, or 0."""
        row = self._next_row
        if row < 0:
            return 0
        ring = self._sending
        rows = min(ring.written, ROWS)
        self._next_row = row + 1 if row + 1 < rows else -1
        if row and row >= rows:
            return 0
        slot = (ring.written - rows + row) & (ROWS - 1)
        pack_into(
            SCAN_LAYOUT, payload, 0,
            SCAN, self._boot_id, self._capture_id, row, rows, ring.device_us[slot],
        )  # fmt: skip
        return _pack_row(payload, ring.counts, slot * self._pad_count, self._pad_count)

    def _freeze(self) -> None:
        self._last_hit, self._writing = self._writing, self._last_hit
        if self._last_hit_wanted:
            self._send_last_hit()

    def _send_last_hit(self) -> None:
        self._last_hit_wanted = False
        self._last_hit = self._send(self._last_hit)

    def _send(self, ring: _Ring) -> _Ring:
        """Starts sending `ring`, and returns an empty one to take its place."""
        spare = self._sending
        spare.written = 0
        self._sending = ring
        self._capture_id = (self._capture_id + 1) & 0xFF
        self._next_row = 0
        return spare
