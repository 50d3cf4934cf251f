"""Finds the moment of contact in one hand's curve, and how sure that moment is.

A hand is one plate of a capacitor, so while it falls at a steady speed, 1/level falls in a straight
line, whatever the hand's size. It lands where that line meets the plateau. The times at which the
curve passed 40, 60, 80 and 90% of its plateau give three such lines. For a hand that stops dead
they agree; how far they disagree is the width of the corner, and sets the uncertainty.

Times here count from `_LOOK_BACK_US` before the steepest scan, so that none is negative.
"""

from array import array

from slap_firmware.detector.history import History
from slap_firmware.detector.resting import Resting
from slap_protocol import ticks
from slap_protocol.portable import const, micropython, ptr16, ptr32

_SLOTS = const(128)
_SLOT_MASK = const(127)
_TICKS_MASK = const(0x3FFFFFFF)

_LOOK_BACK_US = const(9000)
_FOOT_FROM_US = const(8000)
_FOOT_TO_US = const(19_000)
_FOOT_STEP_US = const(3100)
_FOOT_STEPS = const(12)
_PLATEAU_FROM_US = const(1250)  # after the steepest scan, by when a palm has followed its fingers
_PLATEAU_TO_US = const(4200)
_BLIND_US = const(3500)  # between two scans further apart, a whole approach can hide
_GAP_US = const(100_000)  # and across this, earlier scans say nothing of the hand
_HIDDEN_LANDING_US = const(16_000)  # a longer interval can hide a hand until it bounces
_EARLY_US = const(4000)  # a large, slow hand may pass the threshold this long before it lands
_SLOWEST_FINISH_US = const(3600)  # from 60% to 80%: slower than this is no slap

_WHOLE = const(256)
_SHARES = (102, 154, 205, 230)  # 40, 60, 80 and 90% of _WHOLE
_CROSSINGS = const(4)

# A hand's size is its plateau in 1/16 of the threshold. Its foot is in 1/64 of its plateau.
_LEAST_SIZE = const(14)
_SURE_SIZE = const(20)
_SMALL_SIZE = const(32)
_SLAP_FOOT = const(21)
_SLOWEST_FOOT = const(30)  # any higher, and the hand was laid down
_DOUBT_US = const(800)  # for each step of size or foot on the doubtful side

# Creep is the foot with no allowance for crosstalk, plus steps for a slow finish and a small size.
_QUICK_FINISH_US = const(800)  # from 60% to 80%: the foot of so quick a hand is not its own
_SLAP_CREEP = const(28)
_MOST_CREEP = const(34)
_CREEP_DOUBT_US = const(2000)  # for each step between the two

_FINGERS_WIDTH_US = const(384)  # this much wider than braking explains, it is surely fingers
_QUICK_APPROACH_US = const(1100)
_SLOW_APPROACH_US = const(2200)  # slower than any slap in the model, so the rest is doubt
_WIDEST_ROUNDING_US = const(1350)
_SHAPELESS_US = const(1600)  # wider than any landing in the model, so all the rest is doubt


