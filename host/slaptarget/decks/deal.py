"""Seeded dealing, with recently played cards last."""

import random
from collections.abc import Sequence
from typing import Literal

from slaptarget.cards import SentenceCard
from slaptarget.decks.deck import SENTENCES_A_CARD, Deck, playable, sentence_at, sentence_card
from slaptarget.errors import BadInput
from slaptarget.messages import Phrase


def deal_sentence_cards(
    deck: Deck, count: int, seed: int, recent: Sequence[str] = (), *, prefer_marked: bool = False
) -> tuple[SentenceCard, ...]:
    """`count` cards: fresh ones at random, then those played longest ago.

    `recent` holds the first sentence of each card played, oldest first. With `prefer_marked`, only
    sentences that are marked true or false are dealt, if there are enough of them.
    """
    places, needed = playable(deck, "sentences"), count * SENTENCES_A_CARD
    _require(deck, len(places), needed)
    if prefer_marked:
        marked = [place for place in places if isinstance(sentence_at(deck, place).answer, bool)]
        places = marked if len(marked) >= needed else places
    numbers = list(range(len(places) // SENTENCES_A_CARD))
    random.Random(seed).shuffle(numbers)
    last_played = _last_played(recent)
    numbers.sort(key=lambda n: last_played.get(deck.items[places[n * SENTENCES_A_CARD]].text, 0))
    return tuple(sentence_card(deck, places, number) for number in numbers[:count])


def deal_words(
    deck: Deck, count: int, colour: Literal["blue", "yellow"], seed: int, recent: Sequence[str] = ()
) -> tuple[str, ...]:
    """`count` words: fresh ones of the colour, then of the other, then those played longest ago.

    Borrowing from the other colour lets a short list be played whole.
    """
    places = playable(deck, "words")
    _require(deck, len(places), count)
    blue, yellow = places[0::2], places[1::2]
    shuffle = random.Random(seed).shuffle
    shuffle(blue)
    shuffle(yellow)
    places = blue + yellow if colour == "blue" else yellow + blue
    last_played = _last_played(recent)
    places.sort(key=lambda place: last_played.get(deck.items[place].text, 0))
    return tuple(deck.items[place].text for place in places[:count])


def _last_played(recent: Sequence[str]) -> dict[str, int]:
    return {text: turn for turn, text in enumerate(recent, start=1)}


def _require(deck: Deck, held: int, needed: int) -> None:
    if held < needed:
        more = Phrase(f"deck.more_{deck.kind}", count=needed - held)
        raise BadInput(deck.name, Phrase("deck.too_small", more=more, held=held, needed=needed))
