"""Finds the moment of contact in one hand's curve, and how sure that moment is.

A whole curve is matched against the catalogue of landings. One that is clipped, or scanned too
seldom to have a shape, is only bracketed.
"""

from slap_firmware.detector.curve import Curve
from slap_firmware.detector.history import History
from slap_firmware.detector.levels import Levels
from slap_firmware.detector.matching import Matching
from slap_firmware.detector.resting import Resting
from slap_firmware.detector.stalls import Stalls
from slap_protocol import ticks
from slap_protocol.portable import const, micropython, ptr16, ptr32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Verdicts.
NO_HAND = const(0)  # or not yet
LAID = const(1)  # too slow to have a corner
SLAP = const(2)
STEP = const(3)  # timed like a slap, but no approach was seen

_PADS = const(16)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)
_SHARE_BITS = const(8)
_NOISE_BITS = const(4)
_BLIND_US = const(3500)  # between two scans further apart, a whole approach can hide

_ROWS_A_SLICE = const(37)
_FIRST_ROWS = const(14)  # share their slice

_STILL_COMING = const(2)  # plateaus: settling foam and hum add less afterwards
_HUM_CYCLE_US = const(18_300)  # between two levels, so that 50 or 60 Hz scales both alike
_LAID_SHARE = const(80)  # of the plateau, a cycle before the corner: no slap is so near by then
_UNAPPROACHED_SHARE = const(14)  # of the plateau, where a hand is felt from afar

_CLIPPED_THRESHOLDS = const(32)  # no hand gives this much: the scanner has given up
_CLIPPED_SCANS = const(64)  # how far back a clipped slap's approach is followed

_GAP_US = const(100_000)  # across a longer interval, earlier scans say nothing of the hand
_LONGEST_SPAN_US = const(2_000_000)
_EARLY_US = const(4000)  # a large, slow hand may pass the bar this long before it lands
_HIDDEN_LANDING_US = const(16_000)  # a longer interval can hide a hand until it bounces
_BOUNCE_SHARE = const(64)  # of the threshold: a bouncing hand is still this near
_APPROACH_SHARE = const(32)  # and was a scan earlier


