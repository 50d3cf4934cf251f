"""Which hole takes what on the full kit's 63-row breadboard.

Holes a to e of a row are joined inside, and so are f to j. Each pad has a row to itself, with an
empty row on either side to keep neighbours from feeling each other.
"""

from typing import NamedTuple

from board.kits import LIGHTS_OHMS, PIEZO_OHMS
from slap_firmware import pins
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import S3
from slaptarget.text import meter_name

ROWS = 63
FIRST_BOARD_ROW = ROWS - len(S3.left_header) + 1  # the USB sockets are at the very end
_LAST_PAD_ROW = 35  # clear of the aerial


class Hole(NamedTuple):
    column: str  # or + or -, for the nearest hole of that rail
    row: int

    def __str__(self) -> str:
        return {"+": "+ rail", "-": "− rail"}.get(self.column, f"{self.column}{self.row}")


Ends = tuple[Hole, Hole]


class Branch(NamedTuple):
    """Everything on one pin: a pad's parts, or an optional part's."""

    name: str
    gpio: int
    jumper: Ends  # from beside the pin to the branch's row
    resistors: dict[Ends, int]
    wires: dict[str, Hole]


def beside(pin: int | str) -> Hole:
    """The one hole of a pin's row that the board leaves free."""
    is_left, index = S3.position(pin)
    return Hole("a" if is_left else "j", FIRST_BOARD_ROW + index)


def _pad(pad: int, gpio: int) -> Branch:
    """Rows follow the order of the pins, not of the pads, so that the jumpers need not cross."""
    row = _LAST_PAD_ROW - 2 * sorted(S3.gpios, key=S3.position).index(gpio)
    rail, a, c, e, g, j = (Hole(column, row) for column in "+acegj")
    name, resistors = f"pad {meter_name(pad)}", {(rail, a): RAIL_OHMS, (e, g): SERIES_OHMS}
    return Branch(name, gpio, (beside(gpio), c), resistors, {f"{name}, pin {gpio}": j})


def _extra(
    name: str, gpio: int, row: int, ohms: tuple[int, ...], wire: str, **others: Hole
) -> Branch:
    """`ohms` is the resistor in series, then any to ground."""
    ground, a, c, e, g, j = (Hole(column, row) for column in "-acegj")
    resistors = dict(zip(((g, e), (a, ground)), ohms, strict=False))
    wires = {f"{name}, {lead}": hole for lead, hole in ({wire: c} | others).items()}
    return Branch(name, gpio, (beside(gpio), j), resistors, wires)


FIRST_PINS = Hole("b", FIRST_BOARD_ROW), Hole("i", FIRST_BOARD_ROW)  # of the two headers
RAIL_JUMPER = beside(pins.S3_RAIL), Hole("+", beside(pins.S3_RAIL).row)
GROUND_JUMPER = beside("G"), Hole("-", beside("G").row)  # only the extras need it
GROUNDS = {"ground sheet": Hole("j", ROWS - 1), "ring": Hole("j", ROWS)}
PADS = [_pad(pad, gpio) for pad, gpio in enumerate(S3.gpios)]
_STRIP_POWER = {"GND": Hole("-", 39), "5V": beside("5V")}
# The centre is farthest from the pads, with the quiet piezo between.
EXTRAS = [
    _extra("centre", pins.S3_CENTRE, 1, (CENTRE_OHMS, CENTRE_OHMS), "foil"),
    _extra("piezo", pins.S3_REFERENCE, 3, (SERIES_OHMS, PIEZO_OHMS), "red", black=Hole("-", 5)),
    _extra("lights", pins.S3_LIGHTS, 37, (LIGHTS_OHMS,), "DIN", **_STRIP_POWER),
]
