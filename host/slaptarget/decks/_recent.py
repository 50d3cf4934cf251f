"""Remembers which cards were played lately, from one evening to the next."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

_MAX_TEXTS = 2000  # all four built-in decks come to 1,060


class _File(msgspec.Struct):
    format: Literal[1]
    texts: list[str]


class RecentCards:
    """A convenience, so it never fails: a bad file is forgotten, a failed write kept in memory."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        self._texts = self._load()

    def texts(self) -> tuple[str, ...]:
        """Oldest first."""
        return self._texts

    def add(self, texts: Iterable[str]) -> None:
        newest_first = dict.fromkeys(reversed((*self._texts, *texts)))
        self._texts = tuple(reversed(newest_first))[-_MAX_TEXTS:]
        self._save()

    def _load(self) -> tuple[str, ...]:
        try:
            stored = msgspec.json.decode(self._path.read_bytes(), type=_File)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return ()
        return tuple(stored.texts[-_MAX_TEXTS:])

    def _save(self) -> None:
        # No fsync: it could stall the deal, and a file torn by a power cut is only forgotten.
        draft = self._path.with_name(f"{self._path.name}.{os.getpid()}.tmp")
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(msgspec.json.encode(_File(1, list(self._texts))))
            draft.replace(self._path)
        except OSError:
            with contextlib.suppress(OSError):
                draft.unlink()
