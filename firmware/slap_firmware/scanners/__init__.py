"""The ways to measure the pads, behind one interface. docs/firmware.md compares them."""

from array import array


class Scanner:
    """Measures all pads at once.

    `counts[n]` rises with pad n's capacitance, by about 2 a picofarad, and is clipped at
    `ceiling`. A pad that rests below `floor` has lost its wire; 0 means there is no telling.
    """

    def __init__(self, kind: int, pad_count: int, floor: int, ceiling: int) -> None:
        self.kind = kind
        self.counts = array("H", [0] * pad_count)
        self.floor = floor
        self.ceiling = ceiling
        self.self_test_passed = False

    def scan(self) -> int:
        """Fills `counts` and returns the `device_us` that they stand for. Allocates nothing."""
        raise NotImplementedError
