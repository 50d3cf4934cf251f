"""The `charge` scanner: lets every pad rise through its 470 kΩ pull-up, and times each rise.

The pads are held low between scans. A scan releases them together, copies the GPIO input
register in a loop whose passes all take the same time, and looks for the edges afterwards:
handling one pad's edge inside the loop would delay the others.
"""

import time
from array import array

from slap_firmware.scanners import Scanner
from slap_protocol import codes, ticks
from slap_protocol.portable import const, micropython, ptr16, ptr32

# 140 pF (a 50 pF pad under the largest hand) through 470 kΩ reaches half the supply in 46 µs,
# and three quarters, the highest input threshold that the data sheets allow, in 91 µs.
WINDOW_NS = const(100_000)
# An estimate: 21 cycles of Xtensa code, and 14 assumed for the register read, at 240 MHz. The
# scanner times its own passes when it starts, and takes as many as fill the window.
PASS_NS = const(146)
WINDOW_PASSES = const(WINDOW_NS // PASS_NS)
# Half a picofarad: 470 kΩ × 0.5 pF × ln 2.
COUNT_NS = const(163)

_BANK_WORDS = const(1024)  # what the ten steps of _find_edges span
_MAX_PASSES = const(_BANK_WORDS - 1)
_BARE_PIN_COUNTS = const(20)  # 10 pF: more than a pin and its resistors, less than any pad
_SCALE_BITS = const(12)
_TRIALS = const(8)

# ESP-IDF components/soc/{esp32,esp32s3}/register/soc/reg_base.h, DR_REG_GPIO_BASE. The S3's is
# too large for a small int, so it is only ever handed to viper, never computed with.
_GPIO_BASE = {codes.CHIP_ESP32: 0x3FF44000, codes.CHIP_ESP32_S3: 0x60004000}
# gpio_reg.h beside it, the same on both chips; in words. Bank 1 is GPIO 32 and up.
_ENABLE_W1TS = const(0x24 // 4)
_ENABLE_W1TC = const(0x28 // 4)
_ENABLE1_W1TS = const(0x30 // 4)
_ENABLE1_W1TC = const(0x34 // 4)
_IN = const(0x3C // 4)
_IN1 = const(0x40 // 4)

# The plan: one array, since viper keeps only its first three variables in registers.
_BANK0_MASK = const(0)
_BANK1_MASK = const(1)
_PASSES = const(2)
_SCALE = const(3)  # counts a pass, with _SCALE_BITS of fraction
_PAD_COUNT = const(4)
_PADS = const(5)  # for each pad: where its bank's samples start, then its bit


class ChargeScanner(Scanner):
    def __init__(self, chip: int, pins: tuple[int, ...]) -> None:
        import machine  # here, so that the host can import the constants

        super().__init__(codes.SCANNER_CHARGE, len(pins), _BARE_PIN_COUNTS, 0)
        for pin in pins:
            # OUT leaves the input on (ports/esp32/machine_pin.c: GPIO_MODE_INPUT_OUTPUT), and
            # the level stays 0, so the enable bit alone grounds or releases the pad.
            machine.Pin(pin, machine.Pin.OUT, pull=None, value=0)  # type: ignore[arg-type]
        self._disable_irq = machine.disable_irq
        self._enable_irq = machine.enable_irq
        self._gpio = ptr32(_GPIO_BASE[chip])
        self._plan = ptr32(_plan(pins))
        banks = 2 if self._plan[_BANK1_MASK] else 1
        self._sample = _sample_both_banks if banks == 2 else _sample_bank0
        self._samples = ptr32(array("I", range(_BANK_WORDS * banks)))
        self._counts = ptr16(self.counts)
        self._fit_window()
        for index in range(_BANK_WORDS * banks):
            self._samples[index] = 0  # the words beyond the window must read low
        self.self_test_passed = self._some_pad_rises()

    def scan(self) -> int:
        irq_state = self._disable_irq()
        try:
            device_us = time.ticks_us()
            self._sample(self._gpio, self._samples, self._plan[_PASSES], self._plan)
        finally:
            self._enable_irq(irq_state)
        _find_edges(self._samples, self._plan, self._counts)
        return device_us  # type: ignore[return-value]

    def _fit_window(self) -> None:
        """Makes the window and the counts independent of how long this chip takes over a pass."""
        passes_us = self._window_us(_MAX_PASSES) - self._window_us(0)
        pass_ns = max(1, passes_us * 1000 // _MAX_PASSES)
        self._plan[_PASSES] = min(_MAX_PASSES, WINDOW_NS // pass_ns)
        self._plan[_SCALE] = (pass_ns << _SCALE_BITS) // COUNT_NS
        self.ceiling = self._plan[_PASSES] * self._plan[_SCALE] >> _SCALE_BITS

    def _window_us(self, passes: int) -> int:
        return min(self._time_once_us(passes) for _ in range(_TRIALS))  # the cache starts cold

    def _time_once_us(self, passes: int) -> int:
        irq_state = self._disable_irq()
        try:
            start_us = time.ticks_us()
            self._sample(self._gpio, self._samples, passes, self._plan)
            return ticks.diff(time.ticks_us(), start_us)  # type: ignore[arg-type]
        finally:
            self._enable_irq(irq_state)

    def _some_pad_rises(self) -> bool:
        """The self-test. One bad pad is the detector's to report; none working is a failure."""
        self.scan()
        return any(0 < count < self.ceiling for count in self.counts)


def _plan(pins: tuple[int, ...]) -> "array[int]":
    plan = array("I", [0] * _PADS)
    plan[_PAD_COUNT] = len(pins)
    for pin in pins:
        bank, bit = pin // 32, 1 << pin % 32
        plan[_BANK1_MASK if bank else _BANK0_MASK] |= bit
        plan.append(bank * _BANK_WORDS)
        plan.append(bit)
    return plan


# Viper emits no `memw`, so a read of the inputs may overtake the write that releases the pads.
# That shifts every scan's counts alike, and the baseline absorbs it. Nothing written is read back.
#
# Samples are stored last first, from word 1: counting down to zero makes the shortest pass.


@micropython.viper
def _sample_bank0(registers: ptr32, samples: ptr32, passes: int, plan: ptr32) -> int:
    registers[_ENABLE_W1TC] = plan[_BANK0_MASK]
    while passes:
        samples[passes] = registers[_IN]
        passes -= 1
    registers[_ENABLE_W1TS] = plan[_BANK0_MASK]
    return 0


@micropython.viper
def _sample_both_banks(registers: ptr32, samples: ptr32, passes: int, plan: ptr32) -> int:
    registers[_ENABLE_W1TC] = plan[_BANK0_MASK]
    registers[_ENABLE1_W1TC] = plan[_BANK1_MASK]
    while passes:
        samples[passes] = registers[_IN]
        samples[passes + _BANK_WORDS] = registers[_IN1]
        passes -= 1
    registers[_ENABLE_W1TS] = plan[_BANK0_MASK]
    registers[_ENABLE1_W1TS] = plan[_BANK1_MASK]
    return 0


@micropython.viper
def _find_edges(samples: ptr32, plan: ptr32, counts: ptr16) -> int:
    """Bisects each pad's samples, which are high up to some index and low from there on.

    The ten steps are written out because viper takes twice as long over them in a loop.
    """
    for pad in range(plan[_PAD_COUNT]):
        bank_start = plan[_PADS + 2 * pad]
        bit = plan[_PADS + 2 * pad + 1]
        high = bank_start
        if samples[high + 512] & bit:
            high += 512
        if samples[high + 256] & bit:
            high += 256
        if samples[high + 128] & bit:
            high += 128
        if samples[high + 64] & bit:
            high += 64
        if samples[high + 32] & bit:
            high += 32
        if samples[high + 16] & bit:
            high += 16
        if samples[high + 8] & bit:
            high += 8
        if samples[high + 4] & bit:
            high += 4
        if samples[high + 2] & bit:
            high += 2
        if samples[high + 1] & bit:
            high += 1
        counts[pad] = (plan[_PASSES] - (high - bank_start)) * plan[_SCALE] >> _SCALE_BITS
    return 0
