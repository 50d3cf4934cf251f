"""A cut through the finished disc, from its edge to just past the recess."""

from board.kits import BASE_MM, COVER_MM, TOP_FOAM_MM
from board.pictures.figure import BASE, COPPER, COVER, FILM, FOIL, ROOF, TOP_FOAM, WIRE, Figure
from slaptarget.picture import INK, Pen

_LEFT, _RIGHT = 40, 640
_RECESS_LEFT, _RECESS_RIGHT = 330, 590

# The top of each layer.
_CENTRE = 122
_COVER, _PADS, _TOP_FOAM, _SHEET, _ROOF, _BASE, _FLOOR = 170, 182, 188, 236, 241, 251, 399


def layers() -> Figure:
    picture = Figure("The layers, cut through one pad (not to scale)", 1000, 490)
    _draw_stack(picture)
    _draw_centre(picture)
    _draw_board(picture)
    _draw_wires(picture)
    for y, label_y, name in (
        (_COVER + 5, 152, f"Cover: {COVER_MM} mm craft foam, paper, film"),
        (_PADS + 3, 182, "Pads, ground strips and ring"),
        (_TOP_FOAM + 24, 212, f"Top foam: {TOP_FOAM_MM} mm"),
        (_SHEET + 2, 242, "Ground sheet: kitchen foil"),
        (_BASE + 70, 321, f"Base: {BASE_MM} mm stiff foam"),
        (_FLOOR + 5, 404, "Floor: cardboard, taped on last"),
    ):
        picture.line((_RIGHT + 2, y), (_RIGHT + 32, label_y))
        picture.text((_RIGHT + 38, label_y), name, 14, bold=True)
    picture.point_out((80, _PADS + 3), (90, 96), "Ring: the wrist rests here")
    picture.point_out((260, _PADS + 3), (250, 136), "Pad: the hand lands here")
    picture.point_out((420, _CENTRE), (420, 76), "Centre: foil on foam, under film")
    picture.point_out((600, _ROOF + 5), (610, 96), "Stiff roof")
    picture.point_out((260, _FLOOR - 4), (190, 444), "Wire, taped flat, with slack")
    picture.point_out((450, 302), (400, 470), "Board, fixed to the roof")
    picture.point_out((572, 365), (572, 444), "A knot in the USB cable takes any pull")
    return picture


def _draw_stack(picture: Figure) -> None:
    width = _RIGHT - _LEFT
    picture.box((_LEFT, _COVER), width, _PADS - _COVER, COVER, INK)
    picture.box((_LEFT, _TOP_FOAM), width, _SHEET - _TOP_FOAM, TOP_FOAM, INK)
    picture.box((_LEFT, _ROOF), width, _FLOOR - _ROOF, BASE, INK)
    picture.box((_LEFT + 20, _SHEET), width - 20, _ROOF - _SHEET, FOIL)
    picture.box((_RECESS_LEFT, _BASE), _RECESS_RIGHT - _RECESS_LEFT, _FLOOR - _BASE, "white", INK)
    roof_width = _RECESS_RIGHT - _RECESS_LEFT + 50
    picture.box((_RECESS_LEFT - 25, _ROOF), roof_width, _BASE - _ROOF, ROOF, INK)
    picture.box((_LEFT, _FLOOR), width, 10, "#d6b98c", INK)
    picture.box((_LEFT - 6, _COVER), 6, _FLOOR + 10 - _COVER, COVER, INK)  # tape round the edge
    for left, width, colour in ((55, 60, FOIL), (130, 170, COPPER), (448, 24, COPPER)):
        picture.box((left, _PADS), width, _TOP_FOAM - _PADS, colour)


def _draw_centre(picture: Figure) -> None:
    picture.box((345, _CENTRE - 5), 230, _COVER - _CENTRE + 5, FILM, INK, 5)
    picture.box((350, _CENTRE + 5), 220, _COVER - _CENTRE - 5, TOP_FOAM, INK)
    picture.box((360, _CENTRE), 200, 5, FOIL)


def _draw_board(picture: Figure) -> None:
    picture.box((365, _BASE), 175, 30, "#e7e5e4", INK)
    picture.text((452, _BASE + 15), "breadboard or carrier", 12, "middle")
    for x in range(440, 536, 10):
        picture.line((x, 281), (x, 294), pen=Pen("#ca8a04", 2))
    picture.box((432, 294), 108, 9, "#1e293b")
    picture.box((526, 303), 34, 12, FOIL, INK, 2)


def _draw_wires(picture: Figure) -> None:
    under = _FLOOR - 4
    down = ((245, _PADS + 3), (215, _PADS + 3), (215, under))
    picture.line(*down, (365, under), (405, 350), (400, 281), pen=Pen(WIRE, 3))
    from_centre = ((380, _CENTRE + 5), (380, 215), (350, 245), (350, 310), (380, 310), (380, 281))
    picture.line(*from_centre, pen=Pen(WIRE, 3))
    picture.line(
        (560, 309), (572, 320), (572, 365), (582, under - 2), (_RIGHT, under - 2), pen=Pen(width=6)
    )
    picture.dot((573, 367), 13, INK)
