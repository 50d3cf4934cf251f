"""The `touch` scanner: triggers the ESP32's touch block itself, about once a millisecond.

Each scan starts the next measurement before it returns, so the block measures while the main
loop works.
"""

import time

from slap_firmware.scanners import TimedScanner
from slap_firmware.scanners.touch_block import CEILING, TouchBlock, stop_timer
from slap_protocol import codes
from slap_protocol.portable import const, micropython

# As long as a 1 ms scan allows, since a pad under a hand completes only a few cycles in it.
_WINDOW_CYCLES = const(6800)
# touch_sensor_ll.h, TOUCH_LL_PAD_MEASURE_WAIT_MAX: the driver's wait before each window.
_START_UP_CYCLES = const(0xFF)
# The block's RC clock is about 8.5 MHz (SOC_CLK_RC_FAST_FREQ_APPROX); this allows for a slow one.
_CYCLES_PER_US = const(8)
_MEASURE_US = const((_START_UP_CYCLES + _WINDOW_CYCLES) // _CYCLES_PER_US)
_TIMEOUT_US = const(2 * _MEASURE_US)
_STOCK_MEASURE_MS = const(5)
_TICKS_MASK = const(0x3FFFFFFF)


class TouchScanner(TimedScanner):
    def __init__(self, block: TouchBlock) -> None:
        super().__init__(codes.SCANNER_TOUCH, len(block.readings), 0, CEILING)
        self._block = block
        self._keep_time(_MEASURE_US)
        stop_timer()
        time.sleep_ms(_STOCK_MEASURE_MS)  # the timer may just have started one
        self.self_test_passed = self._readings_follow_the_window()
        self._start()

    @micropython.viper
    def scan(self) -> int:
        """After a time-out the counts stay as they were, so the pads are reported as frozen."""
        device_us = (int(self._started_us) + _MEASURE_US // 2) & _TICKS_MASK
        if self._wait():
            self._block.read(self.counts)
        self._start()
        return device_us

    @micropython.viper
    def _start(self) -> int:
        self._block.trigger()
        self._started_us = int(self._ticks_us())
        return 0

    @micropython.viper
    def _wait(self) -> bool:
        ticks_us, started_us = self._ticks_us, int(self._started_us)
        while True:
            waited_us = (int(ticks_us()) - started_us) & _TICKS_MASK
            # Until the window is over, DONE may be left from the last measurement.
            if waited_us >= _MEASURE_US and self._block.is_done():
                return True
            if waited_us >= _TIMEOUT_US:
                return False

    def _readings_follow_the_window(self) -> bool:
        """The self-test: only a trigger that really measures can double what is read."""
        half = self._total_reading(_WINDOW_CYCLES // 2)
        whole = self._total_reading(_WINDOW_CYCLES)
        return half > 0 and 3 * half <= 2 * whole <= 6 * half

    def _total_reading(self, window_cycles: int) -> int:
        self._block.set_window(window_cycles)
        self._start()
        if not self._wait():
            return 0
        self._block.read(self.counts)
        return sum(self._block.readings)
