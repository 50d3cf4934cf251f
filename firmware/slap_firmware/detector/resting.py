"""What each pad reads with no hand on it: its baseline, noise, threshold and health.

None of this is urgent, so the pads take turns, and each is visited every 8 ms or every scan.
"""

from array import array

from slap_firmware.detector.history import History
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SLOTS = const(128)
_SLOT_MASK = const(127)
_TICKS_MASK = const(0x3FFFFFFF)

_PAD_OK = const(0)
_PAD_SHORTED = const(1)
_PAD_OPEN = const(2)
_PAD_FROZEN = const(3)

# At 2 counts a pF, the smallest hand rests at about 33 counts and the largest, hovering at
# 20 mm, gives 9. A calibrated pad keeps the same proportion to its own smallest hand.
_DEFAULT_HAND_COUNTS = const(33)
_THRESHOLD_IN_32NDS = const(17)

_MEMORY_VISITS = const(256)  # the baseline and the noise average over 2 s
_SPARSE_STEP_US = const(20_000)  # with visits this far apart, a quarter as many span as long
_SETTLED_VISITS = const(32)  # until then, the baseline is a plain mean
_SUNK_VISITS = const(5)  # 40 ms below the baseline is longer than half a cycle of hum
_BROKEN_US = const(2_000_000)  # a clipped slap is over sooner
_FROZEN_US = const(8_000_000)
_LONGEST_STEP_US = const(64_000)  # a gap between scans is no evidence of anything
_NEVER = const(0x10000)  # above any count

# One pad's words. Levels are in 1/4096 of a count, so that slow averages do not stall.
_FINE = const(12)
_MEAN = const(0)
_DIP = const(1)  # the deepest recent swing below the mean
_VARIANCE = const(2)
_VISITS = const(3)
_SUNK = const(4)
_VISITED_US = const(5)
_LAST_COUNT = const(6)
_SUSPICION = const(7)  # the health that the latest counts suggest
_SUSPECTED_US = const(8)
_LEAST_THRESHOLD = const(9)
_MEMORY = const(10)  # how many visits the averages span
_WORDS = const(11)