class Corner:
    """Call `begin`, then `refine` until it returns False. The attributes then hold the result."""

    def __init__(self, history: History, resting: Resting, levels: Levels, ceiling: int) -> None:
        self.verdict = NO_HAND
        self.contact_us = self.uncertainty_us = self.widest_us = 0
        self.is_blind = False
        self.refine = self._refinements().__next__
        self._pad = self._steepest = self._last = 0
        self._history = history
        self._resting = resting
        self._levels = levels
        self._ceiling = ceiling
        self._curve = curve = Curve(history)
        self._matching = Matching(curve.crossings_us)
        self._stalls = Stalls(curve.crossings_us)

    def begin(self, pad: int, steepest: int, last: int) -> None:
        """Looks round the slot `steepest`, and no further than `last`."""
        self._pad, self._steepest, self._last = pad, steepest, last

    @micropython.viper
    def clipped_from(self, pad: int, slot: int) -> int:
        """The lowest count that is no reading of the pad's hand, or 0 unless `slot` has one."""
        resting = self._resting
        limit = ptr32(resting.baselines)[pad] + ptr32(resting.thresholds)[pad] * _CLIPPED_THRESHOLDS
        if limit > int(self._ceiling):
            limit = int(self._ceiling)
        return limit if ptr16(self._history.counts)[slot * _PADS + pad] >= limit else 0

    def _refinements(self) -> "Iterator[bool]":
        curve, matching = self._curve, self._matching
        resting, levels = self._resting, self._levels
        while True:
            pad, steepest = self._pad, self._steepest
            foot = resting.baselines[pad] + levels.shelves[pad]
            interval_us = self._history.interval_us(steepest)
            self.is_blind, self.widest_us = interval_us > _BLIND_US, 0
            if self.is_blind:
                self.verdict = self._bracket_between_scans(pad, steepest, foot, interval_us)
            elif limit := self.clipped_from(pad, (steepest + 1) & _SLOT_MASK):
                self.verdict = self._bracket_clipping(pad, steepest + 1, foot, limit)
            else:
                curve.cut(pad, steepest, self._last)
                corner = curve.find_corner(interval_us)
                yield True
                noise = resting.noises[pad]
                plateau = curve.measure_plateau(corner, foot, noise)
                self.verdict = LAID
                rise = levels.levels[pad] - levels.shelves[pad]
                is_down = plateau > noise and (rise << _NOISE_BITS) < _STILL_COMING * plateau
                if is_down and self._is_quick(pad, steepest, foot, plateau):
                    self.widest_us = curve.find_crossings(foot, plateau)
                    matching.begin(self.widest_us, noise, plateau)
                    rows = _FIRST_ROWS
                    while matching.try_rows(rows):
                        rows = _ROWS_A_SLICE
                        yield True
                    yield True
                    if matching.rank_rows():
                        matching.weigh_rows()
                        self.verdict = self._conclude(foot, plateau, noise)
                        yield True
            yield False

    @micropython.viper
    def _is_quick(self, pad: int, slot: int, foot: int, plateau: int) -> bool:
        """False if the hand is too slow for a slap."""
        counts, times_us = ptr16(self._history.counts), ptr32(self._history.times_us)
        steepest_us = times_us[slot]
        while (steepest_us - times_us[slot]) & _TICKS_MASK < _HUM_CYCLE_US:
            slot = (slot - 1) & _SLOT_MASK
        afar = counts[slot * _PADS + pad] + counts[((slot + 1) & _SLOT_MASK) * _PADS + pad]
        afar = ((afar - 2 * foot) << (_SHARE_BITS + _NOISE_BITS - 1)) // plateau
        return afar < _LAID_SHARE

    @micropython.viper
    def _conclude(self, foot: int, plateau: int, noise: int) -> int:
        curve, matching = self._curve, self._matching
        self.contact_us = ticks.add(curve.origin_us, matching.contact_us)
        uncertainty_us = int(matching.uncertainty_us)
        if 2 * int(self.widest_us) < _BLIND_US:  # sparser scans make any hand seem to stall
            uncertainty_us += int(self._stalls.doubt_us(matching.contact_us, noise, plateau))
        self.uncertainty_us = uncertainty_us
        is_step = int(curve.rise_afar(foot)) << _SHARE_BITS < plateau * _UNAPPROACHED_SHARE
        return STEP if is_step else SLAP

    @micropython.viper
    def _bracket_clipping(self, pad: int, slot: int, foot: int, limit: int) -> int:
        """A falling hand lands within the time that its level last took to double.

        A pad that clips with no hand near it has shorted.
        """
        counts, times_us = ptr16(self._history.counts), ptr32(self._history.times_us)
        oldest = slot - _CLIPPED_SCANS
        while slot != oldest and counts[(slot & _SLOT_MASK) * _PADS + pad] >= limit:
            slot -= 1
        level = counts[(slot & _SLOT_MASK) * _PADS + pad] - foot
        if slot == oldest or level * 2 < ptr32(self._resting.thresholds)[pad]:
            return NO_HAND
        self.contact_us = times_us[slot & _SLOT_MASK]
        clipped_us = times_us[(slot + 1) & _SLOT_MASK]
        while slot != oldest and (counts[(slot & _SLOT_MASK) * _PADS + pad] - foot) * 2 > level:
            slot -= 1
        self.uncertainty_us = (clipped_us - times_us[slot & _SLOT_MASK]) & _TICKS_MASK
        return SLAP

    def _bracket_between_scans(self, pad: int, slot: int, foot: int, interval_us: int) -> int:
        """With no curve to go by, the hand landed between two scans, or just after the second."""
        span_us = min(interval_us, _LONGEST_SPAN_US)
        if _HIDDEN_LANDING_US < interval_us < _GAP_US and self._may_have_bounced(pad, slot, foot):
            span_us += interval_us
        half_us = (span_us + _EARLY_US) >> 1
        self.contact_us = ticks.add(self._history.times_us[slot], min(0, _EARLY_US - half_us))
        self.uncertainty_us = half_us
        return STEP

    def _may_have_bounced(self, pad: int, slot: int, foot: int) -> bool:
        """Two raised scans before `slot` may be an approach, then the bounce after a landing."""
        threshold, counts = self._resting.thresholds[pad], self._history.counts
        bounce = (counts[((slot - 1) & _SLOT_MASK) * _PADS + pad] - foot) << _SHARE_BITS
        approach = (counts[((slot - 2) & _SLOT_MASK) * _PADS + pad] - foot) << _SHARE_BITS
        return bounce > threshold * _BOUNCE_SHARE and approach > threshold * _APPROACH_SHARE
