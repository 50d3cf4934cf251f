"""The hands of Time's Up!. Any seat's pads will do, so they are on the first."""

from collections.abc import Sequence
from itertools import islice, takewhile

from slaptarget.bots.bot import SECOND_US, Bot, Step
from slaptarget.bots.dry_run import DryRun
from slaptarget.games.events import Event
from slaptarget.games.times_up import events
from slaptarget.games.times_up.gestures import COUNT_ONCE_US, DEAD_US, GO_HOLD_US
from slaptarget.games.times_up.state import TimesUpState

_PASS, _FOUND = 0, 1
_FINDS = 0.85
_CardMove = events.Found | events.Pass | events.Fault
_Steps = Sequence[Step[TimesUpState]]


class TimesUpBot(Bot[TimesUpState]):
    def follow(self, state: TimesUpState, now_us: int) -> None:
        if not self._plays_everyone or now_us < self.busy_until_us:
            return
        if state.running is None:
            self._go(now_us + DEAD_US)
        else:
            is_found = not state.may_pass or self._random.random() < _FINDS
            at_us = now_us + self._random.randrange(SECOND_US, 5 * SECOND_US)
            self._tap((_FOUND if is_found else _PASS,), at_us)
        self.busy_until_us += SECOND_US  # to see what came of it

    def act(self, steps: _Steps, t_us: int, table: DryRun) -> int:
        state: TimesUpState = table.match.state
        match steps[0].event:
            case events.Go():
                table.run_until(state.running.ends_us if state.running else 0)
                alive_us = table.match.t_us + DEAD_US * bool(state.turns_played)
                t_us = max(t_us, max(alive_us, self.busy_until_us, table.now_us) + GO_HOLD_US)
                self._go(t_us - GO_HOLD_US)
            case events.Found():
                self._tap((_FOUND,), t_us := _spread_out_us(steps, t_us, table))
            case events.Pass() | events.Fault() if state.may_pass:
                self._tap((_PASS,), t_us := _spread_out_us(steps, t_us, table))
            case _:
                return super().act(steps, t_us, table)
        table.run_until(t_us)
        return 1

    def remark(self, event: Event) -> str | None:
        is_fault = isinstance(event, events.Fault)
        return "a fault is sent as a pass, which moves the same card" if is_fault else None

    def request(self, steps: _Steps, t_us: int, table: DryRun) -> tuple[str, int | None]:
        text, event = super().request(steps, t_us, table)[0], steps[0].event
        if isinstance(event, events.CorrectCount):
            text = f"on a controller, correct the count by {event.change:+}"
        elif isinstance(event, events.Fault):
            text, t_us = "on a controller, call a fault", _spread_out_us(steps, t_us, table)
        return text, t_us if table.match.state.running else None

    def may_delay(self, step: Step[TimesUpState]) -> bool:
        return not (isinstance(step.event, _CardMove) and step.after.running)

    def _go(self, at_us: int) -> None:
        self._tap((_PASS, _FOUND), at_us, GO_HOLD_US)


def _spread_out_us(steps: _Steps, t_us: int, table: DryRun) -> int:
    """When to move a card. Only the order matters in a turn, and slaps too close count once."""
    if turn := table.match.state.running:
        following = takewhile(lambda one: isinstance(one.event, _CardMove), islice(steps, 1, None))
        t_us = min(t_us, turn.ends_us - 1 - sum(COUNT_ONCE_US for _ in following))
    moves = (event for event in reversed(table.journal) if isinstance(event, _CardMove | events.Go))
    last = next(moves, None)
    return max(t_us, last.t_us + COUNT_ONCE_US) if isinstance(last, _CardMove) else t_us
