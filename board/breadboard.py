"""Which hole takes what on the full kit's 63-row breadboard.

Holes a to e of a row are joined inside, and so are f to j. Each pad has a row to itself, with an
empty row on either side to keep neighbours from feeling each other.
"""

from dataclasses import dataclass
from typing import NamedTuple

from board.kits import FULL

ROWS = 63
FIRST_BOARD_ROW = ROWS - len(FULL.left_header) + 1  # the USB sockets are at the very end
LEFT_HEADER_COLUMN = "b"
RIGHT_HEADER_COLUMN = "i"
_LAST_PAD_ROW = 35  # clear of the aerial


class Hole(NamedTuple):
    column: str
    row: int

    def __str__(self) -> str:
        return f"{self.column}{self.row}"


@dataclass(frozen=True)
class Channel:
    """One pad's parts."""

    pad: int
    link: tuple[Hole, Hole]  # from beside the pin to the pad's row
    pull_up: Hole  # its other leg is in the + rail
    series: tuple[Hole, Hole]
    wire: Hole


SUPPLY = Hole("a", FIRST_BOARD_ROW + FULL.left_header.index("3V3"))
GROUNDS = {"ground sheet": Hole("j", ROWS - 1), "ground strips": Hole("j", ROWS)}


def channels() -> list[Channel]:
    """Rows follow the order of the pins, not of the pads, so that the links need not cross."""
    nearest_first = sorted(range(len(FULL.gpios)), key=FULL.position)
    return [
        _channel(pad, _LAST_PAD_ROW - 2 * nearest_first.index(pad))
        for pad in range(len(FULL.gpios))
    ]


def _channel(pad: int, row: int) -> Channel:
    is_left, index = FULL.position(pad)
    beside_pin = Hole("a" if is_left else "j", FIRST_BOARD_ROW + index)
    return Channel(
        pad,
        link=(beside_pin, Hole("c", row)),
        pull_up=Hole("a", row),
        series=(Hole("e", row), Hole("g", row)),
        wire=Hole("j", row),
    )
