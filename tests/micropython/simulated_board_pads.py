"""The world outside the simulated chip: time, and the capacitance on each GPIO.

Only integers are used, so a scan of these pads can run under `heap_lock()`.
"""

_PLATE_FF_UM = 62_000_000  # a 70 cm² hand: femtofarads at a gap of one micrometre
_BODY_FF = 120_000
_COVER_UM = 1000
_SETTLE_UM = 900  # the hand flattens by this much after it stops
_SETTLE_US = 10_000
_LANDING_UM_PER_US = 2
_FAR_US = 150_000


class Clock:
    """Moves only when the firmware does something that takes time on a real chip."""

    def __init__(self, start_us):
        self.start_us = start_us
        self.ns = 0

    def ticks_us(self):
        return (self.start_us + self.ns // 1000) & 0x3FFFFFFF


class Pads:
    def __init__(self, clock, gpios, noise_ff=600):
        self._clock = clock
        self._hands = []
        self._random = 1
        self.noise_ff = noise_ff
        self.idle_ff = {gpio: 28_000 + 1300 * pad for pad, gpio in enumerate(gpios)}
        self.shorted = set()

    def add_hand(self, gpio, contact_us, hold_us):
        """`contact_us` counts from the start of the simulation."""
        now_us = self._clock.ns // 1000
        self._hands = [hand for hand in self._hands if hand[2] + _FAR_US > now_us]
        self._hands.append((gpio, contact_us, contact_us + hold_us))

    def femtofarads(self, gpio):
        total = self.idle_ff[gpio] + self._noise_ff()
        for hand in self._hands:
            if hand[0] == gpio:
                total += _hand_ff(self._clock.ns // 1000, hand[1], hand[2])
        return total

    def _noise_ff(self):
        self._random = self._random * 48271 % 0x7FFFFFFF
        return (self._random % 1024 + (self._random >> 12) % 1024 - 1023) * self.noise_ff // 1023


def _hand_ff(now_us, contact_us, lift_us):
    """A parallel plate that falls, stops dead, settles and lifts, in series with the body."""
    if now_us < contact_us:
        gap_um = _SETTLE_UM + (contact_us - now_us) * _LANDING_UM_PER_US
    else:
        gap_um = _SETTLE_UM * _SETTLE_US**2 // (_SETTLE_US + now_us - contact_us) ** 2
        gap_um += max(0, now_us - lift_us)
    plate_ff = _PLATE_FF_UM // (_COVER_UM + gap_um)
    return plate_ff * _BODY_FF // (plate_ff + _BODY_FF)
