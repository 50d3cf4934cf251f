"""Pieces of the messages about a deck."""

from slaptarget.messages import Phrase
from slaptarget.text import printable


def quoted(text: str) -> Phrase:
    """Enough of a user's text to find it by."""
    shown = printable(" ".join(text[:200].split()))
    return Phrase("deck.quoted", text=shown if len(shown) <= 50 else f"{shown[:47]}...")
