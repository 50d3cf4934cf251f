"""What each pad reads with no hand on it: its baseline, noise and threshold.

None of this is urgent, so the pads are visited only every 9 ms or so.
"""

from array import array

from slap_firmware.detector.history import History
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)
_SHARE_BITS = const(8)
_WHOLE = const(256)
_NOISE_BITS = const(4)

# At 2 counts a pF, the smallest hand rests at about 33 counts and the largest, hovering at
# 20 mm, gives 9. A calibrated pad keeps the same proportion to its own smallest hand.
_DEFAULT_HAND_COUNTS = const(33)
_THRESHOLD_SHARE = const(136)
_LEAST_THRESHOLD = const(2)
_NOISE_DEVIATIONS = const(4)  # that noise alone does not reach
_SWING_MARGIN = const(384)  # nor hum half as much again as it has lately dipped
_WAKE_SHARE = const(64)  # of the threshold: the faintest hand in a crowd is higher

_MEMORY_US = const(2_000_000)  # the baseline and the noise average over this long
_LEAST_MEMORY_VISITS = const(64)
_SETTLED_VISITS = const(32)  # until then, too little is known to call a count an outlier
_PULL_SHARE = const(44)  # of the threshold: no count pulls the baseline harder
_SWING_FADE_BITS = const(6)  # it fades in 64 visits
_SWING_GROWTH = const(1)  # counts a visit: hum comes again and again, and a dip only once
_LARGEST_STEP = const(255)  # counts, whose square still fits

# A level that moves by half the threshold and stays there is the new baseline.
_SUNK_US = const(40_000)  # longer than half a cycle of hum
_RAISED_US = const(160_000)  # longer than any hand takes from there to the threshold
_LONGEST_STEP_US = const(32_000)  # a gap between scans is no evidence of anything
_NEVER = const(0x10000)  # above any count

# One pad's words. Levels are in 1/4096 of a count, so that slow averages do not stall.
_FINE_BITS = const(12)
_MEAN = const(0)
_SWING = const(1)  # the deepest recent dip below the mean
_VARIANCE = const(2)
_VISITS = const(3)
_BELOW_US = const(4)
_ABOVE_US = const(5)
_HAND_THRESHOLD = const(6)
_WORDS = const(7)


