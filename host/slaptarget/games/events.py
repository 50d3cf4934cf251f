"""The lines of a recording that every game shares. docs/recordings.md says what each one means."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import force_setattr

FORMAT = 1

Side = Literal["left", "right"]
Style = Literal["pads", "pile"]
Odds = Literal["likely", "unlikely"]
Seat = Annotated[int, Meta(ge=0)]
Microseconds = Annotated[int, Meta(ge=0, le=2**53)]
HeadStart = Annotated[int, Meta(ge=0, le=2000)]


class _Circumstances(Struct, frozen=True, kw_only=True):
    """No rule reads these."""

    language: str | None = None
    deck: str | None = None  # the name of the family's own deck, if the cards came from one
    phones: bool = False  # each player had their own, and there was no target


class Start(_Circumstances, frozen=True, tag_field="game", omit_defaults=True):
    type: Literal["start"]
    format: int
    players: tuple[str, ...]
    first: Seat
    seed: int = 0
    simulated: bool = False  # no real hand played it

    player_limits: ClassVar[tuple[int, int]]

    def __post_init__(self) -> None:
        fewest, most = self.player_limits
        if not fewest <= len(self.players) <= most:
            raise ValueError(f"this game is for {fewest} to {most} players")
        if self.first >= len(self.players):
            raise ValueError(f"no such seat: `first` is {self.first}")

    def target_seat(self, seat: int) -> int:
        """Where a player sits on the disc."""
        return seat


class Event(Struct, frozen=True, gc=False, tag_field="type", omit_defaults=True):
    t_us: Microseconds

    allowed_in_a_pause: ClassVar[bool] = False
    is_decision: ClassVar[bool] = False  # even if it announces nothing

    def check_seats(self, seats: int) -> None:
        """Raises ValueError if it does not fit a table of this size."""


class Hit(Event, frozen=True, tag="hit"):
    seat: Seat
    hand: Side
    uncertainty_us: Microseconds
    left_us: Microseconds | None = None  # in a pile, when the hand left its pad
    untimed: bool = False  # its landing was not felt, and `t_us` is when it was taken as landed
    in_pile: Odds | None = None  # of an untimed hand that may not have landed at all

    def __post_init__(self) -> None:
        if self.in_pile and not self.untimed:
            raise ValueError("only an untimed hit has `in_pile`")
        if self.untimed and self.left_us is None:
            raise ValueError("an untimed hit needs `left_us`")
        if (self.left_us or 0) > self.t_us:
            raise ValueError("`left_us` is after `t_us`")

    def check_seats(self, seats: int) -> None:
        check_seat(self.seat, seats)


class Wait(Event, frozen=True, tag="wait"):
    pass


class Undo(Event, frozen=True, tag="undo"):
    pass


class Pause(Event, frozen=True, tag="pause"):
    target_lost: bool = False
    for_phone: bool = False  # the clock waits until a phone shows the card again


class Resume(Event, frozen=True, tag="resume"):
    pass


class End(Event, frozen=True, tag="end"):
    out_of_cards: bool = False


class Verdict(Event, frozen=True, tag="verdict"):
    """What was announced. It changes nothing: a replay checks itself against it."""

    winner: int | UnsetType | None = UNSET
    payer: int | UnsetType | None = UNSET
    points: tuple[int, ...] | UnsetType = UNSET
    turn: int | UnsetType | None = UNSET
    winners: tuple[int, ...] | UnsetType = UNSET

    def __post_init__(self) -> None:
        # Up to 0.2, a game that was ended before anyone scored was recorded as everyone's win.
        if self.points and not any(self.points) and self.winners == tuple(range(len(self.points))):
            force_setattr(self, "winners", ())


EVENTS: tuple[type[Event], ...] = (Hit, Wait, Undo, Pause, Resume, End, Verdict)


def name_of(event: Event | Start) -> str:
    return str(event.__struct_config__.tag)


def check_seat(seat: int | None, seats: int) -> None:
    if (seat or 0) >= seats:
        raise ValueError(f"no such seat: {seat} (seats are 0 to {seats - 1})")
