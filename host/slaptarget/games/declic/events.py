"""The lines of a recording of Déclic!?."""

from slaptarget.cards import Sentence, SentenceCard
from slaptarget.games.events import Event, HeadStart, Microseconds, Seat, Start, Style, check_seat


class DeclicStart(Start, frozen=True, tag="declic"):
    target_seats: tuple[Seat, ...] = ()  # where each player sits on the disc; empty: in order
    head_starts_ms: tuple[HeadStart, ...] = ()
    read_for: tuple[Seat, ...] = ()  # players whose sentences the host reads aloud
    cards: tuple[SentenceCard, ...] = ()  # in the order they are drawn; empty: printed cards
    host_sentences: tuple[Sentence, ...] = ()  # for a tiebreak that everyone is in
    heard_before: tuple[str, ...] = ()  # those of them that an earlier game had, before filling
    style: Style = "pads"
    simulated_seats: tuple[Seat, ...] = ()  # opponents on the virtual target

    player_limits = (2, 8)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("target_seats", "head_starts_ms"):
            if len(getattr(self, name)) not in (0, len(self.players)):
                raise ValueError(f"`{name}` must have one value for each player")

    def target_seat(self, seat: int) -> int:
        return self.target_seats[seat] if self.target_seats else seat

    def head_start_ms(self, seat: int) -> int:
        return self.head_starts_ms[seat] if self.head_starts_ms else 0


class Read(Event, frozen=True, tag="read"):
    by_host: bool = False
    again: bool = False  # in place of a reading that nobody has answered


class Open(Event, frozen=True, tag="open"):
    ago_us: Microseconds = 0  # a voice learns of its last sound after the fact


class Close(Event, frozen=True, tag="close"):
    """Ends the slapping when no hand that was felt can."""


class _Ruling(Event, frozen=True):
    allowed_in_a_pause = True


class _AboutASeat(_Ruling, frozen=True):
    seat: Seat | None  # None: nobody

    def check_seats(self, seats: int) -> None:
        check_seat(self.seat, seats)


class _Answered(_Ruling, frozen=True):
    answer: bool | None = None
    answers: tuple[bool | None, ...] | None = None

    def __post_init__(self) -> None:
        if (self.answer is None) == (self.answers is None):
            raise ValueError("a truth has either `answer` or `answers`")

    def check_seats(self, seats: int) -> None:
        if len(self.per_seat(seats)) != seats:
            raise ValueError(f"`answers` must have {seats} values, one for each seat")

    def per_seat(self, seats: int) -> tuple[bool | None, ...]:
        return (self.answer,) * seats if self.answers is None else self.answers


class Truth(_Answered, frozen=True, tag="truth"):
    pass


class Pick(_AboutASeat, frozen=True, tag="pick"):
    by_lot: bool = False


class Void(_Ruling, frozen=True, tag="void"):
    hand_may_be_lost: bool = False


class CorrectTruth(_Answered, frozen=True, tag="correct_truth"):
    pass


class CorrectWinner(_AboutASeat, frozen=True, tag="correct_winner"):
    pass


class Redraw(_Ruling, frozen=True, tag="redraw"):
    sentence: Sentence | None = None  # in place of the next one; None: the whole card is swapped


class AskEach(_Ruling, frozen=True, tag="ask_each"):
    """The truth of this sentence will be given player by player."""


class Reply(_AboutASeat, frozen=True, tag="reply"):
    """Answers the open question, which is about this seat."""

    seat: Seat
    yes: bool

    is_decision = True


EVENTS = (Read, Open, Close, Truth, Pick, Void, CorrectTruth, CorrectWinner, Redraw, AskEach, Reply)
