"""Notes the steepest glance of each approach, and says when nothing steeper has followed.

Noise, hum and crosstalk all put corners on a hand that is still coming. But such a hand goes on
steepening until it lands, so the true corner replaces them.
"""

from array import array

from slap_firmware.detector.levels import Levels
from slap_protocol.portable import const, micropython, ptr32

_PADS = const(16)
_TICKS_MASK = const(0x3FFFFFFF)
_SHARE_BITS = const(8)

_WAIT_US = const(18_500)  # after the steepest glance: a cycle of hum, at 50 or 60 Hz
_FIRM_US = const(10_000)  # of which it must be over its bar: hum lifts a hovering hand for less
_RISING_SHARE = const(40)  # a level that grows by less has stopped, or is back from a bounce
_RESTED_US = const(20_000)  # a hand laid down has landed once it has stopped for a cycle of hum

# One pad's words.
_LAST_LEVEL = const(0)
_GROWTH = const(1)  # at the steepest glance, plus one. 0 if there is none
_STEEPEST_US = const(2)
_FIRM_FOR_US = const(3)
_TO_BEAT = const(4)  # the rise of a hand that is still coming
_WORDS = const(5)


class Slaps:
    def __init__(self, levels: Levels) -> None:
        self.steepest = array("i", [0] * _PADS)  # slots
        self.rose_us = array("i", [0] * _PADS)  # when each was last still coming
        self.waiting = 0  # the pads that must be followed even if they fall asleep
        self._levels = levels
        self._words = array("i", [0] * (_PADS * _WORDS))

    def has_rested(self, pad: int, now_us: int) -> bool:
        return (now_us - self.rose_us[pad]) & _TICKS_MASK >= _RESTED_US

    @micropython.viper
    def follow(self, pads: int, slot: int, now_us: int, step_us: int) -> int:
        """Returns those of `pads` whose wait is over. `step_us` is since the last glance."""
        words, levels = ptr32(self._words), ptr32(self._levels.levels)
        shelves, bars = ptr32(self._levels.shelves), ptr32(self._levels.bars)
        steepest, rose_us = ptr32(self.steepest), ptr32(self.rose_us)
        due = waiting = 0
        for pad in range(_PADS):
            at = pad * _WORDS
            # A pad that was asleep had about half of what it wakes with.
            growth = levels[pad] - (words[at + _LAST_LEVEL] or levels[pad] >> 1)
            words[at + _LAST_LEVEL] = levels[pad]
            if not (pads >> pad) & 1:
                words[at + _GROWTH] = words[at + _FIRM_FOR_US] = words[at + _TO_BEAT] = 0
                continue
            rise = levels[pad] - shelves[pad]
            # As a share, since hum swings a landed hand as many counts as a slow one gains.
            growth = (growth << _SHARE_BITS) // (rise + bars[pad]) if rise > 0 else 0
            is_coming = rise >= words[at + _TO_BEAT] or words[at + _FIRM_FOR_US] == 0
            if rise < bars[pad] and not words[at + _FIRM_FOR_US]:
                words[at + _TO_BEAT] = 0
            elif not levels[pad]:  # hum comes and goes, and never rests
                rose_us[pad] = now_us
            elif rise >= words[at + _TO_BEAT]:
                words[at + _TO_BEAT] = rise + (rise * _RISING_SHARE >> _SHARE_BITS) + 1
                rose_us[pad] = now_us
            if not words[at + _GROWTH] or (is_coming and growth >= words[at + _GROWTH]):
                words[at + _GROWTH] = growth + 1 if growth > 0 else 1
                words[at + _STEEPEST_US] = now_us
                words[at + _FIRM_FOR_US] = 0
                steepest[pad] = slot
            if rise >= bars[pad] and words[at + _FIRM_FOR_US] < _FIRM_US:
                words[at + _FIRM_FOR_US] += step_us
            if (now_us - words[at + _STEEPEST_US]) & _TICKS_MASK >= _WAIT_US:
                due |= 1 << pad if words[at + _FIRM_FOR_US] >= _FIRM_US else 0
                words[at + _GROWTH] = words[at + _FIRM_FOR_US] = 0
            elif words[at + _FIRM_FOR_US]:
                waiting |= 1 << pad
        self.waiting = waiting
        return due
