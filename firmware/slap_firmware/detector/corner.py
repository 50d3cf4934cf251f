"""Finds the moment of contact in one hand's curve, and how sure that moment is.

A hand is one plate of a capacitor, so while it falls at a steady speed, 1/level falls in a straight
line, whatever the hand's size. It lands where that line meets the plateau. The times at which the
curve passed 40, 60, 80 and 90% of its plateau give three such lines. For a hand that stops dead
they agree; how far they disagree is the width of the corner, and sets the uncertainty.

Times here are microseconds since `_LOOK_BACK_US` before the steepest scan, so none is negative.
"""

from array import array

from slap_firmware.detector.history import History
from slap_protocol import ticks
from slap_protocol.portable import const, micropython, ptr8, ptr16, ptr32

_SLOTS = const(128)
_SLOT_MASK = const(127)
_TICKS_MASK = const(0x3FFFFFFF)

_LOOK_BACK_US = const(9000)
_PLATEAU_FROM_US = const(1250)  # after the steepest scan, by when a palm has followed its fingers
_PLATEAU_TO_US = const(4200)
_SETTLING_SHIFT = const(5)  # foam typically gives another 1/32 of the level in a millisecond
_BLIND_US = const(3500)  # between two scans further apart, a whole approach can hide
_EARLY_US = const(4000)  # a large, slow hand may pass the threshold this long before it lands

_WHOLE = const(256)
_SHARES = b"\x66\x9a\xcd\xe6"  # 40, 60, 80 and 90% of _WHOLE
_CROSSINGS = const(4)
_SLOWEST_APPROACH_US = const(5500)  # from 40% to 60%: slower than this is no slap
_SHARP_US = const(100)  # a corner this narrow is as sharp as a dead stop ever looks


