"""The cards of both games, as decks supply them and as recordings store them."""

import re
from typing import Literal

from msgspec import Struct

from slaptarget.messages import Language as Language

# A marked answer, "table" for one truth given by the reader, or "each" for one truth a player.
Answer = bool | Literal["table", "each"]
Colour = Literal["red", "blue", "green", "yellow"]
COLOURS: tuple[Colour, ...] = ("red", "blue", "green", "yellow")

BLANK = re.compile(r"\{\s*(\w+)\s*\}")
# Whom a blank names, by each word that a family may write in it.
ROLES = {"player": "player", "other": "other", "reader": "reader"}
ROLES |= {"joueur": "player", "autre": "other", "lecteur": "reader"}


class Sentence(Struct, frozen=True, omit_defaults=True):
    text: str
    answer: Answer
    answers: tuple[bool | None, ...] = ()  # by seat, if the host has worked out "each"
    pattern: str = ""  # the built-in or family text that it was made from for this table
    claim: str = ""  # what the host has still to work out, in the terms of `games.declic.claims`
    by_reader: "tuple[Sentence, ...]" = ()  # its wording for each seat, if it names the reader

    @property
    def original(self) -> str:
        """What it is remembered by, whoever it names."""
        return self.pattern or self.text

    def truths(self, seats: int) -> tuple[bool | None, ...] | None:
        """None if the table has to be asked."""
        if isinstance(self.answer, bool):
            return (self.answer,) * seats
        return self.answers if len(self.answers) == seats else None


class SentenceCard(Struct, frozen=True):
    """A Déclic card. Its sentences are in the order of `COLOURS`."""

    back: Colour
    sentences: tuple[Sentence, Sentence, Sentence, Sentence]


def unknown_blank(text: str) -> str | None:
    """The first blank that names nobody, as it is written."""
    return next((one[0] for one in BLANK.finditer(text) if one[1].lower() not in ROLES), None)
