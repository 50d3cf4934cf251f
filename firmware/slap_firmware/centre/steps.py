"""Each seat's coupling either side of one moment, ten scans ago, and when it changed.

A *share* is a coupling over the resting pad's rise, in 1/256. It takes out the size of the hand,
so that everybody on the pile has about the same.
"""

from array import array

from slap_firmware.centre.couplings import Couplings
from slap_firmware.detector.history import History
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SEATS = const(8)
_SLOT_MASK = const(255)
_RING = const(32)
_RING_MASK = const(31)
_ZERO = const(0x4000)
_TICKS_MASK = const(0x3FFFFFFF)

_LAG_SCANS = const(10)  # three for the filters and seven to look ahead
_RESTED_GLANCES = const(7)  # until then, the rings hold scans from before the hand
_STEPPING_GLANCES = const(16)  # and until then, its own landing is the step
_LEAST_STEP = const(18)  # in 1/4 count: five deviations of a quiet pad's noise
_QUIET_NOISE = const(128)  # one count; a step must be sixteen times any noise beyond that

_LEAST_SLOPE = const(_LEAST_STEP * 3 // 2)  # over two scans each side, of the least step
_JUMP_WEIGHT = const(2)  # a jump parts hands that are two scans apart, where a height cannot

# Points on a step, in percent. The hand's approach makes up its foot, so contact is above halfway.
_FOOT = const(30)
_CONTACT = const(60)
_SHOULDER = const(80)

_LEAST_UNCERTAINTY_US = const(600)  # a scan
_SHARP_US = const(750)  # what the filter makes of a perfect step, from foot to shoulder
_BLUR_PERCENT = const(80)  # of any more width
_SPIKE_US = const(550)  # for a spike as tall as the step, since the median then moves a scan
_MOST_SPIKE_US = const(1150)
_HIDING_HEIGHTS = const(2)  # an earlier spike this many times the step may have hidden its start
_HIDDEN_US = const(900)


class Steps:
    def __init__(self, history: History, couplings: Couplings, gains: "array[int]") -> None:
        self.befores = array("i", [0] * _SEATS)  # shares
        self.afters = array("i", [0] * _SEATS)
        self.jumps = array("i", [0] * _SEATS)  # the change over just two scans
        self.strengths = array("i", [0] * _SEATS)  # the lasting change, plus twice the jump
        self.readable = 0  # a bit for each seat in those four
        self.uncertainty_us = 0  # of the last `time_us`
        self._couplings = couplings
        self._history = history
        self._gains = gains  # by pad, in 1/128
        self._slot = 0  # the moment's
        self._lows = array("i", [0] * _SEATS)  # in 1/4 count, from _ZERO
        self._highs = array("i", [0] * _SEATS)

    @micropython.viper
    def find_next(self, seats: int, newest: int) -> int:
        """Moves on to the next moment when any of `seats` rose faster than just before or after.

        Returns those seats, or none once it has caught up with the slot `newest`.
        """
        levels, rested = ptr16(self._couplings.levels), ptr16(self._couplings.rested_glances)
        last = (newest - _LAG_SCANS) & _SLOT_MASK
        slot, found = int(self._slot) if seats else last, 0
        while slot != last and not found:
            slot = (slot + 1) & _SLOT_MASK
            for seat in range(_SEATS):
                if not seats & (1 << seat) or rested[seat] < _STEPPING_GLANCES:
                    continue
                row = seat * _RING
                before2 = levels[row + ((slot - 2) & _RING_MASK)]
                before1 = levels[row + ((slot - 1) & _RING_MASK)]
                after1 = levels[row + ((slot + 1) & _RING_MASK)]
                after2 = levels[row + ((slot + 2) & _RING_MASK)]
                slope = after1 + after2 - before1 - before2
                if slope < _LEAST_SLOPE:
                    continue
                level = levels[row + (slot & _RING_MASK)]
                earlier = level + after1 - before2 - levels[row + ((slot - 3) & _RING_MASK)]
                later = after2 + levels[row + ((slot + 3) & _RING_MASK)] - level - before1
                if slope >= earlier and slope > later:
                    found |= 1 << seat
        self._slot = slot
        return found

    @micropython.viper
    def measure(self) -> int:
        """Fills the shares. Returns a bit for each seat that made a clean step."""
        couplings = self._couplings
        levels = ptr16(couplings.levels)
        rises = ptr16(couplings.rises)
        rested = ptr16(couplings.rested_glances)
        noises = ptr16(couplings.noises)
        resting_pads = ptr16(couplings.resting_pads)
        gains = ptr16(self._gains)
        befores = ptr32(self.befores)
        afters = ptr32(self.afters)
        jumps = ptr32(self.jumps)
        strengths = ptr32(self.strengths)
        lows = ptr32(self._lows)
        highs = ptr32(self._highs)
        slot = int(self._slot)
        readable = 0
        clean = 0
        for seat in range(_SEATS):
            if rested[seat] < _RESTED_GLANCES:
                continue
            readable |= 1 << seat
            row = seat * _RING
            early = 0
            low = 0
            high = 0
            late = 0
            for scans in range(2, 5):
                early += levels[row + ((slot - scans - 3) & _RING_MASK)]
                low += levels[row + ((slot - scans) & _RING_MASK)]
                high += levels[row + ((slot + scans) & _RING_MASK)]
                late += levels[row + ((slot + scans + 3) & _RING_MASK)]
            # A step lasts on both sides, where a long spike does not.
            low = (early if early > low else low) // 3
            still_rising = (late - high) // 3
            high = (late if late < high else high) // 3
            height = high - low if high > low else 0
            lows[seat] = low
            highs[seat] = high

            # The centre's step makes a count sag, so take the higher side. Changes go by the rise
            # before, when no seat had the pile as its return path.
            rise_before = 2 * rises[row + ((slot - 6) & _RING_MASK)]
            rise = 2 * rises[row + ((slot + 8) & _RING_MASK)]
            if rise < rise_before:
                rise = rise_before
            jump = levels[row + ((slot + 1) & _RING_MASK)] - levels[row + ((slot - 1) & _RING_MASK)]
            if jump < 0:
                jump = 0
            elif jump > height:  # the rest is a spike
                jump = height
            gain = gains[resting_pads[seat]]
            befores[seat] = (low - _ZERO) * gain // rise if low > _ZERO else 0
            afters[seat] = (high - _ZERO) * gain // rise if high > _ZERO else 0
            jumps[seat] = jump * gain // rise_before
            strengths[seat] = (height + _JUMP_WEIGHT * jump) * gain // rise_before

            above_noise = height >= _LEAST_STEP and height >= (noises[seat] - _QUIET_NOISE) >> 1
            stopped = 2 * still_rising <= height  # or the hand is only drawing near
            if above_noise and stopped:
                clean |= 1 << seat
        self.readable = readable
        return clean

    @micropython.viper
    def time_us(self, seat: int) -> int:
        """When a clean step happened. Sets `uncertainty_us`."""
        couplings = self._couplings
        slot = int(self._slot)
        low = ptr32(self._lows)[seat]
        height = ptr32(self._highs)[seat] - low
        contact_us = int(self._crossing_us(seat, low + height * _CONTACT // 100))
        width_us = int(self._crossing_us(seat, low + height * _SHOULDER // 100))
        width_us -= int(self._crossing_us(seat, low + height * _FOOT // 100))

        medians, differences = ptr16(couplings.medians), ptr16(self._history.differences)
        pad = ptr16(couplings.resting_pads)[seat]
        tallest = 0
        hidden_us = 0
        for scan in range(slot - 7, slot + 4):
            spike = differences[(scan & _SLOT_MASK) * _PADS + pad]
            spike -= medians[seat * _RING + (scan & _RING_MASK)]
            spike *= 4 if spike > 0 else -4  # in 1/4 count
            if scan >= slot - 3:
                tallest = spike if spike > tallest else tallest
            elif spike > _HIDING_HEIGHTS * height:
                hidden_us = _HIDDEN_US
        spike_us = _SPIKE_US * tallest // height
        if spike_us > _MOST_SPIKE_US:
            spike_us = _MOST_SPIKE_US
        blur_us = (width_us - _SHARP_US) * _BLUR_PERCENT // 100 if width_us > _SHARP_US else 0
        self.uncertainty_us = _LEAST_UNCERTAINTY_US + blur_us + spike_us + hidden_us
        return (ptr32(self._history.times_us)[(slot - 4) & _SLOT_MASK] + contact_us) & _TICKS_MASK

    @micropython.viper
    def _crossing_us(self, seat: int, level: int) -> int:
        """When the coupling last rose through `level`, from four scans before the moment."""
        levels, times_us = ptr16(self._couplings.levels), ptr32(self._history.times_us)
        first = int(self._slot) - 4
        row = seat * _RING
        scan = first + 7
        while scan > first and (
            levels[row + (scan & _RING_MASK)] >= level
            or levels[row + ((scan + 1) & _RING_MASK)] < level
        ):
            scan -= 1
        below = levels[row + (scan & _RING_MASK)]
        above = levels[row + ((scan + 1) & _RING_MASK)]
        since_us = (times_us[scan & _SLOT_MASK] - times_us[first & _SLOT_MASK]) & _TICKS_MASK
        if below >= level or above < level:
            return since_us
        interval_us = (
            times_us[(scan + 1) & _SLOT_MASK] - times_us[scan & _SLOT_MASK]
        ) & _TICKS_MASK
        return since_us + (interval_us * ((level - below) * 16 // (above - below)) >> 4)
