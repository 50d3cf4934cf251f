"""Finds touches in the meters' peaks, since a weak pad may never give a hit.

A touch lasts from the sweep in which any wire rises until one in which all are at rest again.
"""

from collections import deque
from dataclasses import dataclass, field
from statistics import median_low

from slap_protocol import codes
from slap_protocol.reports import Meter
from slaptarget.kit.pad_states import rise

_LEAST_IDLE_COUNTS = 2
_MOST_IDLE_COUNTS = 8  # more is a hand that has been left down
_IDLE_SWEEPS = 40
_HELD_SWEEPS = 15  # about a second and a half
_DEAD = (codes.PAD_SHORTED, codes.PAD_OPEN)


@dataclass
class Touch:
    rested_sweeps: int  # how long every wire had been at rest before it
    rises: dict[int, int] = field(default_factory=dict)  # the highest of each wire that woke
    sweeps: int = 0
    trusted: bool = True


class Touches:
    def __init__(self, pad_count: int) -> None:
        self.held: int | None = None  # a wire that has been up for too long
        self._recent_rises = [deque([0], maxlen=_IDLE_SWEEPS) for _ in range(pad_count)]
        self._touch: Touch | None = None
        self._rested_sweeps = 0

    def idle_counts(self, wire: int) -> int:
        """The peak that noise and hum give with no hand near."""
        usual = median_low(self._recent_rises[wire])
        return max(_LEAST_IDLE_COUNTS, min(usual, _MOST_IDLE_COUNTS))

    def wake_counts(self, wire: int) -> int:
        return 2 * self.idle_counts(wire) + 1

    def distrust(self) -> None:
        """Nothing is to be learnt from the touch under way, if there is one."""
        if self._touch:
            self._touch.trusted = False

    def add(self, sweep: list[Meter], lost_a_meter: bool) -> Touch | None:
        """Returns the touch that this sweep ends. A lost meter may have held its peak."""
        rises = {meter.pad: rise(meter) for meter in sweep if meter.health not in _DEAD}
        for wire, up in rises.items():
            self._recent_rises[wire].append(up)
        awake = {wire: up for wire, up in rises.items() if up >= self.wake_counts(wire)}
        touch = self._touch or Touch(self._rested_sweeps)
        touch.trusted &= not lost_a_meter
        touch.sweeps += 1
        touch.rises |= {wire: max(up, touch.rises.get(wire, 0)) for wire, up in awake.items()}
        is_held = awake and touch.sweeps >= _HELD_SWEEPS
        self.held = max(awake, key=awake.__getitem__) if is_held else None
        self._touch, self._rested_sweeps = (touch, 0) if awake else (None, self._rested_sweeps + 1)
        # A wire that has just died looked like a hand until the board noticed.
        is_sound = touch.trusted and touch.rises and touch.rises.keys() <= rises.keys()
        return touch if is_sound and not awake else None
