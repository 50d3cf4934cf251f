"""Octet-stuffed frames with FCS-16, as in RFC 1662.

`FrameWriter` and `FrameReader` work in fixed buffers and never allocate, for the board.
`FrameSplitter` takes bytes in bulk, for the host.
"""

from array import array

from slap_protocol.portable import const, micropython, ptr8, ptr16

FLAG = const(0x7E)
MAX_PAYLOAD = const(60)
_ESCAPE = const(0x7D)
_FLIP = const(0x20)
_FCS_SIZE = const(2)
_MAX_BODY = const(MAX_PAYLOAD + _FCS_SIZE)
_GOOD_FCS = const(0x0F47)  # what fcs16 gives over a payload followed by its own FCS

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
    return 2 * (payload_size + _FCS_SIZE) + 2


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
            byte ^= _FLIP
        out[size] = byte
        size += 1
    out[size] = FLAG
    return size + 1


class FrameWriter:
    """Pack a message into `payload`, call `seal`, and send that many bytes of `frame`."""

    def __init__(self, escape_controls: bool = False) -> None:
        self.payload = bytearray(_MAX_BODY)
        self.frame = bytearray(longest_frame(MAX_PAYLOAD))
        self._escape_below = 0x20 if escape_controls else 0

    def seal(self, length: int) -> int:
        payload = self.payload
        fcs = fcs16(payload, length)
        payload[length] = fcs & 0xFF
        payload[length + 1] = fcs >> 8
        return _stuff(payload, length + _FCS_SIZE, self.frame, self._escape_below)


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
            if state[_ESCAPED] or length > _MAX_BODY:
                length = 0
            state[_LENGTH] = 0
            state[_ESCAPED] = 0
            state[_POSITION] = i + 1
            return length
        if byte == _ESCAPE and not state[_ESCAPED]:
            state[_ESCAPED] = _FLIP
        elif length <= _MAX_BODY:
            out[length] = byte ^ state[_ESCAPED]
            state[_ESCAPED] = 0
            length += 1
    state[_LENGTH] = length
    state[_POSITION] = 0
    return -1


class FrameReader:
    def __init__(self) -> None:
        self.payload = bytearray(_MAX_BODY + 1)  # the spare byte marks a frame as too long
        self._state = array("H", [0, 0, 0])

    def next_payload(self, received: bytes | bytearray, count: int) -> int:
        """The length of the next sound payload. Call again with the same bytes until it is 0."""
        while True:
            length = _unstuff(received, count, self.payload, self._state)
            if length < 0:
                return 0
            if length > _FCS_SIZE and fcs16(self.payload, length) == _GOOD_FCS:
                return length - _FCS_SIZE


def _unescape(stuffed: bytes) -> bytes:
    first, *rest = stuffed.split(b"\x7d")
    if not all(rest):
        return b""  # an aborted frame, or two escapes in a row, which no sender makes
    return first + b"".join([bytes([piece[0] ^ _FLIP]) + piece[1:] for piece in rest])


class FrameSplitter:
    def __init__(self) -> None:
        self.rejected = 0  # damaged frames, and stretches of text between frames
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The sound payloads that `data` completes."""
        bodies = (self._unfinished + data).split(b"\x7e")
        # Longer than any frame is enough to be rejected, so endless text costs no memory.
        self._unfinished = bodies.pop()[: 2 * _MAX_BODY + 1]
        payloads = []
        for body in bodies:
            if not body:
                continue
            if b"\x7d" in body:
                body = _unescape(body)
            length = len(body)
            if _FCS_SIZE < length <= _MAX_BODY and fcs16(body, length) == _GOOD_FCS:
                payloads.append(body[:-_FCS_SIZE])
            else:
                self.rejected += 1
        return payloads
