"""The guide's pictures of a disc of four seats, step by step. A pixel is a millimetre."""

from collections.abc import Iterator
from contextlib import contextmanager

from board import parts
from board.pictures.figure import BASE, COPPER, COVER, FOIL, GREY, RED, ROOF, TOP_FOAM, WIRE, Figure
from board.pictures.small_steps import draw_centre
from slaptarget.kit.disc import STRIP_WIDTH_MM, Disc, Point
from slaptarget.kit.template.cover_art import SEAT_COLOURS, draw_cover
from slaptarget.kit.template.pdf import DiscPrint
from slaptarget.messages import words
from slaptarget.picture import INK, XY, Pen
from slaptarget.text import meter_name

_DISC = Disc(4)
_RADIUS = _DISC.radius_mm
_MIDDLE = (0, 0)


@contextmanager
def _step(title: str, *notes: tuple[XY, str], scale: float = 1) -> Iterator[Figure]:
    """The origin is the disc's middle, and the notes go over what is drawn."""
    picture = Figure(title, 860, 590)
    with picture.placed((260, 300)):
        with picture.placed(_MIDDLE, scale=scale):
            yield picture
        picture.notes(255, *notes)


def template() -> Figure:
    with _step(
        "Tape the template together",
        ((150, -204), "Trim the top and left of each sheet"),
        ((71, -100), "Lay it over its neighbours so that\nthe crosses coincide, and tape it"),
        ((127, 127), "Cut round the edge"),
        scale=0.8,
    ) as picture:
        pages = DiscPrint(_DISC, "a4", "en")
        pages.draw_map(picture)
        for mark in (mark for sheet in pages.sheets for mark in sheet.marks):
            picture.text(mark, "+", 20, "middle")
    return picture


def cutting() -> Figure:
    picture, pricks = Figure("Cut and stack the layers", 960, 420), Pen(GREY, 2, "3 6")
    base, sheet, stack = picture.panels(
        "The base, from above\nRecess (red) right through, groove underneath,\nand the roof on top",
        "The top foam, from below\nFoil to 1 cm from the edge, copper tape across\n"
        "its join, and the sheet's wire",
        "The stack, from above\nPrick the corners, name the pads,\nand skewer each dot",
    )
    with picture.placed(base, scale=0.62):
        picture.dot(_MIDDLE, _RADIUS, BASE, INK)
        picture.shape(_DISC.roof, ROOF, INK)
        for outline in (_DISC.recess, _DISC.groove):
            picture.shape(outline, "none", Pen(RED, 2, "10 5"))
        picture.dot(_DISC.roof_hole, 4, INK)
    with picture.placed(sheet, scale=0.62):
        picture.dot(_MIDDLE, _RADIUS, TOP_FOAM, INK)
        picture.dot(_MIDDLE, _RADIUS - 10, FOIL)
        picture.line((-75, -201), (-75, 201), pen=GREY)
        picture.box((-95, 50), 40, 20, COPPER)
        picture.box((-25, -50), 40, 40, COPPER)
        picture.line((-5, -30), (40, -20), (90, 60), (130, 70), pen=Pen(WIRE, 4))
    with picture.placed(stack, scale=0.62):
        picture.dot(_MIDDLE, _RADIUS, TOP_FOAM, INK)
        for outline in (_DISC.ring_inside, *(pad.outline for pad in _DISC.pads)):
            picture.shape(outline, "none", pricks)
        for hole in (_DISC.roof_hole, *(hole for hole, _ in _DISC.routes)):
            picture.dot(hole, 4, INK)
        _name_pads(picture, 0.83)
    return picture


