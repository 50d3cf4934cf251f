"""Which hole takes what on the full kit's 63-row breadboard.

Holes a to e of a row are joined inside, and so are f to j. Each pad has a row to itself, with an
empty row on either side to keep neighbours from feeling each other.
"""

from dataclasses import dataclass
from typing import NamedTuple

from board.kits import LIGHTS_OHMS, PIEZO_OHMS
from slap_firmware import pins
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, SERIES_OHMS
from slaptarget.kit.boards import S3

ROWS = 63
FIRST_BOARD_ROW = ROWS - len(S3.left_header) + 1  # the USB sockets are at the very end
LEFT_HEADER_COLUMN = "b"
RIGHT_HEADER_COLUMN = "i"
_LAST_PAD_ROW = 35  # clear of the aerial


class Hole(NamedTuple):
    column: str  # or + or -, for the nearest hole of that rail
    row: int

    def __str__(self) -> str:
        return {"+": "+ rail", "-": "− rail"}.get(self.column, f"{self.column}{self.row}")


Ends = tuple[Hole, Hole]


@dataclass(frozen=True)
class Channel:
    """One pad's parts."""

    pad: int
    link: Ends  # from beside the pin to the pad's row
    rail: Ends  # the resistor from the + rail
    series: Ends
    wire: Hole


@dataclass(frozen=True)
class Extra:
    """An optional part's row."""

    name: str
    gpio: int
    link: Ends
    resistors: dict[Ends, int]
    wires: dict[str, Hole]


def beside(pin: int | str) -> Hole:
    """The one hole of a pin's row that the board leaves free."""
    is_left, index = S3.position(pin)
    return Hole("a" if is_left else "j", FIRST_BOARD_ROW + index)


def _to_rail(sign: str, pin: int | str) -> Ends:
    return beside(pin), Hole(sign, beside(pin).row)


RAIL_LINK = _to_rail("+", pins.S3_RAIL)
GROUND_LINK = _to_rail("-", "G")  # only the extras need it
GROUNDS = {"ground sheet": Hole("j", ROWS - 1), "ring": Hole("j", ROWS)}


def channels() -> list[Channel]:
    """Rows follow the order of the pins, not of the pads, so that the links need not cross."""
    nearest_first = sorted(S3.gpios, key=S3.position)
    return [
        _channel(pad, _LAST_PAD_ROW - 2 * nearest_first.index(gpio))
        for pad, gpio in enumerate(S3.gpios)
    ]


def extras() -> list[Extra]:
    """The centre is farthest from the pads, with the quiet piezo between."""
    lights_row = _LAST_PAD_ROW + 2
    return [
        _extra("centre", pins.S3_CENTRE, 1, CENTRE_OHMS, CENTRE_OHMS, {"centre": Hole("c", 1)}),
        _extra(
            "piezo",
            pins.S3_REFERENCE,
            3,
            SERIES_OHMS,
            PIEZO_OHMS,
            {"piezo, red": Hole("c", 3), "piezo, black": Hole("-", 5)},
        ),
        _extra(
            "lights",
            pins.S3_LIGHTS,
            lights_row,
            LIGHTS_OHMS,
            None,
            {
                "lights, DIN": Hole("c", lights_row),
                "lights, GND": Hole("-", lights_row + 2),
                "lights, 5V": beside("5V"),
            },
        ),
    ]


def _channel(pad: int, row: int) -> Channel:
    return Channel(
        pad,
        link=(beside(S3.gpios[pad]), Hole("c", row)),
        rail=(Hole("+", row), Hole("a", row)),
        series=(Hole("e", row), Hole("g", row)),
        wire=Hole("j", row),
    )


def _extra(
    name: str, gpio: int, row: int, series: int, to_ground: int | None, wires: dict[str, Hole]
) -> Extra:
    resistors = {(Hole("g", row), Hole("e", row)): series}
    if to_ground:
        resistors[Hole("a", row), Hole("-", row)] = to_ground
    return Extra(name, gpio, (beside(gpio), Hole("j", row)), resistors, wires)
