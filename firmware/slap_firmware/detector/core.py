"""The detector's face: records each scan, and judges the recorded ones a slice at a time."""

from array import array

from slap_firmware.detector.events import Events
from slap_firmware.detector.health import Health
from slap_firmware.detector.history import History
from slap_firmware.detector.levels import Levels
from slap_firmware.detector.presses import Presses
from slap_firmware.detector.resting import Resting
from slap_protocol.portable import const, micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_PADS = const(16)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)
_NOISE_BITS = const(4)
_CENTI = const(100)
_LARGEST_COUNT = const(65535)

_START_UP_US = const(280_000)
_START_UP_SCANS = const(10)
_PERIOD_BITS = const(4)  # the period is kept in 1/16 µs, and averages over 16 visits
_LONGEST_PERIOD_US = const(1_000_000)
_VISIT_US = const(7000)  # baselines and health can wait this long, and for the next glance
_DELAY_US = const(26_500)  # plus three scans: enough to be sure of a corner, and of others'
_DELAY_SCANS = const(3)


class Detector:
    """Hits and releases from raw counts. docs/detector.md describes the method.

    A count at or above `ceiling` is clipped, and a pad that rests below `floor` is open.
    `hand_counts` gives, for each pad, the rise under the smallest resting hand, or 0 if unknown.
    `differences` is the scanner's array, which a centre is read from.

    Call `feed` with each scan. A caller with a deadline calls `history.record` instead, and then
    `think`, which does one slice of the judging, or returns False if it has caught up.
    """

    def __init__(
        self,
        pad_count: int,
        ceiling: int = _LARGEST_COUNT,
        floor: int = 0,
        hand_counts: "list[int] | tuple[int, ...] | array[int] | None" = None,
        differences: "array[int] | None" = None,
        has_centre: bool = False,
    ) -> None:
        if not 1 <= pad_count <= _PADS:
            raise ValueError("the detector takes 1 to 16 pads")
        hands = (list(hand_counts or ()) + [0] * pad_count)[:pad_count]
        self.history = history = History(pad_count, differences)
        self._resting = resting = Resting(history, hands)
        self._health = Health(history, resting.noises, ceiling, floor)
        self.events = events = Events()
        self._levels = levels = Levels(history, resting)
        self._presses = Presses(history, resting, levels, events, ceiling)
        self.centre = None
        if has_centre:
            from slap_firmware.centre import Centre  # here, since the ESP32 has no room for it

            self.centre = Centre(history, resting.baselines, events)
        self.pop = events.pop
        """Fills an array with is_hit, pad, device_us and uncertainty_us, earliest first."""
        self.add_event = events.add
        """Queues another sensor's event among the pads'. `pop` gives its kind as is_hit."""
        self.think = self._judge().__next__
        self._first_us = -1
        self._period_16ths = 0
        self._delay_us = 0  # until start-up is over

    def feed(self, counts: "array[int]", device_us: int, centre_sign: int = 0) -> bool:
        """Takes one scan, and judges all that can be. True when `pop` has something."""
        self.history.record(counts, device_us, centre_sign)
        while self.think():
            pass
        return self.events.ready != 0

    def held(self) -> int:
        """The pads that are down, as a bit mask. It runs ahead of `pop`."""
        return self._presses.held

    def hand_may_land(self) -> bool:
        """True while a hand is near a pad or the centre, or an event is held back."""
        if self._presses.near or self.events.count or (self.centre and self.centre.flying):
            return True
        return self._resting.woken(self.history.newest()) & ~self._presses.held != 0

    def watermark_us(self) -> int:
        """Every event before this time can be popped, and none will follow."""
        return self.events.watermark_us

    def ready(self) -> bool:
        return self._delay_us != 0

    def scan_period_us(self) -> int:
        return (self._period_16ths + (1 << _PERIOD_BITS - 1)) >> _PERIOD_BITS

    def health(self, pad: int) -> int:
        return self._health.reports[pad]

    def baseline(self, pad: int) -> int:
        return self._resting.baselines[pad]

    def threshold(self, pad: int) -> int:
        """The rise above the baseline at which a lone hand counts as landed."""
        return self._resting.thresholds[pad]

    def noise_centi(self, pad: int) -> int:
        """The standard deviation from scan to scan, in hundredths of a count."""
        return self._resting.noises[pad] * _CENTI >> _NOISE_BITS

    def noisy_under_hands(self) -> bool:
        """Whether pads have lately been far noisier under a hand than without: a charger's mark."""
        return self._levels.are_noisy()

    def _judge(self) -> "Iterator[bool]":
        """Yields True after each slice of work, and False when it has caught up."""
        history, times_us, centre = self.history, self.history.times_us, self.centre
        health, resting, presses = self._health, self._resting, self._presses
        visited_us = -1
        while True:
            slot = history.next_glance()
            if slot < 0:
                yield False
                continue
            if self._delay_us:
                if presses.follow(slot):
                    yield True
                    while presses.decide():
                        yield True
                if centre and (presses.held or centre.hands):
                    yield True
                    if centre.follow(slot):
                        yield True
                        while centre.decide():
                            yield True
                latest_us = times_us[(slot + 1) & _SLOT_MASK]
                self.events.let_out((latest_us - self._delay_us) & _TICKS_MASK)
            yield True
            if visited_us < 0 or (times_us[slot] - visited_us) & _TICKS_MASK >= _VISIT_US:
                visited_us = times_us[slot]
                usable = health.check(slot)
                if health.broken:  # once mended, a pad may rest at another level
                    resting.forget(health.broken)
                if presses.held:
                    presses.visit(slot, health.faulty)
                resting.publish(resting.learn(usable & ~presses.held, slot, not self._delay_us))
                if self._delay_us:
                    self._refine_period(slot)
                else:
                    self._start_up(slot)
                yield True

    @micropython.viper
    def _refine_period(self, slot: int) -> int:
        """Late scans and gaps are left out."""
        sixteenths = int(self._period_16ths)
        period_us = sixteenths >> _PERIOD_BITS
        error_us = int(self.history.interval_us(slot)) - period_us
        if 2 * error_us < period_us and -2 * error_us < period_us:
            self._period_16ths = sixteenths + error_us
        return 0

    def _start_up(self, slot: int) -> None:
        history = self.history
        if self._first_us < 0:
            self._first_us = history.times_us[0]
        elapsed_us = (history.times_us[slot] - self._first_us) & _TICKS_MASK
        if elapsed_us >= _START_UP_US and history.filled() >= _START_UP_SCANS:
            self._presses.period_us = period_us = min(history.median_us(slot), _LONGEST_PERIOD_US)
            self._period_16ths = period_us << _PERIOD_BITS
            self._delay_us = _DELAY_US + _DELAY_SCANS * period_us
            self.events.let_out((history.times_us[slot] - self._delay_us) & _TICKS_MASK)
            self._health.believe_suspicions(self._resting.listening())
