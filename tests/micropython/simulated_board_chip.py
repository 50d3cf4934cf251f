"""A simulated ESP32 or ESP32-S3 under the unmodified firmware: `machine`, `time`, `os`, `ptr32`."""

import builtins
import os
import sys

from simulated_board_gpio import Gpio
from simulated_board_pads import Clock, Pads
from simulated_board_registers import Touch, UartStatus

_ADDRESSES = {"ESP32": (0x3FF44000, 0x3FF4001C), "ESP32-S3": (0x60004000, 0x6000001C)}
_CALL_NS = 5000
_LOOP_NS = 140_000  # the rest of a scan's work, charged as its windows end
_LATCH_NS = 280_000

# Viper would dereference a register's address. So a function whose first parameter is
# `registers: ptr32` runs as bytecode, on the model. All other viper runs as viper.
_REGISTER_MODULES = (
    "slap_firmware.scanners.balanced",
    "slap_firmware.uart",
)
_VIPER = "\n@micropython.viper\n"
_import = builtins.__import__


class Reset(SystemExit):
    """`machine.reset()`, which no `except Exception` survives."""


class Module:
    """Stands in for a module, with `real` behind it for what is not given."""

    def __init__(self, real=None, **members):
        self._real = real
        for name, member in members.items():
            setattr(self, name, member)

    def __getattr__(self, name):
        return getattr(self._real, name)


class Pin:
    IN, OUT = 1, 3
    PULL_UP = 2
    chip = None

    def __init__(self, gpio, mode=None, pull=-1, value=None):
        self.gpio = gpio
        if mode is not None:
            assert pull != -1, "a soft reset keeps the last pull"
            assert value is not None or mode == Pin.IN, "and the last level"
            Pin.chip.gpio.configure(gpio, mode == Pin.OUT, pull == Pin.PULL_UP, value)

    def value(self):
        return Pin.chip.gpio.input_level(self.gpio)


class Strip:
    """`machine.bitstream` (ports/esp32/machine_bitstream.c), with WS2812s on GPIO 47.

    At worst, every pad reads a hand until the lights have changed.
    """

    def __init__(self, clock, pads):
        self._clock = clock
        self._pads = pads
        self.uses_rmt = True
        self.levels = bytearray(3 * 72)
        self.draws = 0
        self.drawn_us = 0

    def bitstream(self, pin, encoding, timing_ns, levels):
        assert pin.gpio == 47 and encoding == 0  # noqa: PT018
        assert timing_ns[0] <= 500 and timing_ns[2] >= 650, "a WS2812 tells bits by their high time"  # noqa: PT018
        assert not self.uses_rmt, "nothing bounds how long that takes"
        for index in range(len(levels)):
            self.levels[index] = levels[index]
        self.draws += 1
        self.drawn_us = self._clock.ns // 1000
        self._clock.ns += 8 * len(levels) * (timing_ns[0] + timing_ns[1])
        self._pads.disturbed_until_ns = self._clock.ns + _LATCH_NS


class Chip:
    def __init__(self, name, gpios, start_us=0, wiring=None, has_centre=False, clock=None):
        """`gpios` are the pins that have a pad on them. `wiring` is "balanced" or "charge"."""
        self._wiring = wiring or "balanced"
        self._has_centre = has_centre
        self.name = name
        self.clock = clock or Clock(start_us)
        self.pads = Pads(self.clock, gpios)
        self.uart = UartStatus(self.clock)
        self.while_sleeping = lambda: None
        self.power_up()

    def power_up(self):
        self.cpu_hz = 160_000_000
        self.gpio = Gpio(self.clock, self.pads, self._wiring, self._has_centre)
        self.strip = Strip(self.clock, self.pads)
        self.touch = Touch(self.clock, self.pads)
        gpio_address, uart_address = _ADDRESSES.get(self.name, (0, 0))
        self.blocks = {gpio_address: self.gpio, uart_address: self.uart}

    def install(self, real_viper=False):
        """What a soft reset does: the modules start afresh, and the registers stay."""
        for name in list(sys.modules):
            if not name.startswith("simulated_board"):
                del sys.modules[name]
        Pin.chip = self
        sys.modules["machine"] = Module(
            Pin=Pin,
            TouchPad=lambda pin: self.touch.touch_pad(pin.gpio),
            mem32=self.touch if self.name == "ESP32" else None,
            freq=lambda hz: setattr(self, "cpu_hz", hz),
            disable_irq=self._disable_irq,
            enable_irq=self._enable_irq,
            reset=self._reset,
            bitstream=self.strip.bitstream,
        )
        sys.modules["esp32"] = Module(
            RMT=Module(bitstream_rmt=lambda used: setattr(self.strip, "uses_rmt", used))
        )
        sys.modules["time"] = Module(
            ticks_us=self._ticks_us,
            sleep_us=self._sleep_us,
            sleep_ms=self._sleep_ms,
            sleep=lambda seconds: self._sleep_ms(int(seconds * 1000)),
        )
        uname = Module(machine="Simulated module with " + self.name)
        sys.modules["os"] = Module(os, uname=lambda: uname)
        builtins.__import__ = _import if real_viper else self._import

    def _ticks_us(self):
        self.clock.ns += _CALL_NS
        return self.clock.ticks_us()

    def _sleep_us(self, microseconds):
        self.clock.ns += 1000 * microseconds

    def _sleep_ms(self, milliseconds):
        for _ in range(milliseconds):
            self.clock.ns += 1_000_000
            self.while_sleeping()

    def _disable_irq(self):
        self.gpio.interrupts_disabled += 1
        return 0

    def _enable_irq(self, state):
        self.clock.ns += _LOOP_NS
        self.gpio.interrupts_disabled -= 1

    def _reset(self):
        raise Reset

    def _import(self, name, *arguments):
        fresh = name in _REGISTER_MODULES and name not in sys.modules
        result = _import(name, *arguments)
        if fresh:
            self._rebind_register_functions(sys.modules[name])
        return result

    def _rebind_register_functions(self, module):
        with open(module.__file__) as file:
            head, *functions = file.read().split(_VIPER)
        names = [text[4 : text.index("(")] for text in functions if "(registers: ptr32" in text]
        plain = {"__name__": module.__name__}
        exec("\n".join([head] + functions), plain)
        for name in names:
            setattr(module, name, _OnModel(self, plain[name]))


class _OnModel:
    """Swaps a function's address for the model. Not a closure, whose calls would allocate."""

    def __init__(self, chip, function):
        self._chip = chip
        self._function = function

    def __call__(self, address, first, second=None, third=None):
        if second is None:
            return self._function(self._chip.blocks[address], first)
        return self._function(self._chip.blocks[address], first, second, third)
