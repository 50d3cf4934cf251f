"""A deck: the sentences or the words of one file."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from msgspec import Struct

from slaptarget.cards import Sentence

Kind = Literal["sentences", "words"]


class Word(Struct, frozen=True):
    text: str
    answer: ClassVar[None] = None


Item = Sentence | Word


class Deck(Struct, frozen=True):
    """`items` is all that the file holds, in order. `notes` never quotes one of them."""

    name: str
    kind: Kind
    items: tuple[Item, ...]
    notes: tuple[str, ...] = ()


def playable(items: Iterable[Item]) -> list[Item]:
    """The first of each text, whatever its case, less any sentence that is answered in two ways."""
    firsts: dict[str, Item] = {}
    disputed = set()
    for item in items:
        if firsts.setdefault(text := item.text.casefold(), item).answer != item.answer:
            disputed.add(text)
    return [item for text, item in firsts.items() if text not in disputed]
