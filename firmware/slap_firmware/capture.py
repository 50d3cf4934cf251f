"""Keeps the raw scans round the last hit, for the bench and the photo finish.

Once a hit's rivals have landed, the detector's history is copied, a few rows at a time. Of two
copies, one holds the last hit and one is being sent, so a slow reader neither loses its rows nor
holds up the scan.

The game needs none of this, so the copies are made last and take only the memory that is left.
"""

import gc
from array import array
from struct import calcsize, pack_into

from slap_firmware.detector.history import History
from slap_protocol import messages
from slap_protocol.portable import const, micropython, ptr8, ptr16, ptr32
from slap_protocol.ticks import diff

ROWS = const(256)  # 141 ms at a 550 µs scan
_FEWER_ROWS = const(128)  # still reaches back before the hit
_SPARE_BYTES = const(8192)  # left free, for storing settings and reporting a fault
_ROWS_A_SLICE = const(16)
_AFTER_HIT_US = const(58_000)
_SETTLED_US = const(12_000)  # a copy that goes on this long after a contact has all of its curve
_KEPT_US = const(200_000)  # a contact further back than this is from a later lap of the clock
_PADS = const(16)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)
_SCAN_SIZE = calcsize(messages.SCAN_LAYOUT)
_DIFFERENCES_SIZE = calcsize(messages.DIFFERENCES_LAYOUT)


class _Copy:
    """Newest row first. A row is the counts, any differences, and the centre's sign plus one."""

    def __init__(self, history: History, most_rows: int) -> None:
        self.width = history.pad_count * (2 if history.has_differences else 1) + 1
        self.rows = self.wanted_rows = self.until_us = self._newest = 0
        # From a range, which needs no second buffer of the same size. Unwritten rows are not read.
        self.values = array("H", range((most_rows + 1) * self.width))
        self.device_us = array("i", range(most_rows + 1))
        self._history = history

    def begin(self) -> None:
        history = self._history
        self._newest = history.newest()
        self.rows, self.wanted_rows = 0, min(history.filled(), len(self.device_us) - 1)
        self.until_us = history.times_us[self._newest]

    @micropython.viper
    def go_on(self) -> bool:
        """False once it has all its rows, or has met one that a later scan has overwritten."""
        history, values, device_us = self._history, ptr16(self.values), ptr32(self.device_us)
        counts, differences = ptr16(history.counts), ptr16(history.differences)
        times_us, signs = ptr32(history.times_us), ptr8(history.signs)
        pad_count, width, newest = int(history.pad_count), int(self.width), int(self._newest)
        row, wanted_rows, until_us = int(self.rows), int(self.wanted_rows), int(self.until_us)
        end = row + _ROWS_A_SLICE
        while row < end and row < wanted_rows:
            slot, at = (newest - row) & _SLOT_MASK, row * width
            if (until_us - times_us[slot]) & _TICKS_MASK > _TICKS_MASK >> 1:
                self.wanted_rows = wanted_rows = row
                break
            device_us[row] = times_us[slot]
            values[at + width - 1] = signs[slot]
            for pad in range(pad_count):
                values[at + pad] = counts[slot * _PADS + pad]
            for pad in range(width - pad_count - 1):
                values[at + pad_count + pad] = differences[slot * _PADS + pad]
            row += 1
        self.rows = row
        return row < wanted_rows

    @micropython.viper
    def pack_pads(self, start: int, payload: object, size: int) -> int:
        """Appends a value for each pad, from `values[start]`. Returns the payload's new size."""
        out, values = ptr8(payload), ptr16(self.values)
        for at in range(start, start + int(self._history.pad_count)):
            out[size] = values[at] & 0xFF
            out[size + 1] = values[at] >> 8
            size += 2
        return size


def _copies(history: History) -> tuple[int, _Copy, _Copy]:
    """As many rows as fit, and two copies of that size. With none, every capture is empty."""
    for rows in (ROWS, _FEWER_ROWS):
        gc.collect()
        try:
            _spare = bytearray(_SPARE_BYTES)
            return rows, _Copy(history, rows), _Copy(history, rows)
        except MemoryError:
            _spare = bytearray()
    return 0, _Copy(history, 0), _Copy(history, 0)


class Capture:
    """While `is_busy`, call `go_on` often."""

    def __init__(self, boot_id: int, history: History) -> None:
        self.is_busy = False
        self._boot_id = boot_id
        self._history = history
        self._hit_us = -1  # of one whose copy has not begun
        self._last_hit_wanted = self._differences_wanted = False
        self._differences_sent = False  # those of the next row
        self._capture_id = 0
        self._next_row = -1
        self.rows, self._last_hit, self._sending = _copies(history)

    def note_hit(self, contact_us: int) -> None:
        kept = self._last_hit
        is_kept = kept.wanted_rows and _SETTLED_US <= diff(kept.until_us, contact_us) < _KEPT_US
        if self._hit_us < 0 and not is_kept:
            self._hit_us, self.is_busy = contact_us, True

    def go_on(self) -> bool:
        """False if it can do no more for now."""
        if self._sending.rows < self._sending.wanted_rows:
            self._sending.go_on()
        elif self._hit_us >= 0:
            history = self._history
            if diff(history.times_us[history.newest()], self._hit_us) < _AFTER_HIT_US:
                return False
            self._hit_us = -1
            self._last_hit.begin()
        elif not self._last_hit.go_on():
            self.is_busy = False
            if self._last_hit_wanted:
                self._sending, self._last_hit = self._last_hit, self._sending
                self._last_hit.rows = self._last_hit.wanted_rows = 0
                self._start_sending()
        return True

    def request(self, which: int, first_row: int) -> None:
        wanted = which & messages.CAPTURE_DIFFERENCES
        self._differences_wanted = self._history.has_differences and wanted != 0
        if which ^ wanted == messages.CAPTURE_LAST_HIT:
            self._last_hit_wanted = self.is_busy = True
        elif which ^ wanted == messages.CAPTURE_NOW:
            self._sending.begin()
            self._start_sending()
            self.is_busy = True
        else:
            self._go_to(first_row)

    def pack(self, payload: bytearray) -> int:
        """The next frame of the rows asked for, or 0. An empty capture is one row of nothing."""
        row, copy, pad_count = self._next_row, self._sending, self._history.pad_count
        if row < 0 or copy.rows < copy.wanted_rows or (row and row >= copy.rows):
            return 0
        at = copy.rows - 1 - row if copy.rows else 0
        start = at * copy.width
        if self._differences_wanted and not self._differences_sent:
            self._differences_sent = True
            pack_into(
                messages.DIFFERENCES_LAYOUT, payload, 0,
                messages.DIFFERENCES, self._boot_id, self._capture_id, row,
                copy.values[start + copy.width - 1] - 1,
            )  # fmt: skip
            return copy.pack_pads(start + pad_count, payload, _DIFFERENCES_SIZE)
        self._go_to(row + 1)
        pack_into(
            messages.SCAN_LAYOUT, payload, 0,
            messages.PAIRED_SCAN if self._differences_wanted else messages.SCAN,
            self._boot_id, self._capture_id, row, copy.rows, copy.device_us[at],
        )  # fmt: skip
        return copy.pack_pads(start, payload, _SCAN_SIZE)

    def _start_sending(self) -> None:
        self._last_hit_wanted = False
        self._capture_id = (self._capture_id + 1) & 0xFF
        self._go_to(0)

    def _go_to(self, row: int) -> None:
        self._next_row = row
        self._differences_sent = False
