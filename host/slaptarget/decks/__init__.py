"""Decks: reading people's files and the built-in ones, and dealing from them."""

from slaptarget.decks.deal import deal_sentence_cards, deal_words
from slaptarget.decks.deck import Deck, Kind, Word
from slaptarget.decks.limits import MAX_BYTES
from slaptarget.decks.packed import packed
from slaptarget.decks.reader import builtin_deck, parse_deck, read_deck
from slaptarget.decks.recent import RecentCards

__all__ = [
    "MAX_BYTES",
    "Deck",
    "Kind",
    "RecentCards",
    "Word",
    "builtin_deck",
    "deal_sentence_cards",
    "deal_words",
    "packed",
    "parse_deck",
    "read_deck",
]
