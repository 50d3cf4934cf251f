"""Folds events through one game's rules, with the table's own powers: undo, pause and end."""

from collections import deque
from typing import Any, NamedTuple

from slaptarget.games import events
from slaptarget.games.announcements import Announcement, Notice
from slaptarget.games.interface import Refused, Secret
from slaptarget.games.listing import game_of

_MOST_UNDOS = 100_000  # weeks of play, and about 450 MB of the largest game


class Result(NamedTuple):
    """A refused event still moves the clock, which may have something to announce."""

    announcements: list[Announcement]
    refusal: str | None = None


class Match:
    def __init__(self, setup: events.Start) -> None:
        self.game = game_of(setup)
        self._rules = self.game.rules
        self.state, self.opening = self._rules.start(setup)
        self.last_said = self.opening  # by the game itself, and not by a pause
        self.setup = setup
        self.t_us = 0
        self.pause: events.Pause | None = None
        self.policy = self.game.policy(self.state)  # it must see a resumed game's past too
        self._history: deque[Any] = deque(maxlen=_MOST_UNDOS)

    @property
    def can_undo(self) -> bool:
        steps = reversed(self._history)
        return any(self.game.revive(step, self.state) != self.state for step in steps)

    @property
    def secret(self) -> tuple[object, Secret] | None:
        """What only the player in turn may see, after a key that changes with its holder."""
        return None if self.state.turn is None else self.game.secret(self.state, bool(self.pause))

    def deadline_us(self) -> int | None:
        return self._rules.deadline_us(self.state)

    def summary(self) -> dict[str, object]:
        return self._rules.summary(self.state)

    def verdict(self) -> events.Verdict:
        """The outcome so far, as a recording notes it."""
        state = self.state
        score = {"points": state.points, "turn": state.turn, "winners": state.winners}
        return events.Verdict(self.t_us, **score, **self.game.verdict(state))

    def apply(self, event: events.Event) -> Result:
        self.t_us = event.t_us
        said = self._let_time_pass()
        try:
            result = Result(said + self._apply(event))
        except Refused as refusal:
            result = Result(said, str(refusal))
        if not isinstance(event, events.Pause | events.Resume):
            self.last_said = result.announcements or self.last_said
        self.policy.observe(self.state)
        return result

    def _let_time_pass(self) -> list[Announcement]:
        said: list[Announcement] = []
        while (deadline_us := self.deadline_us()) is not None and deadline_us <= self.t_us:
            self.state, more = self._rules.reach_deadline(self.state)
            said += more
        return said

    def _apply(self, event: events.Event) -> list[Announcement]:
        match event:
            case events.Wait() | events.Verdict():
                return []
            case events.Undo():
                return self._undo()
            case events.Pause():
                return self._pause(event)
            case events.Resume():
                return self._resume()
            case events.End():
                return self._end(event)
        if self.pause and not event.allowed_in_a_pause:
            raise Refused("the game is paused")
        before = self.state
        self.state, said = self._rules.apply(before, event)
        if self.state is not before and self._rules.is_step(before, event):
            self._history.append(before)
        return said

    def _undo(self) -> list[Announcement]:
        if not self.can_undo:
            raise Refused("there is nothing to undo")
        now = self.state
        while self.state == now:  # past any reading that was voided
            self.state = self.game.revive(self._history.pop(), now)
        said = self._let_time_pass()  # undo does not turn the sandglass back
        if not any(one.is_verdict for one in said):
            said = self._rules.whose_turn(self.state)
        return [Notice("undone"), *said]

    def _pause(self, pause: events.Pause) -> list[Announcement]:
        if self.pause or self.state.finished:
            raise Refused("the game is not running")
        self.pause = pause
        if pause.for_phone:
            return [Notice("waiting_for_phone")]
        if pause.target_lost and self.setup.phones and self.game.needs_seats:
            return [Notice("phone_lost")]
        return [Notice("target_lost" if pause.target_lost else "paused")]

    def _resume(self) -> list[Announcement]:
        if not self.pause:
            raise Refused("the game is not paused")
        self.pause = None
        return [Notice("resumed")]

    def _end(self, end: events.End) -> list[Announcement]:
        if self.state.finished:
            raise Refused("the game is over")
        self._history.append(self.state)
        self.pause = None
        self.state, said = self._rules.end(self.state)
        return [Notice("out_of_cards"), *said] if end.out_of_cards else said
