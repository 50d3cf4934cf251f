"""Follows each pad that is down, until its load lifts. Also tells a load that never moves.

A resting hand's pressure wanders, and its level with it. A cup or a wet patch is still.
"""

from array import array

from slap_firmware.detector.levels import Levels
from slap_firmware.detector.resting import Resting
from slap_protocol.portable import const, micropython, ptr32

_PADS = const(16)
_TICKS_MASK = const(0x3FFFFFFF)
_SHARE_BITS = const(8)
_WILDEST_THRESHOLDS = const(7)  # a clipped count is no usual level

# A hand is felt while it has half its usual level. It has gone at a quarter of it, which is
# prompt for a large hand, or well below the bar, which is sure for a small one or a slow lift.
_FELT_SHARE = const(128)
_GONE_SHARE = const(64)
_GONE_BAR_SHARE = const(168)
_BOUNCE_US = const(16_000)  # plus a scan: a hand that is back sooner never left

_USUAL_US = const(40_000)  # the usual level averages over this long, which smooths hum away,
_USUAL_VISITS = const(4)  # and this many visits more
_WANDER_COUNTS = const(1)  # it has moved when it is this far from where it settled,
_WANDER_SHARE = const(4)  # plus this share of it
_CREEP_STEPS = const(16)  # where it settled follows it in this many, so that drift is no movement
_FINE_BITS = const(8)
# A hand moves again and again, with no longer a pause than this. An object is only nudged.
_FIDGET_US = const(10_000_000)
_FIDGET_MOVES = const(6)
_OBJECT_US = const(180_000_000)  # so long with no fidgeting, and the load is no hand
_STILL_US = const(250_000)  # a hand's pressure wanders within this time
_PILING_US = const(4_000_000)  # a hand that has left may be on a pile for this long
_SLAP_NOTICE_US = const(100_000)  # a slap's own approach moves a still level for this long

# One pad's words.
_USUAL = const(0)  # in 1/256 of a count, like the next
_SETTLED = const(1)
_MOVED_US = const(2)
_FIDGETED_US = const(3)
_STILLED_US = const(4)  # when it was last found still
_MOVES = const(5)  # in a row, each soon after the last
_UNCAPPED = const(6)  # the usual level with no cap, at which any large hand would seem still
_WORDS = const(7)


class Holds:
    def __init__(self, resting: Resting, levels: Levels) -> None:
        self.felt_us = array("i", [0] * _PADS)  # when each hand was last felt, or 0 if long ago
        self.still = 0  # the pads whose load may be slapped
        self._thresholds = resting.thresholds
        self._levels = levels
        self._visited_us = 0
        self._words = array("i", [0] * (_PADS * _WORDS))

    @micropython.viper
    def begin(self, pad: int, now_us: int) -> int:
        words, at = ptr32(self._words), pad * _WORDS
        level = ptr32(self._levels.levels)[pad]
        largest = ptr32(self._thresholds)[pad] * _WILDEST_THRESHOLDS
        words[at + _USUAL] = (level if level < largest else largest) << _FINE_BITS
        words[at + _SETTLED] = words[at + _UNCAPPED] = level << _FINE_BITS
        words[at + _MOVED_US] = words[at + _FIDGETED_US] = ptr32(self.felt_us)[pad] = now_us
        self.still = int(self.still) & (-1 ^ 1 << pad)
        return 0

    @micropython.viper
    def follow(self, pads: int, now_us: int, period_us: int) -> int:
        """Returns the pads whose hand has left."""
        levels, bars = ptr32(self._levels.levels), ptr32(self._levels.bars)
        words, felt_us = ptr32(self._words), ptr32(self.felt_us)
        left = pad = 0
        while pads >> pad:
            if (pads >> pad) & 1:
                level = levels[pad] << _SHARE_BITS
                usual = words[pad * _WORDS + _USUAL] >> _FINE_BITS
                is_low = level < bars[pad] * _GONE_BAR_SHARE
                if level >= usual * _FELT_SHARE and not is_low:
                    felt_us[pad] = now_us
                elif is_low or level < usual * _GONE_SHARE:
                    absent_us = (now_us - felt_us[pad]) & _TICKS_MASK
                    left |= 1 << pad if absent_us >= _BOUNCE_US + period_us else 0
            pad += 1
        return left

    @micropython.viper
    def visit(self, pads: int, now_us: int) -> int:
        """Updates their usual levels, and shelves those that are still. Returns the objects."""
        words, thresholds = ptr32(self._words), ptr32(self._thresholds)
        levels, shelves = ptr32(self._levels.levels), ptr32(self._levels.shelves)
        felt_us = ptr32(self.felt_us)
        steps = _USUAL_VISITS + _USUAL_US // (((now_us - int(self._visited_us)) & _TICKS_MASK) + 1)
        self._visited_us = now_us
        still, objects = int(self.still) & pads, 0
        for pad in range(_PADS):
            if not (pads >> pad) & 1:
                if (now_us - felt_us[pad]) & _TICKS_MASK >= _PILING_US:
                    felt_us[pad] = 0
                continue
            at = pad * _WORDS
            largest = thresholds[pad] * _WILDEST_THRESHOLDS
            level = (levels[pad] if levels[pad] < largest else largest) << _FINE_BITS
            words[at + _USUAL] += (level - words[at + _USUAL]) // steps
            mean = words[at + _UNCAPPED]
            mean += ((levels[pad] << _FINE_BITS) - mean) // steps
            words[at + _UNCAPPED] = mean

            moved = mean - words[at + _SETTLED]
            wander = (_WANDER_COUNTS << _FINE_BITS) + (mean * _WANDER_SHARE >> _SHARE_BITS)
            still_us = (now_us - words[at + _MOVED_US]) & _TICKS_MASK
            # Hum swings a body's level round a steady mean, and its crests would pass for slaps.
            swings = (levels[pad] - (mean >> _FINE_BITS)) * 2 > thresholds[pad]
            if swings or moved > wander or moved < 0 - wander:
                words[at + _SETTLED] = mean
                words[at + _MOVED_US] = now_us
                if still_us > _FIDGET_US:
                    words[at + _MOVES] = 0
                elif words[at + _MOVES] < _FIDGET_MOVES:
                    words[at + _MOVES] += 1
                else:
                    words[at + _FIDGETED_US] = now_us
                still_us = 0
            else:
                words[at + _SETTLED] += moved // _CREEP_STEPS

            if still_us > _STILL_US:
                still |= 1 << pad
                words[at + _STILLED_US] = now_us
                if shelves[pad] != words[at + _SETTLED] >> _FINE_BITS:
                    self._levels.shelve(pad, words[at + _SETTLED] >> _FINE_BITS)
                if (now_us - words[at + _FIDGETED_US]) & _TICKS_MASK > _OBJECT_US:
                    objects |= 1 << pad
            elif (now_us - words[at + _STILLED_US]) & _TICKS_MASK > _SLAP_NOTICE_US:
                still &= -1 ^ 1 << pad
        self.still = still
        return objects