class Resting:
    def __init__(
        self, history: History, hand_counts: "list[int]", ceiling: int, floor: int
    ) -> None:
        self.baselines = array("i", [0] * _PADS)
        self.thresholds = array("i", [0] * _PADS)
        self.noises = array("i", [0] * _PADS)  # standard deviations, in 1/16 of a count
        self.healths = array("i", [_PAD_OK] * _PADS)
        self.wake_counts = array("i", [_NEVER] * _PADS)  # above this, a hand may be near
        self.gains = array("i", [32] * _PADS)  # in 1/32 of an uncalibrated pad's
        self._counts = history.counts
        self._ceiling = ceiling
        self._floor = floor
        self._words = array("i", [0] * (_PADS * _WORDS))
        for pad, counts in enumerate(hand_counts):
            counts = counts or _DEFAULT_HAND_COUNTS
            self.gains[pad] = min(32, counts * 32 // _DEFAULT_HAND_COUNTS)
            least = max(2, (counts * _THRESHOLD_IN_32NDS + 16) // 32)
            self._words[pad * _WORDS + _LEAST_THRESHOLD] = least

    def forget(self, pad: int) -> None:
        """Takes whatever the pad reads next as its baseline."""
        self._words[pad * _WORDS + _VISITS] = 0
        self.wake_counts[pad] = _NEVER

    def finish_start_up(self, pad: int) -> None:
        """A pad that has looked broken from the start needs no further proof."""
        suspicion = self._words[pad * _WORDS + _SUSPICION]
        if suspicion != _PAD_FROZEN and self._words[pad * _WORDS + _VISITS] == 0:
            self.healths[pad] = suspicion

    @micropython.viper
    def check_health(self, pad: int, slot: int, now_us: int) -> bool:
        """True when the pad's latest counts are fit to learn from."""
        counts = ptr16(self._counts)
        words = ptr32(self._words)
        healths = ptr32(self.healths)
        at = pad * _WORDS
        count = counts[pad * _SLOTS + slot]
        before = counts[pad * _SLOTS + ((slot - 1) & _SLOT_MASK)]

        suspicion = _PAD_OK
        if count == 0 or count >= int(self._ceiling):
            suspicion = _PAD_SHORTED
        elif count < int(self._floor):
            suspicion = _PAD_OPEN
        elif count == before and count == words[at + _LAST_COUNT]:
            suspicion = _PAD_FROZEN
        words[at + _LAST_COUNT] = count

        step_us = (now_us - words[at + _VISITED_US]) & _TICKS_MASK
        words[at + _VISITED_US] = now_us
        if step_us > _LONGEST_STEP_US:
            step_us = _LONGEST_STEP_US
        words[at + _MEMORY] = _MEMORY_VISITS if step_us < _SPARSE_STEP_US else _MEMORY_VISITS >> 2
        previous = words[at + _SUSPICION]
        if suspicion != previous:
            words[at + _SUSPICION] = suspicion
            words[at + _SUSPECTED_US] = 0
        elif words[at + _SUSPECTED_US] < (_FROZEN_US if suspicion == _PAD_FROZEN else _BROKEN_US):
            words[at + _SUSPECTED_US] += step_us
        else:
            healths[pad] = suspicion

        if suspicion == _PAD_SHORTED or suspicion == _PAD_OPEN:
            if healths[pad] == suspicion:
                self.forget(pad)  # once mended, it may rest at another level
            return False
        if healths[pad] != suspicion:
            healths[pad] = _PAD_OK
        return previous != _PAD_SHORTED and previous != _PAD_OPEN  # or older counts may be bad

    @micropython.viper
    def learn(self, pad: int, slot: int):  # type: ignore[no-untyped-def]
        """Updates the baseline, noise and threshold of a pad that no hand is holding."""
        counts = ptr16(self._counts)
        words = ptr32(self._words)
        noises = ptr32(self.noises)
        at = pad * _WORDS
        newest = counts[pad * _SLOTS + slot]
        middle = counts[pad * _SLOTS + ((slot - 1) & _SLOT_MASK)]
        median = counts[pad * _SLOTS + ((slot - 2) & _SLOT_MASK)]
        low = newest if newest < middle else middle
        high = newest + middle - low
        if median < low:
            median = low
        elif median > high:
            median = high

        # Well below the baseline for a while: a hand was there when it was learnt, and has gone.
        offset = (median << _FINE) - words[at + _MEAN]
        if offset < 0 - (words[at + _LEAST_THRESHOLD] << (_FINE - 1)) - (noises[pad] << 8):
            words[at + _SUNK] += 1
        else:
            words[at + _SUNK] = 0
        if words[at + _SUNK] == _SUNK_VISITS or words[at + _VISITS] == 0:
            words[at + _MEAN] = median << _FINE
            words[at + _DIP] = 0
            words[at + _VISITS] = 0
            offset = 0
        visits = words[at + _VISITS] + 1
        if visits > words[at + _MEMORY]:
            visits = words[at + _MEMORY]
        words[at + _VISITS] = visits

        # Hum and noise swing both ways and a hand only one, so a rise counts for no more than
        # the pad has lately dipped. A hovering hand then takes many seconds to be absorbed.
        dip = words[at + _DIP]
        dip -= dip >> 6
        if 0 - offset > dip:
            dip = 0 - offset
        words[at + _DIP] = dip
        if visits > _SETTLED_VISITS and offset > dip + (1 << _FINE):
            offset = dip + (1 << _FINE)
        words[at + _MEAN] += offset // visits

        # Noise is taken between successive scans, where hum and drift cancel. A step of over four
        # deviations is a spike or a hand: it is left out, or only capped while little is known.
        noise = noises[pad]
        step = high - low
        largest = (noise >> 2) + 2 if noise < 1000 else 255
        if step <= largest or visits <= _SETTLED_VISITS:
            if step > largest:
                step = largest
            variance = words[at + _VARIANCE]
            words[at + _VARIANCE] = variance + ((step * step << (_FINE - 1)) - variance) // visits
        noise += 1
        noise = (noise + (words[at + _VARIANCE] >> (_FINE - 8)) // noise) >> 1  # Newton's root
        noises[pad] = noise

        threshold = words[at + _LEAST_THRESHOLD]
        if threshold < (noise + 3) >> 2:
            threshold = (noise + 3) >> 2
        if threshold < (dip + (dip >> 1)) >> _FINE:
            threshold = (dip + (dip >> 1)) >> _FINE
        baseline = (words[at + _MEAN] + (1 << (_FINE - 1))) >> _FINE
        ptr32(self.baselines)[pad] = baseline
        ptr32(self.thresholds)[pad] = threshold
        ptr32(self.wake_counts)[pad] = baseline + (threshold * 3 >> 2)