class Corner:
    """After a `fit` that returns True, `contact_us` and `uncertainty_us` hold the result."""

    def __init__(self, history: History, resting: Resting, ceiling: int) -> None:
        self.contact_us = 0
        self.uncertainty_us = 0
        self._history = history
        self._counts = history.counts
        self._times_us = history.times_us
        self._resting = resting
        self._ceiling = ceiling
        self._shares = array("i", _SHARES)
        self._crossings_us = array("i", [0] * _CROSSINGS)
        self._plateau_slot = 0  # the higher end of the plateau

    def fit(self, pad: int, steepest: int, newest: int, crosstalk: int) -> bool:
        """Looks round the slot `steepest`. False if no slap ended there."""
        row = pad * _SLOTS
        baseline = self._resting.baselines[pad]
        threshold = self._resting.thresholds[pad]
        interval_us = self._history.interval_us(steepest)
        if interval_us > _BLIND_US or steepest == newest:
            return self._bracket(pad, steepest, crosstalk, interval_us)
        plateau = self._measure_plateau(row, steepest, newest, baseline)
        size = plateau // threshold
        if size < _LEAST_SIZE:
            return False

        # Hum and noise put false corners on a slow hand, but it was already there a moment ago.
        foot = self._measure_foot(row, steepest, interval_us) - baseline
        slowness = (max(foot - crosstalk, 0) << 10) // plateau - _SLAP_FOOT
        if slowness > _SLOWEST_FOOT - _SLAP_FOOT:
            return False
        interval_us = self._find_crossings(row, steepest, baseline, plateau)
        if not interval_us:
            return False
        creep = self._creep((foot << 10) // plateau, size)
        if creep > _MOST_CREEP:
            return False

        noise_share = (min(self._resting.noises[pad], plateau) << 8) // (plateau >> 2)
        clipped = self._counts[row + self._plateau_slot] >= self._ceiling
        since_us = self._extrapolate(interval_us, noise_share, size, clipped)
        self.contact_us = ticks.add(self._times_us[steepest], since_us - _LOOK_BACK_US)
        faintness = min(_SURE_SIZE - size, slowness + (_SLAP_FOOT >> 1))  # unless it came from afar
        doubt_us = max(slowness, faintness, 0) * _DOUBT_US
        self.uncertainty_us += max(doubt_us, (creep - _SLAP_CREEP) * _CREEP_DOUBT_US)
        return True

    def _creep(self, foot: int, size: int) -> int:
        """How much the corner looks like hum or noise on a hand that is still on its way."""
        finish_us = self._crossings_us[2] - self._crossings_us[1]
        if finish_us < _QUICK_FINISH_US:
            return 0
        return foot + (finish_us >> 9) + (max(0, _SMALL_SIZE - size) >> 2)

    def _bracket(self, pad: int, slot: int, crosstalk: int, interval_us: int) -> bool:
        """With no curve to go by, the hand landed between two scans, or just after the second."""
        row = pad * _SLOTS
        baseline = self._resting.baselines[pad]
        span_us = min(interval_us, _TICKS_MASK >> 2)
        if interval_us < _GAP_US:
            level = self._counts[row + slot] - baseline
            foot = self._counts[row + ((slot - 2 - _FOOT_TO_US // interval_us) & _SLOT_MASK)]
            if (foot - baseline - crosstalk) * 4 > level - crosstalk:
                return False
            if interval_us > _HIDDEN_LANDING_US and self._may_have_bounced(pad, slot):
                span_us += interval_us
        half_us = (span_us + _EARLY_US) >> 1
        self.contact_us = ticks.add(self._times_us[slot], min(0, _EARLY_US - half_us))
        self.uncertainty_us = half_us
        return True

    def _may_have_bounced(self, pad: int, slot: int) -> bool:
        """Two raised scans before `slot` may be an approach, then the bounce after a landing."""
        row = pad * _SLOTS
        baseline = self._resting.baselines[pad]
        threshold = self._resting.thresholds[pad]
        bounce = self._counts[row + ((slot - 1) & _SLOT_MASK)] - baseline
        approach = self._counts[row + ((slot - 2) & _SLOT_MASK)] - baseline
        return bounce * 4 > threshold and approach * 8 > threshold

    @micropython.viper
    def _measure_foot(self, row: int, steepest: int, interval_us: int) -> int:
        """The highest of a few counts from half a cycle of hum, well before the steepest scan."""
        counts = ptr16(self._counts)
        times_us = ptr32(self._times_us)
        stride = _FOOT_STEP_US // interval_us or 1
        slot = steepest
        foot = 0
        for _ in range(_FOOT_STEPS):
            slot = (slot - stride) & _SLOT_MASK
            before_us = (times_us[steepest] - times_us[slot]) & _TICKS_MASK
            if before_us > _FOOT_TO_US:
                break
            # The lower of two scans, because these have not been cleared of spikes.
            count = counts[row + slot]
            if count > counts[row + ((slot + 1) & _SLOT_MASK)]:
                count = counts[row + ((slot + 1) & _SLOT_MASK)]
            if before_us >= _FOOT_FROM_US and count > foot:
                foot = count
        return foot

    @micropython.viper
    def _measure_plateau(self, row: int, steepest: int, newest: int, baseline: int) -> int:
        """The level after the corner, traced back to the steepest scan, in 1/16 of a count."""
        counts = ptr16(self._counts)
        times_us = ptr32(self._times_us)
        last = (newest - steepest) & _SLOT_MASK  # scans are counted from the steepest here
        while True:
            span_us = (times_us[(steepest + last) & _SLOT_MASK] - times_us[steepest]) & _TICKS_MASK
            if span_us <= _PLATEAU_TO_US or last <= 2:
                break
            last -= 1
        if span_us > 2 * _PLATEAU_TO_US:
            span_us = 2 * _PLATEAU_TO_US
        first = last * _PLATEAU_FROM_US // span_us or 1
        if first > last:
            first = last

        half = (last - first + 1) >> 1 or 1
        early = 0
        late = 0
        for scan in range(half):
            early += counts[row + ((steepest + first + scan) & _SLOT_MASK)] - baseline
            late += counts[row + ((steepest + last - scan) & _SLOT_MASK)] - baseline
        early = (early << 4) // half
        late = (late << 4) // half
        self._plateau_slot = (steepest + (last if late > early else first)) & _SLOT_MASK

        # A slope measured over so few scans is noisy, so it is drawn a quarter of the way to
        # that of settling foam: about 1/32 of the level in a millisecond.
        apart = last - first + 1 - half or 1
        settling = (early >> 5) * (span_us * apart // last >> 4) >> 6
        rise = (3 * (late - early) + settling) >> 2
        plateau = early - rise * (2 * first + half - 1) // (2 * apart)
        return plateau if plateau * 2 > late else 0

    @micropython.viper
    def _find_crossings(self, row: int, steepest: int, baseline: int, plateau: int) -> int:
        """Walks back down the curve. Returns the interval between scans near its top, or 0."""
        counts = ptr16(self._counts)
        times_us = ptr32(self._times_us)
        crossings_us = ptr32(self._crossings_us)
        shares = ptr32(self._shares)
        origin_us = (times_us[steepest] - _LOOK_BACK_US) & _TICKS_MASK
        slot = (int(self._plateau_slot) - 1) & _SLOT_MASK
        widest_us = 0
        crossings_us[0] = 0
        crossing = _CROSSINGS
        while crossing:
            crossing -= 1
            share = shares[crossing]
            limit = baseline + (((plateau >> 1) * share + 2047) >> 11)
            since_us = (times_us[slot] - origin_us) & _TICKS_MASK
            while since_us <= 2 * _LOOK_BACK_US and counts[row + slot] >= limit:
                slot = (slot - 1) & _SLOT_MASK
                since_us = (times_us[slot] - origin_us) & _TICKS_MASK
            above = (slot + 1) & _SLOT_MASK
            interval_us = (times_us[above] - times_us[slot]) & _TICKS_MASK
            if since_us > 2 * _LOOK_BACK_US or interval_us > _LOOK_BACK_US:
                if crossing:
                    return 0
                break  # crosstalk can hide the foot of the curve
            if crossing >= 2 and interval_us > widest_us:
                widest_us = interval_us

            low = ((counts[row + slot] - baseline) << 12) // plateau
            high = ((counts[row + above] - baseline) << 12) // plateau
            if low < _WHOLE >> 4:
                low = _WHOLE >> 4
            if high > _WHOLE:
                high = _WHOLE
            elif high < share:
                high = share
            if low < share:  # between the two scans, straight in 1/level
                since_us += interval_us * high * (share - low) // (share * (high - low))
            crossings_us[crossing] = since_us
        return widest_us if crossings_us[2] - crossings_us[1] <= _SLOWEST_FINISH_US else 0

    @micropython.viper
    def _extrapolate(self, interval_us: int, noise_share: int, size: int, clipped: bool) -> int:
        """Returns the contact, and sets its uncertainty.

        `noise_share` is in 1/1024 of the plateau.
        """
        crossings_us = ptr32(self._crossings_us)
        at_60_us = crossings_us[1]
        at_80_us = crossings_us[2]
        at_90_us = crossings_us[3]
        # 1/level - 1 is 1.5, 0.67, 0.25 and 0.11 at the four crossings, and 0 at contact. So the
        # first stretch takes twice as long as the second, and much more than that is crosstalk.
        approach_us = at_60_us - crossings_us[0]
        if approach_us > 3 * (at_80_us - at_60_us) + interval_us:
            approach_us = 3 * (at_80_us - at_60_us) + interval_us
        contact_us = at_80_us + (at_80_us - at_60_us + approach_us) // 5
        contact_us -= interval_us * 3 >> 4  # a line across the corner cuts it, and arrives late
        expected_us = at_60_us + approach_us * 4 // 5
        finished_us = at_90_us + (at_90_us - at_60_us) // 5
        width_us = finished_us - expected_us - (interval_us * 3 >> 3)
        blur_us = approach_us * noise_share >> 8

        # A round corner is a hand that brakes, and it may go on for as long as it approached.
        rounding_us = 4 * (width_us - blur_us - (approach_us >> 4))
        if rounding_us > approach_us + (approach_us >> 2) + 100:
            rounding_us = approach_us + (approach_us >> 2) + 100
        if rounding_us > _WIDEST_ROUNDING_US:
            rounding_us = _WIDEST_ROUNDING_US
        if rounding_us < 0:
            rounding_us = 0

        # A quick approach with a slow finish is fingers first, and the fingers are the contact.
        # In series with its body, a large hand's fingers give more of its plateau, and seem early.
        fingers_us = width_us - blur_us - (approach_us >> 1)
        if approach_us > _QUICK_APPROACH_US:
            fingers_us -= approach_us - _QUICK_APPROACH_US
        if fingers_us > 0:
            if fingers_us > _FINGERS_WIDTH_US:
                fingers_us = _FINGERS_WIDTH_US
            if size > 80:
                size = 80
            touched_us = at_60_us + (approach_us >> 1) + (size - 48) * 5
            contact_us += (touched_us - contact_us) * fingers_us // _FINGERS_WIDTH_US
            rounding_us -= rounding_us * fingers_us // (3 * _FINGERS_WIDTH_US)

        uncertainty_us = (interval_us * 7 >> 4) + blur_us + rounding_us
        if width_us > _SHAPELESS_US:
            uncertainty_us += width_us - _SHAPELESS_US
        if approach_us > _SLOW_APPROACH_US:
            uncertainty_us += (approach_us - _SLOW_APPROACH_US) >> 1
        if clipped:  # the true plateau is higher, and was reached later
            uncertainty_us += approach_us + (approach_us >> 2)
        self.uncertainty_us = uncertainty_us
        return contact_us
