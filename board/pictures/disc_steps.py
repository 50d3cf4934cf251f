"""The guide's pictures of the whole disc, step by step. They show four seats."""

from collections.abc import Iterable

from board import parts
from board.pictures.figure import (
    BASE,
    COPPER,
    COVER,
    FILM,
    FOIL,
    FOIL_UNDER_FILM,
    GREY,
    RED,
    ROOF,
    TOP_FOAM,
    WIRE,
    Figure,
)
from slaptarget.kit.disc import (
    CENTRE_FOIL_RADIUS_MM,
    CENTRE_RADIUS_MM,
    STRIP_WIDTH_MM,
    Disc,
    Point,
)
from slaptarget.kit.template import cover_art
from slaptarget.kit.template.tiling import tiles
from slaptarget.messages import words
from slaptarget.picture import INK, XY, Pen
from slaptarget.text import meter_name

_DISC = Disc(4)
_MIDDLE = Point(0, 0)
_NOTES_X = 520


class _View:
    """The disc on a picture, from above or turned over."""

    def __init__(
        self, picture: Figure, at: XY = (260, 290), scale: float = 1, from_below: bool = False
    ) -> None:
        self.picture, self._at, self._scale = picture, at, scale
        self._right = -scale if from_below else scale

    def xy(self, point: Point) -> XY:
        return self._at[0] + self._right * point.x, self._at[1] - self._scale * point.y

    def circle(self, radius_mm: float, fill: str, edge: str = INK, at: Point = _MIDDLE) -> None:
        self.picture.dot(self.xy(at), radius_mm * self._scale, fill, edge)

    def shape(self, outline: Iterable[Point], fill: str, edge: Pen | str = INK) -> None:
        self.picture.shape(map(self.xy, outline), fill, edge)

    def line(self, points: Iterable[Point], colour: str, width_mm: float) -> None:
        self.picture.line(*map(self.xy, points), pen=Pen(colour, width_mm * self._scale))

    def name(self, at: Point, text: str, size: float = 15) -> None:
        self.picture.text(self.xy(at), text, size, "middle", bold=True)

    def holes(self) -> None:
        for hole in [_DISC.ground_hole, _DISC.roof_hole, *(pad.hole for pad in _DISC.pads)]:
            self.circle(3, INK, at=hole)

    def notes(self, *notes: tuple[Point, str]) -> None:
        """Each level with its target."""
        for target, text in notes:
            self.picture.note(self.xy(target), (_NOTES_X, self.xy(target)[1]), text)


def template() -> str:
    picture = Figure("Tape the template together", 860, 520)
    view = _View(picture, scale=0.8)
    for sheet in tiles(_DISC.radius_mm, "a4"):
        left, top = view.xy(sheet.top_left)
        picture.box((left, top), 0.8 * sheet.width, 0.8 * sheet.height, "none", "#0f766e")
        picture.text((left + 16, top + 22), sheet.name, 15, colour="#0f766e", bold=True)
        for mark in sheet.marks:
            view.circle(4, "white", at=mark)
    view.circle(_DISC.radius_mm, "none")
    for pad in _DISC.pads:
        view.shape(pad.outline, "none", COPPER)
        view.name(pad.centre, meter_name(pad.number))
    view.notes(
        (Point(178, 249), "Trim the top and left of each sheet"),
        (Point(89, 124.5), "Lay it over its neighbours so that\nthe crosses coincide, and tape it"),
        (Point(159, -159), "Cut round the edge"),
    )
    return picture.svg()


def cutting() -> str:
    picture = Figure("Cut and stack the layers", 960, 420)
    base, sheet, stack = (
        _View(picture, (x, 200), 0.62, from_below=x == 480) for x in (165, 480, 795)
    )
    base.circle(_DISC.radius_mm, BASE)
    base.shape(_DISC.roof, ROOF)
    base.shape(_DISC.recess, "none", Pen(RED, 1, "6 3"))
    base.shape(_DISC.groove, "none", Pen(RED, 1, "6 3"))
    base.circle(4, INK, at=_DISC.roof_hole)
    sheet.circle(_DISC.radius_mm, TOP_FOAM)
    sheet.circle(_DISC.radius_mm - 10, FOIL, "none")
    sheet.line((Point(75, -201), Point(75, 201)), GREY, 1.5)
    sheet.line((Point(55, -60), Point(95, -60)), COPPER, 20)
    sheet.line((Point(-15, 30), Point(25, 30)), COPPER, 40)
    sheet.line((Point(5, 30), Point(-40, 20), Point(-90, -60), Point(-130, -70)), WIRE, 4)
    stack.circle(_DISC.radius_mm, TOP_FOAM)
    stack.shape(_DISC.ring_inside, "none", Pen(GREY, 1, "2 4"))
    for pad in _DISC.pads:
        stack.shape(pad.outline, "none", Pen(GREY, 1, "2 4"))
        stack.name(Point(0.83 * pad.centre.x, 0.83 * pad.centre.y), meter_name(pad.number), 12)
    stack.holes()
    for x, caption in (
        (
            165,
            "The base, from above\nRecess (red) right through, groove underneath,\n"
            "and the roof with its hole on top",
        ),
        (
            480,
            "The top foam, from below\nFoil to 1 cm from the edge, copper tape across\n"
            "its join, and the sheet's wire",
        ),
        (
            795,
            "The stack, from above\nPrick the corners, name the pads,\n"
            "and push the skewer through each dot",
        ),
    ):
        picture.text((x, 362), caption, anchor="middle")
    return picture.svg()


