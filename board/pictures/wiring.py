"""The wiring pictures: what the builder sees, hole by hole and pin by pin."""

from board import breadboard
from board.breadboard import Channel, Ends, Hole
from board.kits import ohms
from board.pictures.figure import COPPER, GREY, RED, Figure
from slap_firmware import pins
from slap_firmware.scanners.balanced_counts import RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import ESP32, S3
from slaptarget.kit.wiring import PITCH, SEAT_INKS, Wire, draw_board, draw_wiring, pad_wires
from slaptarget.messages import Phrase, words
from slaptarget.picture import INK, XY, Pen

_LANE = 9  # between wires that run side by side
_RESISTOR_BODIES = {RAIL_OHMS: "#fde68a", SERIES_OHMS: "#bae6fd"}

# In pitches from column a. The centre channel is three pitches wide.
_COLUMNS = dict(zip("+-abcdefghij", (-4, -3, 0, 1, 2, 3, 4, 7, 8, 9, 10, 11), strict=True))
_COLUMN_A_X = 250
_ROW_1_Y = 110
_LABELS_X = 530
_NOTES_X = 680


def full_kit() -> str:
    rows = {channel.wire.row for channel in breadboard.channels()}
    title = f"Full kit: {S3.name} on a breadboard"
    picture = _breadboard_picture(title, rows, (*S3.gpios, pins.S3_RAIL))
    for channel in breadboard.channels():
        _draw_link(picture, channel)
        _draw_parts(picture, channel)
    _wire(picture, RED, *map(_xy, breadboard.RAIL_LINK))
    for name, hole in breadboard.GROUNDS.items():
        _draw_lead(picture, _xy(hole), _LABELS_X, INK, f"{name}: {hole}")
    _draw_notes(picture)
    return picture.svg()


def extras() -> str:
    """Without the pads' parts, which stay where they are."""
    parts = breadboard.extras()
    rows = {extra.link[1].row for extra in parts}
    title = "Full kit: add the centre, the piezo or the lights"
    picture = _breadboard_picture(title, rows, tuple(extra.gpio for extra in parts))
    _wire(picture, INK, *map(_xy, breadboard.GROUND_LINK))
    for index, extra in enumerate(parts):
        colour, lane_x = SEAT_INKS[index], _LABELS_X - 20 - index * _LANE
        pin, end = map(_xy, extra.link)
        _wire(picture, colour, pin, (lane_x, pin[1]), (lane_x, end[1]), end)
        link = "{}, pin {}: jumper {} to {}".format(extra.name, extra.gpio, *extra.link)
        picture.text((_LABELS_X - 6, end[1]), link, colour=colour, bold=True)
        for ends, value in extra.resistors.items():
            _draw_resistor(picture, ends, value)
        for name, hole in extra.wires.items():
            x, y = _xy(hole)
            if hole.column == "c":  # round the resistor beside it
                picture.line((x, y), (x, y + PITCH), pen=Pen(colour, 2.5))
                y += PITCH
            _draw_lead(picture, (x, y), _COLUMN_A_X - 100, colour, name, plug=_xy(hole))
    notes = (
        "The pads' parts are not shown. Leave them in.\n\n"
        "Any of the three needs the black jumper,\n"
        f"from {breadboard.GROUND_LINK[0]} to the − rail.\n\n"
        "Keep the centre's jumper and wire away\nfrom those of the pads."
    )
    picture.text((_LABELS_X - 6, _xy(Hole("j", 44))[1]), notes, 14)
    return picture.svg()


def small_kit() -> str:
    picture = Figure(f"Small kit: {ESP32.name}, with no other parts", 620, 490)
    grounds = [
        Wire("ground sheet", INK, *ESP32.position("GND")),
        Wire("ring", INK, False, ESP32.right_header.index("GND")),
    ]
    with picture.placed((0, 45)):
        draw_wiring(picture, ESP32, pad_wires(ESP32) + grounds, words("en"))
    picture.text((310, 455), Phrase("wiring.starter"), anchor="middle")
    return picture.svg()


def _xy(hole: Hole) -> XY:
    return _COLUMN_A_X + _COLUMNS[hole.column] * PITCH, _ROW_1_Y + (hole.row - 1) * PITCH


