"""Remembers which cards were played lately, from one evening to the next."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from slaptarget import json_store

_MAX_TEXTS = 2000  # all four built-in decks come to 1,060


class _File(msgspec.Struct):
    format: Literal[1]
    texts: list[str]


class RecentCards:
    """A convenience, so it never fails: a bad file is forgotten, a failed write kept in memory."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        stored = json_store.load(self._path, _File)
        self._texts = tuple(stored.texts[-_MAX_TEXTS:]) if stored else ()

    def texts(self) -> tuple[str, ...]:
        """Oldest first."""
        return self._texts

    def add(self, texts: Iterable[str]) -> None:
        newest_first = dict.fromkeys(reversed((*self._texts, *texts)))
        self._texts = tuple(reversed(newest_first))[-_MAX_TEXTS:]
        json_store.save(self._path, _File(1, list(self._texts)))