def copper() -> str:
    picture = Figure("Lay the ring, the strips and the pads", 860, 540)
    view = _View(picture)
    view.circle(_DISC.radius_mm, TOP_FOAM)
    view.circle(_DISC.ring_radius_mm, FOIL, "none")
    view.shape(_DISC.ring_inside, TOP_FOAM, "none")
    for strip in _DISC.strips:
        view.line(strip, "#b45309", STRIP_WIDTH_MM)
    for pad in _DISC.pads:
        view.shape(pad.outline, COPPER, "none")
        view.name(pad.centre, meter_name(pad.number), 20)
    for hole in (_DISC.ground_hole, _DISC.roof_hole):
        view.circle(3, INK, at=hole)
    picture.point_out(view.xy(_DISC.ground_hole), (80, 76), "The ring's wire")
    view.notes(
        (Point(60, 203), "1. Ring: foil, in as many pieces as you like"),
        (
            Point(150, 150),
            "2. Strips: narrow tape, right across the disc\n    and over every piece of the ring",
        ),
        (Point(170, 60), "3. Pads: wide tape, each with its wire inside"),
        (Point(189, -60), "Bare foam, about 4 mm, all round every pad"),
        (Point(101, -197), "Nothing within 5 mm of the edge"),
    )
    return picture.svg()


def cover() -> str:
    picture = Figure("Cover everything that conducts", 860, 540)
    view = _View(picture)
    _draw_cover(view)
    view.notes(
        (Point(60, 203), "Craft foam, then the printed cover, then film"),
        (Point(170, 60), "Each colour lies on the copper of that name"),
        (Point(20, -20), "The centre will go on the printed target"),
        (Point(196, -113), "Cloth tape all round the edge"),
    )
    return picture.svg()


def underside() -> str:
    picture = Figure("The disc turned over: left and right have swapped", 860, 540)
    view = _View(picture, from_below=True)
    view.circle(_DISC.radius_mm, BASE)
    view.shape(_DISC.recess, ROOF)
    view.shape(_DISC.groove, "white")

    def along(across_mm: float, along_mm: float) -> Point:
        return Point(across_mm, along_mm).turned(_DISC.cable_degrees)

    view.shape([along(*xy) for xy in ((-27, 105), (27, 105), (27, -60), (-27, -60))], "white")
    view.name(along(0, 25), "board")
    view.line((along(0, -60), along(0, -250)), INK, 5)
    view.circle(9, INK, at=along(0, -98))
    for hole in [_DISC.ground_hole, *(pad.hole for pad in _DISC.pads)]:
        view.line(_DISC.route(hole), WIRE, 2.5)
    view.holes()
    for pad in _DISC.pads:
        view.name(Point(1.15 * pad.hole.x, 1.15 * pad.hole.y), meter_name(pad.number))
    view.notes(
        (_DISC.ground_hole, "The ring's wire"),
        (
            Point(-110, -36),
            "Each wire runs straight to the recess,\ntaped flat and apart from the others",
        ),
    )
    picture.point_out(view.xy(along(0, -98)), (90, 526), "The knot stays in the recess")
    return picture.svg()


def lights() -> str:
    picture = Figure("Stick the lights round the edge", 860, 560)
    view = _View(picture, (260, 300))
    _draw_finished(view)
    count = parts.lights(_DISC)
    places = [
        Point(0, -_DISC.radius_mm - 7).turned(_DISC.cable_degrees - 360 * (light + 0.5) / count)
        for light in range(count)
    ]
    view.line(places, INK, 4)
    for light, at in enumerate(places):
        view.circle(5, cover_art.SEAT_COLOURS[light * _DISC.seats // count], at=at)
    view.notes(
        (places[-1], "The far end is sealed"),
    )
    picture.note(
        view.xy(places[0]),
        (_NOTES_X, 510),
        "Start at the cable, with the end marked DIN.\nGo past seat 1, then seat 2, and so on",
    )
    return picture.svg()


def check() -> str:
    picture = Figure("Where a hand goes", 860, 600)
    view = _View(picture)
    _draw_finished(view)
    for pad in _DISC.pads[:2]:
        x, skin = pad.centre.x, "#fcd9b6"
        picture.box(view.xy(Point(x - 22, -225)), 44, 75, skin, INK, 8)
        picture.box(view.xy(Point(x - 32, -160)), 64, 72, skin, INK, 16)
        for finger in range(4):
            picture.box(view.xy(Point(x - 32 + 16 * finger, -105)), 16, 66, skin, INK, 8)
    view.notes(
        (Point(50, -62), "Resting fingers stay off the centre"),
        (Point(70, -135), "Flat on the pad"),
        (Point(60, -205), "The heel of the hand on the ring,\nwhich lies under the white border"),
    )
    return picture.svg()


def _draw_finished(view: _View) -> None:
    _draw_cover(view)
    view.circle(CENTRE_RADIUS_MM, FILM)
    view.circle(CENTRE_FOIL_RADIUS_MM, FOIL_UNDER_FILM, "none")


def _draw_cover(view: _View) -> None:
    view.line((Point(0, -240).turned(_DISC.cable_degrees), Point(0, 0)), INK, 5)
    view.circle(_DISC.radius_mm + 4, COVER)
    view.circle(_DISC.radius_mm, "white")
    with view.picture.placed(view.xy(_MIDDLE)):
        cover_art.draw_cover(view.picture, _DISC, words("en"))
