"""Which sudden rises no hand made: a dip that ends, and a step on most pads at once."""

from slap_firmware.detector.history import History
from slap_firmware.detector.levels import Levels
from slap_firmware.detector.resting import Resting
from slap_protocol.portable import const, micropython, ptr32

_PADS = const(16)
_TICKS_MASK = const(0x3FFFFFFF)
_SHARE_BITS = const(8)
_WHOLE = const(256)

_DIP_MARGIN_SHARE = const(104)  # of the threshold: a dip ends this near to where it began
_LONGEST_DIP_US = const(300_000)  # a hand that was there at power-up stays away longer
_MOST_SHARE = const(192)  # of the free pads, where a slap for each seat is half
_FEWEST_PADS = const(3)  # two hands may well land together
_ALIKE_SHARE = const(96)  # of the highest: a common cause moves every pad by this much


class Shifts:
    def __init__(self, history: History, resting: Resting, levels: Levels) -> None:
        self._times_us = history.times_us
        self._resting = resting
        self._levels = levels.levels

    def dip_has_ended(self, pad: int, slot: int, is_sudden: bool) -> bool:
        """The pad is back at the level that it sank from, too suddenly or too soon for a hand."""
        resting = self._resting
        off = abs(resting.baselines[pad] + self._levels[pad] - resting.sunk_from[pad])
        if off << _SHARE_BITS > resting.thresholds[pad] * _DIP_MARGIN_SHARE:
            return False
        sunk_for_us = (self._times_us[slot] - resting.sunk_us[pad]) & _TICKS_MASK
        return is_sudden or sunk_for_us < _LONGEST_DIP_US

    def stepped_with(self, pad: int, held: int, is_blind: bool) -> int:
        """For a pad that rose with no approach: the pads that a common cause raised, or none.

        Between scans so sparse that the detector `is_blind`, no hand has an approach either.
        """
        if held & (held - 1):  # with two hands down, the rest are more hands on their way
            return 0
        pads = self._alike(self._resting.listening() & ~held, _WHOLE if is_blind else _MOST_SHARE)
        return pads if pads >> pad & 1 else 0

    @micropython.viper
    def _alike(self, free: int, least_share: int) -> int:
        """The pads near the highest level, if they are that share of the `free` ones."""
        levels = ptr32(self._levels)
        highest = pads = count = free_count = 0
        for pad in range(_PADS):
            if (free >> pad) & 1 and levels[pad] > highest:
                highest = levels[pad]
        for pad in range(_PADS):
            free_count += (free >> pad) & 1
            if (free >> pad) & 1 and levels[pad] << _SHARE_BITS >= highest * _ALIKE_SHARE:
                pads |= 1 << pad
                count += 1
        is_most = count << _SHARE_BITS >= free_count * least_share
        return pads if count >= _FEWEST_PADS and is_most else 0
