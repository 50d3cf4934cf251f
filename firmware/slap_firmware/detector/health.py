"""Tells a shorted, open or frozen pad from a working one."""

from array import array

from slap_firmware.detector.history import History
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)

_PAD_OK = const(0)
_PAD_SHORTED = const(1)
_PAD_OPEN = const(2)
_PAD_FROZEN = const(3)

_BROKEN_US = const(2_000_000)  # a clipped slap is over sooner
_FROZEN_US = const(8_000_000)
# In 1/16 of a count. A quiet pad that lies between two counts flickers less than this, and may
# stop. A noisier one cannot hold one count for seconds.
_LIVELY_NOISE = const(9)
_LONGEST_SILENCE_US = const(100_000)  # a gap between scans is no evidence of anything

# One pad's words.
_LAST_COUNT = const(0)
_SUSPICION = const(1)  # the health that the latest counts suggest
_SUSPECTED_US = const(2)
_WORDS = const(3)


class Health:
    def __init__(self, history: History, noises: "array[int]", ceiling: int, floor: int) -> None:
        self.reports = array("i", [_PAD_OK] * _PADS)
        self.faulty = 0  # the pads that are reported
        self.broken = 0  # those of them that are shorted or open
        self._history = history
        self._noises = noises
        self._ceiling = ceiling
        self._floor = floor
        self._checked_us = 0
        self._words = array("i", [0] * (_PADS * _WORDS))

    def believe_suspicions(self, listening: int) -> None:
        """A pad that has looked broken from the start needs no further proof."""
        for pad in range(self._history.pad_count):
            if not listening >> pad & 1:
                self.reports[pad] = self._words[pad * _WORDS + _SUSPICION]

    @micropython.viper
    def check(self, slot: int) -> int:
        """Returns the pads whose latest counts can be taken for a capacitance."""
        history = self._history
        counts, noises = ptr16(history.counts), ptr32(self._noises)
        words, reports = ptr32(self._words), ptr32(self.reports)
        ceiling, floor = int(self._ceiling), int(self._floor)
        now_us = ptr32(history.times_us)[slot]
        step_us = (now_us - int(self._checked_us)) & _TICKS_MASK
        self._checked_us = now_us
        if step_us > _LONGEST_SILENCE_US:
            step_us = _LONGEST_SILENCE_US
        usable = faulty = broken = 0
        for pad in range(int(history.pad_count)):
            at = pad * _WORDS
            count = counts[slot * _PADS + pad]
            previous = words[at + _SUSPICION]
            suspicion = _PAD_OK
            if count == 0 or count >= ceiling:
                suspicion = _PAD_SHORTED
            elif count < floor:
                suspicion = _PAD_OPEN
            elif count == words[at + _LAST_COUNT]:
                is_lively = previous == _PAD_FROZEN or noises[pad] >= _LIVELY_NOISE
                if is_lively and count == counts[((slot - 1) & _SLOT_MASK) * _PADS + pad]:
                    suspicion = _PAD_FROZEN
            words[at + _LAST_COUNT] = count

            if suspicion != previous:
                words[at + _SUSPICION] = suspicion
                words[at + _SUSPECTED_US] = 0
            elif not suspicion | reports[pad]:
                usable |= 1 << pad
                continue
            elif words[at + _SUSPECTED_US] < (
                _FROZEN_US if suspicion == _PAD_FROZEN else _BROKEN_US
            ):
                words[at + _SUSPECTED_US] += step_us
            else:
                reports[pad] = suspicion

            if suspicion == _PAD_SHORTED or suspicion == _PAD_OPEN:
                broken |= 1 << pad if reports[pad] else 0
            else:
                if reports[pad] != suspicion:
                    reports[pad] = _PAD_OK
                if previous != _PAD_SHORTED and previous != _PAD_OPEN:  # or older counts may be bad
                    usable |= 1 << pad
            faulty |= 1 << pad if reports[pad] else 0
        self.faulty = faulty
        self.broken = broken
        return usable
