"""The `balanced` scanner: times every pad's rise, then its fall, with the rail on a GPIO.

Between scans the pads are held low and the rail high. Each half of a scan releases the pads, steps
the centre, samples a window, and then drives the pads and the rail to their other levels. The
centre steps the same way in both halves, and the other way in the next scan.

A window copies the input register in passes that all take the same time, and the edges are looked
for afterwards: handling one pad's edge on the spot would delay the others. Samples are stored last
first, from word 1, since counting down makes the shortest pass.
"""

import time
from array import array

import machine

from slap_firmware.pins import S3_CENTRE, S3_RAIL
from slap_firmware.scanners import TimedScanner
from slap_firmware.scanners.balanced_counts import (
    BARE_PIN_COUNTS,
    FALL_AFTER_NS,
    MAX_PASSES,
    PERIOD_US,
    SETTLE_NS,
    STUCK_SCANS,
    BalancedCounts,
)
from slap_protocol import codes, ticks
from slap_protocol.portable import const, micropython, ptr16, ptr32

_TICKS_MASK = const(0x3FFFFFFF)
_TIMED_PASSES = const(1000)  # so that their microseconds are one pass's nanoseconds
_TRIALS = const(8)

# ESP-IDF components/soc/esp32s3/register/soc/reg_base.h. It is too large for a small int, so it is
# only ever handed to viper, never computed with.
GPIO_BASE = 0x60004000
# gpio_reg.h beside it, in words.
_OUT_W1TS = const(0x08 // 4)
_OUT_W1TC = const(0x0C // 4)
_ENABLE_W1TS = const(0x24 // 4)
_ENABLE_W1TC = const(0x28 // 4)
_IN = const(0x3C // 4)

# The plan of one half of a scan.
_PADS = const(0)
_STEP_REGISTER = const(1)
_CENTRE = const(2)
_THEN_HIGH = const(3)
_THEN_LOW = const(4)
_SETTLE_PASSES = const(5)


class BalancedScanner(TimedScanner):
    def __init__(self, pins: tuple[int, ...]) -> None:
        super().__init__(codes.SCANNER_BALANCED, len(pins), BARE_PIN_COUNTS, 0)
        self.differences = array("H", self.counts)
        self._disable_irq = machine.disable_irq
        self._enable_irq = machine.enable_irq
        self._gpio = ptr32(GPIO_BASE)
        self._sample, self._find_edges = _sample, _find_edges  # in viper, a global costs more
        self._take_pins(pins)

        pass_ns = self._time_pass_ns()
        self._times = times = BalancedCounts(len(pins), pass_ns)
        self.ceiling = times.ceiling
        bits = [1 << pin for pin in pins]
        self._bits = ptr32(array("I", bits + [0]))
        self._pads = pads = sum(bits)
        # Words before the window stay as the pads started, for the bisection.
        self._rise_samples = ptr32(array("I", [0] * (MAX_PASSES + 1)))
        self._fall_samples = ptr32(array("I", [pads] * (MAX_PASSES + 1)))
        # The centre starts low, so the first scan steps it up.
        self.centre_sign = -1 if self.has_centre else 0
        centre = 1 << S3_CENTRE if self.has_centre else 0
        self._rise_up, self._fall_up = _plans(pads, centre, True, SETTLE_NS // pass_ns)
        self._rise_down, self._fall_down = _plans(pads, centre, False, SETTLE_NS // pass_ns)
        self._period_us, self._stamp_after_us = PERIOD_US, FALL_AFTER_NS // 2000
        self._keep_time(PERIOD_US)
        self._test_wiring()

    @micropython.viper
    def scan(self) -> int:
        """As viper it cannot meet a Ctrl-C, which would leave interrupts off."""
        sign = 0 - int(self.centre_sign)
        self.centre_sign = sign
        rise = self._rise_up if sign > 0 else self._rise_down
        fall = self._fall_up if sign > 0 else self._fall_down
        ticks_us, times = self._ticks_us, self._times
        sample, gpio = self._sample, self._gpio
        rise_samples, fall_samples = self._rise_samples, self._fall_samples
        passes = times.passes
        last_us, period_us = int(self._started_us), int(self._period_us)
        while (int(ticks_us()) - last_us) & _TICKS_MASK < period_us:
            pass
        irq_state = self._disable_irq()
        started_us = int(ticks_us())
        sample(gpio, rise_samples, passes, rise)
        sample(gpio, fall_samples, passes, fall)
        self._enable_irq(irq_state)
        self._started_us = started_us
        self._find_edges(rise_samples, 0, passes, self._bits, times.rises)
        self._find_edges(fall_samples, self._pads, passes, self._bits, times.falls)
        times.combine(self.counts, self.differences)
        return (started_us + int(self._stamp_after_us)) & _TICKS_MASK

    def _take_pins(self, pins: tuple[int, ...]) -> None:
        # Only a centre's divider leads from this pin to ground, and it overpowers the pull-up.
        centre = machine.Pin(S3_CENTRE, machine.Pin.IN, pull=machine.Pin.PULL_UP)
        time.sleep_ms(1)
        self.has_centre = not centre.value()
        for pin in pins + (S3_CENTRE, S3_RAIL):
            # OUT leaves the input on (ports/esp32/machine_pin.c: GPIO_MODE_INPUT_OUTPUT).
            machine.Pin(pin, machine.Pin.OUT, pull=None, value=int(pin == S3_RAIL))  # type: ignore[arg-type]

    def _time_pass_ns(self) -> int:
        """The best of several trials, since the cache starts cold."""
        samples = array("I", range(_TIMED_PASSES + 1))
        none_us, all_us = (
            min([self._time_us(samples, passes) for _ in range(_TRIALS)])
            for passes in (0, _TIMED_PASSES)
        )
        return max(1, all_us - none_us)

    def _time_us(self, samples: "array[int]", passes: int) -> int:
        still = _plan(0, 0, False, 0, 0, 0)  # it moves no pin
        irq_state = machine.disable_irq()
        try:
            start_us = time.ticks_us()
            _sample(self._gpio, ptr32(samples), passes, still)
            return ticks.diff(time.ticks_us(), start_us)  # type: ignore[arg-type]
        finally:
            machine.enable_irq(irq_state)

    def _test_wiring(self) -> None:
        """One bad pad is the detector's to report. A pad pulled up to 3V3 rises and never falls."""
        self.scan()
        times = self._times
        risen = [pad for pad, rise in enumerate(times.rises) if 0 < rise < times.passes]
        fallen = [pad for pad in risen if times.falls[pad] < times.passes]
        for pad in risen:
            if pad not in fallen:
                times.scans_unfallen[pad] = STUCK_SCANS  # faulty from the first, until it falls
        self.self_test_passed = len(fallen) > 0
        self.wired_for_charge = 2 * len(fallen) < len(risen)


def _plans(pads: int, centre: int, up: bool, settle_passes: int) -> tuple[ptr32, ptr32]:
    """For the rise, after which the centre goes back; and for the fall, after which it stays."""
    rail = 1 << S3_RAIL
    back_high, back_low = (0, centre) if up else (centre, 0)
    return (
        _plan(pads, centre, up, pads | back_high, rail | back_low, settle_passes),
        _plan(pads, centre, up, rail, pads, 0),
    )


def _plan(pads: int, centre: int, up: bool, high: int, low: int, settle_passes: int) -> ptr32:
    step_register = _OUT_W1TS if up else _OUT_W1TC
    return ptr32(array("I", [pads, step_register, centre, high, low, settle_passes]))


@micropython.viper
def _sample(registers: ptr32, samples: ptr32, passes: int, plan: ptr32) -> int:
    """Viper emits no `memw`, so a read may overtake the release: that shifts all counts alike."""
    registers[_ENABLE_W1TC] = plan[_PADS]
    registers[plan[_STEP_REGISTER]] = plan[_CENTRE]
    while passes:
        samples[passes] = registers[_IN]
        passes -= 1
    registers[_OUT_W1TS] = plan[_THEN_HIGH]
    registers[_OUT_W1TC] = plan[_THEN_LOW]
    registers[_ENABLE_W1TS] = plan[_PADS]
    passes = plan[_SETTLE_PASSES]
    while passes:
        samples[0] = registers[_IN]  # a word that no window uses
        passes -= 1
    return 0


@micropython.viper
def _find_edges(samples: ptr32, start: int, passes: int, bits: ptr32, times: object) -> int:
    """For each pad's bit, finds for how many passes it stayed as in `start`. The bits end in 0.

    The steps of the bisection are written out because viper takes twice as long over a loop.
    """
    found = ptr16(times)
    pad = 0
    while bits[pad]:
        bit = bits[pad]
        crossed = 0
        if (samples[crossed + 256] ^ start) & bit:
            crossed += 256
        if (samples[crossed + 128] ^ start) & bit:
            crossed += 128
        if (samples[crossed + 64] ^ start) & bit:
            crossed += 64
        if (samples[crossed + 32] ^ start) & bit:
            crossed += 32
        if (samples[crossed + 16] ^ start) & bit:
            crossed += 16
        if (samples[crossed + 8] ^ start) & bit:
            crossed += 8
        if (samples[crossed + 4] ^ start) & bit:
            crossed += 4
        if (samples[crossed + 2] ^ start) & bit:
            crossed += 2
        if (samples[crossed + 1] ^ start) & bit:
            crossed += 1
        found[pad] = passes - crossed
        pad += 1
    return 0
