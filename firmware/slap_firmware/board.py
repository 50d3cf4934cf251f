"""The real board: everything that the main loop needs from the hardware, in one object."""

import os

import machine

from slap_firmware import chips
from slap_firmware.scanners import Scanner
from slap_firmware.scanners.charge import ChargeScanner
from slap_firmware.scanners.stock import StockScanner
from slap_firmware.scanners.touch import TouchScanner
from slap_firmware.scanners.touch_block import TouchBlock, stop_timer
from slap_firmware.settings import PATH, Settings
from slap_firmware.uart import Uart
from slap_protocol import codes, ticks
from slap_protocol.portable import const

_CPU_HZ = const(240_000_000)  # both chips boot at 160 MHz


class Board:
    def __init__(self) -> None:
        self.chip = chips.identify(os.uname().machine)
        machine.freq(_CPU_HZ)
        self.settings_path = PATH
        self.port = Uart(self.chip)

    def new_boot_id(self) -> int:
        return int.from_bytes(os.urandom(4), "little") & ticks.MASK

    def open_scanner(self, settings: Settings) -> Scanner:
        """The scanner asked for, even if it fails its self-test; but `stock` for a bad `touch`."""
        if settings.scanner == "charge":
            if self.chip == codes.CHIP_ESP32:
                stop_timer()  # an earlier scanner's would go on driving the pads
            return ChargeScanner(self.chip, settings.pins)
        block = TouchBlock(settings.pins)
        if settings.scanner == "stock":
            return StockScanner(block)
        scanner: Scanner = TouchScanner(block)
        if not scanner.self_test_passed:
            scanner = StockScanner(block)
            scanner.self_test_passed = False  # the host is told about the scanner asked for
        return scanner
