"""A model of a hand that lands, stays and lifts: one plate of a capacitor.

It comes from physics and estimates. No real hand has been recorded.
"""

import math
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:  # the names of the rooms must be quick to import
    from slaptarget.virtual.scene import Floats

Time = TypeVar("Time", float, "Floats")
"""One moment, or many."""

Landing = Literal[
    "flat", "fingers_first", "soft", "braking", "rolling", "tilted", "cupped",
    "heel_first", "sliding", "long_stop", "any_roll",
]  # fmt: skip

_COUNTS_PER_PF = 2.0
COVER_MM = 1.0  # as air, like every thickness here
LIFT_MM_PER_US = 0.001

_PF_MM_PER_CM2 = 0.885  # the permittivity of air
_SQUASHED_SHARE = 0.5  # of the foam, once it has settled
_FINGERS_SHARE = 0.6
_PALM_FOLLOWS_US = 2000
_HEEL_SHARES = (0.125, 0.375, 0.625, 0.875)  # how far along a tilted hand its four strips lie
_BOUNCE_AFTER_US = 30_000
_BOUNCE_MM = 10.0
_RANGES: dict[Landing, dict[str, tuple[float, float]]] = {
    "braking": {"brake_share": (0.25, 0.5)},
    "rolling": {"roll_us": (3000, 7000)},
    "tilted": {"tilt_mm": (2, 8)},
    "cupped": {"cup_us": (1000, 4000)},
    "heel_first": {"first_share": (0.2, 0.5), "arch_mm": (2, 8)},
    "sliding": {"first_share": (0.5, 0.8), "roll_us": (5000, 15_000)},
    "long_stop": {"brake_us": (5000, 10_000)},
    "any_roll": {"first_share": (0.1, 0.5), "roll_us": (2000, 10_000)},
}


@dataclass(frozen=True, slots=True)
class Hand:
    area_cm2: float = 70.0
    speed_m_s: float = 2.5
    body_pf: float = 130.0
    foam_mm: float = 0.9
    settle_us: float = 5000.0
    fingers_first: bool = False
    """Lands with 60% of its area; the rest follows over 2 ms."""
    brake_us: float = 0.0
    """Slows evenly over this long, to `brake_share` of its speed."""
    bounce_us: float = 0.0
    """Leaves the pad for this long, 30 ms after landing."""
    hover_mm: float = 0.0
    """Stops this far above the pad, and never touches it."""
    gentle: bool = False
    """Laid down, not slapped: it comes at a twentieth of its speed."""
    brake_share: float = 0.0
    cover_mm: float = COVER_MM
    roll_us: float = 0.0
    """Lands with `first_share` of its area, and rolls or slides on over this long."""
    first_share: float = 0.25
    arch_mm: float = 0.0
    """Lands with `first_share` of its area. The rest is this much higher, and falls on."""
    tilt_mm: float = 0.0
    """Lands on one edge with the other this high, and goes on at its speed until it is flat."""
    cup_us: float = 0.0
    """Lands on its rim, round a millimetre of air that takes about this long to escape."""

    @classmethod
    def draw(cls, random: Random, landing: Landing = "flat") -> "Hand":
        """Anything from a small child's hand to a large adult's."""
        hand = cls(
            area_cm2=random.uniform(35, 100),
            speed_m_s=random.uniform(1, 4),
            body_pf=random.uniform(60, 200),
            foam_mm=random.uniform(0.6, 1.2),
            settle_us=random.uniform(3000, 8000),
            fingers_first=landing == "fingers_first",
            brake_us=random.uniform(1000, 5000) if landing in ("soft", "braking") else 0.0,
            bounce_us=random.uniform(5000, 15_000) if random.random() < 0.3 else 0.0,
        )
        ranges = _RANGES.get(landing, {})
        own: dict[str, Any] = {name: random.uniform(*limits) for name, limits in ranges.items()}
        return replace(hand, **own)

    def counts(self, since_contact_us: float, since_lift_us: float) -> float:
        """What the hand adds to its pad, alone in an earthed room, where its body is in series."""
        pad_pf = self.pad_pf(since_contact_us, max(since_lift_us, 0.0))
        return _COUNTS_PER_PF / (1 / pad_pf + 1 / self.body_pf)

    def pad_pf(self, since_contact_us: Time, since_lift_us: Time) -> Time:
        """From the hand to its pad. Either time is negative until it has happened."""
        landed_us = _positive(since_contact_us) * (not self.hover_mm)
        settled: Time = 1 - math.e ** (-landed_us / self.settle_us)
        gap_mm = self.cover_mm + self.foam_mm * (1 - (1 - _SQUASHED_SHARE) * settled)
        gap_mm = gap_mm + self.height_mm(since_contact_us, since_lift_us)
        if self.cup_us:
            gap_mm = gap_mm + math.e ** (-landed_us / self.cup_us)
        if self.tilt_mm:
            heel_mm = _positive(self.tilt_mm - self.mm_per_us * landed_us)
            strips = [plate_pf(self.area_cm2, gap_mm + part * heel_mm) for part in _HEEL_SHARES]
            return sum(strips[1:], strips[0]) / len(strips)
        pf = plate_pf(self.area_cm2, gap_mm)
        if self.arch_mm:
            rest_mm = gap_mm + _positive(self.arch_mm - self.mm_per_us * landed_us)
            return self.first_share * pf + (1 - self.first_share) * plate_pf(self.area_cm2, rest_mm)
        if self.fingers_first:
            return pf * (1 - (1 - _FINGERS_SHARE) * _positive(1 - landed_us / _PALM_FOLLOWS_US))
        if self.roll_us:
            return pf * (1 - (1 - self.first_share) * _positive(1 - landed_us / self.roll_us))
        return pf

    def height_mm(self, since_contact_us: Time, since_lift_us: Time) -> Time:
        """The air under the hand."""
        to_go_us = _positive(-since_contact_us)
        if self.brake_us:
            braking_us = self.brake_us - _positive(self.brake_us - to_go_us)
            lost_us = braking_us - braking_us**2 / (2 * self.brake_us)
            to_go_us = to_go_us - (1 - self.brake_share) * lost_us
        height_mm = self.mm_per_us * to_go_us + LIFT_MM_PER_US * _positive(since_lift_us)
        if self.bounce_us:
            flown = (since_contact_us - _BOUNCE_AFTER_US) / self.bounce_us
            height_mm = height_mm + 4 * _BOUNCE_MM * _positive(flown * (1 - flown))
        return height_mm + self.hover_mm

    @property
    def mm_per_us(self) -> float:
        return self.speed_m_s / (20_000 if self.gentle else 1000)


def plate_pf(area_cm2: float, gap_mm: Time) -> Time:
    return _PF_MM_PER_CM2 * area_cm2 / gap_mm


def _positive(value: Time) -> Time:
    """`max(value, 0)` for a finite number or an array."""
    return (value + abs(value)) / 2
