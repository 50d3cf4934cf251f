"""What the rules have to say, in no language. All of it may be heard by the whole table."""

import re
from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from slaptarget.messages import Language, words


class Phrasebook:
    """Puts announcements into words, from a catalogue's [voice]."""

    def __init__(self, language: Language, players: Sequence[str]) -> None:
        self.words = words(language)
        self._players = players

    def phrase(self, announcement: "Announcement") -> str:
        return announcement.phrase(self)

    def say(self, key: str, *seats: int, **values: object) -> str:
        """The seats fill the phrase's `name` or `names`."""
        names = self.names(seats)
        return self.words.say(f"voice.{key}", **{"name": names, "names": names, **values})

    def names(self, seats: Sequence[int]) -> str:
        return self.words.join(self._players[seat] for seat in seats)


class Announcement(Struct, frozen=True):
    is_verdict: ClassVar[bool] = False  # the journal notes the score after it

    @property
    def kind(self) -> str:
        """The class's name in snake case. Other displays rely on it."""
        return re.sub(r"\B[A-Z]", r"_\g<0>", type(self).__name__).lower()

    @property
    def is_decision(self) -> bool:
        """Whether it makes a command stale that was meant for the moment before."""
        return True

    def phrase(self, book: Phrasebook) -> str:
        raise NotImplementedError


class Notice(Announcement, frozen=True):
    """Something that needs no detail."""

    what: str

    @property
    def kind(self) -> str:
        return self.what

    @property
    def is_decision(self) -> bool:
        return self.what != "ten_seconds"

    def phrase(self, book: Phrasebook) -> str:
        return book.say(self.what)


class Narration(Announcement, frozen=True):
    """Text for the host to read aloud. The game is told when its speech ends."""

    text: str

    def phrase(self, book: Phrasebook) -> str:
        return self.text


class AwaitingPhones(Announcement, frozen=True):
    seats: tuple[int, ...]

    def phrase(self, book: Phrasebook) -> str:
        return book.say("awaiting_phones", *self.seats)


class GameOver(Announcement, frozen=True):
    winners: tuple[int, ...]

    is_verdict = True

    def phrase(self, book: Phrasebook) -> str:
        key = ("no_winner", "winner", "winners")[min(len(self.winners), 2)]
        return book.say(key, *self.winners)
