"""Finds the sound frames in a stream of bytes, in bulk. It allocates, so it is for the host."""

import binascii

from slap_protocol.framing import FCS_SIZE, FLIP, GOOD_FCS, MAX_BODY, fcs16

# FCS-16 is CRC-CCITT with each byte's bits in the other order, and CPython has that one in C.
_crc_ccitt = getattr(binascii, "crc_hqx", None)
_MIRRORED = bytes([sum([(byte >> bit & 1) << 7 - bit for bit in range(8)]) for byte in range(256)])
_GOOD_CRC_CCITT = 0x1D0F


def _is_sound(body: bytes) -> bool:
    if _crc_ccitt:
        return bool(_crc_ccitt(body.translate(_MIRRORED), 0xFFFF) == _GOOD_CRC_CCITT)
    return fcs16(body, len(body)) == GOOD_FCS


def _unescape(stuffed: bytes) -> bytes:
    first, *rest = stuffed.split(b"\x7d")
    if not all(rest):
        return b""  # an aborted frame, or two escapes in a row, which no sender makes
    return first + b"".join([bytes([piece[0] ^ FLIP]) + piece[1:] for piece in rest])


class FrameSplitter:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The sound payloads that `data` completes."""
        bodies = (self._unfinished + data).split(b"\x7e")
        # Longer than any frame is enough to be rejected, so endless text costs no memory.
        self._unfinished = bodies.pop()[: 2 * MAX_BODY + 1]
        payloads = []
        for body in bodies:
            if not body:
                continue
            if b"\x7d" in body:
                body = _unescape(body)
            if FCS_SIZE < len(body) <= MAX_BODY and _is_sound(body):
                payloads.append(body[:-FCS_SIZE])
        return payloads
