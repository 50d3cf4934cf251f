"""Simulated hands under an ideal scanner, with the noise and hum that a test asks for.

Each hand has an earthed body to itself, which is the one case that needs no network and no
circuit. It is for testing one thing at a time: `players` and `circuits` are the living room.
"""

import math
from array import array
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from slaptarget.virtual import touches
from slaptarget.virtual.hand import Hand, Landing
from slaptarget.virtual.touches import IN_RANGE_US, Touch

CEILING = 400

_SPIKE_COUNTS = 25.0
_IDLE_HUM_COUNTS = (0.2, 1.2)
_DRIFT_PERIOD_US = (200e6, 600e6)
_DRIFT_STEP_US = 100_000
_NOISE_TABLE = 8192
_TOUCH_COUNT_AT_READING_1 = 2428  # the firmware's figure for its 0.8 ms window
_TOUCH_WINDOW_US = (-267, 0, 267)  # the middle of each third of it


@dataclass(frozen=True, slots=True)
class Conditions:
    """What the ideal scanner reads, set directly in counts. A `LivingRoom` is physical."""

    scan_us: int = 250
    noise_counts: float = 0.6
    hum_share: float = 0.08
    """Of a hand's signal."""
    hum_hz: float = 50.0
    crosstalk_share: float = 0.04
    """Of a hand's signal, felt by each of its pad's two neighbours."""
    neighbours: Literal["ring", "shuffled"] = "shuffled"
    landings: tuple[Landing, ...] = ("flat",)
    """Each hand draws one of these."""
    idle_counts: tuple[float, float] = (50.0, 100.0)
    drift_counts: float = 6.0
    """How far a baseline wanders either way, over some minutes."""
    spike_share: float = 5e-5
    """Of all samples, those that are 25 counts off."""
    scanner: Literal["ideal", "touch"] = "ideal"
    """`touch` counts whole cycles in a window, so its counts are coarse."""

    @property
    def most_pads(self) -> int:
        return 8 if self.scanner == "touch" else 16


CALM = Conditions()
NOISY = Conditions(noise_counts=1.0, hum_share=0.2, hum_hz=60.0, crosstalk_share=0.06)

CONDITIONS = {
    "calm": CALM,
    "noisy": NOISY,
    "slow": replace(CALM, scan_us=1000),
    "fingers_first": replace(CALM, landings=("fingers_first",)),
    "soft": replace(CALM, landings=("soft",)),
    "mixed": replace(CALM, landings=("flat", "fingers_first", "soft")),
    "harsh": replace(NOISY, noise_counts=1.5, hum_share=0.3, hum_hz=50.0, crosstalk_share=0.08),
    "touch": replace(CALM, scan_us=900, scanner="touch"),
    "stock": replace(CALM, scan_us=31_000),
}


class PadSimulator:
    """Times are microseconds that never wrap."""

    def __init__(self, pad_count: int, seed: int, room: Conditions = CALM) -> None:
        self.gains = [1.0] * pad_count
        """Multiplies what a pad feels of every hand. Below 1, it is a weak pad."""
        self._room = room
        self._pads = range(pad_count)
        self._hand_random = Random(f"hands {seed}")  # apart, so hands do not depend on the scans
        self._random = random = Random(f"pads {seed}")
        self._idle_counts = [random.uniform(*room.idle_counts) for _ in self._pads]
        self._idle_hums = [random.uniform(*_IDLE_HUM_COUNTS) for _ in self._pads]
        self._drifts = [
            (math.tau / random.uniform(*_DRIFT_PERIOD_US), random.uniform(0, math.tau))
            for _ in self._pads
        ]
        self._hum_phase = random.uniform(0, math.tau)
        self._neighbours = _neighbours(pad_count, room, random)
        # Drawing from a table is several times quicker than a Gaussian for every sample.
        self._noise = [random.gauss(0, room.noise_counts) for _ in range(_NOISE_TABLE)]
        self._touches: list[Touch] = []
        self._baselines: list[float] = []
        self._drifted_us = -math.inf
        self._odd_scan = 0

    def press(self, pad: int, contact_us: int, hand: Hand | None = None) -> None:
        """A hand lands at `contact_us`, and stays until it is lifted."""
        if hand is None:
            hand = Hand.draw(self._hand_random, self._hand_random.choice(self._room.landings))
        self._touches.append(Touch(pad, hand, contact_us))

    def lift(self, pad: int, t_us: int) -> None:
        """Lifts whatever has landed on the pad by then."""
        touches.lift(self._touches, pad, t_us)

    def counts(self, t_us: int, out: "array[int]") -> None:
        """Scans every pad at `t_us`, which never decreases."""
        if t_us - self._drifted_us >= _DRIFT_STEP_US:
            self._move_on(t_us)
        room, noise, random = self._room, self._noise, self._random.random
        hum = math.sin(math.tau * room.hum_hz * t_us / 1e6 + self._hum_phase)
        levels = [
            baseline + idle_hum * hum + noise[int(random() * _NOISE_TABLE)]
            for baseline, idle_hum in zip(self._baselines, self._idle_hums, strict=True)
        ]
        window_us = _TOUCH_WINDOW_US if room.scanner == "touch" else (0,)
        for offset_us in window_us:
            self._add_hands(t_us + offset_us, (1 + room.hum_share * hum) / len(window_us), levels)
        if random() < room.spike_share * len(levels):
            levels[int(random() * len(levels))] += math.copysign(_SPIKE_COUNTS, random() - 0.5)
        if room.scanner == "touch":
            self._count_cycles(levels)
        for pad, level in enumerate(levels):
            out[pad] = CEILING if level > CEILING else int(level + 0.5) if level > 0 else 0

    def _move_on(self, t_us: int) -> None:
        """The slow changes: baselines drift, and hands that have left are forgotten."""
        self._drifted_us = t_us
        self._baselines = [
            idle + self._room.drift_counts * math.sin(rate * t_us + phase)
            for idle, (rate, phase) in zip(self._idle_counts, self._drifts, strict=True)
        ]
        self._touches = [touch for touch in self._touches if t_us < touch.lift_us + IN_RANGE_US]

    def _add_hands(self, t_us: int, factor: float, levels: list[float]) -> None:
        for touch in self._touches:
            if t_us < touch.in_range_us:
                continue
            counts = factor * touch.hand.counts(t_us - touch.contact_us, t_us - touch.lift_us)
            levels[touch.pad] += counts * self.gains[touch.pad]
            for neighbour in self._neighbours[touch.pad]:
                levels[neighbour] += counts * self._room.crosstalk_share * self.gains[neighbour]

    def _count_cycles(self, levels: list[float]) -> None:
        """As the touch scanner does. The counter's phase rounds each reading up or down."""
        self._odd_scan ^= 1
        for pad, level in enumerate(levels):
            reading = int(_TOUCH_COUNT_AT_READING_1 / max(level, 1) + self._random.random())
            levels[pad] = _TOUCH_COUNT_AT_READING_1 // max(reading, 1) + self._odd_scan


def _neighbours(pad_count: int, room: Conditions, random: Random) -> dict[int, list[int]]:
    ring = list(range(pad_count))
    if room.neighbours == "shuffled":
        random.shuffle(ring)
    return {
        pad: sorted({ring[place - 1], ring[(place + 1) % pad_count]} - {pad})
        for place, pad in enumerate(ring)
    }
