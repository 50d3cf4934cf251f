"""What a referee does for a live game, beyond its rules. All that it adds is journalled."""

from typing import Generic, TypeVar

from slaptarget.games.announcements import Announcement
from slaptarget.games.events import Event

State = TypeVar("State")


class Policy(Generic[State]):
    """These defaults suit a game that needs nothing. The referee puts a time on each event."""

    def __init__(self, state: State) -> None:
        self.state = state

    def observe(self, state: State) -> None:
        """Called after every event."""
        self.state = state

    @property
    def clock_is_running(self) -> bool:
        """Whether game time itself is at stake, and must survive a restart."""
        return False

    def abandon(self, hand_may_be_lost: bool) -> Event | None:
        """Cancels what cannot be judged fairly once the pads go unwatched."""
        return None

    def repair(self, after: Event) -> Event | None:
        """What an event has made necessary. Asked until there is nothing."""
        return None

    def objection(self, event: Event) -> str | None:
        """Why this may not be done now, though a recording could hold it."""
        return None

    def judges_hands(self, event: Event) -> bool:
        """Whether it would be unfair to obey this after some hands may have been lost."""
        return False

    def needs_the_secret(self, event: Event) -> bool:
        """Whether this gesture must wait until a phone has shown the digital card."""
        return False

    def plays_the_card(self, event: Event) -> bool:
        """Whether this moves on from the card in hand, which its player must have seen."""
        return False

    def explain_refusal(self, event: Event) -> list[Announcement]:
        return []

    def draw_lots(self) -> Event | None:
        return None

    def end_narration(self, ago_us: int) -> Event | None:
        return None
