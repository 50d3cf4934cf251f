"""Follows each pad that a hand is near, from its approach to its release.

idle --above the wake level--> near --a corner, or a level that stopped rising--> held
  ^------------below it---------'                                                  |
  '------------------------low for longer than a bounce----------------------------'
"""

from array import array

from slap_firmware.detector.corner import Corner
from slap_firmware.detector.events import Events
from slap_firmware.detector.history import History
from slap_firmware.detector.resting import Resting
from slap_protocol import ticks
from slap_protocol.portable import const, micropython, ptr16, ptr32

_PADS = const(16)
_SLOTS = const(128)
_SLOT_MASK = const(127)
_TICKS_MASK = const(0x3FFFFFFF)

_GROWTH_US = const(1500)  # the span over which a rise is measured
_LOOK_AHEAD_US = const(4000)  # from the steepest rise until the curve has shown its plateau
_STILL_US = const(21_000)  # a cycle of mains hum: a gentle hand has landed if it rose no further
_GENTLE_UNCERTAINTY_US = const(50_000)
_BOUNCE_US = const(24_000)  # a hand that is back sooner never left
_LONGEST_HOLD_US = const(180_000_000)  # after that it is an object, and part of the baseline
_LONGEST_UNCERTAINTY_US = const(1_000_000)
_CROSSTALK_DIVISOR = const(24)  # of the two strongest pads' rises, added to every threshold

# One pad's words.
_STEEPEST = const(0)  # the largest growth of this approach
_STEEPEST_SLOT = const(1)
_STEEPEST_US = const(2)
_MARK = const(3)  # near: the highest level so far. Held: whether the last level was low
_MARK_US = const(4)  # near: when that level was reached. Held: when the hand was last felt
_HIT_US = const(5)
_WORDS = const(6)