class Resting:
    """Thresholds and noise floors are rises, in counts above the baseline."""

    def __init__(self, history: History, hand_counts: "list[int]") -> None:
        self.baselines = array("i", [0] * _PADS)
        self.thresholds = array("i", [0] * _PADS)  # that a lone hand passes
        self.noise_floors = array("i", [0] * _PADS)  # that noise and hum do not
        self.noises = array("i", [0] * _PADS)  # standard deviations, in 1/16 of a count
        self.wake_counts = array("i", [_NEVER] * _PADS)  # above this, a hand may be near
        self.gains = array("i", [_WHOLE] * _PADS)  # beside an uncalibrated pad's
        self.sunk_from = array("i", [_NEVER] * _PADS)  # the baseline before it last sank
        self.sunk_us = array("i", [0] * _PADS)
        self._visited_us = 0
        self._counts = history.counts
        self._times_us = history.times_us
        self._words = array("i", [0] * (_PADS * _WORDS))
        for pad, counts in enumerate(hand_counts):
            counts = counts or _DEFAULT_HAND_COUNTS
            self.gains[pad] = min(_WHOLE, counts * _WHOLE // _DEFAULT_HAND_COUNTS)
            threshold = (counts * _THRESHOLD_SHARE + (_WHOLE >> 1)) >> _SHARE_BITS
            self._words[pad * _WORDS + _HAND_THRESHOLD] = max(_LEAST_THRESHOLD, threshold)

    @micropython.viper
    def forget(self, pads: int) -> int:
        """Takes whatever the pads read next as their baseline. Until then they feel no hand."""
        words, wake_counts = ptr32(self._words), ptr32(self.wake_counts)
        sunk_from = ptr32(self.sunk_from)
        for pad in range(_PADS):
            if (pads >> pad) & 1:
                words[pad * _WORDS + _VISITS] = 0
                wake_counts[pad] = sunk_from[pad] = _NEVER
        return pads

    def raise_baseline(self, pad: int, counts: int) -> None:
        self._words[pad * _WORDS + _MEAN] += counts << _FINE_BITS
        self.baselines[pad] += counts
        self.wake_counts[pad] += counts

    @micropython.viper
    def listening(self) -> int:
        """The pads that have a baseline, as a bit mask."""
        wake_counts = ptr32(self.wake_counts)
        pads = 0
        for pad in range(_PADS):
            if wake_counts[pad] < _NEVER:
                pads |= 1 << pad
        return pads

    @micropython.viper
    def woken(self, slot: int) -> int:
        """The pads that feel something in this one scan."""
        counts, wake_counts = ptr16(self._counts), ptr32(self.wake_counts)
        pads = 0
        for pad in range(_PADS):
            pads |= 1 << pad if counts[slot * _PADS + pad] > wake_counts[pad] else 0
        return pads

    @micropython.viper
    def learn(self, pads: int, slot: int, is_starting: bool) -> int:
        """Updates the means, swings and variances of pads that no hand is holding.

        At start-up every count is believed, since there are few visits to learn strong hum from.
        """
        words, counts = ptr32(self._words), ptr16(self._counts)
        noises, thresholds = ptr32(self.noises), ptr32(self.thresholds)
        now_us = ptr32(self._times_us)[slot]
        step_us = (now_us - int(self._visited_us)) & _TICKS_MASK
        self._visited_us = now_us
        if step_us > _LONGEST_STEP_US:
            step_us = _LONGEST_STEP_US
        for pad in range(_PADS):
            if not (pads >> pad) & 1:
                continue
            # The median of three scans is the pad's count.
            at = pad * _WORDS
            high = counts[slot * _PADS + pad]
            low = counts[((slot - 1) & _SLOT_MASK) * _PADS + pad]
            count = counts[((slot - 2) & _SLOT_MASK) * _PADS + pad]
            if low > high:
                low, high = high, low
            count = low if count < low else high if count > high else count

            # Below, a hand or a wet patch has gone. Above, a spill is spreading: what passes the
            # threshold is for `Presses` to judge.
            offset = count - (words[at + _MEAN] >> _FINE_BITS)
            is_sunk = offset * 2 < 0 - words[at + _HAND_THRESHOLD]
            is_raised = offset * 2 > thresholds[pad] and offset < thresholds[pad]
            words[at + _BELOW_US] = words[at + _BELOW_US] + step_us if is_sunk else 0
            words[at + _ABOVE_US] = words[at + _ABOVE_US] + step_us if is_raised else 0
            visits = words[at + _VISITS]
            if visits and words[at + _BELOW_US] >= _SUNK_US:
                ptr32(self.sunk_from)[pad] = ptr32(self.baselines)[pad]
                ptr32(self.sunk_us)[pad] = now_us
                visits = 0
            if not visits or words[at + _ABOVE_US] >= _RAISED_US:
                words[at + _MEAN] = count << _FINE_BITS
                visits = words[at + _SWING] = words[at + _BELOW_US] = words[at + _ABOVE_US] = 0
            if visits < _LEAST_MEMORY_VISITS or visits * step_us < _MEMORY_US:
                visits += 1
            words[at + _VISITS] = visits

            # The swing is measured downwards, where no hand can add to it.
            offset = (count << _FINE_BITS) - words[at + _MEAN]
            swing = words[at + _SWING] - (words[at + _SWING] >> _SWING_FADE_BITS)
            if 0 - offset > swing + (_SWING_GROWTH << _FINE_BITS) and not is_starting:
                swing += _SWING_GROWTH << _FINE_BITS
            elif 0 - offset > swing:
                swing = 0 - offset
            words[at + _SWING] = swing

            pull = thresholds[pad] * _PULL_SHARE << (_FINE_BITS - _SHARE_BITS)
            if not is_starting:
                offset = pull if offset > pull else 0 - pull if offset < 0 - pull else offset
            words[at + _MEAN] += offset // visits

            # Noise is taken between successive scans, where hum and drift cancel. A step that noise
            # would not make is a spike or a hand: it is left out, or capped while little is known.
            step = high - low
            largest = (noises[pad] * _NOISE_DEVIATIONS >> _NOISE_BITS) + 2
            if largest > _LARGEST_STEP:
                largest = _LARGEST_STEP
            if step <= largest or visits <= _SETTLED_VISITS:
                variance = (step * step if step < largest else largest * largest) << (
                    _FINE_BITS - 1
                )
                words[at + _VARIANCE] += (variance - words[at + _VARIANCE]) // visits
        return pads

    @micropython.viper
    def publish(self, pads: int) -> int:
        """Turns what was learnt of the pads into their baselines, noises and thresholds."""
        words, noises = ptr32(self._words), ptr32(self.noises)
        baselines, thresholds = ptr32(self.baselines), ptr32(self.thresholds)
        noise_floors, wake_counts = ptr32(self.noise_floors), ptr32(self.wake_counts)
        for pad in range(_PADS):
            at = pad * _WORDS
            if not (pads >> pad) & 1 or not words[at + _VISITS]:
                continue
            variance = words[at + _VARIANCE] >> (_FINE_BITS - 2 * _NOISE_BITS)
            noise = noises[pad] + 1
            noises[pad] = noise = (noise + variance // noise) >> 1  # a step of Newton's root
            noise_floor = (noise * _NOISE_DEVIATIONS >> _NOISE_BITS) + 1
            swing = (words[at + _SWING] >> _SHARE_BITS) * _SWING_MARGIN >> _FINE_BITS
            noise_floors[pad] = noise_floor = noise_floor if noise_floor > swing else swing
            threshold = words[at + _HAND_THRESHOLD]
            thresholds[pad] = threshold = threshold if threshold > noise_floor else noise_floor
            wake = threshold * _WAKE_SHARE >> _SHARE_BITS
            baselines[pad] = (words[at + _MEAN] + (1 << (_FINE_BITS - 1))) >> _FINE_BITS
            wake_counts[pad] = baselines[pad] + (wake if wake >= noise_floor else noise_floor - 1)
        return pads
