"""The real board: everything that the main loop needs from the hardware, in one object.

A scanner is imported only where it is used, since the board compiles whatever it imports.
"""

import os

import machine

from slap_firmware import cpu, pins
from slap_firmware.scanners import Scanner
from slap_firmware.settings import PATH, Settings
from slap_firmware.strip import Strip
from slap_firmware.uart import Uart
from slap_protocol import codes, ticks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Board:
    def __init__(self) -> None:
        self.chip = cpu.speed_up()
        self.settings_path = PATH
        self.port = Uart(self.chip)

    def new_boot_id(self) -> int:
        return int.from_bytes(os.urandom(4), "little") & ticks.MASK

    def open_scanner(self, settings: Settings) -> Scanner:
        """A scanner is returned even if it fails its self-test, so that the host can say so."""
        if self.chip == codes.CHIP_ESP32:
            return _esp32_scanner(settings)
        from slap_firmware.scanners.balanced import BalancedScanner

        return BalancedScanner(settings.pins)

    def open_strip(self, settings: Settings) -> Strip | None:
        return None if self.chip == codes.CHIP_ESP32 else Strip(pins.S3_LIGHTS)

    def open_reference(self, settings: Settings) -> "Callable[[], int] | None":
        if self.chip == codes.CHIP_ESP32:
            return None
        return machine.Pin(pins.S3_REFERENCE, machine.Pin.IN, pull=None).value  # type: ignore[arg-type]


def _esp32_scanner(settings: Settings) -> Scanner:
    """The one asked for; but `stock` for a `touch` that fails its self-test."""
    from slap_firmware.scanners.stock import StockScanner
    from slap_firmware.scanners.touch import TouchScanner
    from slap_firmware.scanners.touch_block import TouchBlock

    for pin in pins.ESP32_GROUNDS:
        machine.Pin(pin, machine.Pin.OUT, pull=None, value=0)  # type: ignore[arg-type]
    block = TouchBlock(settings.pins)
    if settings.scanner == "stock":
        return StockScanner(block)
    scanner: Scanner = TouchScanner(block)
    if not scanner.self_test_passed:
        scanner = StockScanner(block)
        scanner.self_test_passed = False  # the host is told about the scanner asked for
    return scanner
