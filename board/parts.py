"""The parts lists. Prices are rough estimates in euros for the smallest pack, not quotations."""

import math
from typing import NamedTuple

from board.kits import BASE_MM, COVER_MM, TOP_FOAM_MM, ohms
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import ESP32, S3
from slaptarget.kit.disc import PAD_DEPTH_MM, STRIP_WIDTH_MM, Disc

_LIGHTS_A_METRE = 30
_SPARE = 1.15
_SPARE_PIECES = 4  # wires, jumpers and resistors: for the trial pad, and for mistakes
_LEGGED_RESISTORS = {220_000: "Yageo MFR-25FBF52-220K", 10_000: "Yageo MFR-25FBF52-10K"}


class Part(NamedTuple):
    quantity: str
    name: str
    specification: str
    euros: int


_CABLE = Part("1", "USB cable", "2 m, for data, with the board's plug (usually Micro-B)", 5)


def lights(disc: Disc) -> int:
    """As many as fit round the edge."""
    return math.floor(math.tau * disc.radius_mm * _LIGHTS_A_METRE / 1000)


def full_kit() -> list[tuple[object, ...]]:
    disc, pads = Disc(S3.seats), len(S3.gpios)
    wires = pads + 3 + _SPARE_PIECES  # the sheet, the ring and the centre have one too
    jumpers = pads + 5 + _SPARE_PIECES  # and the rail, the ground and the three extras
    wire = f"Insulated, one solid core of 0.6 mm (22 AWG). Includes {_SPARE_PIECES} spare lengths"
    electronics = [
        Part("1", S3.name, f"With its pins soldered on, such as Espressif's {S3.name}-N8R8", 18),
        _CABLE,
        Part("1", "Solderless breadboard", "830 holes, 63 rows, with a sticky back", 5),
        _resistors(pads + _SPARE_PIECES, RAIL_OHMS),
        _resistors(pads + _SPARE_PIECES, SERIES_OHMS),
        _resistors(2, CENTRE_OHMS),
        Part(f"{jumpers}", "Jumper wire", "20 cm, a pin at each end (male to male)", 3),
        Part(_metres(wires * disc.wire_mm), "Hook-up wire", wire, 6),
    ]
    return _priced(electronics + _materials(disc))


def small_kit() -> list[tuple[object, ...]]:
    leads = f"50 cm, a socket (female) at one end or both. Includes {_SPARE_PIECES} spares"
    electronics = [
        Part("1", ESP32.name, "With an ESP32-WROOM module and pins (male headers)", 11),
        _CABLE,
        Part(f"{len(ESP32.gpios) + 2 + _SPARE_PIECES}", "Jumper wire", leads, 4),
    ]
    return _priced(electronics + _materials(Disc(ESP32.seats, "small")))


def _resistors(count: int, value: int) -> Part:
    kind = "1/4 W, with wire legs, 5% or better"
    example = f", such as {_LEGGED_RESISTORS[value]}" if value in _LEGGED_RESISTORS else ""
    return Part(f"{count}", f"{ohms(value)} resistor", kind + example, 2)


def _materials(disc: Disc) -> list[Part]:
    side_cm = 5 * math.ceil(disc.radius_mm / 25 + 0.5)
    sheet = f"{side_cm} × {side_cm} cm"
    longer = f"{side_cm} × {side_cm + 20} cm"  # with room for the trial pad and the centre
    pad_tape = _metres(2 * PAD_DEPTH_MM * (len(disc.pads) + 2))
    strip_tape = _metres(2 * disc.radius_mm * disc.seats)
    film = _metres(20 * side_cm + 500)  # two lengths side by side, and the centre
    roof = "{} × {} mm".format(*disc.housing.roof_mm)
    return [
        Part(pad_tape, "Wide copper tape", "50 mm, **with conductive adhesive**", 9),
        Part(strip_tape, "Narrow copper tape", f"{STRIP_WIDTH_MM} mm, the same adhesive", 4),
        Part(longer, "Cover", f"{COVER_MM} mm craft foam (EVA)", side_cm // 10),
        Part(film, "Film", "Clear, self-adhesive, for covering books, 45 cm wide", 4),
        Part(longer, "Top foam", f"{TOP_FOAM_MM} mm EVA, such as play mats", side_cm // 6),
        Part(sheet, "Base", f"{BASE_MM} mm polystyrene with no foil face, or EVA", side_cm // 7),
        Part("1 roll", "Foil", "Kitchen foil, not the non-stick kind", 2),
        Part(sheet, "Floor", "Cardboard from a large box", 0),
        Part(roof, "Roof", "2 or 3 mm plywood, or a hardback's cover", 1),
        Part("1 roll each", "Tape", "Double-sided, masking, and 50 mm cloth tape", 10),
    ]


def _metres(length_mm: float) -> str:
    return f"{math.ceil(length_mm * _SPARE / 1000)} m"


def _priced(parts: list[Part]) -> list[tuple[object, ...]]:
    total = ("", "**Rough total**", "", f"**{sum(part.euros for part in parts)}**")
    return [("Quantity", "Part", "Specification", "Estimate, €"), *parts, total]
