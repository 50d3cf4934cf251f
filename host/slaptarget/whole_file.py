"""Replaces a file whole or not at all, so that a write that fails destroys nothing."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from slaptarget.messages import Phrase

_Kept = TypeVar("_Kept")

OWNER_ONLY = 0o600
_CAUSES = {
    errno.ENOSPC: "disk.full",
    errno.EDQUOT: "disk.full",
    errno.EACCES: "disk.forbidden",
    errno.EROFS: "disk.read_only",
    errno.ENOENT: "disk.missing",
}


def file_problem(path: Path, error: OSError) -> Phrase:
    """The system words its errors in English, so the common ones have phrases."""
    key = _CAUSES.get(error.errno or 0)
    return Phrase("error.in_file", source=path, cause=Phrase(key) if key else error.strerror)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, with the same suffix. Only a finished one takes `path`'s place."""
    if path.exists() and not path.is_file():  # a pipe or a device, which holds nothing to lose
        yield path
        return
    target = Path(os.path.realpath(path))  # a link goes on pointing at the file
    draft = target.with_name(f".slaptarget-{os.getpid()}{path.suffix}")
    try:
        if target.exists():
            target.open("ab").close()  # a read-only file stays as it is
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: bytes, private: bool = False) -> None:
    """Replaces the file whole, or not at all. Only its owner can ever read a `private` one."""
    with replacing(path) as draft:
        if private:
            draft.touch(OWNER_ONLY)
            with suppress(FileNotFoundError):
                path.chmod(OWNER_ONLY)  # or the draft would inherit a looser mode
        draft.write_bytes(content)


def check_writable(path: Path) -> None:
    """Raises `OSError` now, and not once there is something to lose. It changes nothing."""
    existed = path.exists()
    path.open("ab").close()
    if not existed:
        path.resolve().unlink()  # the file just made, and not a link to it


def load_json(path: Path, kind: type[_Kept]) -> _Kept | None:
    """None if the file is missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def save_json(path: Path, kept: object) -> None:
    """For a file that is nice to keep and harmless to lose, so a failure is passed over."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, msgspec.json.encode(kept))
