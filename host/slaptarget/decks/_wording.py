"""Pieces of the messages about a deck."""

from collections.abc import Sequence

from slaptarget.text import printable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    """Enough of a user's text to find it by."""
    shown = printable(" ".join(text[:200].split()))
    return f'"{shown}"' if len(shown) <= 50 else f'"{shown[:47]}..."'


def first_few(names: Sequence[str]) -> str:
    shown, others = ", ".join(names[:5]), len(names) - 5
    return f"{shown} and {others:,} more" if others > 0 else shown
