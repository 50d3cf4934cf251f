"""A deck's items in little memory, while it is read and while it is kept.

One emoji makes Python keep four bytes for each character of a text. A large deck held that way
would leave no room for its file's text, or for the next deck.
"""

from array import array
from collections.abc import Iterable, Sequence
from typing import overload

from msgspec.structs import replace

from slaptarget.cards import Answer, Sentence
from slaptarget.decks.deck import Deck, Item, Word


def packed(deck: Deck) -> Deck:
    """The same deck, whose items are made each time that they are asked for."""
    return replace(deck, items=PackedItems(deck.items))


class PackedItems(Sequence[Item]):
    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._texts = bytearray()
        self._edges = array("L", [0])
        self._answers: list[Answer] = []  # none in a deck of words
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        self._texts += item.text.encode()
        self._edges.append(len(self._texts))
        if isinstance(item, Sentence):
            self._answers.append(item.answer)

    def __len__(self) -> int:
        return len(self._edges) - 1

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        text = self._texts[self._edges[place] : self._edges[place + 1]].decode()
        return Sentence(text, self._answers[place]) if self._answers else Word(text)
