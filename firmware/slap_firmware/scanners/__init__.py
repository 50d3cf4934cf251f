"""The ways to measure the pads, behind one interface. docs/firmware.md compares them."""

import time
from array import array

from slap_protocol.portable import const, micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SLICE_US = const(225)  # what most of the loop's slices of work fit in. `make bench` prices them
_TICKS_MASK = const(0x3FFFFFFF)


class Scanner:
    """Measures all pads at once.

    `counts[n]` rises with pad n's capacitance, by about 2 a picofarad, and is clipped at
    `ceiling`. A pad that rests below `floor` has lost its wire; 0 means there is no telling.

    Only `balanced` has `differences`: each pad's fall less its rise, in counts, plus
    `DIFFERENCE_ZERO`. With a centre, `centre_sign` says whether the last scan stepped it up (1) or
    down (-1), and a step up adds to the differences. Without one it is 0.
    """

    def __init__(self, kind: int, pad_count: int, floor: int, ceiling: int) -> None:
        self.kind = kind
        self.counts = array("H", [0] * pad_count)
        self.floor = floor
        self.ceiling = ceiling
        self.self_test_passed = False
        self.wired_for_charge = False  # the resistors go to 3V3, and not to the rail
        self.differences: array[int] | None = None
        self.has_centre = False
        self.centre_sign = 0

    def scan(self) -> int:
        """Fills `counts` and returns the `device_us` that they stand for. Allocates nothing."""
        raise NotImplementedError

    def has_time(self) -> bool:
        """Whether one more slice of work fits before the next scan. A simulated one can wait."""
        return True


class TimedScanner(Scanner):
    """A scanner on a real clock, whose next scan is due `period_us` after `_started_us`."""

    def _keep_time(self, period_us: int) -> None:
        self._ticks_us: Callable[[], int] = time.ticks_us  # type: ignore[assignment]
        self._started_us = self._ticks_us()
        self._last_slice_us = period_us - _SLICE_US

    @micropython.viper
    def has_time(self) -> bool:
        elapsed_us = (int(self._ticks_us()) - int(self._started_us)) & _TICKS_MASK
        return elapsed_us < int(self._last_slice_us)
