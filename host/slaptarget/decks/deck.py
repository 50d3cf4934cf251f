"""A deck: the sentences or the words of one file."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from slaptarget.cards import Sentence

Kind = Literal["sentences", "words"]


class Word(Struct, frozen=True):
    text: str


Item = Sentence | Word


class Deck(Struct, frozen=True):
    """`items` is all that the file holds, in order. `notes` never quotes one of them."""

    name: str
    kind: Kind
    items: tuple[Item, ...]
    notes: tuple[str, ...] = ()


def playable(items: Sequence[Item]) -> list[Item]:
    """One of each, less any sentence that is answered in two ways."""
    return [items[places[0]] for places in places_by_text(items) if not contradict(items, places)]


def places_by_text(items: Sequence[Item]) -> list[list[int]]:
    """The indexes of the items, grouped by text whatever its case."""
    places = defaultdict(list)
    for index, item in enumerate(items):
        places[item.text.casefold()].append(index)
    return list(places.values())


def contradict(items: Sequence[Item], places: list[int]) -> bool:
    copies = (items[index] for index in places)
    return len({copy.answer for copy in copies if isinstance(copy, Sentence)}) > 1
