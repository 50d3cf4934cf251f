"""One hand's curve: its plateau, and when it passed each share of that.

Times here count from `origin_us`, a little before the curve, so that none is negative.
"""

from array import array

from slap_firmware.detector.history import History
from slap_firmware.detector.landings import SHARES
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)
_SHARE_BITS = const(8)
_WHOLE = const(256)
_NOISE_BITS = const(4)
_NOISE_SHARE_BITS = const(10)
_CROSSINGS = const(8)

# The curve is cut from the history round the steepest glance.
_ORIGIN_US = const(32_000)
_BEFORE_US = const(18_000)  # to the slowest slap's first crossing
_AFTER_US = const(12_000)  # to the plateau of a hand that rolls down
_MOST_SCANS = const(168)  # those two at the fastest scan

_GROWTH_US = const(1900)  # the span over which steepness is measured
_NEAR_US = const(4000)  # the steepest scan is this near to the steepest glance
_ROLLING_SHARE = const(128)  # of the steepest growth. Settling foam and hum keep up less

# After the corner. The plateau slopes, as foam settles, hum swings and other hands dim it.
_PLATEAU_FROM_US = const(700)
_PLATEAU_US = const(2900)
_STEP_BITS = const(7)  # the slope is fitted in steps of 128 µs
_SLOPE_DOUBT = const(140)  # in 1/256 of a step, for each 1/1024 of the plateau that is noise

_LEAST_SHARE = const(16)  # a lower count is mostly noise, which 1/level would magnify
_MIDDLE = const(4)  # the crossing at 60%


class Curve:
    """Call `cut`, `find_corner`, `measure_plateau` and `find_crossings`, in that order."""

    def __init__(self, history: History) -> None:
        self.origin_us = 0
        self.crossings_us = array("i", [0] * _CROSSINGS)
        self._history = history
        self._shares = array("i", [round(share * _WHOLE) for share in SHARES])
        self._counts = array("H", [0] * _MOST_SCANS)
        self._times_us = array("H", [0] * _MOST_SCANS)
        self._length = 0
        self._top = 0  # the scan at the plateau's higher end

    @micropython.viper
    def cut(self, pad: int, steepest: int, last: int) -> int:
        """Copies the pad's scans up to the slot `last`, each as the median of three."""
        rows, stamps_us = ptr16(self._history.counts), ptr32(self._history.times_us)
        counts, times_us = ptr16(self._counts), ptr16(self._times_us)
        self.origin_us = origin_us = (stamps_us[steepest] - _ORIGIN_US) & _TICKS_MASK
        slot = steepest
        while (stamps_us[steepest] - stamps_us[(slot - 1) & _SLOT_MASK]) & _TICKS_MASK < _BEFORE_US:
            slot = (slot - 1) & _SLOT_MASK
        median = rows[((slot - 1) & _SLOT_MASK) * _PADS + pad]
        length = 0
        while (stamps_us[slot] - origin_us) & _TICKS_MASK < _ORIGIN_US + _AFTER_US and slot != last:
            times_us[length] = (stamps_us[slot] - origin_us) & _TICKS_MASK
            low = rows[slot * _PADS + pad]
            slot = (slot + 1) & _SLOT_MASK
            high = rows[slot * _PADS + pad]
            if low > high:
                low, high = high, low
            counts[length] = median = low if median < low else high if median > high else median
            length += 1
        self._length = length
        return length

    @micropython.viper
    def find_corner(self, interval_us: int) -> int:
        """The scan at which the steep part of the rise ends."""
        counts, times_us = ptr16(self._counts), ptr16(self._times_us)
        span = (_GROWTH_US + (interval_us >> 1)) // interval_us
        length = int(self._length)
        corner = steepest = 0
        for scan in range(span, length):
            if times_us[scan] > _ORIGIN_US + _NEAR_US:
                break
            growth = counts[scan] - counts[scan - span]
            if growth >= steepest and times_us[scan] > _ORIGIN_US - _NEAR_US:
                corner, steepest = scan, growth
        # A hand that rolls down goes on rising nearly as fast.
        while corner + span < length and times_us[corner] < _ORIGIN_US + _AFTER_US - _PLATEAU_US:
            if (counts[corner + span] - counts[corner]) << _SHARE_BITS <= steepest * _ROLLING_SHARE:
                break
            corner += 1
        return corner

    @micropython.viper
    def measure_plateau(self, corner: int, foot: int, noise: int) -> int:
        """The rise above the count `foot`, traced back to the corner.

        It and `noise` are in 1/16 of a count. 0 if there is no plateau.
        """
        counts, times_us = ptr16(self._counts), ptr16(self._times_us)
        scans = steps = squares = total = moment = 0
        first = last = corner
        for scan in range(corner + 1, int(self._length)):
            after_us = times_us[scan] - times_us[corner]
            if after_us > _PLATEAU_US and scans >= 2:
                break
            if after_us >= _PLATEAU_FROM_US:
                first, last = first if scans else scan, scan
                step = after_us >> _STEP_BITS
                scans += 1
                steps += step
                squares += step * step
                total += counts[scan] - foot
                moment += (counts[scan] - foot) * step
        if total <= 0:
            return 0

        # A least-squares line, drawn towards the flat as far as noise leaves its slope in doubt.
        mean = (total << _NOISE_BITS) // scans
        moment -= total * steps // scans
        doubt = (noise << _NOISE_SHARE_BITS) // (mean + noise) * _SLOPE_DOUBT >> _SHARE_BITS
        squares += doubt * doubt + 1 - steps * steps // scans
        slope = (moment << _SHARE_BITS) // squares
        plateau = mean - (slope * steps // scans >> (_SHARE_BITS - _NOISE_BITS))
        self._top = last if moment > 0 else first
        return plateau if plateau * 2 > mean else 0

    @micropython.viper
    def find_crossings(self, foot: int, plateau: int) -> int:
        """Walks back down the curve. Returns the longest interval between scans near its top."""
        counts, times_us = ptr16(self._counts), ptr16(self._times_us)
        crossings_us, shares = ptr32(self.crossings_us), ptr32(self._shares)
        scan = int(self._top)
        low = high = _WHOLE
        low_us = high_us = times_us[scan]
        widest_us = 0
        crossing = _CROSSINGS
        while crossing:
            crossing -= 1
            share = shares[crossing]
            while low >= share:
                high, high_us = low, low_us
                low = 0  # crosstalk can hide the curve's foot
                if scan:
                    scan -= 1
                    low_us = times_us[scan]
                    low = ((counts[scan] - foot) << (_SHARE_BITS + _NOISE_BITS)) // plateau
                low = _WHOLE if low > _WHOLE else _LEAST_SHARE if low < _LEAST_SHARE else low
            interval_us = high_us - low_us
            if crossing > _MIDDLE and interval_us > widest_us:
                widest_us = interval_us
            # Between the two scans, straight in 1/level.
            part = (high * (share - low) << _SHARE_BITS) // (share * (high - low))
            crossings_us[crossing] = low_us + (interval_us * part >> _SHARE_BITS)
        return widest_us

    @micropython.viper
    def rise_afar(self, foot: int) -> int:
        """As long before 30% as that was before 60%, in 1/16 of a count. A hand had 20% then."""
        counts, times_us = ptr16(self._counts), ptr16(self._times_us)
        crossings_us = ptr32(self.crossings_us)
        scan = int(self._top)
        while scan > 1 and times_us[scan] > 2 * crossings_us[1] - crossings_us[_MIDDLE]:
            scan -= 1
        return (counts[scan] + counts[scan - 1] - 2 * foot) << (_NOISE_BITS - 1)
