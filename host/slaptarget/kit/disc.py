"""Where everything lies on the disc: millimetres from its centre, seen from above, y upwards.

Seat 0 is at the bottom. The next seat is on a player's left, which from above is clockwise.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

MIN_SEATS = 2
MAX_SEATS = 8

PAD_WIDTH_MM = 80  # a palm
PAD_DEPTH_MM = 90
STRIP_WIDTH_MM = 6  # a common width of copper tape
STRIP_CLEARANCE_MM = 4  # what scissors and a steady hand can keep
RECESS_MM = (220, 90)  # a full-size breadboard, the USB plug and a knot in its cable
ROOF_MM = (250, 120)
GROOVE_WIDTH_MM = 8  # takes a USB cable, but not the knot in it

_HALF_GAP_MM = STRIP_WIDTH_MM / 2 + STRIP_CLEARANCE_MM
_HOLE_TO_PAD_MM = 8
_ROOF_TO_PAD_MM = 15
_RIM_MM = 8
# Under the pad, down through the foam, and across the recess to the far end of the breadboard.
_WIRE_ENDS_MM = 30 + 60 + 160


class Point(NamedTuple):
    x: float
    y: float

    def turned(self, degrees: float) -> "Point":
        """This point after the disc turns anticlockwise."""
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        return Point(self.x * cos - self.y * sin, self.x * sin + self.y * cos)


Outline = tuple[Point, ...]
Line = tuple[Point, Point]


@dataclass(frozen=True)
class Pad:
    number: int
    turn_degrees: float  # text turned this far is upright for the pad's player
    centre: Point
    outline: Outline
    hole: Point  # where its wire goes down through the foam


def short_name(pad: int) -> str:
    """What is written on a pad and on its wire: 1L is seat 1's left."""
    return f"{pad // 2 + 1}{'LR'[pad % 2]}"


@dataclass(frozen=True)
class Disc:
    seats: int

    def __post_init__(self) -> None:
        if not MIN_SEATS <= self.seats <= MAX_SEATS:
            raise ValueError(f"a disc has {MIN_SEATS} to {MAX_SEATS} seats, not {self.seats}")

    @property
    def radius_mm(self) -> int:
        corner_mm = math.hypot(self._inner_mm + PAD_DEPTH_MM, _HALF_GAP_MM + PAD_WIDTH_MM)
        return 5 * math.ceil((corner_mm + _RIM_MM) / 5)  # a diameter in whole centimetres

    @property
    def pads(self) -> list[Pad]:
        return [self._pad(number) for number in range(2 * self.seats)]

    @property
    def strips(self) -> list[Line]:
        """Grounded tape straight across the disc: one passes between any two pads."""
        end = Point(0, self.radius_mm - _RIM_MM)
        turns = [180 * strip / self.seats for strip in range(self.seats)]
        return [(end.turned(turn), end.turned(turn + 180)) for turn in turns]

    @property
    def ground_hole(self) -> Point:
        """Where the strips' wire goes down: on a strip, opposite the cable."""
        return Point(0, ROOF_MM[0] / 2 + _HOLE_TO_PAD_MM).turned(self.cable_degrees)

    @property
    def cable_degrees(self) -> float:
        """The cable leaves between the last seat and the first, where nobody's arms are."""
        return 180 / self.seats

    @property
    def recess(self) -> Outline:
        return _rectangle(Point(0, 0), RECESS_MM[1], RECESS_MM[0], self.cable_degrees)

    @property
    def roof(self) -> Outline:
        return _rectangle(Point(0, 0), ROOF_MM[1], ROOF_MM[0], self.cable_degrees)

    @property
    def groove(self) -> Outline:
        length_mm = self.radius_mm - RECESS_MM[0] / 2
        centre = Point(0, length_mm / 2 - self.radius_mm)
        return _rectangle(centre, GROOVE_WIDTH_MM, length_mm, self.cable_degrees)

    @property
    def wire_mm(self) -> int:
        """Every pad's wire is cut to this one length, so that no seat has a slower pad."""
        return 10 * math.ceil((math.hypot(*self._pad(0).hole) + _WIRE_ENDS_MM) / 10)

    def route(self, hole: Point) -> Line:
        """From a hole straight towards the centre, as far as the recess: no two routes cross."""
        across, along = hole.turned(-self.cable_degrees)
        times_too_far = max(abs(along) / (RECESS_MM[0] / 2), abs(across) / (RECESS_MM[1] / 2))
        return hole, Point(hole.x / times_too_far, hole.y / times_too_far)

    @property
    def _inner_mm(self) -> float:
        """From the centre to every pad's near edge: clear of the roof and of the next seat."""
        half_seat = math.pi / self.seats
        corner_mm = _HALF_GAP_MM + PAD_WIDTH_MM
        beside_next_seat_mm = (corner_mm * math.cos(half_seat) + _HALF_GAP_MM) / math.sin(half_seat)
        return max(beside_next_seat_mm, math.hypot(*ROOF_MM) / 2 + _ROOF_TO_PAD_MM)

    def _pad(self, number: int) -> Pad:
        seat, is_right = divmod(number, 2)
        turn = -360 * seat / self.seats
        x = (_HALF_GAP_MM + PAD_WIDTH_MM / 2) * (1 if is_right else -1)
        centre = Point(x, -self._inner_mm - PAD_DEPTH_MM / 2)
        outline = _rectangle(centre, PAD_WIDTH_MM, PAD_DEPTH_MM, turn)
        hole = Point(x, _HOLE_TO_PAD_MM - self._inner_mm)
        return Pad(number, turn, centre.turned(turn), outline, hole.turned(turn))


def _rectangle(centre: Point, width: float, height: float, turn_degrees: float) -> Outline:
    return tuple(
        Point(centre.x + right * width / 2, centre.y + up * height / 2).turned(turn_degrees)
        for right, up in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    )