def _colour(pad: int) -> str:
    return SEAT_INKS[pad // 2]


def _breadboard_picture(title: str, rows: set[int], gpios: tuple[int, ...]) -> Figure:
    picture = Figure(title, 900, 1210)
    picture.text((20, 52), "Unplug the USB cable first. Wires join only at a dot.")
    _draw_breadboard(picture, rows)
    first_pin = _xy(Hole(breadboard.LEFT_HEADER_COLUMN, breadboard.FIRST_BOARD_ROW))
    draw_board(picture, S3, first_pin, 9, set(map(S3.position, gpios)), words("en"))
    return picture


def _draw_breadboard(picture: Figure, used: set[int]) -> None:
    (left, top), (right, bottom) = _xy(Hole("+", 1)), _xy(Hole("j", breadboard.ROWS))
    picture.box((left - 18, top - 32), right - left + 62, bottom - top + 48, "#f5f5f4", GREY, 6)
    picture.box((_xy(Hole("e", 1))[0] + 20, top - 32), 11, bottom - top + 48, "#e7e5e4")
    picture.line((left - 9, top - 6), (left - 9, bottom + 6), pen=Pen(RED, 1.5))
    for column in _COLUMNS:
        picture.text((_xy(Hole(column, 1))[0], top - 19), column, anchor="middle", bold=True)
        holes = _xy(Hole(column, 1))[0]
        dashes = f"4 {PITCH - 4}"
        picture.line((holes, top - 2), (holes, bottom + 2), pen=Pen("#c4c0bc", 4, dashes))
    for row in sorted(used | {breadboard.FIRST_BOARD_ROW}):
        picture.text((right + 31, _xy(Hole("j", row))[1] - 7), str(row), 11, "middle")


def _draw_link(picture: Figure, channel: Channel) -> None:
    """Out to a lane of its own, and back in along the empty row below the pad's."""
    pin, end = channel.link
    same_side = [c.link[0] for c in breadboard.channels() if c.link[0].column == pin.column]
    lane = sorted(same_side).index(pin)
    (pin_x, pin_y), (end_x, end_y) = _xy(pin), _xy(end)
    lane_x = pin_x - 96 - lane * _LANE if pin.column == "a" else pin_x + 11 + lane * 7
    below = end_y + PITCH
    route = ((pin_x, pin_y), (lane_x, pin_y), (lane_x, below), (end_x, below), (end_x, end_y))
    _wire(picture, _colour(channel.pad), *route)


def _draw_parts(picture: Figure, channel: Channel) -> None:
    _draw_resistor(picture, channel.rail, RAIL_OHMS)
    _draw_resistor(picture, channel.series, SERIES_OHMS)
    label = pad_wires(S3)[channel.pad].label
    _draw_lead(picture, _xy(channel.wire), _LABELS_X, _colour(channel.pad), label)


def _draw_resistor(picture: Figure, ends: Ends, value: int) -> None:
    start, end = map(_xy, ends)
    _wire(picture, GREY, start, end)
    x, y = (start[0] + end[0]) / 2, start[1]
    picture.box((x - 23, y - 8), 46, 16, _RESISTOR_BODIES.get(value, "white"), INK, 6)
    picture.text((x, y), ohms(value), 11, "middle")


def _draw_lead(
    picture: Figure, start: XY, end_x: float, colour: str, label: str, plug: XY | None = None
) -> None:
    """A wire that leaves for the disc. It is plugged in at `plug`, or else at `start`."""
    x, y = start
    outwards = 1 if end_x > x else -1
    picture.line(start, (end_x, y), pen=Pen(colour, 2.5))
    picture.dot(plug or start, 3.5, colour)
    picture.box((end_x - 6, y - 6), 12, 12, COPPER)
    anchor = "start" if outwards > 0 else "end"
    picture.text((end_x + 12 * outwards, y), label, anchor=anchor, colour=colour, bold=True)


def _wire(picture: Figure, colour: str, *points: XY) -> None:
    picture.line(*points, pen=Pen(colour, 2.5))
    picture.dot(points[0], 3.5, colour)
    picture.dot(points[-1], 3.5, colour)


def _draw_notes(picture: Figure) -> None:
    first_row, left, right = (
        breadboard.FIRST_BOARD_ROW,
        breadboard.LEFT_HEADER_COLUMN,
        breadboard.RIGHT_HEADER_COLUMN,
    )
    each_row = (
        "Each pad's row has four things:\n\n"
        f"{ohms(RAIL_OHMS)} from the + rail to a\n"
        "a jumper from the pad's pin to c\n"
        f"{ohms(SERIES_OHMS)} from e to g\n"
        "the pad's wire in j\n\n"
        "Resistors go in either way round."
    )
    board = (
        f"The board's pins go in columns {left} and {right},\n"
        f"rows {first_row} to {breadboard.ROWS}.\n\n"
        f"The red jumper joins {breadboard.RAIL_LINK[0]} (pin {pins.S3_RAIL}) to the + rail.\n"
        "Nothing joins 3V3 or 5V to the + rail.\n\n"
        "If the rail's red line has a gap halfway,\n"
        "bridge the gap with another jumper.\n\n"
        "The cable goes in the socket marked UART."
    )
    picture.text((_NOTES_X, _xy(Hole("j", 5))[1]), each_row)
    picture.text((_LABELS_X - 6, _xy(Hole("j", first_row + 1))[1]), board, 14)
