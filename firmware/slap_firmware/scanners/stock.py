"""The `stock` scanner: the ESP32's touch block as the driver sets it up, on its own timer.

The block measures for 3.9 ms and sleeps for 27.3 ms. A scan waits for a measurement to end, so
that the period which the firmware reports, and the ties which follow from it, are true.
"""

import time

from slap_firmware.scanners import TimedScanner
from slap_firmware.scanners.touch_block import CEILING, STOCK_WINDOW_CYCLES, TouchBlock
from slap_protocol import codes, ticks
from slap_protocol.portable import const

_HALF_WINDOW_US = STOCK_WINDOW_CYCLES // 17  # at 8.5 MHz
_SLEEP_US = const(20_000)  # at least, between two measurements
_TIMEOUT_US = const(70_000)  # two periods, and some for the slow clock's tolerance


class StockScanner(TimedScanner):
    def __init__(self, block: TouchBlock) -> None:
        super().__init__(codes.SCANNER_STOCK, len(block.readings), 0, CEILING)
        self._block = block
        self._keep_time(_SLEEP_US)  # which starts as each measurement ends
        block.start_timer()
        self.self_test_passed = self._measure() and any(block.readings)

    def scan(self) -> int:
        """After a time-out the counts stay as they were, so the pads are reported as frozen."""
        self._measure()
        return ticks.add(self._started_us, -_HALF_WINDOW_US)

    def _measure(self) -> bool:
        """Waits for DONE to fall and rise again: the readings alone may repeat, or be old."""
        start_us: int = time.ticks_us()  # type: ignore[assignment]
        began = False
        while True:
            done = self._block.is_done()
            self._started_us = time.ticks_us()  # type: ignore[assignment]
            if done and began:
                self._block.read(self.counts)
                return True
            began = not done
            if ticks.diff(self._started_us, start_us) >= _TIMEOUT_US:
                return False
