"""Remembers which sentences and words have been heard, from one evening to the next."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from slaptarget.whole_file import load_json, save_json

_MAX_TEXTS = 250_000  # the largest decks of both games, and the built-in ones


class _File(msgspec.Struct):
    format: Literal[1]
    texts: tuple[str, ...]


class RecentCards:
    """A convenience, so it never fails: a bad file is forgotten, a failed write kept in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        stored = load_json(self._path, _File)
        self.texts = stored.texts if stored else ()  # oldest first

    def add(self, texts: Sequence[str]) -> None:
        if texts and self.texts[-len(texts) :] != tuple(texts):
            newest_first = dict.fromkeys(reversed((*self.texts, *texts)))
            self._keep(tuple(reversed(newest_first))[-_MAX_TEXTS:])

    def forget(self, text: str) -> None:
        self._keep(tuple(other for other in self.texts if other != text))

    def _keep(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        save_json(self._path, _File(1, texts))
