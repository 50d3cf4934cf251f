"""The GPIO block, as ESP-IDF's gpio_reg.h describes it, and the kit's circuit on its pins.

The offsets and the circuit's values are written out again here, so that a wrong one in the
firmware is an error. A released pad follows the exact solution for a constant stray current.
"""

from array import array
from math import log

_NEVER = 1 << 29
_SUPPLY_MV = 3300
_STEP_MV = 1650
_RAIL, _CENTRE = 18, 21
_OUT_W1TS, _OUT_W1TC = 0x08 // 4, 0x0C // 4
_ENABLE_W1TS = {0x24 // 4: 0, 0x30 // 4: 1}  # to the bank
_ENABLE_W1TC = {0x28 // 4: 0, 0x34 // 4: 1}
_IN = {0x3C // 4: 0, 0x40 // 4: 1}
_KILOHMS = {"charge": (470, 1), "balanced": (220, 10)}  # to the rail or 3V3, and in series
_LOGS = array("i", [round(10_000 * log(max(1, mv))) for mv in range(8192)])


class Gpio:
    """Indexed in words, as a `ptr32` to its base is. `wiring` is "charge" or "balanced"."""

    def __init__(self, clock, pads, wiring, has_centre=False):
        self._clock = clock
        self._pads = pads
        self._has_rail = wiring == "balanced"
        self._has_centre = has_centre
        self.pull_kilohms, self._series_kilohms = _KILOHMS[wiring]
        self.rise_mv = [_SUPPLY_MV // 2] * 64  # where each input switches
        self.fall_mv = list(self.rise_mv)
        self.read_ns = 121
        self.interrupts_disabled = 0
        self.outputs = [0, 0]
        self.enabled = [0, 0]
        self.pulled_up = set()
        self.on_3v3 = set()  # pads that a rewiring missed
        self._gpios = []
        self._released = [0, 0]
        self._driven_ns = self._released_ns = -_NEVER
        self._centre_at_release = 0
        self._crossings_ns = [0] * 64
        self._solved = True
        self._levels = [0, 0]
        self._next_change_ns = 0

    def configure(self, gpio, is_output, pull_up, value):
        """What `machine.Pin` does (ports/esp32/machine_pin.c)."""
        bank, bit = gpio >> 5, 1 << (gpio & 31)
        if gpio not in self._gpios:
            self._gpios.append(gpio)
        self.outputs[bank] = self.outputs[bank] & ~bit | (bit if value else 0)
        self.enabled[bank] = self.enabled[bank] & ~bit | (bit if is_output else 0)
        (self.pulled_up.add if pull_up else self.pulled_up.discard)(gpio)
        self._released[bank] &= ~bit
        self._next_change_ns = 0

    def input_level(self, gpio):
        """Of a pin that is not a pad's."""
        if gpio == _CENTRE:
            assert gpio in self.pulled_up or self._has_centre, "this pin floats"
            return int(not self._has_centre)
        return self._pads.piezo_level()

    def __setitem__(self, word, bits):
        if word == _OUT_W1TS:
            self.outputs[0] |= bits
        elif word == _OUT_W1TC:
            self.outputs[0] &= ~bits
        elif word in _ENABLE_W1TS:
            self.enabled[_ENABLE_W1TS[word]] |= bits
            self._released[_ENABLE_W1TS[word]] &= ~bits
            self._driven_ns = self._clock.ns if bits else self._driven_ns
        elif bits:
            self._release(_ENABLE_W1TC[word], bits)
        self._next_change_ns = 0

    def __getitem__(self, word):
        clock = self._clock
        clock.ns += self.read_ns
        if clock.ns >= self._next_change_ns:
            self._update_levels()
        return self._levels[_IN[word]]

    def _release(self, bank, bits):
        assert self.interrupts_disabled, "an interrupt could stretch this window"
        self._released[bank] |= bits & self.enabled[bank]
        self.enabled[bank] &= ~bits
        self._released_ns = self._clock.ns
        self._centre_at_release = self._driven_high(_CENTRE)
        self._solved = False

    def _driven_high(self, gpio):
        return (self.outputs[0] & self.enabled[0]) >> gpio & 1

    def _update_levels(self):
        """The first read after a release solves it, so a step of the centre must come before."""
        now_ns = self._clock.ns
        next_change_ns = now_ns + _NEVER
        levels = self._levels
        levels[0], levels[1] = self.outputs
        for gpio in self._gpios:
            bank, bit = gpio >> 5, 1 << (gpio & 31)
            if self._released[bank] & bit:
                if not self._solved:
                    crossing_ns = self._crossing_ns(gpio, self.outputs[bank] & bit)
                    self._crossings_ns[gpio] = self._released_ns + crossing_ns
                if self._crossings_ns[gpio] <= now_ns:
                    levels[bank] ^= bit
                elif self._crossings_ns[gpio] < next_change_ns:
                    next_change_ns = self._crossings_ns[gpio]
        self._solved = True
        self._next_change_ns = next_change_ns

    def _crossing_ns(self, gpio, starts_high):
        pads = self._pads
        if gpio in pads.shorted:
            return 0 if starts_high else _NEVER
        if gpio not in pads.idle_ff:  # no resistor either
            return _NEVER
        femtofarads = pads.femtofarads(gpio)
        series, pull = self._series_kilohms, self.pull_kilohms
        if gpio in self.on_3v3:
            pull, series = _KILOHMS["charge"]
        held_ns = self._released_ns - self._driven_ns
        assert held_ns >= 7 * series * femtofarads // 1000, "released before it had settled"

        on_rail = self._has_rail and gpio not in self.on_3v3
        rail_mv = _SUPPLY_MV * (self._driven_high(_RAIL) if on_rail else 1)
        final_mv = rail_mv + pads.stray_nanoamps(gpio) * (pull + series) // 1000
        start_mv = _SUPPLY_MV if starts_high else 0
        if self._has_centre:
            step_mv = _STEP_MV * (self._driven_high(_CENTRE) - self._centre_at_release)
            start_mv += step_mv * pads.centre_femtofarads(gpio) // max(1, femtofarads)
        # The pin is between the two resistors, so it switches a little before the pad would.
        pin_mv = (self.fall_mv if starts_high else self.rise_mv)[gpio]
        switch_mv = (pin_mv * (pull + series) - rail_mv * series) // pull
        way = -1 if starts_high else 1
        whole_mv, left_mv = way * (final_mv - start_mv), way * (final_mv - switch_mv)
        if left_mv <= 0:
            return _NEVER
        while whole_mv >= len(_LOGS):
            whole_mv, left_mv = whole_mv >> 1, left_mv >> 1
        return (pull + series) * femtofarads * (_LOGS[whole_mv] - _LOGS[left_mv]) // 10_000_000
