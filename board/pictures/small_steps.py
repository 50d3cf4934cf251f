"""The guide's pictures of the starter, plugging in, a pad, the centre and the piezo."""

from board.pictures.figure import COPPER, COVER, FILM, FOIL, RED, TOP_FOAM, WIRE, Figure
from slaptarget.kit.disc import CENTRE_FOIL_RADIUS_MM, CENTRE_RADIUS_MM, Point
from slaptarget.kit.template import starter_steps as steps
from slaptarget.kit.template.cover_art import SEAT_COLOURS
from slaptarget.messages import words
from slaptarget.picture import INK, XY, Pen


def starter() -> Figure:
    picture = Figure("The starter", 1060, 240)
    for index, draw in enumerate((steps.stick, steps.turn_over, steps.lay_out)):
        with picture.placed((20 + 345 * index, 48), scale=5):
            draw(picture, words("en"))
    return picture


def software() -> Figure:
    picture = Figure("Plug the board into the computer", 400, 230)
    with picture.placed((20, 48), scale=5):
        steps.set_up(picture, words("en"))
    return picture


def pad() -> Figure:
    picture = Figure("Make a pad", 960, 320)
    _, wired, overlapped, covered = stages = picture.panels(
        "1. Stick on one length of\nwide tape, 9 cm long",
        "2. Bring the wire up through it,\nand zigzag its bare end",
        "3. A second length overlaps\nby 2 cm. Rub hard",
        "4. No copper or foil shows\nonce it is covered",
    )
    for x, y in stages:
        picture.box((x - 90, y - 90), 180, 180, TOP_FOAM, INK)
        picture.box((x - 60, y - 68), 75, 135, COPPER, INK)
    _draw_wire_end(picture, wired)
    with picture.placed(overlapped):
        picture.box((-15, -68), 75, 135, "#f59e0b", INK)
        picture.line((15, -68), (15, 67), pen=Pen(dashes="4 4"))
    with picture.placed(covered):
        picture.box((-90, -90), 180, 180, COVER, INK)
    return picture


def centre() -> Figure:
    picture = Figure("Make the centre", 960, 320)
    _, wired, snipped, wrapped = stages = picture.panels(
        f"1. A foam disc, {CENTRE_RADIUS_MM // 5} cm across,\nwith the foil stuck on",
        "2. Bring the wire up through it,\nand fix it with copper tape",
        "3. Film straight on the foil,\nsnipped round the edge",
        "4. A second layer. Wrap both\nunderneath: nothing is bare",
    )
    with picture.placed(snipped):
        picture.dot((0, 0), CENTRE_RADIUS_MM + 20, FILM, INK)
        for degrees in range(0, 360, 24):
            picture.line(*(Point(0, CENTRE_RADIUS_MM + mm).turned(degrees) for mm in (4, 20)))
    for stage in stages:
        draw_centre(picture, stage, has_film=stage in (snipped, wrapped))
    with picture.placed(wired):
        picture.box((8, -50), 40, 66, COPPER, INK)
        _draw_wire_end(picture, (28, 4))
    return picture


def draw_centre(picture: Figure, at: XY, has_film: bool) -> None:
    picture.dot(at, CENTRE_RADIUS_MM, FILM if has_film else TOP_FOAM, INK)
    picture.dot(at, CENTRE_FOIL_RADIUS_MM, "#b4b4d4" if has_film else FOIL)


def piezo() -> Figure:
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
    picture.point_out((130, 160), (150, 265), "Wrapped in tape, on the middle of the pad")
    picture.point_out((345, 178), (440, 230), "A lever connector for each lead, clear of the pad")
    return picture


def _draw_wire_end(picture: Figure, hole: XY) -> None:
    x, y = hole
    zigzag = [(x + (-8, 8)[bend % 2], y - 14 - 8 * bend) for bend in range(5)]
    picture.line((x, y - 8), *zigzag, pen=Pen("white", 2))
    picture.dot(hole, 4, INK)
    picture.line(hole, (x, y - 9), pen=Pen(WIRE, 5))