def copper() -> Figure:
    with _step(
        "Lay the ring, the strips and the pads",
        ((60, -203), "1. Ring: foil, in as many pieces as you like"),
        ((150, -150), "2. Strips: narrow tape, right across the disc\nand over all of the ring"),
        ((170, -60), "3. Pads: wide tape, each with its wire inside"),
        ((189, 60), "Bare foam, about 4 mm, all round every pad"),
        ((101, 197), "Nothing within 5 mm of the edge"),
    ) as picture:
        picture.dot(_MIDDLE, _RADIUS, TOP_FOAM, INK)
        picture.dot(_MIDDLE, _DISC.ring_radius_mm, FOIL)
        picture.shape(_DISC.ring_inside, TOP_FOAM)
        for strip in _DISC.strips:
            picture.line(*strip, pen=Pen("#b45309", STRIP_WIDTH_MM))
        for pad in _DISC.pads:
            picture.shape(pad.outline, COPPER)
        _name_pads(picture, 1)
        for hole in (_DISC.ground_hole, _DISC.roof_hole):
            picture.dot(hole, 3, INK)
        picture.point_out(_DISC.ground_hole, (-180, -220), "The ring's wire")
    return picture


def cover() -> Figure:
    with _step(
        "Cover everything that conducts",
        ((60, -203), "Craft foam, then the printed cover, then film"),
        ((170, -60), "Each colour lies on the copper of that name"),
        ((20, 20), "The centre will go on the printed target"),
        ((196, 113), "Cloth tape all round the edge"),
    ) as picture:
        _draw_covered(picture)
    return picture


def underside() -> Figure:
    """Turned over about the cable's line, which leaves the recess and the groove where they are."""
    with _step(
        "The disc turned over: left and right have swapped",
        ((110, -36), "Each wire runs straight to the recess,\ntaped flat, apart from the others"),
        ((69, 69), "The knot stays in the recess"),
    ) as picture:
        picture.dot(_MIDDLE, _RADIUS, BASE, INK)
        picture.shape(_DISC.recess, ROOF, INK)
        picture.shape(_DISC.groove, "white", INK)
        with picture.placed(_MIDDLE, _DISC.cable_degrees):
            picture.box((-27, -105), 54, 165, "white", INK)
            picture.text((0, -25), "board", 15, "middle", bold=True)
            picture.line((0, 60), (0, 250), pen=Pen(INK, 5))
            picture.dot((0, 98), 9, INK)
        names = ["ring", *(meter_name(pad.number) for pad in _DISC.pads)]
        for name, route in zip(names, _DISC.routes, strict=True):
            hole, end = (Point(-x, y).turned(2 * _DISC.cable_degrees) for x, y in route)
            picture.line(hole, end, pen=Pen(WIRE, 2.5))
            picture.dot(hole, 3, INK)
            picture.text((1.15 * hole.x, 1.15 * hole.y), name, 15, "middle", bold=True)
    return picture


def finished() -> Figure:
    count, skin = parts.lights(_DISC), "#fcd9b6"
    turns = (_DISC.cable_degrees + 360 * (light + 0.5) / count for light in range(count))
    lights = [Point(0, _RADIUS + 7).turned(turn) for turn in turns]
    with _step(
        "The finished disc, with lights",
        ((62, 110), "Flat on the pad, and off the centre"),
        (lights[-1], "The strip's far end is sealed"),
        (lights[0], "Its DIN end: go past seat 1, then seat 2"),
        ((60, 205), "The heel of the hand on the ring,\nwhich lies under the white border"),
    ) as picture:
        _draw_covered(picture)
        draw_centre(picture, _MIDDLE, has_film=True)
        picture.line(*lights, pen=Pen(INK, 4))
        for light, at in enumerate(lights):
            picture.dot(at, 5, SEAT_COLOURS[light * _DISC.seats // count], INK)
        for x in (pad.centre.x for pad in _DISC.pads[:2]):
            picture.box((x - 22, 225), 44, 60, skin, INK, 8)
            picture.box((x - 32, 160), 64, 72, skin, INK, 16)
            for finger in range(4):
                picture.box((x - 32 + 16 * finger, 105), 16, 66, skin, INK, 8)
    return picture


def _name_pads(picture: Figure, outwards: float) -> None:
    for number, _, (x, y), _ in _DISC.pads:
        picture.text((outwards * x, outwards * y), meter_name(number), 20, "middle", bold=True)


def _draw_covered(picture: Figure) -> None:
    picture.line(_MIDDLE, Point(0, 250).turned(_DISC.cable_degrees), pen=Pen(INK, 5))
    picture.dot(_MIDDLE, _RADIUS + 4, COVER, INK)
    picture.dot(_MIDDLE, _RADIUS, "white")
    draw_cover(picture, _DISC, words("en"))
