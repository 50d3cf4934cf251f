"""Turns hands on pads into a game's events, and drops strays. Pure, and on game time."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from slaptarget.games.events import Event

State = TypeVar("State")

LOTS_US = 5_000_000  # with no controller for this long, the host settles a tie itself


class Gestures(Generic[State]):
    """These defaults ignore every hand."""

    has_centre = False
    not_before_us = 0  # the table is busy with a screen, so the host starts nothing sooner

    def __init__(self, state: State) -> None:
        self.state = state

    def observe(self, state: State, t_us: int) -> None:
        """Called after every event, whoever made it."""
        self.state = state

    def restart(self, pads_down: Iterable[int], t_us: int) -> None:
        """Forgets gestures under way: the pads were not being watched."""

    def lose_sight(self, t_us: int) -> None:
        """Hands may have moved unseen."""

    def advance(self, t_us: int) -> None:
        """Every hand up to this time has been reported."""

    def press(self, pad: int, t_us: int, uncertainty_us: int) -> list[Event]:
        return []

    def lift(self, pad: int, t_us: int) -> list[Event]:
        return []

    def arrive(self, pad: int, t_us: int, uncertainty_us: int) -> list[Event]:
        """The hand that left this pad has landed on the centre."""
        return []

    def precede(self, event: Event) -> Sequence[Event]:
        """What the game must be told before this event. Asked until there is nothing."""
        return ()

    def next_event(self, has_controller: bool) -> Event | None:
        """What will happen, and when, if no hand moves first. A `Wait` is only for `precede`."""
        return None

    def has_just_played_a_card(self, t_us: int) -> bool:
        """Whether a tap on a screen now would be for the card that a slap has already played."""
        return False

    def may_stay_down(self, pad: int) -> bool:
        return False

    @property
    def hands_up(self) -> tuple[int, ...]:
        """The pads on which a hand should be resting, and is not."""
        return ()

    @property
    def waiting_for_clear_pads(self) -> bool:
        return False
