"""The circuit diagrams of the full kit."""

import re

import schemdraw
from schemdraw import elements
from schemdraw.segments import SegmentText

from board.kits import LIGHTS_OHMS, PIEZO_OHMS, ohms
from slap_firmware import pins
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import S3
from slaptarget.text import meter_name

_HALF_WIDTH = 2.6
_ROW_HEIGHT = 2.6
_RAIL_RISE = 0.95


def schematic() -> str:
    """A row a seat, with its left pad on the left."""
    drawing = _new_drawing()
    _add_board(drawing, bottom=-(S3.seats - 1) * _ROW_HEIGHT - 1.4)
    end_x = _HALF_WIDTH + 4.4
    for pad, gpio in enumerate(S3.gpios):
        side, y = (1 if pad % 2 else -1), -(pad // 2) * _ROW_HEIGHT
        _add_text(drawing, (side * (_HALF_WIDTH - 0.8), y), f"pin {gpio}")
        _add_resistors(drawing, side, y, end_x)
        _add_plate(drawing, (side * (end_x + 0.9), y), 0.9, f"pad {meter_name(pad)}")
    return _svg(drawing)


def extras_schematic() -> str:
    """The full kit's optional parts."""
    drawing = _new_drawing()
    extras = (
        (pins.S3_CENTRE, CENTRE_OHMS, CENTRE_OHMS, "the centre's foil"),
        (pins.S3_REFERENCE, SERIES_OHMS, PIEZO_OHMS, "piezo's red wire"),
        (pins.S3_LIGHTS, LIGHTS_OHMS, None, "the strip's DIN"),
    )
    for index, (gpio, series, to_ground, name) in enumerate(extras):
        y = -4.2 * index
        _add_text(drawing, (-0.9, y), f"pin {gpio}")
        drawing.add(elements.Dot(open=True).at((0, y)))
        drawing.add(_resistor().endpoints((0.1, y), (3.5, y)))
        _add_text(drawing, (1.8, y + 0.5), ohms(series))
        drawing.add(elements.Line().endpoints((3.5, y), (5, y)))
        _add_plate(drawing, (6.9, y), 1.9, name)
        if to_ground:
            drawing.add(elements.Dot().at((3.5, y)))
            drawing.add(_resistor().endpoints((3.5, y), (3.5, y - 2.2)))
            drawing.add(elements.Ground().at((3.5, y - 2.2)).right())
            _add_text(drawing, (2.4, y - 1.1), ohms(to_ground))
    _add_text(drawing, (3.7, -9.8), "The piezo's black wire and the strip's GND go to GND,")
    _add_text(drawing, (3.7, -10.4), "and the strip's 5V to the board's 5V.")
    return _svg(drawing)


def _new_drawing() -> schemdraw.Drawing:
    drawing = schemdraw.Drawing(canvas="svg", show=False)
    drawing.config(fontsize=12, lw=1.4, font="sans-serif", margin=0.6)
    return drawing


def _svg(drawing: schemdraw.Drawing) -> str:
    return _rounded(_on_white(drawing.get_imagedata("svg").decode()))


def _add_board(drawing: schemdraw.Drawing, bottom: float) -> None:
    top = 2.7
    drawing.add(elements.Rect((-_HALF_WIDTH, bottom), (_HALF_WIDTH, top)).at((0, 0)).right())
    _add_text(drawing, (0, 1.5), S3.name)
    _add_text(drawing, (0, 0.95), "powered by USB")
    _add_text(drawing, (0, top - 0.35), f"pin {pins.S3_RAIL}")
    drawing.add(elements.Line().endpoints((0, top), (0, top + 0.6)).dot(open=True))
    _add_text(drawing, (0, top + 1), "rail")
    _add_text(drawing, (0, bottom + 0.4), "GND")
    y = bottom - 1
    drawing.add(elements.Line().endpoints((0, bottom), (0, y)).dot())
    drawing.add(elements.Ground().at((0, y)))
    drawing.add(elements.Line().endpoints((-1.5, y), (1.5, y)))
    _add_plate(drawing, (-3.2, y), 1.7, "ground sheet")
    _add_plate(drawing, (3.2, y), 1.7, "ring and strips")


def _add_resistors(drawing: schemdraw.Drawing, side: int, y: float, end_x: float) -> None:
    def at(x: float, rise: float = 0) -> tuple[float, float]:
        return side * (_HALF_WIDTH + x), y + rise

    drawing.add(elements.Line().endpoints(at(0), at(0.7)).dot())
    drawing.add(elements.Line().endpoints(at(0.7), at(0.7, _RAIL_RISE)))
    drawing.add(_resistor().endpoints(at(0.7, _RAIL_RISE), at(3, _RAIL_RISE)))
    _add_text(drawing, at(1.85, _RAIL_RISE + 0.5), ohms(RAIL_OHMS))
    drawing.add(elements.Dot(open=True).at(at(3, _RAIL_RISE)))
    _add_text(drawing, at(3.6, _RAIL_RISE), "rail")
    drawing.add(_resistor().endpoints(at(0.7), at(3)))
    _add_text(drawing, at(1.85, -0.5), ohms(SERIES_OHMS))
    drawing.add(elements.Line().endpoints(at(3), (side * end_x, y)))


def _resistor() -> elements.Element2Term:
    return elements.ResistorIEC()  # type: ignore[no-untyped-call]


def _add_plate(
    drawing: schemdraw.Drawing, centre: tuple[float, float], half_width: float, name: str
) -> None:
    plate = elements.Rect((-half_width, -0.4), (half_width, 0.4), fill="#fed7aa")
    drawing.add(plate.at(centre).right())
    _add_text(drawing, centre, name)


def _add_text(drawing: schemdraw.Drawing, centre: tuple[float, float], text: str) -> None:
    """Placed by its baseline, the one alignment that every SVG viewer agrees on."""
    label = elements.Element().at(centre).right()
    label.segments.append(SegmentText((0, -0.12), text, align=("center", "base")))
    drawing.add(label)


def _on_white(svg: str) -> str:
    """Stays readable on a dark page."""
    root = r'<svg [^>]*viewBox="(\S+) (\S+) (\S+) (\S+)"[^>]*>'
    background = r'\g<0><rect x="\1" y="\2" width="\3" height="\4" fill="white"/>'
    return re.sub(root, background, svg)


def _rounded(svg: str) -> str:
    """The last digits of a sine differ between machines, and would show as a changed file."""
    long_number = re.compile(r"-?\d+\.\d{3,}(?:e-\d+)?|-0\.0\b")
    svg = long_number.sub(lambda number: f"{round(float(number[0]), 2) + 0.0:g}", svg)
    return re.sub(r"(/>|</text>)(?=<)", "\\1\n", svg) + "\n"
