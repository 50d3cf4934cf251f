"""Runs one live game: pads, phones and the passing of time become one ordered stream of events.

Everything is applied in game-time order, and only once the watermark has passed it, so the same
hands give the same verdict however late their frames arrive. All that it is given goes to `note`,
for a pad log, but for heartbeats: no verdict depends on when they come. There is no I/O here.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from slap_protocol import codes, reports
from slaptarget.errors import Rejected
from slaptarget.games import events
from slaptarget.games.announcements import Announcement, Notice
from slaptarget.games.events import Event
from slaptarget.games.gestures import LOTS_US
from slaptarget.games.match import Match
from slaptarget.messages import Phrase
from slaptarget.recordings import pad_log
from slaptarget.table.clock import GameClock
from slaptarget.table.secret_watch import SecretWatch

_NOTE_TIME_US = 1_000_000  # in the journal, so that a restart does not refill the sandglass
_AFTER_A_SHEET_US = 1_500_000
_NEVER_US = 2**53

# Called with the lines for the journal, and then what may be announced once they are written.
Sink = Callable[[list[Event], list[Announcement]], None]
Dropped = Callable[[Rejected], None]
_Timed = reports.Heartbeat | reports.Hit | reports.Release | reports.Arrival


class _Command(NamedTuple):
    event: Event
    step: int | None
    on_dropped: Dropped | None


class Referee:
    def __init__(
        self,
        match: Match,
        sink: Sink,
        has_target: bool,
        has_centre: bool = False,
        note: pad_log.Note = lambda entry: None,
    ) -> None:
        self.match = match
        self.clock = GameClock(match.t_us)
        self.gestures = match.game.gestures(match.state)
        self.gestures.has_centre = has_centre
        self.policy = match.policy
        self.secret_watch = SecretWatch(match)
        self.step = 0  # counts decisions, so that a command meant for an earlier one is dropped
        self.has_controller = False
        self.is_deciding = False  # a sheet is open on some screen
        self._sink, self._to_log = sink, note
        self._has_target = has_target
        self._commands: deque[_Command] = deque()
        self._pads_down: set[int] = set()
        self._attended_until_us = 0  # a phone that has only reloaded is still at the table
        self._screens = (False, False, False)
        self._noted_us, self._journal_is_ahead = 0, False
        self._note(pad_log.Open(self.clock.t_us, has_target, has_centre))

    def on_report(self, report: reports.Report, host_ns: int) -> None:
        self._heed_screens()
        match report:
            case reports.Hello():
                self._has_target, self.gestures.has_centre = True, report.has_centre
                self.interrupt("reset")
            case reports.Lost():
                self._miss_some_slaps()
            case reports.Heartbeat() if not self.clock.follows_target:
                self._pick_up_target(report, host_ns)
            case reports.Heartbeat() | reports.Hit() | reports.Release() | reports.Arrival():
                self._follow_target(report, host_ns)
        self._keep_up_with_journal()

    def on_target_lost(self) -> None:
        if self._has_target:
            self._has_target = False
            self.interrupt("unplugged")
            self._apply(events.Pause(self.clock.t_us, target_lost=True))

    def interrupt(self, cause: pad_log.Cause = "resumed") -> None:
        """The pads have gone unwatched. What may lack a hand is never judged."""
        self._note(pad_log.Gap(self.clock.t_us, cause, self.gestures.has_centre))
        self.clock.stop()
        self._abandon(hand_may_be_lost=True)
        self.gestures.lose_sight(self.clock.t_us)
        while self._commands:
            command = self._commands.popleft()
            if self.policy.judges_hands(command.event):
                self._drop(command, "stale", Phrase("table.hand_may_be_lost"))
            else:
                self._obey(command, was_waiting=True)

    def tick(self, host_ns: int) -> None:
        """Call often. It keeps time when there is no target to."""
        if not self._has_target and not self.match.pause:
            self.clock.tick(host_ns)
            self._catch_up()
        self._keep_up_with_journal()

    def submit(
        self, event: Event, step: int | None, host_ns: int, on_dropped: Dropped | None = None
    ) -> None:
        """An event from a phone or the voice. It is dropped if the game is then not at `step`."""
        self.tick(host_ns)
        if self.clock.follows_target:
            event = replace(event, t_us=self.clock.estimate_us(host_ns))
            self._commands.append(_Command(event, step, on_dropped))
        else:
            self._obey(_Command(event, step, on_dropped))

    def end_narration(self, host_ns: int, ago_us: int = 0) -> None:
        """The last sound was `ago_us` before."""
        if event := self.policy.end_narration(ago_us):
            self.submit(event, self.step, host_ns)

    def _heed_screens(self) -> None:
        if self.is_deciding:
            self.gestures.not_before_us = _NEVER_US
        elif self.gestures.not_before_us == _NEVER_US:
            self.gestures.not_before_us = self.clock.t_us + _AFTER_A_SHEET_US
        screens = self.has_controller, self.is_deciding, self.secret_watch.is_unopened
        if screens != self._screens:
            self._screens = screens
            self._note(pad_log.Screens(self.clock.t_us, *screens))

    def _miss_some_slaps(self) -> None:
        self.interrupt("lost")
        if self.policy.clock_is_running and not self.match.pause:
            self._sink([], [Notice("slaps_lost")])

    def _pick_up_target(self, beat: reports.Heartbeat, host_ns: int) -> None:
        if self.match.pause and self.match.pause.target_lost:
            self._apply(events.Resume(self.clock.t_us))
        if not self.match.pause:
            self.clock.anchor(beat.device_us, host_ns)
            self._pads_down = {pad for pad in range(codes.MAX_PADS) if beat.pads_down >> pad & 1}
            self.gestures.restart(self._pads_down, self.clock.t_us)
            if self.clock.follows_target:
                self._note(pad_log.Watch(self.clock.t_us, tuple(sorted(self._pads_down))))

    def _follow_target(self, report: _Timed, host_ns: int) -> None:
        if not self.clock.follows_target:
            return
        if not self.clock.follow(report.device_us, host_ns):
            self._miss_some_slaps()
            return
        self._catch_up()
        if not self.match.pause:
            for event in self._gestured(report, self.clock.t_us):
                self._act_on_gesture(event)
            self._catch_up()
        if self.clock.follows_target and not isinstance(report, reports.Heartbeat):
            self._note(pad_log.hand_of(report, self.clock.t_us))

    def _gestured(self, report: _Timed, t_us: int) -> list[Event]:
        self.gestures.advance(t_us)
        match report:
            case reports.Hit():
                self._pads_down.add(report.pad)
                return self.gestures.press(report.pad, t_us, report.uncertainty_us)
            case reports.Release():
                self._pads_down.discard(report.pad)
                return self.gestures.lift(report.pad, t_us)
            case reports.Arrival():
                return self.gestures.arrive(report.pad, t_us, report.uncertainty_us)
        return []

    def _catch_up(self) -> None:
        """Applies, earliest first, whatever falls due by the settled time."""
        if self.has_controller:
            self._attended_until_us = self.clock.t_us + LOTS_US
        while not self.match.pause:
            deadline_us = self.match.deadline_us()
            if deadline_us is not None and self.policy.clock_is_running:
                deadline_us = min(deadline_us, self.match.t_us + _NOTE_TIME_US)
            timed = [
                None if deadline_us is None else events.Wait(deadline_us),
                self.gestures.next_event(self.clock.t_us < self._attended_until_us),
                self._commands[0].event if self._commands else None,
            ]
            due = [event for event in timed if event and event.t_us <= self.clock.t_us]
            if not due:
                return
            event = min(due, key=lambda event: event.t_us)
            if event is timed[-1]:
                self._obey(self._commands.popleft())
            elif not self._act_on_gesture(event):
                return

    def _act_on_gesture(self, event: Event) -> bool:
        first = next(iter(self.gestures.precede(event)), event)
        if not (self.policy.needs_the_secret(first) and self.secret_watch.is_unopened):
            return self._act(event)
        self.gestures.restart(self._pads_down, max(event.t_us, self.match.t_us))
        self._sink([], [Notice("open_the_secret")])
        return False

    def _obey(self, command: _Command, was_waiting: bool = False) -> None:
        event = command.event
        if command.step not in (None, self.step):
            self._drop(command, "stale", Phrase("table.moved_on"))
            return
        if not self.clock.follows_target:
            event = replace(event, t_us=self.clock.t_us)
        self._note(pad_log.Command(event.t_us, event, was_waiting))
        if isinstance(event, events.Pause):
            self.clock.t_us = max(self.match.t_us, event.t_us)
            self.clock.stop()
            while self._commands:
                self._drop(self._commands.popleft(), "stale", Phrase("table.moved_on"))
            self._abandon(hand_may_be_lost=False)
        if not self._act(event):
            self._drop(command, "refused", self.policy.objection(event) or Phrase("table.not_now"))
        elif self.match.game.needs_seats and not (self._has_target or self.match.pause):
            self._apply(events.Pause(event.t_us, target_lost=True))

    def _drop(self, command: _Command, code: str, reason: str) -> None:
        if command.on_dropped:
            command.on_dropped(Rejected(code, reason))

    def _abandon(self, hand_may_be_lost: bool) -> None:
        if event := self.policy.abandon(hand_may_be_lost):
            self._act(replace(event, t_us=self.clock.t_us))

    def _act(self, event: Event) -> bool:
        """Applies an event with what must come before and after it. False if it is refused."""
        step, was_preceded = self.step, False
        while (lines := self.gestures.precede(event)) and all(map(self._apply, lines)):
            was_preceded = True
        if was_preceded and isinstance(event, events.Wait):
            return True
        # Those lines may have settled or voided the very reading that the event was for.
        if was_preceded and (deadline_us := self.match.deadline_us() or _NEVER_US) <= event.t_us:
            self._apply(events.Wait(deadline_us))
        is_taken = self.step == step and not self.policy.objection(event) and self._apply(event)
        while repair := self.policy.repair(event):
            if not self._apply(replace(repair, t_us=event.t_us)):
                break
        return is_taken

    def _apply(self, event: Event) -> bool:
        if event.t_us < self.match.t_us:
            event = replace(event, t_us=self.match.t_us)
        said, refusal = self.match.apply(event)
        self.gestures.observe(self.match.state, event.t_us)
        lines: list[Event] = [event]
        if refusal:
            lines = [events.Wait(event.t_us)] if said else []
            if not self.match.pause:
                said = [*said, *self.policy.explain_refusal(event)]
        elif event.is_decision or any(one.is_decision for one in said):
            self.step += 1
        if any(one.is_verdict for one in said):
            lines.append(self.match.verdict())
        self._journal_is_ahead |= bool(lines)
        self._sink(lines, said)
        return refusal is None

    def _note(self, entry: pad_log.Entry) -> None:
        """A command's time is an estimate, which may fall before that of the command ahead."""
        self._noted_us = max(self._noted_us, entry.t_us)
        self._to_log(replace(entry, t_us=self._noted_us))

    def _keep_up_with_journal(self) -> None:
        """So a killed daemon leaves a log that reaches as far as its journal."""
        if self._journal_is_ahead and self.clock.t_us > self._noted_us:
            self._note(pad_log.Wait(self.clock.t_us))
        self._journal_is_ahead = False
