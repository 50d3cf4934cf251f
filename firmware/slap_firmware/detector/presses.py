"""Follows each pad from a hand's approach to its release.

    asleep --above the wake level--> near --a slap, or a level that stops rising--> held
      ^-------------below it---------'  ^-------gone for longer than a bounce-------'

A held pad whose load is still can be slapped on top of that load, which then becomes its baseline.
"""

from slap_firmware.detector.corner import LAID, NO_HAND, SLAP, STEP, Corner
from slap_firmware.detector.events import Events
from slap_firmware.detector.history import History
from slap_firmware.detector.holds import Holds
from slap_firmware.detector.levels import Levels
from slap_firmware.detector.resting import Resting
from slap_firmware.detector.shifts import Shifts
from slap_firmware.detector.slaps import Slaps
from slap_protocol.portable import const, micropython, ptr32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TICKS_MASK = const(0x3FFFFFFF)
_EVERY_PAD = const(0xFFFF)

_LIFT_US = const(10_000)  # a lifting hand is still felt for about this long
_LAID_UNCERTAINTY_US = const(50_000)
_GAP_SCANS = const(4)  # a longer gap at the corner, as when many lights are drawn, hides it
_NOISE_DOUBT_US = const(330)  # for each 1/256 of the hands' level that is noise they brought
_NOISE_ABSENCE_US = const(800)  # likewise: such noise hides a hand for longer than a bounce does


class Presses:
    """After a `follow` that returns True, call `decide` until it returns False."""

    def __init__(
        self, history: History, resting: Resting, levels: Levels, events: Events, ceiling: int
    ) -> None:
        self.held = 0
        self.near = 0
        self.decide = self._decisions().__next__
        self._landed = self._left = self._spoilt = 0  # the pads that await a decision
        self._slot = self._now_us = self.period_us = 0
        self._times_us = history.times_us
        self._resting = resting
        self._levels = levels
        self._events = events
        self._slaps = Slaps(levels)
        self._holds = Holds(resting, levels)
        self._shifts = Shifts(history, resting, levels)
        self._corner = Corner(history, resting, levels, ceiling)

    @micropython.viper
    def follow(self, slot: int) -> bool:
        """Takes one glance."""
        held, levels = int(self.held), self._levels
        last_us = int(self._now_us)
        self._now_us = now_us = ptr32(self._times_us)[slot]
        awake = int(levels.measure(slot, held))
        if not awake | held | int(self.near):
            return False
        slaps, holds = self._slaps, self._holds
        self._slot = slot
        self.near = near = (awake | int(slaps.waiting)) & (_EVERY_PAD ^ held)
        levels.set_bars(near | held)
        free, step_us = near | held & int(holds.still), (now_us - last_us) & _TICKS_MASK
        self._landed = landed = int(slaps.follow(free, slot, now_us, step_us))
        left = int(holds.follow(held, now_us, self.period_us)) | int(self._spoilt) if held else 0
        self._left = left
        return landed | left != 0

    def visit(self, slot: int, faulty: int) -> None:
        """Marks for release the held pads that have broken, or are too still for a hand."""
        self._spoilt = self._holds.visit(self.held, self._times_us[slot]) | faulty & self.held

    def _decisions(self) -> "Iterator[bool]":
        corner = self._corner
        while True:
            while self._left:
                pad = _first(self._left)
                self._left ^= 1 << pad
                self._release(pad)
                yield True
            while self._landed:
                pad = _first(self._landed)
                self._landed ^= 1 << pad
                corner.begin(pad, self._slaps.steepest[pad], self._slot)
                while corner.refine():
                    yield True
                if self._is_a_hand(pad):
                    self._hit(pad)
                yield True
            yield False

    def _is_a_hand(self, pad: int) -> bool:
        corner, levels = self._corner, self._levels
        if corner.verdict == NO_HAND:
            if corner.clipped_from(pad, self._slot):
                levels.shelve(pad, levels.levels[pad])
            return False
        if self.held >> pad & 1:
            rise = levels.levels[pad] - levels.shelves[pad]
            other = pad ^ 1
            left = self._holds.felt_us[other] and not self.held >> other & 1
            if left and rise < levels.shelves[pad]:
                return False  # the seat's other hand has joined a pile, whose bodies add to its own
            return corner.verdict != LAID and rise >= self._resting.thresholds[pad]
        if corner.verdict == SLAP:
            return True
        if corner.verdict == LAID and not self._slaps.has_rested(pad, self._now_us):
            return levels.are_noisy()  # which never lets a level rest
        is_step = corner.verdict == STEP
        shifted = self._shifts.stepped_with(pad, self.held, corner.is_blind) if is_step else 0
        if self._shifts.dip_has_ended(pad, self._slot, is_step and not corner.is_blind):
            shifted |= 1 << pad
        if shifted:
            self._landed &= ~self._resting.forget(shifted)
        return not shifted

    def _hit(self, pad: int) -> None:
        contact_us, uncertainty_us = self._corner.contact_us, self._corner.uncertainty_us
        if self._corner.verdict == LAID:
            contact_us = self._slaps.rose_us[pad]
            uncertainty_us = _LAID_UNCERTAINTY_US + self.period_us
        elif self.held >> pad & 1:
            if not self._events.add(0, pad, contact_us, uncertainty_us):
                return
            self.held ^= 1 << pad
            self._levels.absorb_shelf(pad)
        uncertainty_us += self._levels.hand_noise() * _NOISE_DOUBT_US
        uncertainty_us += max(self._corner.widest_us - _GAP_SCANS * self.period_us, 0) >> 1
        if self._events.add(1, pad, contact_us, uncertainty_us):
            self.held |= 1 << pad
            self._holds.begin(pad, self._now_us)

    def _release(self, pad: int) -> None:
        bit, felt_us = 1 << pad, self._holds.felt_us[pad]
        absent_us = (self._now_us - felt_us) & _TICKS_MASK
        if absent_us < self._levels.hand_noise() * _NOISE_ABSENCE_US and not self._spoilt & bit:
            return
        if self._events.add(0, pad, felt_us, self.period_us + _LIFT_US):
            self.held ^= bit
            self._landed &= ~bit
            self._levels.shelve(pad, self._levels.levels[pad])  # the hand is not far yet
            if self._spoilt & bit:
                self._spoilt ^= self._resting.forget(bit)


@micropython.viper
def _first(pads: int) -> int:
    pad = 0
    while not (pads >> pad) & 1:
        pad += 1
    return pad
