"""The parts lists. Prices are rough estimates in euros for the smallest pack, not quotations."""

import math
from typing import NamedTuple

from board.kits import (
    BASE_MM,
    COVER_MM,
    FULL,
    PULL_UP_OHMS,
    SERIES_OHMS,
    SMALL,
    TOP_FOAM_MM,
    Kit,
    ohms,
)
from board.markdown import table
from slaptarget.kit.disc import PAD_DEPTH_MM, ROOF_MM, STRIP_WIDTH_MM, Disc

_SPARE = 1.15


class Part(NamedTuple):
    quantity: str
    name: str
    specification: str
    euros: int


_CABLE = Part("1", "USB cable", "2 m, for data, with the board's plug (usually Micro-B)", 5)


def full_kit() -> str:
    pads = len(FULL.gpios)
    wire = _metres((pads + 2) * Disc(FULL.seats).wire_mm)
    resistor = "1/4 W, with wire legs, 5% or better"
    electronics = [
        Part("1", FULL.board, "N8 or N8R8, with its pins already soldered", 18),
        _CABLE,
        Part("1", "Solderless breadboard", "830 holes, 63 rows, with a sticky back", 5),
        Part(f"{pads}", f"{ohms(PULL_UP_OHMS)} resistor", resistor, 2),
        Part(f"{pads}", f"{ohms(SERIES_OHMS)} resistor", resistor, 2),
        Part(f"{pads + 2}", "Jumper wire", "20 cm, a pin at each end (male to male)", 3),
        Part(wire, "Hook-up wire", "Insulated, one solid core of 0.6 mm (22 AWG)", 5),
    ]
    return _priced(electronics + _materials(FULL))


def small_kit() -> str:
    leads = "50 cm, a socket (female) at one end or both"
    electronics = [
        Part("1", SMALL.board, "With an ESP32-WROOM module and pins (male headers)", 11),
        _CABLE,
        Part(f"{len(SMALL.gpios) + 4}", "Jumper wire", leads, 4),
    ]
    return _priced(electronics + _materials(SMALL))


def _materials(kit: Kit) -> list[Part]:
    disc = Disc(kit.seats)
    side_cm = 10 * math.ceil(disc.radius_mm / 50)
    sheet = f"{side_cm} × {side_cm} cm"
    pad_tape = _metres(2 * PAD_DEPTH_MM * (len(disc.pads) + 1))  # one more for the trial
    strip_tape = _metres(2 * disc.radius_mm * disc.seats)
    return [
        Part(pad_tape, "Wide copper tape", "50 mm, **with conductive adhesive**", 9),
        Part(strip_tape, "Narrow copper tape", f"{STRIP_WIDTH_MM} mm, the same adhesive", 4),
        Part(sheet, "Cover", f"{COVER_MM} mm craft foam (EVA)", side_cm // 10),
        Part(sheet, "Top foam", f"{TOP_FOAM_MM} mm EVA, such as play mats", side_cm // 6),
        Part(sheet, "Base", f"{BASE_MM} mm polystyrene with no foil face, or EVA", side_cm // 7),
        Part(sheet, "Ground sheet", "Kitchen foil, not the non-stick kind", 1),
        Part(sheet, "Floor", "Cardboard from a large box", 0),
        Part("{} × {} mm".format(*ROOF_MM), "Roof", "2 or 3 mm plywood, or a hardback's cover", 1),
        Part("1 roll each", "Tape", "Double-sided, and masking", 6),
    ]


def _metres(length_mm: float) -> str:
    return f"{math.ceil(length_mm * _SPARE / 1000)} m"


def _priced(parts: list[Part]) -> str:
    total = ("", "**Rough total**", "", f"**{sum(part.euros for part in parts)}**")
    return table(("Quantity", "Part", "Specification", "Estimate, €"), [*parts, total])
