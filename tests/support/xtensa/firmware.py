"""The whole firmware on a simulated S3 under CPython, able to run its viper as Xtensa code."""

import importlib
import sys
from inspect import getsource
from types import SimpleNamespace

from slap_firmware import scanners, uart
from slap_firmware.loop import Loop
from slap_firmware.pins import S3_BALANCED
from slap_firmware.scanners.balanced_counts import PASS_NS, PERIOD_US
from slap_protocol import codes
from slap_protocol.receiver import Receiver
from tests.micropython.simulated_board_gpio import Gpio
from tests.micropython.simulated_board_pads import Clock, Pads
from tests.micropython.simulated_board_registers import UartStatus
from tests.support.tools import ROOT
from tests.support.xtensa.runtime import Machine

sys.modules["machine"] = SimpleNamespace()
balanced = importlib.import_module("slap_firmware.scanners.balanced")
importlib.import_module("slap_firmware.centre")
del sys.modules["machine"]

DEVICE_FOLDERS = (ROOT / "firmware", ROOT / "protocol")


class XtensaFirmware:
    """The host at the other end acknowledges, and keeps what it hears in `reports`."""

    chip = codes.CHIP_ESP32_S3
    settings_path = ""

    def __init__(self, monkeypatch, has_centre=False):
        self.machine = Machine()
        for module in _viper_modules():
            self.machine.take_over(module, monkeypatch)
        self.clock = Clock(0)
        self.pads = Pads(self.clock, S3_BALANCED)
        self.reports = []
        self._receiver = Receiver()
        self._sent = bytearray()
        self._replies = bytearray()
        self._simulate_gpio(monkeypatch, Gpio(self.clock, self.pads, "balanced", has_centre))
        self._simulate_uart(monkeypatch)
        self.port = uart.Uart(self.chip)

    def start(self):
        self.loop = Loop(self)

    def new_boot_id(self):
        return 1

    def open_scanner(self, settings):
        return balanced.BalancedScanner(settings.pins)

    def open_strip(self, settings):
        return SimpleNamespace(write=lambda levels: None)

    def open_reference(self, settings):
        return None

    def send(self, frames):
        self._replies += frames

    def serve_host(self):
        """Outside a step, so that the host's use of the protocol is not counted."""
        running, self.machine.running = self.machine.running, False
        self.reports += self._receiver.feed(bytes(self._sent))
        self._replies += self._receiver.reply()
        self._sent.clear()
        self.machine.running = running

    def _simulate_gpio(self, monkeypatch, gpio):
        gpio.read_ns = PASS_NS
        gpio.interrupts_disabled = True

        def pin(number, mode, pull, value=0):
            gpio.configure(number, mode == pin.OUT, pull == pin.PULL_UP, value)
            return SimpleNamespace(value=lambda: gpio.input_level(number))

        def ticks_us():
            self.clock.ns += 1000
            return self.clock.ticks_us()

        def wait_for_the_next_scan(started_ns):
            """Here, and not in the scanner's own wait, whose turns would be counted as work."""
            self.clock.ns = max(self.clock.ns, started_ns + 1000 * PERIOD_US)

        pin.IN, pin.PULL_UP, pin.OUT = 1, 2, 3
        machine = SimpleNamespace(
            Pin=pin, disable_irq=lambda: self.clock.ns, enable_irq=wait_for_the_next_scan
        )
        time = SimpleNamespace(ticks_us=ticks_us, sleep_ms=int)
        monkeypatch.setattr(balanced, "machine", machine)
        for module in (balanced, scanners):
            monkeypatch.setattr(module, "time", time)
        monkeypatch.setattr(balanced, "GPIO_BASE", gpio)

    def _simulate_uart(self, monkeypatch):
        status = UartStatus(self.clock)

        def write(buffer, length):
            status.send(length)
            self._sent += buffer[:length]

        def readinto(byte):
            byte[0] = self._replies.pop(0)

        stream = SimpleNamespace(buffer=SimpleNamespace(write=write, readinto=readinto))
        poller = SimpleNamespace(register=lambda *_: None, ipoll=lambda _: self._replies[:1])
        monkeypatch.setattr(uart, "sys", SimpleNamespace(stdin=stream, stdout=stream))
        monkeypatch.setattr(uart, "select", SimpleNamespace(poll=lambda: poller, POLLIN=1))
        monkeypatch.setitem(uart._STATUS, self.chip, (status, uart._STATUS[self.chip][1]))


def _viper_modules():
    for name, module in list(sys.modules.items()):
        if name.startswith(
            ("slap_firmware.", "slap_protocol.")
        ) and "@micropython.viper\n" in getsource(module):
            yield module
