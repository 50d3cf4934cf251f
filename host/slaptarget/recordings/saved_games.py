"""Finds and reads the journals of a data folder. It takes no lock, and changes nothing."""

import glob
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from slaptarget.errors import UserError
from slaptarget.recordings.journal import SavedGame, beside
from slaptarget.recordings.lines import Recording, open_recording
from slaptarget.recordings.replay import Replay
from slaptarget.whole_file import file_problem

GAMES_FOLDER = "games"
# Names the journal played last. Dates cannot: a small computer's clock goes back in a power cut.
LAST_GAME_FILE = "last_game"

_CLOCK_SLACK_S = 60  # a file server's clock, or a FAT disk's rounding
_MOST_WARNINGS = 3


def default_folder() -> Path:
    return platformdirs.user_data_path("slaptarget", appauthor=False)


def journals(games: Path) -> dict[str, os.stat_result]:
    """By file name. Whatever else has strayed into the folder is passed over."""
    found = {}
    with suppress(OSError), os.scandir(games) as entries:
        for entry in entries:
            if entry.name.endswith(".jsonl") and not entry.name.startswith("."):
                with suppress(OSError):
                    status = entry.stat()
                    if stat.S_ISREG(status.st_mode) and status.st_size:
                        found[entry.name] = status
    return found


def trace_path(journal: Path, t_us: int) -> Path:
    """Of the photo finish at this game time."""
    return beside(journal, f".photo-{t_us // 1000}ms.csv.gz")


def traces_of(journal: Path) -> list[Path]:
    return list(journal.parent.glob(glob.escape(beside(journal, "").name) + ".photo-*ms.csv.gz"))


def game_id(file_name: str) -> str:
    """Its stem, with any byte that is not UTF-8 spelt out, since JSON could not hold it."""
    return os.fsencode(file_name.removesuffix(".jsonl")).decode(errors="backslashreplace")


def last_journal(folder: Path) -> Path | None:
    """The one that a data folder names, else the latest that is not dated in the future."""
    if folder.name == GAMES_FOLDER and not (folder / GAMES_FOLDER).is_dir():
        folder = folder.parent
    found, named, now_s = journals(folder / GAMES_FOLDER), None, time.time()
    with suppress(OSError):
        named = (folder / LAST_GAME_FILE).read_bytes().decode(errors="surrogateescape")

    def rank(name: str) -> tuple[bool, bool, int, str]:
        status = found[name]
        return name == named, status.st_mtime < now_s + _CLOCK_SLACK_S, status.st_mtime_ns, name

    return folder / GAMES_FOLDER / max(found, key=rank) if found else None


def open_journal(path: Path, warnings: list[str]) -> Recording:
    """Raises `UserError`."""
    try:
        return open_recording(path, lambda warning: _note(warnings, warning))
    except OSError as error:
        raise UserError(file_problem(path, error)) from None


def load_game(path: Path, warnings: list[str]) -> SavedGame:
    """Raises `UserError`."""
    recording = open_journal(path, warnings)
    match = Replay(recording, lambda warning: _note(warnings, warning)).run()
    return SavedGame(path, match, recording.torn)


def _note(warnings: list[str], warning: str) -> None:
    if len(warnings) < _MOST_WARNINGS:
        warnings.append(warning)
