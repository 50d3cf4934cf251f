"""What every bot can do. It only ever moves hands, as people would. Times are the target's."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Generic, NamedTuple, TypeVar

from slaptarget.bots.dry_run import DryRun
from slaptarget.games import events
from slaptarget.virtual.orders import Lift, Movement, Press, Tap

State = TypeVar("State")
Order = Callable[[Movement], None]

SECOND_US = 1_000_000
TAP_US = 120_000


class Step(NamedTuple, Generic[State]):
    """An event of a recording that the rules accepted, or else a deadline that they reached."""

    line: int | None
    event: events.Event
    before: State
    after: State
    summary: dict[str, object]


class Bot(Generic[State]):
    """These defaults put a hand on a pad while its key is down, and do nothing else."""

    def __init__(self, order: Order, seed: int = 0, plays_everyone: bool = False) -> None:
        self.busy_until_us = 0
        self._order = order
        self._random = Random(f"players {seed}")
        self._plays_everyone = plays_everyone

    def follow(self, state: State, now_us: int) -> None:
        """Plays its own seats. Called often."""

    def press_keys(self, pads: tuple[int, ...], down: bool) -> None:
        self._order(Press(pads) if down else Lift(pads))

    def leave(self) -> None:
        """The game is no longer on the table."""

    def act(self, steps: Sequence[Step[State]], t_us: int, table: DryRun) -> int:
        """Makes the first step happen then, or as soon after as gestures allow.

        Returns how many steps it took with it, or 0 if pads cannot do it.
        """
        return int(isinstance(steps[0].event, events.Wait))

    def reason_to_leave_out(self, step: Step[State]) -> str | None:
        return "that hand is not answering" if isinstance(step.event, events.Hit) else None

    def remark(self, event: events.Event) -> str | None:
        """How an event that was acted differs from the recorded one."""
        return None

    def request(
        self, steps: Sequence[Step[State]], t_us: int, table: DryRun
    ) -> tuple[str, int | None]:
        """What to ask of a person, and by when, if the game cannot wait for them."""
        return f"on a controller, send `{events.name_of(steps[0].event)}`", None

    def may_delay(self, step: Step[State]) -> bool:
        """Whether what follows keeps its distance when this step is late."""
        return True

    def _tap(self, pads: tuple[int, ...], at_us: int, for_us: int = TAP_US) -> None:
        self._order(Tap(pads, at_us, for_us))
        self.busy_until_us = at_us + for_us
