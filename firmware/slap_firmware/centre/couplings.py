"""How much of the centre's step reaches each seat's resting hand, over the last 32 scans.

The centre steps up in one scan and down in the next, so the coupling is the part of a pad's
fall − rise that alternates. Hum, static and the pin's thresholds do not alternate.
"""

from array import array

from slap_firmware.detector.history import History
from slap_protocol.portable import const, micropython, ptr8, ptr16, ptr32

_PADS = const(16)
_SEATS = const(8)
_SLOT_MASK = const(255)
_RING = const(32)
_RING_MASK = const(31)
_ZERO = const(0x4000)  # of `levels`, which noise takes below nothing

_LEAST_RISE = const(7)  # counts: more than a neighbour's crosstalk, less than a child's hand
_KEPT_RISE = const(3)  # of a hand that has rested: on the pile, the step makes a dim count sag
_SLEW_BITS = const(2)  # a rise moves by a quarter of itself in a glance, so a spike moves it little
_LEAST_SLEW = const(2)
# A hand is taken for noisy until it proves quiet, in some 50 ms. So it is not read while it is
# still coming down on its pad, which makes a step of its own.
_FIRST_NOISE = const(1024)
_NOISE_BITS = const(5)  # the noise is a sum over some 32 scans
_LEAST_CHANGE = const(2)  # lets it grow from nothing
_MOST_GLANCES = const(0xFFFF)


class Couplings:
    """In each ring, seat `s`'s entry for the history's slot `n` is at `s * 32 + n % 32`."""

    def __init__(self, history: History, baselines: "array[int]") -> None:
        self.levels = array("H", [_ZERO] * _SEATS * _RING)  # in 1/4 count, three scans behind
        self.medians = array("H", self.levels)  # of the differences, two behind
        self.rises = array("H", [_LEAST_RISE] * _SEATS * _RING)  # of the resting pad
        self.resting_pads = array("H", range(0, _PADS, 2))
        self.rested_glances = array("H", [0] * _SEATS)  # 0 with no hand down
        self.noises = array("H", [0] * _SEATS)  # in 1/128 count
        self.smoothed = array("H", [0] * _SEATS)  # in 1/4 count
        self._history = history
        self._baselines = baselines
        self._pad_rises = array("H", [0] * _PADS)

    @micropython.viper
    def find_resting_hands(self, slot: int) -> int:
        """Chooses the pad to read at each seat.

        Returns a bit for each seat with one hand down, and above those a bit for each with two.
        """
        counts, baselines = ptr16(self._history.counts), ptr32(self._baselines)
        rises, pads = ptr16(self._pad_rises), ptr16(self.resting_pads)
        rested, noises = ptr16(self.rested_glances), ptr16(self.noises)
        smoothed, pad_count = ptr16(self.smoothed), int(self._history.pad_count)
        row, row_before = slot * _PADS, ((slot - 1) & _SLOT_MASK) * _PADS
        for pad in range(pad_count):
            # Of two scans, since the centre's step makes a count alternate.
            rise = ((counts[row + pad] + counts[row_before + pad]) >> 1) - baselines[pad]
            slew = _LEAST_SLEW + (rises[pad] >> _SLEW_BITS)
            low, high = rises[pad] - slew, rises[pad] + slew
            rise = low if rise < low else high if rise > high else rise
            rises[pad] = rise if rise > 0 else 0

        hands = 0
        for seat in range(pad_count >> 1):
            pad = pads[seat]
            rise, other = rises[pad], rises[pad ^ 1]
            if other > 2 * rise + _KEPT_RISE or rise < (
                _KEPT_RISE if rested[seat] else _LEAST_RISE
            ):
                pads[seat] = pad ^ 1 if other > rise else pad
                rested[seat] = smoothed[seat] = 0
                noises[seat] = _FIRST_NOISE
                hands |= (1 << _SEATS if other >= _LEAST_RISE else 0) << seat  # changing hands
            else:
                rested[seat] += 1 if rested[seat] < _MOST_GLANCES else 0
                hands |= (1 if rise > 2 * other or other < _LEAST_RISE else 1 << _SEATS) << seat
        return hands

    @micropython.viper
    def add_scans(self, after: int, last: int) -> int:
        """Takes the history's slots from the one following `after`, to `last`."""
        differences, signs = ptr16(self._history.differences), ptr8(self._history.signs)
        levels, medians, rises = ptr16(self.levels), ptr16(self.medians), ptr16(self.rises)
        pad_rises, pads = ptr16(self._pad_rises), ptr16(self.resting_pads)
        rested, noises = ptr16(self.rested_glances), ptr16(self.noises)
        smoothed = ptr16(self.smoothed)
        for seat in range(_SEATS):
            pad, row, slot = pads[seat], seat * _RING, after
            while rested[seat] and slot != last:
                slot = (slot + 1) & _SLOT_MASK
                rises[row + (slot & _RING_MASK)] = pad_rises[pad]

                # A charged body's landing is a spike. A median of like scans drops it, and keeps
                # steps.
                high = differences[slot * _PADS + pad]
                median = differences[((slot - 2) & _SLOT_MASK) * _PADS + pad]
                low = differences[((slot - 4) & _SLOT_MASK) * _PADS + pad]
                if low > high:
                    low, high = high, low
                median = low if median < low else high if median > high else median
                medians[row + ((slot - 2) & _RING_MASK)] = median

                # A scan against the mean of its neighbours: hum's slope cancels with its level.
                at = row + ((slot - 3) & _RING_MASK)
                level = median + medians[row + ((slot - 4) & _RING_MASK)] - 2 * medians[at]
                level = (_ZERO + level * (signs[slot] - 1)) & (2 * _ZERO - 1)
                levels[at] = level

                change = level - levels[row + ((slot - 5) & _RING_MASK)]
                change = change if change > 0 else 0 - change
                noise = noises[seat]
                most = (2 * noise >> _NOISE_BITS) + _LEAST_CHANGE  # a step counts for no more
                noises[seat] = noise + (change if change < most else most) - (noise >> _NOISE_BITS)

                if level - _ZERO > smoothed[seat]:
                    smoothed[seat] += 1
                elif smoothed[seat]:
                    smoothed[seat] -= 1
        return 0
