"""The whole firmware on a simulated S3 under CPython, able to run its viper as Xtensa code."""

import importlib
import sys
from types import SimpleNamespace

from slap_firmware import uart
from slap_firmware.loop import Loop
from slap_firmware.pins import S3_CHARGE
from slap_firmware.scanners import charge
from slap_protocol import codes
from slap_protocol.receiver import Receiver
from tests.micropython.simulated_board_pads import Clock, Pads
from tests.micropython.simulated_board_registers import Gpio, UartStatus
from tests.support.tools import ROOT
from tests.support.xtensa.runtime import Machine

DEVICE_FOLDERS = (ROOT / "firmware", ROOT / "protocol")
_SCAN_NS = 250_000


class XtensaFirmware:
    """The host at the other end acknowledges, and keeps what it hears in `reports`."""

    chip = codes.CHIP_ESP32_S3
    settings_path = ""

    def __init__(self, monkeypatch):
        self.machine = Machine()
        for module in _viper_modules():
            self.machine.take_over(module, monkeypatch)
        self.clock = Clock(0)
        self.pads = Pads(self.clock, S3_CHARGE)
        self.reports = []
        self._receiver = Receiver()
        self._sent = bytearray()
        self._replies = bytearray()
        self._simulate_gpio(monkeypatch)
        self._simulate_uart(monkeypatch)
        self.port = uart.Uart(self.chip)
        self.loop = Loop(self)

    def new_boot_id(self):
        return 1

    def open_scanner(self, settings):
        return charge.ChargeScanner(self.chip, settings.pins)

    def serve_host(self):
        """Outside a step, so that the host's use of the protocol is not counted."""
        running, self.machine.running = self.machine.running, False
        self.reports += self._receiver.feed(bytes(self._sent))
        self._replies += self._receiver.reply()
        self._sent.clear()
        self.machine.running = running

    def _simulate_gpio(self, monkeypatch):
        gpio = Gpio(self.clock, self.pads)
        gpio.read_ns = charge.PASS_NS
        gpio.interrupts_disabled = True

        def pin(number, *_, **__):
            gpio.configure(number)

        def wait_for_next_scan():
            self.clock.ns += -self.clock.ns % _SCAN_NS

        pin.OUT = 3
        machine = SimpleNamespace(
            Pin=pin, disable_irq=wait_for_next_scan, enable_irq=lambda _: None
        )
        monkeypatch.setitem(sys.modules, "machine", machine)
        monkeypatch.setattr(charge, "time", self.clock)
        monkeypatch.setitem(charge._GPIO_BASE, self.chip, gpio)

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
    for folder in DEVICE_FOLDERS:
        for path in sorted(folder.glob("*/**/*.py")):
            if "@micropython.viper\n" in path.read_text("utf-8"):
                yield importlib.import_module(
                    ".".join(path.relative_to(folder).with_suffix("").parts)
                )
