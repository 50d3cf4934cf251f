"""The scanners' circuits: a load on the pins in, the firmware's counts out.

They are meant not to flatter. Edges are timed in whole passes, with half a pass of noise, and each
pin switches anywhere from 0.4 to 0.6 of the supply, at one level going up and another going down.
"""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slap_firmware.scanners import balanced_counts
from slap_protocol import codes
from slap_protocol.messages import DIFFERENCE_ZERO
from slaptarget.virtual.edge import RIPPLE_HZ, SUPPLY_V, Channel, edge_us
from slaptarget.virtual.scene import Floats, Ints, Load, LoadAt

THRESHOLD_SHARES = (0.4, 0.6)
CENTRE_STEP_V = SUPPLY_V / 2

_NOISE_PASSES = 0.5
_JITTER_US = 15
_LATE_SHARE = 0.002  # of scans, those that an interrupt or a frame holds up
_LATE_US = 750


class Readings(NamedTuple):
    """A row a scan. Only `balanced` has differences, and only a centre has signs."""

    t_us: Ints
    counts: Ints
    differences: Ints | None = None
    centre_signs: Ints | None = None


class Circuit:
    """One board. The seed decides its pins' thresholds, and its noise."""

    kind: int
    channel: Channel
    period_us: int
    lasts_us: int
    """From the start of a scan to its last look at the load."""
    floor = 0
    ceiling: int

    def __init__(
        self,
        pad_count: int,
        seed: int = 0,
        threshold_shares: tuple[float, float] = THRESHOLD_SHARES,
        noise_passes: float = _NOISE_PASSES,
    ) -> None:
        self._random = np.random.default_rng([seed % 2**64, self.kind])
        self._noise_passes = noise_passes
        self.rising_v, self.falling_v = SUPPLY_V * self._random.uniform(
            *threshold_shares, (2, pad_count)
        )

    def intervals_us(self, count: int) -> Ints:
        """From each scan's start to the next."""
        late = self._random.random(count) < _LATE_SHARE
        jitter_us = self._random.integers(-_JITTER_US, _JITTER_US + 1, count)
        return self.period_us + jitter_us + late * _LATE_US

    def measure(self, load_at: LoadAt, start_us: Ints, scans_before: int = 0) -> Readings:
        """Scans that start at these times, one after another."""
        raise NotImplementedError

    def edges_us(self, load: Load, rising: bool, centre_sign: Ints | int = 0) -> Floats:
        """For a circuit with a `channel`: how long each pad takes to cross."""
        return edge_us(
            self.channel,
            rising,
            self.rising_v if rising else self.falling_v,
            load.pf,
            load.ua,
            0 if load.centre_pf is None else CENTRE_STEP_V * centre_sign * load.centre_pf / load.pf,
            load.pf_per_us,
            0 if load.ripple_pc is None else load.ripple_pc / load.pf,
            # The charger's clock wanders by more than a cycle between two releases.
            0 if load.ripple_pc is None else self._random.random((len(load.pf), 1)),
        )

    def _passes(self, time_us: Floats, pass_ns: int, most: int) -> Ints:
        noise = self._random.normal(0, self._noise_passes, time_us.shape)
        return np.clip(time_us * 1000 / pass_ns + noise, 0, most).astype(np.int64)


class Charge(Circuit):
    """A baseline that no firmware runs: a rise alone takes a stray current for capacitance."""

    kind = codes.SCANNER_CHARGE
    channel = Channel(470_000, 1000)
    period_us = 450
    lasts_us = 0
    floor = 20
    ceiling = 613  # a window of 100 µs

    _COUNT_NS = 163  # half a picofarad

    def measure(self, load_at: LoadAt, start_us: Ints, scans_before: int = 0) -> Readings:
        rise_us = self.edges_us(load_at(start_us), True)
        return Readings(start_us, self._passes(rise_us, self._COUNT_NS, self.ceiling))


