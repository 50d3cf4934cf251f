"""Turns a recording into the hands that a target would have felt, and says where they fall short.

The hands are tried against the daemon's own referee, so a game that would end otherwise is
known before anything is sent.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from msgspec import json

from slap_protocol.codes import MAX_PADS
from slaptarget.bench.wire.sender import Cue, Script
from slaptarget.bots import bot_for
from slaptarget.bots.bot import Step
from slaptarget.bots.dry_run import DryRun
from slaptarget.errors import BadInput
from slaptarget.games import events
from slaptarget.games.listing import game_of
from slaptarget.games.match import Match
from slaptarget.recordings import pad_log
from slaptarget.recordings.lines import Recording

CUE_US = 10_000_000  # time for a person to use the controller
_LONGEST_WAIT_US = 60_000_000  # longer than a turn, so cutting a wait to this changes no verdict
_LISTED_LINES = 8


def write_script(recording: Recording) -> Script:
    """Raises BadInput."""
    setup, seated = recording.setup, game_of(recording.setup).needs_seats
    if max(map(setup.target_seat, range(len(setup.players)))) >= MAX_PADS // 2 and seated:
        raise BadInput(recording.name, f"`target_seats` must be below {MAX_PADS // 2}")
    return _Writer(recording).write()


class _Writer:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._recorded = Match(recording.setup)
        self._has_centre = any(isinstance(e, events.Hit) and not e.untimed for _, e in recording)
        self._table = DryRun(recording.setup, self._has_centre)
        self._table.referee.has_controller = True  # so lots are drawn only where they were
        self._bot = bot_for(recording.setup, self._table.order)
        self._cues: list[Cue] = []
        self._remarks: defaultdict[str, list[int]] = defaultdict(list)
        self._shift_us = 0  # from the recording's time to the wire's
        self._astray_line: int | None = None

    def write(self) -> Script:
        table, steps = self._table, deque(self._accepted_steps())
        while steps:
            self._act(steps)
        table.run_until(self._on_wire(self._recorded.t_us, None))
        notes = [f"{_lines(lines)}: {remark}" for remark, lines in self._remarks.items()]
        if table.held_off_lots:
            notes.append("Keep a controller open, or the daemon will settle a tie by lots.")
        if table.match.summary() != self._recorded.summary():
            where = f"from line {self._astray_line}" if self._astray_line else "at its end"
            notes.append(
                f"Pads cannot play this recording {where}. The daemon will end on "
                f"{_shown(table.match)}, and not on {_shown(self._recorded)}"
            )
        opening: list[pad_log.Entry] = [pad_log.Open(0, True, self._has_centre), pad_log.Watch(0)]
        return Script([*opening, *table.hands], self._cues, notes, table.now_us)

    def _accepted_steps(self) -> Iterator[Step[Any]]:
        match = self._recorded
        for line, event in self._recording:
            while (deadline_us := match.deadline_us()) is not None and deadline_us <= event.t_us:
                before, wait = match.state, events.Wait(max(deadline_us, match.t_us))
                match.apply(wait)
                yield Step(None, wait, before, match.state, match.summary())
                if match.state is before:  # it is paused
                    break
            before = match.state
            refusal = match.apply(event).refusal
            step = Step(line, event, before, match.state, match.summary())
            if refusal:
                self._remark("left out, as the rules refuse it", line)
            elif isinstance(event, events.Pause | events.Resume):
                self._remark("left out, as a pause takes no game time", line)
            elif reason := self._bot.reason_to_leave_out(step):
                self._remark(f"left out, as {reason}", line)
            elif not isinstance(event, events.Wait | events.Verdict):
                yield step

    def _act(self, steps: deque[Step[Any]]) -> None:
        table, first = self._table, steps[0]
        t_us = self._on_wire(first.event.t_us, first.line)
        if not (count := self._bot.act(steps, t_us, table)):
            self._cue(steps, t_us)
        acted = [steps.popleft() for _ in range(count or 1)]
        late_us = table.now_us - acted[-1].event.t_us - self._shift_us
        for step in acted[:count]:
            moved = "moved in time, to make room for the gestures" if late_us else None
            self._remark(self._bot.remark(step.event) or moved, step.line)
        if self._bot.may_delay(first):
            self._shift_us += max(late_us, 0)
        is_astray = table.match.summary() != acted[-1].summary
        self._astray_line = (self._astray_line or first.line) if is_astray else None

    def _cue(self, steps: deque[Step[Any]], t_us: int) -> None:
        """Has the event come from a controller, at the last moment allowed."""
        table = self._table
        request, by_us = self._bot.request(steps, t_us, table)
        if by_us is None:
            table.run_until(t_us)
        from_us = table.now_us
        table.run_until(from_us + CUE_US if by_us is None else by_us)
        table.submit(steps[0].event)
        self._cues.append(Cue(from_us, table.now_us, f"line {steps[0].line}: {request}"))

    def _on_wire(self, recorded_us: int, line: int | None) -> int:
        excess_us = recorded_us + self._shift_us - self._table.now_us - _LONGEST_WAIT_US
        if excess_us > 0:
            self._shift_us -= excess_us
            self._remark("the wait before it is cut to a minute", line)
        return recorded_us + self._shift_us

    def _remark(self, remark: str | None, line: int | None) -> None:
        if remark and line:
            self._remarks[remark].append(line)


def _lines(lines: list[int]) -> str:
    more = f" and {len(lines) - _LISTED_LINES} more" if len(lines) > _LISTED_LINES else ""
    listed = ", ".join(map(str, lines[:_LISTED_LINES]))
    return f"Line{'s' if len(lines) > 1 else ''} {listed}{more}"


def _shown(match: Match) -> str:
    return json.encode(match.summary()).decode()
