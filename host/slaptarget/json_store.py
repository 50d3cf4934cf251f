"""Small files that are nice to keep and harmless to lose: the last lobby, the recent cards."""

from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from slaptarget.whole_file import write_whole

_Kept = TypeVar("_Kept")


def load(path: Path, kind: type[_Kept]) -> _Kept | None:
    """None if the file is missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def save(path: Path, kept: object) -> None:
    """Replaces the file whole, or on a full disk not at all."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, msgspec.json.encode(kept))
