"""The wiring pictures: what the builder sees, hole by hole and pin by pin."""

from board import breadboard
from board.breadboard import Branch, Ends, Hole
from board.kits import ohms
from board.pictures.figure import COPPER, GREY, RED, Figure
from slap_firmware.scanners.balanced_counts import RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import ESP32, S3
from slaptarget.kit.wiring import PITCH, SEAT_INKS, Wire, draw_board, draw_wiring, pad_wires
from slaptarget.messages import Phrase, words
from slaptarget.picture import INK, XY, Pen

_LANE = 9  # between jumpers that run side by side
_RESISTOR_BODIES = {RAIL_OHMS: "#fde68a", SERIES_OHMS: "#bae6fd"}
# In pitches from column a. The centre channel is three pitches wide.
_COLUMNS = dict(zip("+-abcdefghij", (-4, -3, 0, 1, 2, 3, 4, 7, 8, 9, 10, 11), strict=True))
_A1 = (250, 110)
_LEADS_END_X = (150, 530)


def small_kit() -> Figure:
    picture = Figure(f"Small kit: {ESP32.name}, with no other parts", 620, 490)
    grounds = [
        Wire("ground sheet", INK, *ESP32.position("GND")),
        Wire("ring", INK, False, ESP32.right_header.index("GND")),
    ]
    with picture.placed((0, 45)):
        draw_wiring(picture, ESP32, pad_wires(ESP32) + grounds, words("en"))
    picture.text((310, 455), Phrase("wiring.starter"), anchor="middle")
    return picture


def full_kit() -> Figure:
    colours = [wire.colour for wire in pad_wires(S3)]
    picture = _on_breadboard(f"Full kit: {S3.name} on a breadboard", breadboard.PADS, colours)
    _draw_wire(picture, RED, *map(_xy, breadboard.RAIL_JUMPER))
    for name, hole in breadboard.GROUNDS.items():
        _draw_lead(picture, hole, INK, f"{name}: {hole}")
    return picture


def extras() -> Figure:
    title = "Add the centre, the piezo or the lights. Leave the pads' parts in"
    picture = _on_breadboard(title, breadboard.EXTRAS, [*SEAT_INKS])
    _draw_wire(picture, INK, *map(_xy, breadboard.GROUND_JUMPER))
    return picture


def _on_breadboard(title: str, branches: list[Branch], colours: list[str]) -> Figure:
    picture = Figure(title, 720, 1210)
    picture.text((20, 52), "Unplug the USB cable first. Wires join only at a dot.")
    _draw_breadboard(picture, [branch.jumper[1].row for branch in branches])
    used = {S3.position(branch.gpio) for branch in branches}
    draw_board(picture, S3, _xy(breadboard.FIRST_PINS[0]), 9, used, words("en"))
    starts = sorted(branch.jumper[0] for branch in branches)
    for branch, colour in zip(branches, colours, strict=False):
        same_side = [hole for hole in starts if hole.column == branch.jumper[0].column]
        _draw_jumper(picture, branch.jumper, same_side.index(branch.jumper[0]), colour)
        for ends, value in branch.resistors.items():
            _draw_resistor(picture, ends, value)
        for name, hole in branch.wires.items():
            _draw_lead(picture, hole, colour, name)
    return picture


def _xy(hole: Hole) -> XY:
    return _A1[0] + _COLUMNS[hole.column] * PITCH, _A1[1] + (hole.row - 1) * PITCH


def _draw_breadboard(picture: Figure, rows: list[int]) -> None:
    (left, top), (right, bottom) = _xy(Hole("+", 1)), _xy(Hole("j", breadboard.ROWS))
    picture.box((left - 18, top - 32), right - left + 62, bottom - top + 48, "#f5f5f4", GREY, 6)
    picture.box((_xy(Hole("e", 1))[0] + 20, top - 32), 11, bottom - top + 48, "#e7e5e4")
    picture.line((left - 9, top - 6), (left - 9, bottom + 6), pen=Pen(RED, 1.5))
    for column in _COLUMNS:
        x, _ = _xy(Hole(column, 1))
        picture.text((x, top - 19), column, anchor="middle", bold=True)
        picture.line((x, top - 2), (x, bottom + 2), pen=Pen("#c4c0bc", 4, f"4 {PITCH - 4}"))
    for row in (*rows, breadboard.FIRST_BOARD_ROW):
        picture.text((right + 34, _xy(Hole("j", row))[1] - 7), str(row), 11, "middle")


def _draw_jumper(picture: Figure, ends: Ends, lane: int, colour: str) -> None:
    """Out to a lane of its own, and back in along the empty row below its branch's."""
    (x, y), (end_x, end_y) = map(_xy, ends)
    lane_x = x - 96 - lane * _LANE if ends[0].column == "a" else x + 11 + lane * 6
    back = ((lane_x, end_y + PITCH), (end_x, end_y + PITCH), (end_x, end_y))
    _draw_wire(picture, colour, (x, y), (lane_x, y), *back)


def _draw_resistor(picture: Figure, ends: Ends, value: int) -> None:
    start, end = map(_xy, ends)
    _draw_wire(picture, GREY, start, end)
    x, y = (start[0] + end[0]) / 2, start[1]
    picture.box((x - 23, y - 8), 46, 16, _RESISTOR_BODIES.get(value, "white"), INK, 6)
    picture.text((x, y), ohms(value), 11, "middle")


def _draw_lead(picture: Figure, hole: Hole, colour: str, label: str) -> None:
    """A wire that leaves for the disc. From column c, it goes round the resistor beside it."""
    (x, hole_y), is_right = _xy(hole), hole.column == "j"
    end_x, y = _LEADS_END_X[is_right], hole_y + PITCH * (hole.column == "c")
    _draw_wire(picture, colour, (x, hole_y), (x, y), (end_x, y))
    picture.box((end_x - 6, y - 6), 12, 12, COPPER)
    offset, anchor = (12, "start") if is_right else (-12, "end")
    picture.text((end_x + offset, y), label, 13, anchor, colour, bold=True)


def _draw_wire(picture: Figure, colour: str, *points: XY) -> None:
    picture.line(*points, pen=Pen(colour, 2.5))
    picture.dot(points[0], 3.5, colour)
    picture.dot(points[-1], 3.5, colour)
