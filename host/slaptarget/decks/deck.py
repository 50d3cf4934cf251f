"""A deck, and how its flat list becomes cards."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from slaptarget.cards import COLOURS, Sentence, SentenceCard, WordCard
from slaptarget.errors import BadInput
from slaptarget.messages import Phrase

Kind = Literal["sentences", "words"]
SENTENCES_A_CARD = len(COLOURS)


class Word(Struct, frozen=True):
    text: str


Item = Sentence | Word


class Deck(Struct, frozen=True):
    """`items` is all that the file holds, in order. `notes` never quotes one of them."""

    name: str
    kind: Kind
    items: Sequence[Item]
    notes: tuple[str, ...] = ()

    def sentence_cards(self) -> tuple[SentenceCard, ...]:
        """Each four sentences in turn, the backs taking each colour in turn.

        Up to three left over are on no card: filling it would repeat sentences within a game.
        """
        places = playable(self, "sentences")
        return tuple(sentence_card(self, places, n) for n in range(len(places) // SENTENCES_A_CARD))

    def word_cards(self) -> tuple[WordCard, ...]:
        """Each two words in turn. An odd last word is on no card, but `deal_words` deals it."""
        rest = (self.items[place].text for place in playable(self, "words"))
        return tuple(WordCard(blue, yellow) for blue, yellow in zip(rest, rest, strict=False))


def playable(deck: Deck, kind: Kind) -> list[int]:
    """The index of one of each item, less any sentence that the deck answers in two ways.

    Indexes, so that a packed deck is never unpacked whole.
    """
    if deck.kind != kind:
        raise BadInput(deck.name, Phrase(f"deck.needs_{kind}"))
    items = deck.items
    return [places[0] for places in places_by_text(items) if not contradict(items, places)]


def sentence_at(deck: Deck, place: int) -> Sentence:
    sentence = deck.items[place]
    assert isinstance(sentence, Sentence)
    return sentence


def sentence_card(deck: Deck, places: Sequence[int], number: int) -> SentenceCard:
    """The card of that number, among those that the sentences at `places` make."""
    start = number * SENTENCES_A_CARD
    red, blue, green, yellow = (
        sentence_at(deck, place) for place in places[start : start + SENTENCES_A_CARD]
    )
    return SentenceCard(COLOURS[number % len(COLOURS)], (red, blue, green, yellow))


def places_by_text(items: Sequence[Item]) -> list[list[int]]:
    """The indexes of the items, grouped by text whatever its case."""
    places = defaultdict(list)
    for index, item in enumerate(items):
        places[item.text.casefold().encode()].append(index)  # a quarter of the size, with emoji
    return list(places.values())


def contradict(items: Sequence[Item], places: list[int]) -> bool:
    if len(places) == 1:
        return False
    copies = (items[index] for index in places)
    return len({copy.answer for copy in copies if isinstance(copy, Sentence)}) > 1
