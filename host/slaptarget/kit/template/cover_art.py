"""Draws what the players see, in millimetres.

The colours are the display's. The shapes alone tell the hands apart, for black-and-white printers.
"""

from slaptarget.kit.disc import CENTRE_RADIUS_MM, PAD_DEPTH_MM, PAD_WIDTH_MM, Disc, Point
from slaptarget.kit.template.disc_art import RIM
from slaptarget.messages import Words
from slaptarget.picture import Pen, Picture
from slaptarget.text import meter_name

SEAT_COLOURS = (
    *("#ff8a75", "#62c9ff", "#ffd84d", "#6fe3a1"),
    *("#ff9bd6", "#b9a5ff", "#ffae4a", "#c9ec5c"),
)
TRUE_COLOUR = "#1459e6"
FALSE_COLOUR = "#0d0b12"
TARGET_COLOURS = ("#45205e", "#fff4e0", "#ffc93c", "#fff4e0", "#45205e")  # from the edge inwards

_BADGE_RADIUS_MM = 24


def draw_cover(picture: Picture, disc: Disc, words: Words) -> None:
    """Round the origin."""
    for pad in disc.pads:
        with picture.placed(pad.centre, pad.turn_degrees):
            draw_pad(picture, pad.number, words)
    for index, colour in enumerate(TARGET_COLOURS):
        picture.dot((0, 0), CENTRE_RADIUS_MM * (1 - index / len(TARGET_COLOURS)), colour)
    picture.dot((0, 0), disc.radius_mm, "none", RIM)
    with picture.placed((0, 0), disc.cable_degrees):
        picture.text((0, disc.radius_mm - 4.5), "USB", 4, "middle")


def draw_pad(picture: Picture, pad: int, words: Words) -> None:
    """Round the origin."""
    seat, is_right = divmod(pad, 2)
    corner = (-PAD_WIDTH_MM / 2, -PAD_DEPTH_MM / 2)
    picture.box(corner, PAD_WIDTH_MM, PAD_DEPTH_MM, SEAT_COLOURS[seat], radius=10)
    pen = Pen(TRUE_COLOUR if is_right else FALSE_COLOUR, 3.5, cap="round")
    with picture.placed((0, -14)):
        picture.dot((0, 0), _BADGE_RADIUS_MM, "white", pen)
        if is_right:
            for x in (-8, 8):
                picture.box((x - 2.5, -11), 5, 8, pen.colour, radius=2.5)
            picture.line(*(Point(0, 14).turned(turn) for turn in range(-70, 71, 10)), pen=pen)
        else:
            for y in (10, -10):
                picture.line((-10, -y), (10, y), pen=pen)
    answer = words.say("page.true" if is_right else "page.false")
    picture.text((0, 24), answer, 15, "middle", FALSE_COLOUR, bold=True)
    picture.text((0, 38), words.of(meter_name(pad)), 6, "middle", FALSE_COLOUR)
