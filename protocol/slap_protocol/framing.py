"""Octet-stuffed frames with FCS-16, as in RFC 1662.

`FrameWriter` and `FrameReader` work in fixed buffers and never allocate, for the board. The host
takes bytes in bulk, with `splitter`.
"""

from array import array

from slap_protocol.portable import const, micropython, ptr8, ptr16

FLAG = const(0x7E)
MAX_PAYLOAD = const(60)
_ESCAPE = const(0x7D)
FLIP = const(0x20)
FCS_SIZE = const(2)
MAX_BODY = const(MAX_PAYLOAD + FCS_SIZE)
GOOD_FCS = const(0x0F47)  # what fcs16 gives over a payload followed by its own FCS

# FrameReader's state, kept in an array so that viper can reach it.
_LENGTH = const(0)
_ESCAPED = const(1)
_POSITION = const(2)


def _fcs_of_byte(fcs: int) -> int:
    for _ in range(8):
        fcs = (fcs >> 1) ^ 0x8408 if fcs & 1 else fcs >> 1
    return fcs


_FCS_TABLE = array("H", [_fcs_of_byte(byte) for byte in range(256)])


@micropython.viper
def fcs16(buffer: object, length: int) -> int:
    data = ptr8(buffer)
    table = ptr16(_FCS_TABLE)
    fcs = 0xFFFF
    for i in range(length):
        fcs = (fcs >> 8) ^ table[(fcs ^ data[i]) & 0xFF]
    return fcs ^ 0xFFFF


def longest_frame(payload_size: int) -> int:
    """The bytes on the wire if every one needs escaping."""
    return 2 * (payload_size + FCS_SIZE) + 2


@micropython.viper
def _stuff(body: object, length: int, frame: object, escape_below: int) -> int:
    source = ptr8(body)
    out = ptr8(frame)
    out[0] = FLAG
    size = 1
    for i in range(length):
        byte = source[i]
        if byte < escape_below or byte == FLAG or byte == _ESCAPE:
            out[size] = _ESCAPE
            size += 1
            byte ^= FLIP
        out[size] = byte
        size += 1
    out[size] = FLAG
    return size + 1


class FrameWriter:
    """Pack a message into `payload`, call `seal`, and send that many bytes of `frame`."""

    def __init__(self, escape_controls: bool = False) -> None:
        self.payload = bytearray(MAX_BODY)
        self.frame = bytearray(longest_frame(MAX_PAYLOAD))
        self._escape_below = 0x20 if escape_controls else 0

    def seal(self, length: int) -> int:
        payload = self.payload
        fcs = fcs16(payload, length)
        payload[length] = fcs & 0xFF
        payload[length + 1] = fcs >> 8
        return _stuff(payload, length + FCS_SIZE, self.frame, self._escape_below)


def encode(payload: bytes, escape_controls: bool = False) -> bytes:
    if len(payload) > MAX_PAYLOAD:
        raise ValueError("payload too long for a frame")
    writer = FrameWriter(escape_controls)
    writer.payload[: len(payload)] = payload
    return bytes(writer.frame[: writer.seal(len(payload))])


@micropython.viper
def _unstuff(received: object, count: int, body: object, progress: object) -> int:
    """Reads on to the next flag and returns the body's length, or -1 when the bytes run out."""
    data = ptr8(received)
    out = ptr8(body)
    state = ptr16(progress)
    length = state[_LENGTH]
    for i in range(state[_POSITION], count):
        byte = data[i]
        if byte == FLAG:
            if state[_ESCAPED] or length > MAX_BODY:
                length = 0
            state[_LENGTH] = 0
            state[_ESCAPED] = 0
            state[_POSITION] = i + 1
            return length
        if byte == _ESCAPE and not state[_ESCAPED]:
            state[_ESCAPED] = FLIP
        elif length <= MAX_BODY:
            out[length] = byte ^ state[_ESCAPED]
            state[_ESCAPED] = 0
            length += 1
    state[_LENGTH] = length
    state[_POSITION] = 0
    return -1


class FrameReader:
    def __init__(self) -> None:
        self.payload = bytearray(MAX_BODY + 1)  # the spare byte marks a frame as too long
        self._state = array("H", [0, 0, 0])

    def next_payload(self, received: bytes | bytearray, count: int) -> int:
        """The length of the next sound payload. Call again with the same bytes until it is 0."""
        while True:
            length = _unstuff(received, count, self.payload, self._state)
            if length < 0:
                return 0
            if length > FCS_SIZE and fcs16(self.payload, length) == GOOD_FCS:
                return length - FCS_SIZE