class Corner:
    """After a `fit` that returns True, `contact_us` and `uncertainty_us` hold the result."""

    def __init__(self, history: History, ceiling: int) -> None:
        self.contact_us = 0
        self.uncertainty_us = 0
        self._history = history
        self._counts = history.counts
        self._times_us = history.times_us
        self._ceiling = ceiling
        self._crossings_us = array("i", [0] * _CROSSINGS)
        self._plateau_slot = 0  # the last scan that the plateau was measured on

    def fit(self, pad: int, steepest: int, newest: int, baseline: int, noise: int) -> bool:
        """Looks round the slot `steepest`. False if no hand was stopped there.

        `noise` is a standard deviation in 1/16 of a count.
        """
        interval_us = self._history.interval_us(steepest)
        if interval_us > _BLIND_US or steepest == newest:
            return self._bracket(pad * _SLOTS, steepest, baseline, interval_us)
        plateau = self._measure_plateau(pad * _SLOTS, steepest, newest, baseline)
        if not plateau:
            return False
        interval_us = self._find_crossings(pad * _SLOTS, steepest, baseline, plateau)
        if not interval_us or self._crossings_us[1] - self._crossings_us[0] > _SLOWEST_APPROACH_US:
            return False
        clipped = self._counts[pad * _SLOTS + self._plateau_slot] >= self._ceiling
        since_us = self._extrapolate(interval_us, (noise << 10) // plateau, clipped)
        self.contact_us = ticks.add(self._times_us[steepest], since_us - _LOOK_BACK_US)
        return True

    def _bracket(self, row: int, slot: int, baseline: int, interval_us: int) -> bool:
        """With no curve to go by, the hand landed between two scans, or just after the second."""
        level = self._counts[row + slot] - baseline
        if (self._counts[row + ((slot - 1) & _SLOT_MASK)] - baseline) * 3 > level * 2:
            return False
        half_us = (interval_us >> 1) + (_EARLY_US >> 1)
        self.contact_us = ticks.add(self._times_us[slot], min(0, _EARLY_US - half_us))
        self.uncertainty_us = half_us
        return True

    @micropython.viper
    def _measure_plateau(self, row: int, steepest: int, newest: int, baseline: int) -> int:
        """The level after the corner, traced back to the steepest scan, in 1/16 of a count."""
        counts = ptr16(self._counts)
        times_us = ptr32(self._times_us)
        steepest_us = times_us[steepest]
        last = (newest - steepest) & _SLOT_MASK  # scans are counted from the steepest here
        while last > 2:
            after_us = (times_us[(steepest + last) & _SLOT_MASK] - steepest_us) & _TICKS_MASK
            if after_us <= _PLATEAU_TO_US:
                break
            last -= 1
        after_us = (times_us[(steepest + last) & _SLOT_MASK] - steepest_us) & _TICKS_MASK
        if after_us > 4 * _PLATEAU_TO_US:
            after_us = 4 * _PLATEAU_TO_US
        self._plateau_slot = (steepest + last) & _SLOT_MASK
        first = last * _PLATEAU_FROM_US // after_us or 1

        half = (last - first + 1) >> 1 or 1
        early = 0
        late = 0
        for scan in range(half):
            early += counts[row + ((steepest + first + scan) & _SLOT_MASK)] - baseline
            late += counts[row + ((steepest + last - scan) & _SLOT_MASK)] - baseline
        early = (early << 4) // half
        late = (late << 4) // half

        # A slope measured over so few scans is noisy, so it is drawn towards the usual one.
        apart = last - first + 1 - half or 1
        usual = (early >> _SETTLING_SHIFT) * (after_us * apart // last >> 4) >> 6
        rise = (3 * (late - early) + usual) >> 2
        plateau = early - rise * (2 * first + half - 1) // (2 * apart)
        if plateau * 2 < late or plateau < 16:
            return 0
        return plateau

    @micropython.viper
    def _find_crossings(self, row: int, steepest: int, baseline: int, plateau: int) -> int:
        """Walks back down the curve. Returns the widest interval between scans near its top."""
        counts = ptr16(self._counts)
        times_us = ptr32(self._times_us)
        crossings_us = ptr32(self._crossings_us)
        shares = ptr8(_SHARES)
        steepest_us = times_us[steepest]
        slot = (int(self._plateau_slot) - 1) & _SLOT_MASK
        widest_us = 1
        crossing = _CROSSINGS
        while crossing:
            crossing -= 1
            share = shares[crossing]
            limit = baseline + ((plateau * share + 4095) >> 12)
            while True:
                since_us = (times_us[slot] - steepest_us) & _TICKS_MASK
                since_us = ((since_us - _TICKS_MASK - 1) + _LOOK_BACK_US) & _TICKS_MASK
                if since_us > _LOOK_BACK_US + 4 * _PLATEAU_TO_US:
                    return 0
                if counts[row + slot] < limit:
                    break
                slot = (slot - 1) & _SLOT_MASK

            above = (slot + 1) & _SLOT_MASK
            interval_us = (times_us[above] - times_us[slot]) & _TICKS_MASK
            if interval_us > _LOOK_BACK_US:
                return 0
            if crossing >= 2 and interval_us > widest_us:
                widest_us = interval_us
            low = ((counts[row + slot] - baseline) << 12) // plateau
            high = ((counts[row + above] - baseline) << 12) // plateau
            if low < _WHOLE >> 4:
                low = _WHOLE >> 4
            if high > _WHOLE:
                high = _WHOLE
            if high >= share and share > low:  # between the two scans, straight in 1/level
                since_us += interval_us * high * (share - low) // (share * (high - low))
            crossings_us[crossing] = since_us
        return widest_us

    @micropython.viper
    def _extrapolate(self, interval_us: int, noise_share: int, clipped: bool) -> int:
        """Returns the contact and sets its uncertainty. `noise_share` is in 1/1024 of the level."""
        crossings_us = ptr32(self._crossings_us)
        at_40_us = crossings_us[0]
        at_60_us = crossings_us[1]
        at_80_us = crossings_us[2]
        at_90_us = crossings_us[3]
        # 1/level - 1 is 1.5, 0.67, 0.25 and 0.11 at these crossings, and 0 at contact.
        approach_us = at_60_us - at_40_us
        contact_us = at_80_us + (at_80_us - at_40_us) // 5
        expected_us = at_60_us + approach_us * 4 // 5
        finished_us = at_90_us + (at_90_us - at_60_us) // 5

        blur_us = approach_us * noise_share >> 8
        width_us = finished_us - expected_us - (interval_us * 3 >> 3)

        # A quick approach with a slow finish is fingers first, and the fingers are the contact.
        fingers = width_us - approach_us + 200
        if fingers > 0:
            if fingers > 512:
                fingers = 512
            contact_us -= (contact_us - expected_us) * fingers >> 9

        # A round corner is a hand that brakes, and it may go on for as long as it approached.
        rounding_us = 4 * (width_us - blur_us)
        if rounding_us < 0:
            rounding_us = 0
        elif rounding_us > approach_us + 150:
            rounding_us = approach_us + 150
        uncertainty_us = (interval_us * 7 >> 4) + blur_us + rounding_us
        if clipped:  # the true plateau is higher, and was reached later
            uncertainty_us += approach_us + (approach_us >> 2)
        self.uncertainty_us = uncertainty_us
        return contact_us