class Balanced(Circuit):
    """Times a rise and then a fall, each at its own moment, and steps the centre in both."""

    kind = codes.SCANNER_BALANCED
    channel = Channel(balanced_counts.RAIL_OHMS, balanced_counts.SERIES_OHMS)
    period_us = balanced_counts.PERIOD_US
    lasts_us = balanced_counts.FALL_AFTER_NS // 1000
    floor = balanced_counts.BARE_PIN_COUNTS
    ceiling = balanced_counts.BalancedCounts(1).ceiling

    def measure(self, load_at: LoadAt, start_us: Ints, scans_before: int = 0) -> Readings:
        firmware = balanced_counts.BalancedCounts(len(start_us) * len(self.rising_v))
        signs = 1 - 2 * ((scans_before + np.arange(len(start_us))) % 2)
        for rising, t_us in ((True, start_us), (False, start_us + self.lasts_us)):
            load = load_at(t_us)
            time_us = self.edges_us(load, rising, signs[:, None])
            passes = self._passes(time_us, balanced_counts.PASS_NS, firmware.passes)
            np.asarray(firmware.rises if rising else firmware.falls)[:] = passes.ravel()
        # The firmware's own arithmetic, on all these scans as one long row of pads.
        outputs = array("H", firmware.rises), array("H", firmware.rises)
        firmware.combine(*outputs)
        counts, differences = np.array(outputs, np.int64).reshape(2, *passes.shape)
        t_us, has_centre = start_us + self.lasts_us // 2, load.centre_pf is not None
        return Readings(t_us, counts, differences - DIFFERENCE_ZERO, signs if has_centre else None)


class Touch(Circuit):
    """The ESP32's touch block, which counts whole cycles of a current that charges the pad.

    Espressif does not publish that current. Here it follows from the swing and from the firmware's
    estimate of a reading, so this is the roughest of the three models.
    """

    kind = codes.SCANNER_TOUCH
    period_us = 1000
    lasts_us = 800
    ceiling = 1000

    _COUNT_AT_READING_1 = 2428  # the firmware's figure for its 0.8 ms window
    _SWING_V = 1.7  # from 0.5 V to 2.7 V less 0.5, as the driver sets it up
    _DRIVE_UA = _COUNT_AT_READING_1 * _SWING_V / lasts_us
    _LOOKS = 8

    def measure(self, load_at: LoadAt, start_us: Ints, scans_before: int = 0) -> Readings:
        cycles = self.cycles(load_at, start_us)
        whole = np.floor(cycles + self._random.random(np.shape(cycles))).astype(np.int64)
        counts = np.where(whole > 0, self._COUNT_AT_READING_1 // np.maximum(whole, 1), self.ceiling)
        odd = (scans_before + 1 + np.arange(len(start_us))[:, None]) % 2
        return Readings(start_us + self.lasts_us // 2, np.minimum(counts + odd, self.ceiling))

    def cycles(self, load_at: LoadAt, start_us: Ints) -> Floats:
        """In each window, before they are rounded to whole ones."""
        return np.asarray(sum(self._cycles(load_at, start_us)))

    def _cycles(self, load_at: LoadAt, start_us: Ints) -> Iterator[Floats]:
        """In each part of the window."""
        part_us = self.lasts_us // self._LOOKS
        for offset_us in range(part_us // 2, self.lasts_us, part_us):
            load = load_at(start_us + offset_us)
            # A stray current speeds one ramp less than it slows the other.
            drive_ua = np.maximum(self._DRIVE_UA - load.ua**2 / self._DRIVE_UA, 0)
            yield part_us * drive_ua / (2 * self._SWING_V * load.pf)
            if load.ripple_pc is not None:  # each jump helps or hinders the ramp that it meets
                jumps = 2 * RIPPLE_HZ * part_us / 1e6
                jump_cycles = np.abs(load.ripple_pc) / load.pf / self._SWING_V
                yield self._random.normal(0, jump_cycles * jumps**0.5)


CIRCUITS: dict[str, type[Circuit]] = {"balanced": Balanced, "charge": Charge, "touch": Touch}
