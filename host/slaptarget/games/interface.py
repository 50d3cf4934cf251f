"""What a game is made of. Each game's folder fills in one `Game`, and `listing` names it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from slaptarget.cards import Answer
from slaptarget.decks import Kind, Stock
from slaptarget.games.announcements import Announcement
from slaptarget.games.choices import Choices
from slaptarget.games.events import FORMAT, Event, Start
from slaptarget.games.gestures import Gestures
from slaptarget.games.policy import Policy
from slaptarget.games.removal import Removal

State = TypeVar("State")
Outcome = tuple[State, list[Announcement]]
NO_CARDS: Stock[Any] = Stock("words", ())  # for a game that has only printed ones

# The colours of the target's optional lights, as red, green and blue.
Light = tuple[int, int, int]

DARK: Light = (0, 0, 0)
DIM: Light = (40, 40, 40)
WHITE: Light = (255, 255, 255)
BLUE: Light = (0, 80, 255)
GREEN: Light = (0, 255, 0)
AMBER: Light = (255, 140, 0)
RED: Light = (255, 0, 0)


class Refused(Exception):
    """The event makes no sense in this state, which it leaves as it was."""


class Rules(Protocol[State]):
    """A state is frozen, and has `setup`, `points`, `turn`, `winners` and `finished`."""

    def start(self, setup: Any) -> Outcome[State]: ...

    def deadline_us(self, state: State) -> int | None:
        """When the passing of time alone will next change the state."""

    def reach_deadline(self, state: State) -> Outcome[State]: ...

    def apply(self, state: State, event: Event) -> Outcome[State]: ...

    def is_step(self, state: State, event: Event) -> bool:
        """Whether `undo` stops at the state before this event."""

    def whose_turn(self, state: State) -> list[Announcement]:
        """Nothing while a reading or a turn is under way."""

    def end(self, state: State) -> Outcome[State]: ...

    def summary(self, state: State) -> dict[str, object]: ...


class Secret(Struct):
    sentence: str | None = None
    answer: Answer | None = None
    word: str | None = None
    words: tuple[str, ...] = ()  # to remove some of


class HistoryLine(Struct):
    """What a game adds to its line among the past games."""

    best_reactions_us: tuple[int | None, ...] = ()  # by seat, if it times them
    simulated_seats: tuple[int, ...] = ()


@dataclass(frozen=True)
class Deal:
    """What a game is dealt from."""

    choices: Choices
    first: int
    seed: int
    stock: Stock[Any] = NO_CARDS
    deck: str | None = None  # the names of the family's files that are in the stock
    is_seated: bool = True  # round a real target; a phone or a key says nothing of who sits where

    @property
    def common(self) -> dict[str, Any]:
        """The fields of every start line."""
        return {
            "type": "start",
            "format": FORMAT,
            "players": tuple(player.name for player in self.choices.players),
            "first": self.first,
            "seed": self.seed,
            "language": self.choices.language,
            "phones": self.choices.phones,
            "deck": self.deck,
        }


@dataclass(frozen=True, kw_only=True)
class Game(Generic[State]):
    start_line: type[Start]  # its tag is the game's name
    events: tuple[type[Event], ...] = ()  # beyond those that every game shares
    rules: Rules[State]
    gestures: Callable[[State], Gestures[State]]
    # At a game time, after the last announcements. It is tagged with the game's name.
    view: Callable[[State, int, Sequence[Announcement]], Struct]
    deal: Callable[[Deal], Start | Removal]
    options: type[Struct] = Struct  # what the lobby offers; each field has a default
    needs_seats: bool = True  # each player has pads of their own, so it needs the target
    deck_kind: Kind | None = None
    items_needed: Callable[[Any, int], int] = lambda options, players: 0  # of that kind
    policy: Callable[[State], Policy[State]] = Policy
    revive: Callable[[State, State], State] = lambda earlier, now: earlier  # for an undo
    check: Callable[[Choices], None] = lambda choices: None  # raises `Rejected`
    adopt: Callable[[Choices, Any], None] = lambda choices, setup: None  # undoes `deal`
    welcome_opponents: Callable[[Choices], None] | None = None  # if the computer can play it
    history_line: Callable[[State], HistoryLine] = lambda state: HistoryLine()
    cards_played: Callable[[State], list[str]] = lambda state: []  # the latest sentences or words
    # What only the player in turn may see, paused or not, with a key that changes with its holder.
    secret: Callable[[State, bool], tuple[object, Secret] | None] = lambda state, paused: None
    verdict: Callable[[State], dict[str, Any]] = lambda state: {}  # more for the journal's line
    photo_finish_us: Callable[[State], int | None] = lambda state: None
    # From the view, the disc's number of seats and the pads that lack a resting hand.
    lights: Callable[[Any, int, tuple[int, ...]], list[Light]] = lambda *_: [DARK]


def leaders(points: Sequence[int]) -> tuple[int, ...]:
    best = max(points)
    return tuple(seat for seat, score in enumerate(points) if score == best)


def early_winners(points: Sequence[int]) -> tuple[int, ...]:
    """Of a game that is ended early. It has none if nobody has scored."""
    return leaders(points) if any(points) else ()


def shuffled(items: Iterable[int], *seed: object) -> tuple[int, ...]:
    """By hash, since `random` may shuffle otherwise in another Python and change a replay."""
    prefix = ":".join(map(str, seed))
    return tuple(sorted(items, key=lambda item: sha256(f"{prefix}:{item}".encode()).digest()))
