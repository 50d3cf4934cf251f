"""How evenly the loop scans, for `slaptarget verify`."""

from array import array
from struct import calcsize, pack_into

from slap_protocol.messages import TIMING, TIMING_LAYOUT
from slap_protocol.portable import const, micropython, ptr32

_TICKS_MASK = const(0x3FFFFFFF)
_NEVER = const(0x3FFFFFFF)
_TIMING_SIZE = calcsize(TIMING_LAYOUT)

_LAST_US = const(0)
_LATE_US = const(1)
_SCANS = const(2)
_LATE_SCANS = const(3)
_WORST_US = const(4)


class Timing:
    def __init__(self, boot_id: int, period_us: int) -> None:
        self.owed = False
        self._boot_id = boot_id
        self._words = array("i", [_NEVER, period_us * 3 // 2, 0, 0, 0])

    @micropython.viper
    def note_scan(self, now_us: int) -> int:
        words = ptr32(self._words)
        period_us = (now_us - words[_LAST_US]) & _TICKS_MASK if words[_LAST_US] != _NEVER else 0
        words[_LAST_US] = now_us
        words[_SCANS] = (words[_SCANS] + 1) & _TICKS_MASK
        if period_us > words[_LATE_US]:
            words[_LATE_SCANS] = (words[_LATE_SCANS] + 1) & _TICKS_MASK
        if period_us > words[_WORST_US]:
            words[_WORST_US] = period_us
        return 0

    def pack(self, payload: bytearray) -> int:
        """The report, if it has been asked for, or 0. The next one starts from here."""
        if not self.owed:
            return 0
        self.owed = False
        words = self._words
        pack_into(
            TIMING_LAYOUT, payload, 0,
            TIMING, self._boot_id, words[_SCANS], words[_LATE_SCANS], words[_WORST_US],
        )  # fmt: skip
        words[_SCANS] = words[_LATE_SCANS] = words[_WORST_US] = 0
        return _TIMING_SIZE
