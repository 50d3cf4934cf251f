"""The carrier board as the builder sees it, drawn from its design."""

from itertools import pairwise

from board.carrier import catalogue
from board.carrier.design import GROUND, Design, Part
from board.carrier.layout import SOCKET_X, carrier
from board.pictures.figure import FOIL, GREY, ROOF, TOP_FOAM, WIRE, Figure
from slaptarget.kit.boards import S3
from slaptarget.kit.wiring import PITCH, draw_board
from slaptarget.messages import words
from slaptarget.picture import INK, XY, Pen
from slaptarget.text import meter_name

_SCALE = 6  # pixels a millimetre
_SEATS_BUILT = 4
_EDGE_X = 45.6
_TERMINAL = "#4ade80"


def carrier_board() -> Figure:
    picture, design = Figure("Carrier board: each wire goes to its own name", 1030, 720), carrier()
    _box(picture, design.top_left, design.bottom_right, "#166534")
    for part in design.parts:
        _draw_part(picture, part)
    for label in design.labels:
        picture.text(_xy(label.at), label.text, 7.5 * label.size_mm + 1, "middle", "white", True)
    with picture.placed(_xy((-SOCKET_X, 0)), scale=_SCALE * catalogue.PIN_PITCH_MM / PITCH):
        draw_board(picture, S3, (0, 0), 9, (), words("en"))
    picture.point_out(_xy((-3.5, 57)), _xy((-3.5, 71)), "The cable goes in UART")
    _draw_links(picture, design)
    _draw_plug(picture, design)
    picture.notes(
        _xy((-50, 0))[0],
        (_xy((-44, -19)), "The ground sheet's wire,\nand the ring's"),
        (_xy((-48, 11.4)), f"With {_SEATS_BUILT} seats, link the\nspare terminals to GND"),
        (_xy((-44, 46)), "Piezo (optional):\nred in PIEZO,\nblack in GND"),
    )
    picture.notes(
        _xy((51, 0))[0], (_xy((45, -8.9)), "Wires go in from\nthe edge, under\nthe screws")
    )
    picture.point_out(_xy((21, 29.4)), _xy((66, 22)), "Cap on only with a centre")
    picture.point_out(
        _xy((53, 54.6)), _xy((66, 61)), "The lights' plug (optional):\npush it in first"
    )
    return picture


def mounting() -> Figure:
    picture = Figure("One of the carrier's four screws, cut through (not to scale)", 760, 300)
    picture.box((40, 56), 360, 40, TOP_FOAM, INK)
    picture.box((40, 96), 360, 36, ROOF, INK)
    picture.box((130, 197), 270, 20, "#166534", INK)
    picture.box((190, 161), 60, 36, "white", INK)
    for top in (132, 217):
        picture.box((184, top), 72, 29, GREY, INK, 3)
    head = ((186, 96), (254, 96), (236, 116), (236, 276), (204, 276), (204, 116))
    picture.shape(head, FOIL, INK)
    picture.notes(
        434,
        ((380, 76), "Top foam: it buries the screw's head"),
        ((380, 114), "Roof, countersunk"),
        ((250, 146), "First nut: tighten it in step 4"),
        ((245, 179), "Spacer"),
        ((380, 207), "Carrier, with its parts facing down"),
        ((250, 234), "Second nut: in step 8"),
    )
    return picture


def _xy(at: XY) -> XY:
    return 500 + _SCALE * at[0], 264 + _SCALE * at[1]


def _box(picture: Figure, top_left: XY, bottom_right: XY, fill: str) -> None:
    (left, top), (right, bottom) = _xy(top_left), _xy(bottom_right)
    picture.box((left, top), right - left, bottom - top, fill, INK, 2)


def _draw_part(picture: Figure, part: Part) -> None:
    if part.component is catalogue.MOUNTING_HOLE:
        picture.dot(_xy(part.at), 1.6 * _SCALE, "white")
        return
    is_terminal = part.component in (catalogue.TERMINAL, catalogue.LIGHTS_SOCKET)
    margin = 2.5 if is_terminal else 1.2 if part.component.through_hole else 0.5
    xs, ys = zip(*part.pads, strict=True)
    left, right = min(xs) - margin, max(xs) + margin
    if is_terminal:  # its body reaches the board's edge
        left, right = (-_EDGE_X, right + 2.7) if left < 0 else (min(left, 35.8), _EDGE_X)
    colour = _TERMINAL if is_terminal else INK
    _box(picture, (left, min(ys) - margin), (right, max(ys) + margin), colour)
    if part.component in (catalogue.TERMINAL, catalogue.JUMPER):
        for pad in part.pads:
            picture.dot(_xy(pad), 0.7 * margin * _SCALE, FOIL, INK)


def _draw_links(picture: Figure, design: Design) -> None:
    """The seats left out are all on the left, above the piezo's terminal."""
    unused = {f"PAD_{meter_name(pad)}" for pad in range(2 * _SEATS_BUILT, len(S3.gpios))}
    poles = [
        (y, net)
        for part in design.parts
        if part.component is catalogue.TERMINAL and part.at[0] < 0
        for (_, y), net in zip(part.pads, part.nets, strict=True)
    ]
    ground_y = max(y for y, net in poles if net == GROUND)
    for top, bottom in pairwise([*sorted(y for y, net in poles if net in unused), ground_y]):
        start, end = top + 0.6, bottom - 0.6
        ends = ((-_EDGE_X, start), (-48, start), (-48, end), (-_EDGE_X, end))
        picture.line(*map(_xy, ends), pen=Pen(WIRE, 3))


def _draw_plug(picture: Figure, design: Design) -> None:
    [socket] = [part for part in design.parts if part.component is catalogue.LIGHTS_SOCKET]
    ys = sorted(y for _, y in socket.pads)
    _box(picture, (_EDGE_X, ys[0] - 2.5), (_EDGE_X + 10, ys[-1] + 2.5), _TERMINAL)
    for y in ys:
        [name] = [text for text, at, _ in design.labels if at[0] > 0 and abs(at[1] - y) < 0.01]
        picture.dot(_xy((_EDGE_X + 5, y)), 1.75 * _SCALE, FOIL, INK)
        picture.line(_xy((_EDGE_X + 10, y)), _xy((_EDGE_X + 15, y)), pen=Pen(WIRE, 3))
        picture.text(_xy((_EDGE_X + 16, y)), name, 14, bold=True)
