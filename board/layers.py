"""A cut through the finished disc, from its edge to just past the recess."""

from board.kits import BASE_MM, COVER_MM, TOP_FOAM_MM
from board.svg import COPPER, INK, XY, Picture

_LEFT, _RIGHT = 40, 640
_RECESS_LEFT, _RECESS_RIGHT = 330, 590
_WIRE = "#2563eb"

# The top of each layer.
_COVER, _PADS, _TOP_FOAM, _SHEET, _ROOF, _BASE, _FLOOR = 130, 142, 148, 196, 201, 211, 359


def layers() -> str:
    picture = Picture("The layers, cut through one pad (not to scale)", 960, 450)
    _draw_stack(picture)
    _draw_board(picture)
    _draw_wires(picture)
    for y, label_y, name in (
        (_COVER + 5, 112, f"Cover: {COVER_MM} mm craft foam"),
        (_PADS + 3, 142, "Pads and ground strips: copper tape"),
        (_TOP_FOAM + 24, 172, f"Top foam: {TOP_FOAM_MM} mm"),
        (_SHEET + 2, 202, "Ground sheet: kitchen foil"),
        (_BASE + 70, 281, f"Base: {BASE_MM} mm stiff foam"),
        (_FLOOR + 5, 364, "Floor: cardboard, taped on last"),
    ):
        picture.line((_RIGHT + 2, y), (_RIGHT + 32, label_y))
        picture.text((_RIGHT + 38, label_y), name, 14, bold=True)
    _point_out(picture, (130, _PADS + 3), (130, 76), "Pad: the hand lands here")
    _point_out(picture, (232, _PADS + 3), (232, 102), "Wire, inside the pad's overlap")
    _point_out(picture, (420, _PADS + 3), (420, 76), "Ground strip")
    _point_out(picture, (540, _ROOF + 5), (540, 102), "Stiff roof")
    _point_out(picture, (280, _FLOOR - 4), (190, 404), "Wire, taped flat, with slack")
    _point_out(picture, (450, 262), (400, 430), "Board, hanging in the recess")
    _point_out(picture, (572, 325), (572, 404), "A knot in the USB cable takes any pull")
    return picture.svg()


def _draw_stack(picture: Picture) -> None:
    width = _RIGHT - _LEFT
    picture.box((_LEFT, _COVER), width, _PADS - _COVER, "#86efac", INK)
    picture.box((_LEFT, _TOP_FOAM), width, _SHEET - _TOP_FOAM, "#dbeafe", INK)
    picture.box((_LEFT, _ROOF), width, _FLOOR - _ROOF, "#f5f5f4", INK)
    picture.box((_LEFT, _SHEET), width, _ROOF - _SHEET, "#64748b")
    picture.box((_RECESS_LEFT, _BASE), _RECESS_RIGHT - _RECESS_LEFT, _FLOOR - _BASE, "white", INK)
    roof_width = _RECESS_RIGHT - _RECESS_LEFT + 50
    picture.box((_RECESS_LEFT - 25, _ROOF), roof_width, _BASE - _ROOF, "#a16207", INK)
    picture.box((_LEFT, _FLOOR), width, 10, "#d6b98c", INK)
    picture.box((60, _PADS), 180, _TOP_FOAM - _PADS, COPPER)
    picture.box((408, _PADS), 24, _TOP_FOAM - _PADS, COPPER)


def _draw_board(picture: Picture) -> None:
    picture.box((345, _BASE), 195, 30, "#e7e5e4", INK)
    picture.text((442, _BASE + 15), "breadboard", 12, "middle")
    for x in range(440, 536, 10):
        picture.line((x, 241), (x, 254), colour="#ca8a04", width=2)
    picture.box((432, 254), 108, 9, "#1e293b")
    picture.box((526, 263), 34, 12, "#94a3b8", INK, 2)


def _draw_wires(picture: Picture) -> None:
    under = _FLOOR - 4
    down = ((190, _TOP_FOAM), (258, _TOP_FOAM - 2), (258, under))
    picture.line(*down, (345, under), (375, 320), (360, 285), (375, 241), colour=_WIRE, width=3)
    picture.line((560, 269), (572, 280), (572, 325), (582, under - 2), (_RIGHT, under - 2), width=6)
    picture.dot((573, 327), 13, INK)


def _point_out(picture: Picture, target: XY, label: XY, text: str) -> None:
    x, y = label
    picture.line(target, (x, y + (10 if y < target[1] else -10)))
    picture.text(label, text, anchor="middle")
