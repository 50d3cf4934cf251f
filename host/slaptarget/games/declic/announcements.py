"""What a game of Déclic!? has to say."""

from typing import Literal, Self

from msgspec.structs import asdict

from slaptarget.cards import Colour
from slaptarget.games.announcements import Announcement, Phrasebook
from slaptarget.games.declic.questions import Kind, Question, Stake


class NextReader(Announcement, frozen=True):
    seat: int | None  # None: the host
    colour: Colour | None
    same_card: bool
    by_host: bool = False  # on that player's behalf

    def phrase(self, book: Phrasebook) -> str:
        if self.seat is None:
            return book.say("host_reads")
        if self.by_host:
            return book.say("host_reads_for", self.seat)
        if self.colour:
            return book.say("reads_colour", self.seat, colour=book.say(self.colour))
        return book.say("reads_again" if self.same_card else "reads", self.seat)


class Judged(Announcement, frozen=True):
    truth: bool | None  # None: one truth a player
    winner: int | None
    lead_us: int | None  # over the next right hand, unless they were tied
    by_lot: bool
    payer: int | None
    paid_with: Literal["point", "pile"] | None
    nobody_slapped: bool
    card_discarded: bool

    is_verdict = True

    def phrase(self, book: Phrasebook) -> str:
        parts = [] if self.truth is None else [book.say("true" if self.truth else "false")]
        if self.winner is None:
            parts.append(book.say("nobody_slapped" if self.nobody_slapped else "nobody_right"))
        elif self.lead_us is None:
            parts.append(book.say("wins_by_lot" if self.by_lot else "wins", self.winner))
        else:
            parts.append(book.say("wins_by", self.winner, lead=book.words.duration(self.lead_us)))
        if self.payer is not None:
            parts.append(book.say(f"pays_{self.paid_with}", self.payer))
        if self.card_discarded:
            parts.append(book.say("discarded"))
        return " ".join(parts)


class TooClose(Announcement, frozen=True):
    seats: tuple[int, ...]

    def phrase(self, book: Phrasebook) -> str:
        return book.say("too_close", *self.seats)


class Voided(Announcement, frozen=True):
    hand_may_be_lost: bool

    def phrase(self, book: Phrasebook) -> str:
        return book.say("void_lost" if self.hand_may_be_lost else "void")


class Tiebreak(Announcement, frozen=True):
    seats: tuple[int, ...]

    def phrase(self, book: Phrasebook) -> str:
        return book.say("tiebreak", *self.seats)


class Asked(Announcement, frozen=True):
    question: Kind
    seat: int
    tied: tuple[int, ...] = ()
    winner: int | None = None
    payer: int | None = None
    decides: Stake | None = None
    rivals: tuple[int, ...] = ()
    head_starts_ms: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, question: Question, tied: tuple[int, ...]) -> Self:
        fields = asdict(question)
        return cls(fields.pop("kind"), tied=tied, **fields)

    @property
    def is_decision(self) -> bool:
        return self.question != "truth"

    def phrase(self, book: Phrasebook) -> str:
        """`asked` in the pages' prompts.js chooses the same words."""
        key: str = self.question
        if key == "verdict":
            key += "_wins" * (self.winner is not None) + "_pays" * (self.payer is not None)
        elif key == "lowest":
            how = "first" if self.head_starts_ms else "lowest" if self.rivals else "there"
            key = f"{how}_for_{self.decides}"
        payer = book.names([self.payer or 0])
        question = book.say(f"ask_{key}", self.seat, names=book.names(self.rivals), payer=payer)
        starts = [book.say("has_head_start", seat, ms=ms) for seat, ms in self.head_starts_ms]
        return " ".join([*starts, question])
