"""Simulated pads wired to a detector, whose promises are checked at every scan."""

from array import array
from collections import namedtuple
from random import Random

from slap_firmware.detector import Detector
from slap_protocol import ticks
from slaptarget.virtual.pads import CALM, CEILING, Hand, PadSimulator
from slaptarget.virtual.touches import START_UP_US, next_busy_us

Event = namedtuple("Event", "is_hit pad t_us uncertainty_us reported_us")

FLOOR = 20
OPEN_COUNTS = 10.0  # the pin and a stub of wire
SMALLEST = Hand(area_cm2=35, body_pf=60, foam_mm=1.2)
LARGEST = Hand(area_cm2=100, body_pf=200, foam_mm=0.6)


def assert_covers(event, true_us):
    assert abs(event.t_us - true_us) <= event.uncertainty_us, event


class BreakablePads(PadSimulator):
    def __init__(self, pad_count, seed, room=CALM):
        super().__init__(pad_count, seed, room)
        self.faults = {}  # by pad: "shorted", "open" or "frozen"
        self._frozen_counts = {}
        self._first_us = None

    def counts(self, t_us, out):
        super().counts(t_us, out)
        if self._first_us is None:
            self._first_us = t_us
        self._frozen_counts = {
            pad: self._frozen_counts.get(pad, out[pad])
            for pad, fault in self.faults.items()
            if fault == "frozen"
        }
        for pad, fault in self.faults.items():
            if fault == "shorted":
                out[pad] = CEILING
            elif fault == "open":
                out[pad] = max(1, round(OPEN_COUNTS + self._random.choice(self._noise)))
            else:
                out[pad] = self._frozen_counts[pad]

    def next_busy_us(self, t_us):
        """When scans are next needed at the full rate: `t_us` if now, None if never."""
        if self._first_us is None or t_us < self._first_us + START_UP_US:
            return t_us
        return next_busy_us((span for t in self._touches for span in t.busy_spans()), t_us)


class Rig:
    """Times are unwrapped, and `clock_us` is what the device's clock reads at time 0."""

    def __init__(self, room=CALM, seed=1, pad_count=4, clock_us=0, ceiling=CEILING, **options):
        self.pads = BreakablePads(pad_count, seed, room)
        self.detector = Detector(pad_count, ceiling, FLOOR, **options)
        self.events = []
        self.now_us = 0
        self.tamper = lambda counts: None
        self._room = room
        self._clock_us = clock_us
        self._random = Random(seed)
        self._counts = array("H", [0] * pad_count)
        self._watermark_us = 0
        self._held = set()

    @property
    def hits(self):
        return [event for event in self.events if event.is_hit]

    @property
    def releases(self):
        return [event for event in self.events if not event.is_hit]

    def slap(self, pad, contact_us, hand=None, hold_us=80_000):
        self.pads.press(pad, contact_us, hand)
        self.pads.lift(pad, contact_us + hold_us)

    def run(self, until_us, scan_us=None):
        while self.now_us < until_us:
            self.scan()
            self.now_us += (scan_us or self._room.scan_us) + self._random.randint(-15, 15)
        return self

    def run_sparsely(self, until_us):
        """As the virtual target does: every 50 ms, unless a hand is landing or lifting."""
        while self.now_us < until_us:
            self.scan()
            soonest_us = self.now_us + self._room.scan_us
            busy_us = self.pads.next_busy_us(soonest_us)
            self.now_us = min(self.now_us + 50_000, busy_us or until_us + 50_000)
        return self

    def scan(self):
        self.pads.counts(self.now_us, self._counts)
        self.tamper(self._counts)
        self.feed(self._counts)

    def feed(self, counts):
        has_events = self.detector.feed(counts, (self._clock_us + self.now_us) & ticks.MASK)
        if not self.detector.ready():
            assert not has_events
            return
        promised_us = self._watermark_us
        self._watermark_us = self._unwrap(self.detector.watermark_us())
        assert promised_us <= self._watermark_us <= self.now_us
        known = len(self.events)
        event = array("i", [0] * 4)
        while self.detector.pop(event):
            is_hit, pad, device_us, uncertainty_us = event
            t_us = self._unwrap(device_us)
            assert promised_us <= t_us <= self._watermark_us
            assert not self.events or self.events[-1].t_us <= t_us
            assert is_hit == (pad not in self._held)
            assert uncertainty_us > 0
            self._held ^= {pad}
            self.events.append(Event(is_hit, pad, t_us, uncertainty_us, self.now_us))
        assert bool(has_events) == (len(self.events) > known)

    def _unwrap(self, device_us):
        return self.now_us - ((self._clock_us + self.now_us - device_us) & ticks.MASK)
