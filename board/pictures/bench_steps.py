"""The guide's pictures of the starter, plugging in, a pad, the centre and the piezo."""

from board.pictures.figure import (
    COPPER,
    COVER,
    FILM,
    FOIL,
    FOIL_UNDER_FILM,
    RED,
    TOP_FOAM,
    WIRE,
    Figure,
)
from slaptarget.kit.disc import CENTRE_FOIL_RADIUS_MM, CENTRE_RADIUS_MM, Point
from slaptarget.kit.template.cover_art import SEAT_COLOURS
from slaptarget.kit.template.starter_steps import STEPS
from slaptarget.messages import words
from slaptarget.picture import INK, XY, Pen

_PANELS_X = (125, 360, 595, 830)
_PANEL_Y = 150
_SNIPS = 16


def starter() -> str:
    picture = Figure("The starter", 1060, 240)
    for index, step in enumerate(("stick", "turn_over", "lay_out")):
        with picture.placed((20 + 345 * index, 48), scale=5):
            STEPS[step](picture, words("en"))
    return picture.svg()


def software() -> str:
    picture = Figure("Plug the bare board into the computer", 760, 270)
    picture.box((40, 60), 260, 150, INK, radius=8)
    picture.box((20, 210), 300, 14, FOIL, INK, 4)
    picture.text((56, 90), "$ make play", 16, colour="white")
    picture.box((560, 70), 110, 130, "#1e293b", radius=4)
    picture.box((580, 58), 70, 70, "#cbd5e1", INK)
    for x, name in ((568, "UART"), (620, "USB")):
        picture.box((x, 182), 42, 26, "#cbd5e1", INK, 3)
        picture.text((x + 21, 195), name, 11, "middle", bold=True)
    picture.line((320, 217), (400, 217), (440, 250), (589, 250), (589, 208), pen=Pen(width=6))
    picture.text(
        (440, 180), "A cable that carries data,\nin the socket marked UART", anchor="middle"
    )
    return picture.svg()


def pad() -> str:
    picture = _panels(
        "Make a pad",
        "1. Stick on one length of\nwide tape, 9 cm long",
        "2. Bring the wire up through it,\nand zigzag its bare end",
        "3. A second length overlaps\nby 2 cm. Rub hard",
        "4. No copper or foil shows\nonce it is covered",
    )
    top = _PANEL_Y - 68
    for step, x in enumerate(_PANELS_X):
        picture.box((x - 90, _PANEL_Y - 90), 180, 180, TOP_FOAM, INK)
        picture.box((x - 60, top), 75, 135, COPPER, INK)
        if step == 1:
            _draw_wire_end(picture, (x, _PANEL_Y))
        if step == 2:
            picture.box((x - 15, top), 75, 135, "#f59e0b", INK)
            picture.line((x + 15, top), (x + 15, top + 135), pen=Pen(dashes="4 4"))
        if step == 3:
            picture.box((x - 90, _PANEL_Y - 90), 180, 180, COVER, INK)
    return picture.svg()


def centre() -> str:
    picture = _panels(
        "Make the centre",
        f"1. A foam disc, {CENTRE_RADIUS_MM // 5} cm across,\nwith the foil stuck on",
        "2. Bring the wire up through it,\nand fix it with copper tape",
        "3. Film straight on the foil,\nsnipped round the edge",
        "4. A second layer. Wrap both\nunderneath: nothing is bare",
    )
    for step, x in enumerate(_PANELS_X):
        middle = (x, _PANEL_Y)
        if step == 2:
            picture.dot(middle, CENTRE_RADIUS_MM + 20, FILM, INK)
            for snip in range(_SNIPS):
                ends = (
                    Point(0, CENTRE_RADIUS_MM + mm).turned(360 * snip / _SNIPS) for mm in (4, 20)
                )
                picture.line(*((x + end.x, _PANEL_Y + end.y) for end in ends))
        picture.dot(middle, CENTRE_RADIUS_MM, FILM if step > 1 else TOP_FOAM, INK)
        picture.dot(middle, CENTRE_FOIL_RADIUS_MM, FOIL_UNDER_FILM if step > 1 else FOIL)
        if step == 1:
            picture.box((x + 8, _PANEL_Y - 50), 40, 66, COPPER, INK)
            _draw_wire_end(picture, (x + 28, _PANEL_Y + 4))
    return picture.svg()


def piezo() -> str:
    picture = Figure("The piezo, fitted only while you verify", 860, 290)
    picture.box((40, 70), 140, 150, SEAT_COLOURS[0], radius=14)
    picture.text((110, 200), "1L", 18, "middle", bold=True)
    for y, colour, name in (
        (125, RED, "red: PIEZO, or c3"),
        (165, INK, "black: GND, or the − rail"),
    ):
        picture.line((110, 140), (190, y), (340, y), pen=Pen(colour, 2))
        picture.line((340, y), (650, y), pen=Pen(WIRE, 4))
        picture.box((310, y - 13), 70, 26, "#e5e7eb", INK, 4)
        for x in (316, 350):
            picture.box((x, y - 5), 24, 10, COPPER, INK, 2)
        picture.text((660, y), name, 14, bold=True)
    picture.dot((110, 140), 28, FOIL, INK)
    picture.line((540, 100), (540, 190), pen=Pen(dashes="6 4"))
    picture.point_out((540, 100), (540, 70), "In between the base and the floor")
    picture.point_out((130, 160), (150, 250), "Wrapped in tape, on the middle of the pad")
    picture.point_out(
        (345, 178),
        (440, 230),
        "A lever connector for each lead, clear of the pad:\n"
        "lift the levers, push both ends in, close them",
    )
    return picture.svg()


def _panels(title: str, *captions: str) -> Figure:
    picture = Figure(title, 955, 310)
    for x, caption in zip(_PANELS_X, captions, strict=True):
        picture.text((x, _PANEL_Y + 116), caption, anchor="middle")
    return picture


def _draw_wire_end(picture: Figure, hole: XY) -> None:
    x, y = hole
    zigzag = [(x + (-8, 8)[bend % 2], y - 14 - 8 * bend) for bend in range(5)]
    picture.line((x, y - 8), *zigzag, pen=Pen("white", 2))
    picture.dot(hole, 4, INK)
    picture.line(hole, (x, y - 9), pen=Pen(WIRE, 5))
