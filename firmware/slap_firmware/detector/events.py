"""Holds each event back until no earlier one can turn up.

Every event waits a fixed delay. One that is found later than that is stamped as if it had been
found in time, and is that much less sure. So the watermark is simply the time of the last scan
judged, less the delay, and no pad can hold it up.
"""

from array import array

from slap_protocol.portable import const, micropython, ptr32

_TICKS_MASK = const(0x3FFFFFFF)
_HALF_A_LAP_US = const(0x20000000)
_LONGEST_UNCERTAINTY_US = const(1_000_000)

_CAPACITY = const(64)  # a caller that pops after each scan never has more than three a pad
_WORDS = const(4)  # is_hit, pad, device_us, uncertainty_us
_PAD = const(1)
_DEVICE_US = const(2)
_UNCERTAINTY_US = const(3)


class Events:
    """Latest first, so that the next one out is at the end and popping moves nothing."""

    def __init__(self) -> None:
        self.count = 0
        self.ready = 0  # how many, from the end, the watermark has passed
        self.watermark_us = 0
        """As the caller may last have seen it. Nothing is added before it."""
        self._words = array("i", [0] * (_CAPACITY * _WORDS))

    @micropython.viper
    def add(self, is_hit: int, pad: int, device_us: int, uncertainty_us: int) -> bool:
        """False when there is no room, and the event must be offered again."""
        words = ptr32(self._words)
        count = int(self.count)
        held_back = count - int(self.ready)
        if count == _CAPACITY:
            return False
        from_us = int(self.watermark_us)
        late_us = (from_us - device_us) & _TICKS_MASK
        if late_us < _HALF_A_LAP_US:
            device_us = from_us
            uncertainty_us += late_us
        ahead_us, at = (device_us - from_us) & _TICKS_MASK, 0
        while at < held_back * _WORDS:
            later_us = ((words[at + _DEVICE_US] - from_us) & _TICKS_MASK) - ahead_us
            if later_us <= 0:
                break
            if words[at + _PAD] == pad and words[at] | is_hit <= 1:  # hits and releases alternate
                device_us = words[at + _DEVICE_US]
                uncertainty_us += later_us
                break
            at += _WORDS
        if uncertainty_us > _LONGEST_UNCERTAINTY_US:
            uncertainty_us = _LONGEST_UNCERTAINTY_US
        word = count * _WORDS
        while word > at:
            word -= 1
            words[word + _WORDS] = words[word]
        words[at] = is_hit
        words[at + _PAD] = pad
        words[at + _DEVICE_US] = device_us
        words[at + _UNCERTAINTY_US] = uncertainty_us
        self.count = count + 1
        return True

    @micropython.viper
    def let_out(self, until_us: int) -> int:
        """Moves the watermark on."""
        count = int(self.count)
        held_back = count - int(self.ready)
        if held_back:
            words, from_us = ptr32(self._words), int(self.watermark_us)
            advance_us = (until_us - from_us) & _TICKS_MASK
            while held_back:
                next_us = words[(held_back - 1) * _WORDS + _DEVICE_US]
                if (next_us - from_us) & _TICKS_MASK > advance_us:
                    break
                held_back -= 1
            self.ready = count - held_back
        self.watermark_us = until_us
        return held_back

    @micropython.viper
    def pop(self, event: object) -> bool:
        if not self.ready:
            return False
        self.ready = int(self.ready) - 1
        self.count = last = int(self.count) - 1
        words, out = ptr32(self._words), ptr32(event)
        for word in range(_WORDS):
            out[word] = words[last * _WORDS + word]
        return True
