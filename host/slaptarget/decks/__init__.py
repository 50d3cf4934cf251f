"""Decks: reading people's files, keeping the family's cards, and choosing what to deal."""

from slaptarget.decks.builtin import builtin_items
from slaptarget.decks.deal import Stock
from slaptarget.decks.deck import Deck, Item, Kind, Word, playable
from slaptarget.decks.family import FamilyCards
from slaptarget.decks.limits import MAX_BYTES
from slaptarget.decks.reader import parse_deck, read_deck
from slaptarget.decks.recent import RecentCards

__all__ = [
    "MAX_BYTES",
    "Deck",
    "FamilyCards",
    "Item",
    "Kind",
    "RecentCards",
    "Stock",
    "Word",
    "builtin_items",
    "parse_deck",
    "playable",
    "read_deck",
]
