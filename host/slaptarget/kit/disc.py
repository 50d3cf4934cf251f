"""Where everything lies on the disc: millimetres from its centre, seen from above.

As in a picture, y points down and angles are clockwise. Seat 0 is at the bottom, and the next seat
is on a player's left.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from slaptarget.kit.boards import ESP32, S3, Board

MIN_SEATS = 2
MAX_SEATS = 8

PAD_WIDTH_MM = 80  # a palm
PAD_DEPTH_MM = 90
STRIP_WIDTH_MM = 6  # a common width of copper tape
STRIP_CLEARANCE_MM = 4  # what scissors and a steady hand can keep
RING_WIDTH_MM = 22  # at least, behind the middle of each pad
CENTRE_RADIUS_MM = 80
CENTRE_FOIL_RADIUS_MM = 72  # leaves a border of foam for the film to seal on
GROOVE_WIDTH_MM = 8  # takes a USB cable, but not the knot in it

_HALF_GAP_MM = STRIP_WIDTH_MM / 2 + STRIP_CLEARANCE_MM
_PAIR_HALF_WIDTH_MM = _HALF_GAP_MM + PAD_WIDTH_MM
_RIM_MM = 5  # bare foam round the ring, so that no foil shows at the edge
_NARROWEST_RING_MM = 8
_ROOF_HOLE_INSET_MM = 7
# Under the pad, down through the foam, and across the recess to the far end of the breadboard.
_WIRE_ENDS_MM = 30 + 60 + 160


class Housing(NamedTuple):
    """What a kit asks of its disc. Sizes are along the cable, then across it."""

    board: Board
    recess_mm: tuple[int, int]  # for the electronics, the USB plug and a knot in its cable
    roof_mm: tuple[int, int]
    has_centre: bool


KITS = {
    "full": Housing(S3, (220, 90), (250, 120), has_centre=True),
    "carrier": Housing(S3, (170, 140), (200, 170), has_centre=True),
    "small": Housing(ESP32, (140, 80), (170, 110), has_centre=False),
}


class Point(NamedTuple):
    x: float
    y: float

    def turned(self, degrees: float) -> "Point":
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        return Point(self.x * cos - self.y * sin, self.x * sin + self.y * cos)


Outline = tuple[Point, ...]
Line = tuple[Point, Point]


class Pad(NamedTuple):
    number: int
    turn_degrees: float  # text turned this far is upright for the pad's player
    centre: Point  # where its wire goes down through the foam
    outline: Outline


@dataclass(frozen=True)
class Disc:
    seats: int
    kit: str = "full"

    @property
    def housing(self) -> Housing:
        return KITS[self.kit]

    @property
    def radius_mm(self) -> int:
        behind_pad = Point(self._pad(1).centre.x, self._ring_mm + RING_WIDTH_MM)
        ring_mm = max(
            math.hypot(*behind_pad), math.hypot(*self.ring_inside[0]) + _NARROWEST_RING_MM
        )
        return 5 * math.ceil((ring_mm + _RIM_MM) / 5)  # a diameter in whole centimetres

    @property
    def across_cm(self) -> int:
        return self.radius_mm // 5

    @property
    def pads(self) -> list[Pad]:
        return [self._pad(number) for number in range(2 * self.seats)]

    @property
    def ring_inside(self) -> Outline:
        """The inner edge of the ring of ground foil, on which the wrists rest."""
        x = _PAIR_HALF_WIDTH_MM + STRIP_CLEARANCE_MM
        return tuple(
            Point(side * x, self._ring_mm).turned(360 * seat / self.seats)
            for seat in range(self.seats)
            for side in (1, -1)
        )

    @property
    def ring_radius_mm(self) -> int:
        return self.radius_mm - _RIM_MM

    @property
    def strips(self) -> list[Line]:
        """Grounded tape across the disc and over the ring: one passes between any two pads."""
        end = Point(0, self.ring_radius_mm)
        turns = [180 * strip / self.seats for strip in range(self.seats)]
        return [(end.turned(turn), end.turned(turn + 180)) for turn in turns]

    @property
    def ground_hole(self) -> Point:
        """Where the wire of the ring and the strips goes down: on both, opposite the cable."""
        return Point(0, _NARROWEST_RING_MM - self.ring_radius_mm).turned(self.cable_degrees)

    @property
    def roof_hole(self) -> Point:
        """For the ground sheet's wire and the centre's: beside the board, between two strips."""
        across = self.housing.recess_mm[1] / 2 - _ROOF_HOLE_INSET_MM
        along = 0 if self.seats % 2 else STRIP_WIDTH_MM + 2
        return Point(across, -along).turned(self.cable_degrees)

    @property
    def cable_degrees(self) -> float:
        """The cable leaves between the last seat and the first, where nobody's arms are."""
        return -180 / self.seats

    @property
    def recess(self) -> Outline:
        along, across = self.housing.recess_mm
        return _rectangle(Point(0, 0), across, along, self.cable_degrees)

    @property
    def roof(self) -> Outline:
        along, across = self.housing.roof_mm
        return _rectangle(Point(0, 0), across, along, self.cable_degrees)

    @property
    def groove(self) -> Outline:
        length_mm = self.radius_mm - self.housing.recess_mm[0] / 2
        centre = Point(0, self.radius_mm - length_mm / 2)
        return _rectangle(centre, GROOVE_WIDTH_MM, length_mm, self.cable_degrees)

    @property
    def wire_mm(self) -> int:
        """Every wire is cut to this one length, so that no seat has a slower pad."""
        return 10 * math.ceil((math.hypot(*self._pad(0).centre) + _WIRE_ENDS_MM) / 10)

    @property
    def routes(self) -> list[Line]:
        """Each wire, from its hole straight towards the middle as far as the recess."""
        length, width = self.housing.recess_mm
        routes = []
        for hole in [self.ground_hole, *(pad.centre for pad in self.pads)]:
            across, along = hole.turned(-self.cable_degrees)
            times_too_far = max(abs(along) / (length / 2), abs(across) / (width / 2))
            routes.append((hole, Point(hole.x / times_too_far, hole.y / times_too_far)))
        return routes

    @property
    def _inner_mm(self) -> float:
        """From the middle to every pad's near edge: clear of the centre and of the next seat."""
        half_seat = math.pi / self.seats
        beside_next_seat_mm = _PAIR_HALF_WIDTH_MM * math.cos(half_seat) + _HALF_GAP_MM
        return max(beside_next_seat_mm / math.sin(half_seat), CENTRE_RADIUS_MM + 2 * _HALF_GAP_MM)

    @property
    def _ring_mm(self) -> float:
        return self._inner_mm + PAD_DEPTH_MM + STRIP_CLEARANCE_MM

    def _pad(self, number: int) -> Pad:
        seat, is_right = divmod(number, 2)
        turn = 360 * seat / self.seats
        x = (_HALF_GAP_MM + PAD_WIDTH_MM / 2) * (1 if is_right else -1)
        centre = Point(x, self._inner_mm + PAD_DEPTH_MM / 2)
        outline = _rectangle(centre, PAD_WIDTH_MM, PAD_DEPTH_MM, turn)
        return Pad(number, turn, centre.turned(turn), outline)


def _rectangle(centre: Point, width: float, height: float, turn_degrees: float) -> Outline:
    return tuple(
        Point(centre.x + right * width / 2, centre.y + down * height / 2).turned(turn_degrees)
        for right, down in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    )
