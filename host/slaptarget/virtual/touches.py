"""When each simulated hand lands and lifts."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from slaptarget.virtual.hand import Hand

LEAD_US = 40_000
"""How long before contact a slap must be scheduled for its whole approach to be seen."""
START_UP_US = 400_000
IN_RANGE_US = 150_000
"""Further from its contact or lift, a hand adds under a picofarad."""

_SLAP_M_S = 0.8  # a slower hand takes longer to land
_AFTER_CONTACT_US = 36_000  # until the detector lets the hit out
_AFTER_SLOW_CONTACT_US = 60_000
_BEFORE_LIFT_US = 2000
_AFTER_LIFT_US = 45_000  # long enough for the detector to rule out a bounce


@dataclass(slots=True)
class Touch:
    pad: int
    hand: Hand
    contact_us: int
    lift_us: float = math.inf

    @property
    def in_range_us(self) -> int:
        return self.contact_us - IN_RANGE_US * (10 if self.hand.gentle else 1)

    def busy_spans(self) -> Iterator[tuple[float, float]]:
        """When the hand moves close to what it lands on."""
        slow = self.hand.gentle or self.hand.speed_m_s < _SLAP_M_S
        lead_us = LEAD_US * (5 if self.hand.gentle else 2 if slow else 1)
        after_us = _AFTER_SLOW_CONTACT_US if slow else _AFTER_CONTACT_US
        yield self.contact_us - lead_us, self.contact_us + after_us
        if self.lift_us != math.inf:
            yield self.lift_us - _BEFORE_LIFT_US, self.lift_us + _AFTER_LIFT_US


def lift(touches: Iterable[Touch], pad: int, t_us: int) -> None:
    """Lifts those of the pad that have landed by then."""
    for touch in touches:
        if touch.pad == pad and touch.contact_us <= t_us < touch.lift_us:
            touch.lift_us = t_us


def next_busy_us(spans: Iterable[tuple[float, float]], t_us: int) -> int | None:
    """When scans are next needed at the full rate: `t_us` if now, None if never."""
    return min((max(t_us, int(start)) for start, end in spans if t_us <= end), default=None)
