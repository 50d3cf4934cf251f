"""The pictures of the starter's steps, each named as its text is in the catalogue."""

from contextlib import AbstractContextManager

from slaptarget.kit.template import mat
from slaptarget.kit.template.cover_art import SEAT_COLOURS
from slaptarget.kit.wiring import SEAT_INKS
from slaptarget.messages import Words
from slaptarget.picture import INK, XY, Pen, Picture

WIDTH_MM, HEIGHT_MM = 66, 36

_CARD, _FOIL, _TAPE = "#e7cfa6", "#a8b3c2", "#fde047"
_MAT_MM = 210
_LEFT, _MIDDLE, _RIGHT = 15, 33, 51
_EDGE = Pen(INK, 0.25)
_LINE = Pen(INK, 0.6, cap="round")


def cut(picture: Picture, words: Words) -> None:
    with _on_mat(picture, _LEFT, "white"):
        mat.draw_mat(picture, 0, words)
    picture.box((38.3, 5), 28.3, 29.7, _CARD, _EDGE)
    with _on_mat(picture, _RIGHT, _CARD):
        picture.text((0, 110), words.say("starter.card"), 28, "middle")
    _draw_scissors(picture, (22, 32.8))


def trace(picture: Picture, words: Words) -> None:
    for layer in (2, 1):
        picture.box((0.5 + layer, 4 + layer), 28.5, 29, _FOIL, _EDGE)
    with _on_mat(picture, _LEFT, "white"):
        mat.draw_mat(picture, 0, words)
    picture.shape([(27, 16), (28.2, 13.4), (34, 1), (35.6, 1.8), (29.6, 14.2)], "#2563eb", _EDGE)
    with picture.placed((_RIGHT, 4), scale=0.13):
        for outline, at in zip(mat.FOILS, ((-16, -10), (0, 10), (16, -10)), strict=True):
            with picture.placed(at):
                picture.shape(outline, _FOIL, INK)
    _draw_scissors(picture, (39, 23))


def stick(picture: Picture, words: Words) -> None:
    with _on_mat(picture, _LEFT, _CARD):
        _draw_foils(picture)
        for x, y in ((-100, 75), (70, 75), (-100, 160), (70, 160)):
            picture.box((x, y), 30, 20, _TAPE, opacity=0.8)
    for at, note in (((26, 8.5), "tab"), ((24, 21.6), "gap")):
        picture.line(at, (33, at[1]), pen=_EDGE)
        picture.text((34, at[1]), words.say(f"starter.{note}"), 3)


def fix_wire(picture: Picture, words: Words) -> None:
    """At full size: the pin is laid on, rolled in, and taped down."""
    for stage, left in enumerate((0, 22.5, 45)):
        with picture.placed((left, 0)):
            picture.box((0, 0), 21, 31, _CARD)
            picture.box((0, 27), 18, 4, _FOIL)
            if stage == 0:
                picture.box((4, 16), mat.TAB_MM, 12, _FOIL)
                picture.line((11, 15), (11, 24), pen=Pen(INK, 0.7))
            else:
                roll = [(9.5, 16), (12.5, 16), (12.5, 24), (18, 27.2), (4, 27.2), (9.5, 24)]
                picture.shape(roll, _FOIL)
                for y in (18, 20, 22):
                    picture.line((9.5, y + 1), (12.5, y), pen=_EDGE)
            picture.line((11, 0), (11, 5), pen=Pen(SEAT_INKS[0], 1.3))
            picture.box((9.7, 4), 2.6, 12, INK)
            if stage == 1:
                for side in (-1, 1):
                    arrow = ((11 + side * 2.5, 20), (11 + side * 6, 18), (11 + side * 6, 22))
                    picture.shape(arrow, INK)
            if stage == 2:
                picture.box((1, 2), 19, 27, _TAPE, opacity=0.5)
            picture.text((10.5, 33.5), words.say(f"starter.stage_{stage + 1}"), 3, "middle")


def seal(picture: Picture, words: Words) -> None:
    with _on_mat(picture, _MIDDLE, _CARD):
        _draw_foils(picture)
        _draw_wires(picture, mat.TABS_Y + 8)
        for top in range(0, mat.DEPTH_MM - 40, 42):
            picture.box((-_MAT_MM / 2, top), _MAT_MM, 52, _TAPE, opacity=0.45)


def turn_over(picture: Picture, words: Words) -> None:
    with _on_mat(picture, _LEFT, _CARD):
        _draw_wires(picture, 0)
    picture.shape([(31, 16), (35, 18.5), (31, 21)], INK)
    with _on_mat(picture, _RIGHT, "white"):
        mat.draw_mat(picture, 0, words)
        _draw_wires(picture, 0)
        for x in (-_MAT_MM / 2, _MAT_MM / 2 - 10):
            picture.box((x, 0), 10, mat.DEPTH_MM, _TAPE, opacity=0.6)


def lay_out(picture: Picture, words: Words) -> None:
    picture.box((1, 10), 25, 18, _CARD, _EDGE)
    picture.shape([(1, 10), (5, 2), (30, 2), (26, 10)], _CARD, _EDGE)
    picture.box((12.5, 10), 2, 15.5, "white", _EDGE)
    for x in (4, 13.5, 23):
        picture.line((13.5, 24.5), (x, 34), pen=Pen(SEAT_INKS[0], 0.5))
    with picture.placed((48, 18), scale=0.05):
        picture.line((0, 0), (330, 330), pen=Pen(INK, 14))
        for seat, colour in enumerate(SEAT_COLOURS[:4]):
            with picture.placed((0, 0), 90 * seat):
                picture.box((-_MAT_MM / 2, 125), _MAT_MM, mat.DEPTH_MM, colour, Pen(INK, 4))
                picture.text((0, 235), str(seat + 1), 130, "middle", bold=True)
                for x in mat.TABS_X:
                    picture.line((x, 125), (0, 40), pen=Pen(SEAT_INKS[seat], 6))
        picture.box((-55, -55), 110, 110, _CARD, Pen(INK, 4))


def set_up(picture: Picture, words: Words) -> None:
    picture.box((4, 3), 44, 27, "white", Pen(INK, 1), 1.5)
    picture.box((1, 30), 50, 2.5, _FOIL, _EDGE, 1)
    picture.box((7, 12), 38, 9, "#ffd84d", radius=3)
    picture.text((26, 16.5), words.say("setup.open"), 3.4, "middle", bold=True)
    picture.line((51, 31.2), (54, 31.2), (56, 27), (60, 27), pen=_LINE)
    picture.box((57, 22), 9, 10, _CARD, _EDGE)


def _on_mat(picture: Picture, x: float, colour: str) -> AbstractContextManager[None]:
    scale = 0.135
    width = scale * _MAT_MM
    picture.box((x - width / 2, 3.5), width, scale * mat.DEPTH_MM, colour, _EDGE)
    return picture.placed((x, 3.5), scale=scale)


def _draw_foils(picture: Picture) -> None:
    for outline in mat.FOILS:
        picture.shape(outline, _FOIL, INK)


def _draw_wires(picture: Picture, until_y: float) -> None:
    for x in mat.TABS_X:
        picture.line((x, -24), (x, until_y), pen=Pen(SEAT_INKS[0], 5))


def _draw_scissors(picture: Picture, at: XY) -> None:
    with picture.placed(at):
        for side in (-1, 1):
            picture.line((-3, side * 1.2), (5, -side * 1.6), pen=_LINE)
            picture.dot((-4.2, side * 1.6), 1.2, "white", _LINE)
