"""A player's mat in the starter: a printed page on a piece of card, with foil underneath.

Millimetres from the middle of the mat's far edge, with y towards the player. The foil is the same
in a mirror, so turning the card over cannot swap a player's left and right.
"""

from slaptarget.kit.disc import PAD_DEPTH_MM, PAD_WIDTH_MM
from slaptarget.kit.template.cover_art import SEAT_COLOURS, draw_pad
from slaptarget.kit.template.paper import BLACK
from slaptarget.kit.wiring import starter_wires
from slaptarget.messages import Words
from slaptarget.picture import XY, Pen, Picture

DEPTH_MM = 220
CARD_MM = 1  # board/pad-model.md shows why
WIRE_MM = 300
TAB_MM = 14  # the width of the foil that is rolled round a wire's pin
TABS_Y = 26  # beyond them is room to tape down the wires' plastic ends

_GAP_MM = 5
_PADS_Y = TABS_Y + 16
_WRISTS_Y = (_PADS_Y + PAD_DEPTH_MM + _GAP_MM, DEPTH_MM - 13)
_INNER_X = TAB_MM / 2 + _GAP_MM
_OUTER_X = _INNER_X + PAD_WIDTH_MM
_TRACE = Pen(BLACK, 0.5, "3 1.5")


def _mirrored(outline: list[XY]) -> list[XY]:
    return [(-x, y) for x, y in reversed(outline)]


_RIGHT_PAD: list[XY] = [
    (_INNER_X, _PADS_Y),
    (_OUTER_X - TAB_MM, _PADS_Y),
    (_OUTER_X - TAB_MM, TABS_Y),
    (_OUTER_X, TABS_Y),
    (_OUTER_X, _PADS_Y + PAD_DEPTH_MM),
    (_INNER_X, _PADS_Y + PAD_DEPTH_MM),
]
# A T: its bar lies under the wrists, and its stem parts the pads and takes the wire.
_HALF_GROUND: list[XY] = [
    (TAB_MM / 2, TABS_Y),
    (TAB_MM / 2, _WRISTS_Y[0]),
    *((_OUTER_X, y) for y in _WRISTS_Y),
]
FOILS = (_mirrored(_RIGHT_PAD), _HALF_GROUND + _mirrored(_HALF_GROUND), _RIGHT_PAD)
TABS_X = (TAB_MM / 2 - _OUTER_X, 0, _OUTER_X - TAB_MM / 2)


def draw_mat(picture: Picture, seat: int, words: Words) -> None:
    for side, pad in ((-1, 2 * seat), (1, 2 * seat + 1)):
        with picture.placed((side * (_INNER_X + PAD_WIDTH_MM / 2), _PADS_Y + PAD_DEPTH_MM / 2)):
            draw_pad(picture, pad, words)
    for outline in FOILS:
        picture.shape(outline, "none", _TRACE)
    picture.text((0, _WRISTS_Y[0] + 10), words.say("starter.wrists"), 6, "middle")
    picture.box((-45, _WRISTS_Y[1] - 36), 90, 24, SEAT_COLOURS[seat], radius=12)
    name = words.say("starter.seat", seat=seat + 1)
    picture.text((0, _WRISTS_Y[1] - 24), name, 14, "middle", bold=True)
    label_xs = {"start": -_OUTER_X, "middle": 0, "end": _OUTER_X}
    for x, wire, anchor in zip(TABS_X, starter_wires(seat), label_xs, strict=True):
        picture.shape([(x, 10), (x - 3, 15), (x + 3, 15)], wire.colour)
        picture.text((label_xs[anchor], 20), words.of(wire.label), 4.6, anchor, wire.colour, True)
