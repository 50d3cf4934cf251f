"""How far each pad is up, cleared of spikes, and the bar that a hand must pass among the others.

A lone hand must pass its pad's threshold. In a crowd the bar moves both ways: on battery every
hand dims the others, and each is also felt on the pads beside it, whichever those are.
"""

from array import array

from slap_firmware.detector.history import History
from slap_firmware.detector.resting import Resting
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SLOT_MASK = const(255)
_SHARE_BITS = const(8)
_WHOLE = const(256)
_NOISE_BITS = const(4)
_TICKS_MASK = const(0x3FFFFFFF)

_SPARSE_SPAN_US = const(24_000)  # of three scans so sparse, a bounce can leave a slap only one
_BOUNCE_COUNTS = const(4)  # but the scan beside it still feels the hand
_LARGEST_HAND = const(7)  # thresholds: a wet or clipped pad counts for no more than this
_CROSSTALK_SHARE = const(23)  # of the two highest levels, which may be either side of a pad
_DIMMING_COUNTS = const(200)  # the sum of levels that would use up the weakest return path
_DIMMEST_SHARE = const(64)

# Sums over the recent counts of pads that were awake.
_LEVELS = const(0)
_REMOVED = const(1)  # by the median
_OWN_NOISE = const(2)  # the pads' deviations with no hand
_SUMS = const(3)
_NOISE_SPAN_US = const(4000)  # over three scans that span more, hum would pass for noise
_MEMORY_COUNTS = const(4096)  # about a fifth of a second of one hand
_DOUBT_COUNTS = const(128)  # the first few counts prove little
_OWN_NOISE_SHARE = const(128)  # of a deviation, a little more than is summed of plain noise
_NOISY_SHARE = const(17)  # such noise puts false corners all along an approach
_QUIET_SHARE = const(7)


class Levels:
    """As of the last glance, in counts. A pad that is asleep reads 0."""

    def __init__(self, history: History, resting: Resting) -> None:
        self.levels = array("i", [0] * _PADS)  # above the baseline
        self.shelves = array("i", [0] * _PADS)  # the part of a level that is not the next hand's
        self.bars = array("i", [0] * _PADS)
        self._history = history
        self._resting = resting
        self._sums = array("i", [0] * _SUMS)
        self._were_noisy = False

    @micropython.viper
    def measure(self, slot: int, held: int) -> int:
        """Takes the median of three scans. Returns the pads that are above their wake level."""
        history, resting = self._history, self._resting
        counts, wake_counts = ptr16(history.counts), ptr32(resting.wake_counts)
        levels, shelves = ptr32(self.levels), ptr32(self.shelves)
        baselines, noises = ptr32(resting.baselines), ptr32(resting.noises)
        sums, times_us = ptr32(self._sums), ptr32(history.times_us)
        before, after = (slot - 1) & _SLOT_MASK, (slot + 1) & _SLOT_MASK
        span_us = (times_us[after] - times_us[before]) & _TICKS_MASK
        awake = 0
        for pad in range(int(history.pad_count)):
            count = scanned = counts[slot * _PADS + pad]
            if count <= wake_counts[pad] and not levels[pad]:
                continue
            low, high = counts[before * _PADS + pad], counts[after * _PADS + pad]
            if low > high:
                low, high = high, low
            if count < low:
                count = low
            elif count > high:
                beside = high - baselines[pad]
                is_bounce = beside >= _BOUNCE_COUNTS and (count - high) * 2 > beside
                if not (is_bounce and span_us > _SPARSE_SPAN_US):
                    count = high
            level = 0
            if count > wake_counts[pad]:
                awake |= 1 << pad
                level = count - baselines[pad]
                if span_us <= _NOISE_SPAN_US:
                    removed = scanned - count if scanned > count else count - scanned
                    # The centre's step alternates, so it leaves the scans either side alike.
                    sums[_REMOVED] += removed if removed < high - low else high - low
                    sums[_OWN_NOISE] += noises[pad]
                    sums[_LEVELS] += level
            levels[pad] = level
            if level < shelves[pad] and not (held >> pad) & 1:
                shelves[pad] = level
        if sums[_LEVELS] + sums[_REMOVED] > _MEMORY_COUNTS:
            for word in range(_SUMS):
                sums[word] >>= 1
        return awake

    def shelve(self, pad: int, level: int) -> None:
        """The next hand must rise from here. On a free pad, the shelf sinks with the level."""
        self.shelves[pad] = level

    def absorb_shelf(self, pad: int) -> None:
        self._resting.raise_baseline(pad, self.shelves[pad])
        self.levels[pad] -= self.shelves[pad]
        self.shelves[pad] = 0

    def are_noisy(self) -> bool:
        """Whether hands have lately brought enough noise to cost milliseconds."""
        limit = _QUIET_SHARE if self._were_noisy else _NOISY_SHARE
        self._were_noisy = self.hand_noise() > limit
        return self._were_noisy

    @micropython.viper
    def hand_noise(self) -> int:
        """The noise that hands have lately brought with them, as a share of their level.

        It is what the median took out, beyond what it takes out of a bare pad.
        """
        sums = ptr32(self._sums)
        excess = sums[_REMOVED] - (sums[_OWN_NOISE] * _OWN_NOISE_SHARE >> _SHARE_BITS + _NOISE_BITS)
        return (excess << _SHARE_BITS) // (sums[_LEVELS] + _DOUBT_COUNTS) if excess > 0 else 0

    @micropython.viper
    def set_bars(self, pads: int) -> int:
        resting = self._resting
        levels, thresholds = ptr32(self.levels), ptr32(resting.thresholds)
        total = highest = second = pad = 0
        while pads >> pad:
            level = levels[pad]
            if level > thresholds[pad] * _LARGEST_HAND:
                level = thresholds[pad] * _LARGEST_HAND
            total += level
            if level > highest:
                second, highest = highest, level
            elif level > second:
                second = level
            pad += 1
        crosstalk = (highest + second) * _CROSSTALK_SHARE >> _SHARE_BITS
        dimmed = _WHOLE - (total << _SHARE_BITS) // _DIMMING_COUNTS
        if dimmed < _DIMMEST_SHARE:
            dimmed = _DIMMEST_SHARE

        bars, gains = ptr32(self.bars), ptr32(resting.gains)
        noise_floors = ptr32(resting.noise_floors)
        while pad:
            pad -= 1
            bar = (thresholds[pad] * dimmed + crosstalk * gains[pad] + (_WHOLE >> 1)) >> _SHARE_BITS
            bars[pad] = bar if bar > noise_floors[pad] else noise_floors[pad]
        return crosstalk
