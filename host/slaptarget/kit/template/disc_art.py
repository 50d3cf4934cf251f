"""Draws a disc's cutting template round the origin, in millimetres.

Everything differs by line style or shade as well as by colour, for black-and-white printers.
"""

from slaptarget.kit.disc import (
    CENTRE_FOIL_RADIUS_MM,
    CENTRE_RADIUS_MM,
    PAD_DEPTH_MM,
    PAD_WIDTH_MM,
    STRIP_WIDTH_MM,
    Disc,
    Pad,
)
from slaptarget.kit.template.paper import BLACK, THIN
from slaptarget.messages import Phrase, Words
from slaptarget.picture import Pen, Picture
from slaptarget.text import meter_name

HOLE_RADIUS_MM = 2
_RING_SHADE = "#ececec"

RIM = Pen(BLACK, 0.8)
_PAD = Pen("#b45309", 0.6)
_STRIP = Pen("#d4d4d4", STRIP_WIDTH_MM)
_RING = Pen("#525252", 0.5)
_CENTRE = Pen("#7e22ce", 0.8, "9 2")
_CENTRE_FOIL = Pen("#7e22ce", 0.3, "2 2")
_WIRE = Pen("#1d4ed8", 0.5, "1 1.5")
_BASE_CUT = Pen("#b91c1c", 0.6, "5 2")
_ROOF = Pen("#525252", 0.3, "5 1.5 1 1.5")


def draw_disc(picture: Picture, disc: Disc, words: Words) -> None:
    picture.dot((0, 0), disc.ring_radius_mm, _RING_SHADE, _RING)
    picture.shape(disc.ring_inside, "white", _RING)
    for strip in disc.strips:
        picture.line(*strip, pen=_STRIP)
    for outline, pen in ((disc.roof, _ROOF), (disc.recess, _BASE_CUT), (disc.groove, _BASE_CUT)):
        picture.shape(outline, "none", pen)
    for pad in disc.pads:
        picture.shape(pad.outline, "none", _PAD)
        _label_pad(picture, disc, pad, words)
    for hole, end in disc.routes:
        picture.line(hole, end, pen=_WIRE)
        picture.dot(hole, HOLE_RADIUS_MM, BLACK)
    picture.dot(disc.roof_hole, HOLE_RADIUS_MM, BLACK)
    _label_middle(picture, disc, words)
    picture.dot((0, 0), CENTRE_RADIUS_MM, "none", _CENTRE)
    if disc.housing.has_centre:
        picture.dot((0, 0), CENTRE_FOIL_RADIUS_MM, "none", _CENTRE_FOIL)
    picture.dot((0, 0), disc.radius_mm, "none", RIM)


def legend(disc: Disc) -> list[tuple[Pen | None, Phrase]]:
    """None stands for a hole."""
    pads, housing = len(disc.pads), disc.housing
    wires = pads + 2 + housing.has_centre
    foil = [(_CENTRE_FOIL, Phrase("template.centre_foil", mm=2 * CENTRE_FOIL_RADIUS_MM))]
    return [
        (RIM, Phrase("template.rim")),
        (_PAD, Phrase("template.pads", count=pads, width=PAD_WIDTH_MM, depth=PAD_DEPTH_MM)),
        (_RING, Phrase("template.ring")),
        (_STRIP._replace(width=3), Phrase("template.strips", count=disc.seats, mm=STRIP_WIDTH_MM)),
        (_CENTRE, Phrase("template.centre", mm=2 * CENTRE_RADIUS_MM)),
        *(foil if housing.has_centre else []),
        (None, Phrase("template.hole")),
        (_WIRE, Phrase("template.wires", count=wires, cm=disc.wire_mm // 10)),
        (_BASE_CUT, Phrase("template.recess", size="{} × {}".format(*housing.recess_mm))),
        (_ROOF, Phrase("template.roof", size="{} × {}".format(*housing.roof_mm))),
    ]


def _label_pad(picture: Picture, disc: Disc, pad: Pad, words: Words) -> None:
    seat, is_right = divmod(pad.number, 2)
    board = disc.housing.board
    pin = words.say("template.pin", chip=board.chip, pin=board.gpios[pad.number])
    hand = words.say("template.right_hand" if is_right else "template.left_hand", seat=seat + 1)
    with picture.placed(pad.centre, pad.turn_degrees):
        picture.text((0, 8 - PAD_DEPTH_MM / 2), pin, 4, "middle")
        picture.text((0, -18), words.of(meter_name(pad.number)), 28, "middle", bold=True)
        answer = words.say("page.true" if is_right else "page.false")
        picture.text((0, 13), answer, 9, "middle", bold=True)
        picture.text((0, 28), hand, 6, "middle")


def _label_middle(picture: Picture, disc: Disc, words: Words) -> None:
    along, across = disc.housing.recess_mm
    turn = 90 + disc.cable_degrees  # the cable leaves to the right
    with picture.placed((0, 0), turn):
        picture.text((0, 13), words.say("template.cut_recess"), 6, "middle", bold=True)
        picture.text((0, 21), words.say("template.board_here"), 5, "middle")
        picture.text((along / 2 - 2, -7), words.say("template.groove"), 4, "end")
        picture.text((0, 13.5 - across / 2), words.say("template.roof_hole"), 4, "middle")
    with picture.placed(disc.ground_hole, turn):
        picture.text((0, -6), "GND", 4, "middle", bold=True)
    picture.line((-5, 0), (5, 0), pen=THIN)
    picture.line((0, -5), (0, 5), pen=THIN)
