"""Arithmetic on counters that wrap at 2^30: the board's microsecond clock and sequence numbers.

No intermediate value leaves MicroPython's 31-bit small integers, so nothing here allocates.
"""

from slap_protocol.portable import const, micropython

BITS = const(30)
MASK = const(0x3FFFFFFF)
_HALF = const(0x20000000)


@micropython.viper
def diff(later: int, earlier: int) -> int:
    """`later - earlier`, for two values less than half a lap apart."""
    ahead = (later - earlier) & MASK
    return ahead if ahead < _HALF else ahead - MASK - 1


@micropython.viper
def add(ticks: int, delta: int) -> int:
    if delta > 0:
        delta = delta - MASK - 1  # the same modulo 2^30, and the sum cannot overflow
    return (ticks + delta) & MASK


def widen(laps: int, ticks: int) -> int:
    """A time that never wraps. For the host only: on the board the result would allocate."""
    return laps << BITS | ticks
