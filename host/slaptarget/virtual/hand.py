"""A model of a hand over a pad: one plate of a capacitor, in series with the body.

It comes from physics and estimates. No real hand has been recorded.
"""

import math
from dataclasses import dataclass
from random import Random
from typing import Literal

Landing = Literal["flat", "fingers_first", "soft"]

_COUNTS_PER_PF = 2.0
_PF_MM_PER_CM2 = 0.885  # the permittivity of air
_COVER_MM = 1.0  # as air, like every thickness here
_SQUASHED_SHARE = 0.5  # of the foam, once it has settled
_FINGERS_SHARE = 0.6
_PALM_FOLLOWS_US = 2000
_BOUNCE_AFTER_US = 30_000
_BOUNCE_MM = 10.0
_LIFT_M_S = 1.0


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
    """Slows evenly to a stop over this long."""
    bounce_us: float = 0.0
    """Leaves the pad for this long, 30 ms after landing."""
    hover_mm: float = 0.0
    """Stops this far above the pad, and never touches it."""
    gentle: bool = False
    """Laid down, not slapped: it comes at a twentieth of its speed."""

    @classmethod
    def draw(cls, random: Random, landing: Landing = "flat") -> "Hand":
        """Anything from a small child's hand to a large adult's."""
        return cls(
            area_cm2=random.uniform(35, 100),
            speed_m_s=random.uniform(1, 4),
            body_pf=random.uniform(60, 200),
            foam_mm=random.uniform(0.6, 1.2),
            settle_us=random.uniform(3000, 8000),
            fingers_first=landing == "fingers_first",
            brake_us=random.uniform(1000, 5000) if landing == "soft" else 0.0,
            bounce_us=random.uniform(5000, 15_000) if random.random() < 0.3 else 0.0,
        )

    def counts(self, since_contact_us: float, since_lift_us: float) -> float:
        """What the hand adds to its pad. Either time is negative until it has happened."""
        foam_mm = self.foam_mm
        area_cm2 = self.area_cm2
        if since_contact_us > 0 and not self.hover_mm:
            settled = 1 - math.exp(-since_contact_us / self.settle_us)
            foam_mm *= 1 - (1 - _SQUASHED_SHARE) * settled
        if self.fingers_first:
            followed = min(1.0, max(0.0, since_contact_us / _PALM_FOLLOWS_US))
            area_cm2 *= _FINGERS_SHARE + (1 - _FINGERS_SHARE) * followed
        gap_mm = _COVER_MM + foam_mm + self.hover_mm + self._height_mm(since_contact_us)
        if since_lift_us > 0:
            gap_mm += _LIFT_M_S * since_lift_us / 1000
        return _COUNTS_PER_PF / (gap_mm / (_PF_MM_PER_CM2 * area_cm2) + 1 / self.body_pf)

    def _height_mm(self, since_contact_us: float) -> float:
        if since_contact_us >= 0:
            bouncing_us = since_contact_us - _BOUNCE_AFTER_US
            if 0 < bouncing_us < self.bounce_us:
                return _BOUNCE_MM * math.sin(math.pi * bouncing_us / self.bounce_us)
            return 0.0
        mm_per_us = self.speed_m_s / (20_000 if self.gentle else 1000)
        to_go_us = -since_contact_us
        if to_go_us < self.brake_us:
            return mm_per_us * to_go_us**2 / (2 * self.brake_us)
        return mm_per_us * (to_go_us - self.brake_us / 2)
