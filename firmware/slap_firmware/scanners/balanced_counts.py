"""The `balanced` scanner's circuit and arithmetic. No hardware, so the host imports it too.

A stray current speeds a pad's rise as it slows its fall. The two rates add up to the same whatever
the current, so the harmonic mean of the two times follows the capacitance alone.
"""

from array import array

from slap_protocol.portable import const, micropython, ptr16

RAIL_OHMS = const(220_000)  # from the rail to each pad
SERIES_OHMS = const(10_000)  # from each pad to its pin
CENTRE_OHMS = const(3300)  # each half of the divider, which halves the centre's step

PERIOD_US = const(550)  # a scan waits its turn, so the samples are evenly spaced
# 140 pF (a 50 pF pad under the largest hand) crosses three quarters of the supply in 43 µs.
WINDOW_NS = const(60_000)
SETTLE_NS = const(12_000)  # between the windows: over eight times 10 kΩ × 140 pF
# From the release for the rise to the release for the fall. A scan is stamped midway.
FALL_AFTER_NS = const(WINDOW_NS + SETTLE_NS)
# An estimate: 15 cycles of the board's own code and 14 for the register read, at 240 MHz. The
# window is then 495 passes. A chip so quick that it meets the cap has a shorter window.
PASS_NS = const(121)
MAX_PASSES = const(511)  # what nine steps of bisection span
BARE_PIN_COUNTS = const(20)  # 10 pF: more than a pin and its resistors, less than any pad
COUNT_NS = const(76)  # half a picofarad: 220 kΩ × 0.5 pF × ln 2
# Hum or static can stop a fall, but not for two whole cycles of the mains. A resistor to 3V3 does.
STUCK_SCANS = const(73)

_DIFFERENCE_ZERO = const(0x8000)  # as in `messages`: a constant is only inlined in its own module
_SCALE_BITS = const(10)
_HALF = const(1 << _SCALE_BITS - 1)


class BalancedCounts:
    """Put each pad's `rises` and `falls` here, then call `combine`.

    Each is the number of passes for which the pad still read its starting level: `passes` if it
    never crossed. A pad that has not fallen for `STUCK_SCANS` reads the ceiling, as a short does.
    """

    def __init__(self, pad_count: int, pass_ns: int = PASS_NS) -> None:
        self.passes = min(MAX_PASSES, WINDOW_NS // pass_ns)
        self.rises = array("H", [0] * pad_count)
        self.falls = array("H", [0] * pad_count)
        self.scans_unfallen = array("H", [0] * pad_count)
        self._pad_count = pad_count
        self._scale = (pass_ns << _SCALE_BITS) // COUNT_NS
        self.ceiling = (self.passes * self._scale + _HALF) >> _SCALE_BITS

    @micropython.viper
    def combine(self, counts_out: object, differences_out: object) -> int:
        counts = ptr16(counts_out)
        differences = ptr16(differences_out)
        rises = ptr16(self.rises)
        falls = ptr16(self.falls)
        scans_unfallen = ptr16(self.scans_unfallen)
        passes = int(self.passes)
        scale = int(self._scale)
        for pad in range(int(self._pad_count)):
            rise = rises[pad]
            fall = falls[pad]
            count = 0
            if rise + fall:
                count = (rise * fall * scale // (rise + fall) * 2 + _HALF) >> _SCALE_BITS
            if (rise == passes or fall == passes) and count < BARE_PIN_COUNTS:
                count = int(self.ceiling)  # a short holds the pad at one level: no broken wire
            if fall != passes:
                scans_unfallen[pad] = 0
            elif scans_unfallen[pad] < STUCK_SCANS:
                scans_unfallen[pad] += 1
            else:
                count = int(self.ceiling)
            counts[pad] = count
            differences[pad] = _DIFFERENCE_ZERO + (((fall - rise) * scale + _HALF) >> _SCALE_BITS)
        return 0