class Hands:
    def __init__(self, history: History, resting: Resting, events: Events, ceiling: int) -> None:
        self.held = 0  # one bit a pad
        self._near = 0
        self._counts = history.counts
        self._times_us = history.times_us
        self._resting = resting
        self._baselines = resting.baselines
        self._thresholds = resting.thresholds
        self._gains = resting.gains
        self._events = events
        self._corner = Corner(history, ceiling)
        self._words = array("i", [0] * (_PADS * _WORDS))
        self._crosstalk = 0
        self._growth_slots = 1
        self._look_ahead_us = _LOOK_AHEAD_US
        self._period_us = 0
        self._watermark_us = 0

    def set_period(self, period_us: int) -> None:
        self._period_us = period_us
        self._growth_slots = max(1, _GROWTH_US // period_us)
        self._look_ahead_us = max(_LOOK_AHEAD_US, period_us * 3 // 2)

    @micropython.viper
    def follow(self, awake: int, slot: int, watermark_us: int) -> int:
        """Takes one scan. `awake` has a bit for each pad above its wake level.

        No event is stamped before `watermark_us`. Returns the pads that are near or held.
        """
        counts = ptr16(self._counts)
        words = ptr32(self._words)
        baselines = ptr32(self._baselines)
        thresholds = ptr32(self._thresholds)
        gains = ptr32(self._gains)
        near = int(self._near)
        held = int(self.held)
        crosstalk = int(self._crosstalk)
        look_ahead_us = int(self._look_ahead_us)
        # The work runs one scan behind, where a spike can be told from a rise.
        before = (slot - 2) & _SLOT_MASK
        current = (slot - 1) & _SLOT_MASK
        earlier = (current - int(self._growth_slots)) & _SLOT_MASK
        now_us = ptr32(self._times_us)[current]

        strongest = 0
        second = 0
        due = -1  # the pad that has waited longest for its event
        due_age_us = -1
        pads = awake | near | held
        pad = -1
        while pads:
            pad += 1
            pads >>= 1
            bit = 1 << pad
            if not (awake | near | held) & bit:
                continue
            row = pad * _SLOTS
            at = pad * _WORDS

            count = counts[row + current]
            low = counts[row + before]
            high = counts[row + slot]
            if low > high:
                low = high
                high = counts[row + before]
            if count < low:
                count = low
            elif count > high:
                count = high
            counts[row + current] = count
            level = count - baselines[pad]
            if level > second:
                second = level
                if level > strongest:
                    second = strongest
                    strongest = level
            threshold = thresholds[pad] + (crosstalk * gains[pad] >> 5)

            age_us = -1
            if held & bit:
                if level * 4 > threshold * 3:
                    words[at + _MARK] = 0
                    words[at + _MARK_US] = now_us
                elif words[at + _MARK] == 0:
                    words[at + _MARK] = 1
                elif (now_us - words[at + _MARK_US]) & _TICKS_MASK >= _BOUNCE_US:
                    age_us = 0
            elif not awake & bit and level * 4 <= thresholds[pad] * 3:
                near &= 0xFFFF ^ bit
            else:
                if not near & bit:
                    near |= bit
                    words[at + _STEEPEST] = 0
                    words[at + _MARK] = 0
                    words[at + _MARK_US] = now_us
                growth = count - counts[row + earlier]
                if growth > words[at + _STEEPEST]:
                    words[at + _STEEPEST] = growth
                    words[at + _STEEPEST_SLOT] = current
                    words[at + _STEEPEST_US] = now_us
                if level > words[at + _MARK]:
                    words[at + _MARK] = level + (level >> 3) + 1
                    words[at + _MARK_US] = now_us
                waited_us = (now_us - words[at + _STEEPEST_US]) & _TICKS_MASK
                if level < threshold:
                    if waited_us > 3 * look_ahead_us:
                        words[at + _STEEPEST] = 0
                elif words[at + _STEEPEST] and waited_us >= look_ahead_us:
                    age_us = waited_us
                elif (now_us - words[at + _MARK_US]) & _TICKS_MASK >= _STILL_US:
                    if words[at + _STEEPEST] * 4 < level:
                        words[at + _STEEPEST] = 0
                        age_us = 0
            if age_us > due_age_us:
                due = pad
                due_age_us = age_us

        self._crosstalk = (strongest + second) // _CROSSTALK_DIVISOR
        self._near = near
        if due >= 0:  # only one a scan, to keep the next scan on time
            self._watermark_us = watermark_us
            if held & (1 << due):
                self._release(due, now_us)
            else:
                self._land(due, current)
        return int(self._near) | int(self.held)

    def check_hold(self, pad: int, now_us: int, watermark_us: int) -> None:
        """Lets go of a held pad that has broken, or has been held too long for a hand."""
        held_us = (now_us - self._words[pad * _WORDS + _HIT_US]) & _TICKS_MASK
        if self._resting.healths[pad] or held_us > _LONGEST_HOLD_US:
            self._watermark_us = watermark_us
            if self._release(pad, now_us):
                self._resting.forget(pad)

    def _land(self, pad: int, slot: int) -> None:
        at = pad * _WORDS
        words = self._words
        now_us = self._times_us[slot]
        if words[at + _STEEPEST]:
            words[at + _STEEPEST] = 0
            corner = self._corner
            noise = self._resting.noises[pad]
            if not corner.fit(pad, words[at + _STEEPEST_SLOT], slot, self._baselines[pad], noise):
                return
            added = self._add(1, pad, corner.contact_us, corner.uncertainty_us)
        else:
            added = self._add(1, pad, words[at + _MARK_US], _GENTLE_UNCERTAINTY_US)
        if added:
            self.held |= 1 << pad
            self._near &= ~(1 << pad)
            words[at + _MARK] = 0
            words[at + _MARK_US] = words[at + _HIT_US] = now_us

    def _release(self, pad: int, now_us: int) -> bool:
        felt_us = self._words[pad * _WORDS + _MARK_US]
        if not self._add(0, pad, felt_us, self._period_us + _LOOK_AHEAD_US):
            return False
        self.held &= ~(1 << pad)
        return True

    def _add(self, is_hit: int, pad: int, device_us: int, uncertainty_us: int) -> bool:
        """An event found too late is moved up to the watermark, and is that much less sure."""
        late_us = ticks.diff(self._watermark_us, device_us)
        if late_us > 0:
            device_us = self._watermark_us
            uncertainty_us += min(late_us, _LONGEST_UNCERTAINTY_US)
        return self._events.add(
            is_hit, pad, device_us, min(uncertainty_us, _LONGEST_UNCERTAINTY_US)
        )
