"""A perfect target in front of the daemon's own referee, which notes each move for a wire."""

import heapq
from itertools import count

from msgspec.structs import replace

from slap_protocol import ticks
from slap_protocol.reports import Heartbeat
from slaptarget.games import events
from slaptarget.games.match import Match
from slaptarget.recordings import pad_log
from slaptarget.table.referee import Referee
from slaptarget.virtual.orders import Back, Lift, Movement, Press, Rest, Tap, ToCentre

_UNCERTAINTY_US = 300
_STRIDE_US = 500_000  # a referee takes a much longer silence for an outage


class DryRun:
    """Its clock is the game's. Time only moves on: a hand asked for in the past moves now."""

    def __init__(self, setup: events.Start, has_centre: bool) -> None:
        self.match = Match(setup)
        self.referee = Referee(self.match, self._note, has_target=True, has_centre=has_centre)
        self.now_us = 0
        self.hands: list[pad_log.Hand] = []
        self.journal: list[events.Event] = []
        self.uncertainties_us: dict[tuple[int, int], int] = {}  # by pad and time of landing
        self.held_off_lots = False
        self._has_centre = has_centre
        self._planned: list[tuple[int, int, type[pad_log.Hand], int]] = []
        self._serials = count()
        self._down: set[int] = set()
        self._beat()

    @property
    def due(self) -> events.Event | None:
        """What the daemon will do by itself if no hand moves."""
        return self.referee.gestures.next_event(has_controller=False)

    def order(self, movement: Movement) -> None:
        at_us = movement.at_us or 0
        match movement:
            case Press(pads) | Rest(pads):
                self._plan(pad_log.Press, pads, at_us)
            case Lift(pads):
                self._plan(pad_log.Release, pads, at_us)
            case Tap(pads):
                self._plan(pad_log.Press, pads, at_us)
                self._plan(pad_log.Release, pads, max(at_us, self.now_us) + movement.for_us)
            case ToCentre(pad):
                self._plan(pad_log.Release, (pad,), at_us - movement.flight_us)
                if self._has_centre and not movement.feint_mm:
                    self._plan(pad_log.Arrival, (pad,), at_us)
            case Back(pads, rest=True):
                self._plan(pad_log.Press, pads, at_us + movement.flight_us)

    def run_until(self, t_us: int) -> None:
        while self._planned and self._planned[0][0] <= max(t_us, self.now_us):
            at_us, _, kind, pad = heapq.heappop(self._planned)
            self._let_time_pass(at_us)
            self._move(kind, pad)
        self._let_time_pass(t_us)

    def submit(self, event: events.Event) -> None:
        """As if from a controller, now."""
        self.referee.submit(replace(event, t_us=self.now_us), None, host_ns=0)
        self._beat()

    def _plan(self, kind: type[pad_log.Hand], pads: tuple[int, ...], at_us: int) -> None:
        for pad in pads:
            heapq.heappush(self._planned, (at_us, next(self._serials), kind, pad))

    def _move(self, kind: type[pad_log.Hand], pad: int) -> None:
        hand: pad_log.Hand = pad_log.Release(self.now_us, pad)
        if kind is not pad_log.Arrival:
            if (pad in self._down) == (kind is pad_log.Press):
                return
            self._down ^= {pad}
        if not issubclass(kind, pad_log.Release):
            uncertainty_us = self.uncertainties_us.pop((pad, self.now_us), _UNCERTAINTY_US)
            hand = kind(self.now_us, pad, min(uncertainty_us, ticks.MASK))
        self._report(hand)

    def _report(self, hand: pad_log.Hand) -> None:
        self.hands.append(hand)
        self.referee.on_report(pad_log.report_of(hand, self.now_us), host_ns=0)

    def _note(self, lines: list[events.Event], said: object) -> None:
        self.journal += lines

    def _let_time_pass(self, t_us: int) -> None:
        while self.now_us < t_us:
            self.now_us = min(t_us, self.now_us + _STRIDE_US)
            self._beat()
            if self.referee.policy.draw_lots() and (due := self.due):
                self.held_off_lots |= due.t_us <= self.now_us

    def _beat(self) -> None:
        down = sum(1 << pad for pad in self._down)
        self.referee.on_report(Heartbeat(self.now_us, 0, down, ()), host_ns=0)
