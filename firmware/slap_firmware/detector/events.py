"""The events that have been found but not yet handed out, sorted by time."""

from array import array

from slap_protocol.portable import const, micropython, ptr32

_TICKS_MASK = const(0x3FFFFFFF)
_HALF_LAP = const(0x20000000)

_CAPACITY = const(64)  # a caller that pops after each scan never has more than two a pad
_WORDS = const(4)  # is_hit, pad, device_us, uncertainty_us
_DEVICE_US = const(2)


class Events:
    """Latest first, so that the next one out is at the end and popping moves nothing."""

    def __init__(self) -> None:
        self._words = array("i", [0] * (_CAPACITY * _WORDS))
        self._count = 0
        self._held_back = 0  # how many, from the start, are still later than the watermark

    @micropython.viper
    def add(self, is_hit: int, pad: int, device_us: int, uncertainty_us: int) -> bool:
        """False when there is no room, and the caller must offer the event again."""
        words = ptr32(self._words)
        count = int(self._count)
        if count == _CAPACITY:
            return False
        held_back = int(self._held_back)
        place = 0
        while place < held_back * _WORDS:
            if (device_us - words[place + _DEVICE_US]) & _TICKS_MASK < _HALF_LAP:
                break
            place += _WORDS
        word = count * _WORDS
        while word > place:
            word -= 1
            words[word + _WORDS] = words[word]
        words[place] = is_hit
        words[place + 1] = pad
        words[place + 2] = device_us
        words[place + 3] = uncertainty_us
        self._count = count + 1
        self._held_back = held_back + 1
        return True

    @micropython.viper
    def ripen(self, now_us: int, delay_us: int) -> int:
        """Lets out the events that are `delay_us` old. Returns how many can be popped."""
        words = ptr32(self._words)
        held_back = int(self._held_back)
        while held_back:
            if (now_us - words[(held_back - 1) * _WORDS + _DEVICE_US]) & _TICKS_MASK < delay_us:
                break
            held_back -= 1
        self._held_back = held_back
        return int(self._count) - held_back

    def is_empty(self) -> bool:
        return self._count == 0

    def pop(self, event: "array[int]") -> bool:
        if self._count == self._held_back:
            return False
        self._count -= 1
        for word in range(_WORDS):
            event[word] = self._words[self._count * _WORDS + word]
        return True
