"""The data folder. Nothing written here can stop a game: what fails waits, and is tried again."""

import os
import re
import secrets
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import filelock
import msgspec

from slaptarget.decks import RecentCards
from slaptarget.errors import UserError
from slaptarget.messages import Phrase
from slaptarget.recordings import pad_log
from slaptarget.recordings.journal import Journal, SavedGame, beside, prepare_to_append
from slaptarget.recordings.saved_games import (
    GAMES_FOLDER,
    LAST_GAME_FILE,
    last_journal,
    load_game,
    traces_of,
)
from slaptarget.table.lobby import Lobby
from slaptarget.whole_file import OWNER_ONLY, file_problem, load_json, save_json, write_whole

_TOKEN_FILE = "token"
_LAN_FILE = "phones_may_join"
_TOKEN = re.compile(rb"[\w-]{22,100}")


class Storage:
    """Holds the folder's lock until closed. The system frees it if the process dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._games = folder / GAMES_FOLDER
        self._lobby = folder / "lobby.json"
        self._journals: dict[Path, Journal] = {}  # those in use, and those with lines waiting
        self._waiting: dict[str, tuple[bytes, Phrase]] = {}  # a file's content, and why it waits
        self._was_deleted = False
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = filelock.FileLock(folder / "daemon.lock", blocking=False)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise UserError(Phrase("daemon.folder_in_use", folder=folder)) from None
        with suppress(OSError):
            self._games.mkdir(exist_ok=True)
        self.recent = RecentCards(folder / "recent.json")

    @property
    def warnings(self) -> dict[str, Phrase]:
        """By their codes in the view."""
        problems = [journal.problem for journal in self._journals.values() if journal.problem]
        problems += [problem for _, problem in self._waiting.values()]
        warnings = {}
        if problems:
            warnings["not_saved"] = Phrase("daemon.not_saved", problem=problems[0])
        if self._was_deleted:
            warnings["deleted"] = Phrase("daemon.deleted", folder=self.folder)
        return warnings

    def retry(self) -> bool:
        """Call now and then. Writes whatever waits, and says whether all is saved."""
        self._remake_folder()
        for path, journal in list(self._journals.items()):
            journal.retry()
            if journal.was_deleted:
                self._was_deleted, journal.was_deleted = True, False
            if journal.closed and not journal.problem:
                del self._journals[path]
        for name, (content, _) in list(self._waiting.items()):
            self.keep(name, content)
        return not self._waiting and not any(one.problem for one in self._journals.values())

    def close(self) -> None:
        for journal in self._journals.values():
            journal.close()
        self._lock.release()

    def keep(self, name: str, content: bytes) -> None:
        """Replaces a file of the folder, which only its owner can then read.

        If the disk refuses, the old file stays until the new one can be written.
        """
        try:
            write_whole(self.folder / name, content, private=True)
            self._waiting.pop(name, None)
        except OSError as error:
            self._waiting[name] = (content, file_problem(self.folder / name, error))

    def forget(self, name: str) -> None:
        self._waiting.pop(name, None)
        with suppress(OSError):
            (self.folder / name).unlink()

    def load_lobby(self) -> Lobby | None:
        flat = load_json(self._lobby, dict[str, Any])
        with suppress(msgspec.ValidationError):
            return None if flat is None else Lobby.from_flat(flat)
        return None

    def save_lobby(self, lobby: Lobby) -> None:
        save_json(self._lobby, lobby.stored())

    def load_lan(self) -> bool:
        return (self.folder / _LAN_FILE).exists()

    def keep_lan(self, lan: bool) -> None:
        if lan:
            self.keep(_LAN_FILE, b"")
        else:
            self.forget(_LAN_FILE)

    def load_token(self) -> str:
        path = self.folder / _TOKEN_FILE
        with suppress(OSError):
            if _TOKEN.fullmatch(token := path.read_bytes().strip()):
                with suppress(OSError):
                    path.chmod(OWNER_ONLY)  # a copy from a backup may have lost its mode
                return token.decode()
        return self.renew_token()

    def renew_token(self) -> str:
        token = secrets.token_urlsafe(16)
        self.forget(_TOKEN_FILE)  # or after a failed write, a restart would bring the old one back
        self.keep(_TOKEN_FILE, f"{token}\n".encode())
        return token

    def new_journal(self, game: str) -> Journal:
        stamp = time.strftime("%Y-%m-%d_%H%M%S")
        paths = (self._games / f"{stamp}_{number}_{game}.jsonl" for number in count(1))
        unused = (path for path in paths if path not in self._journals and not path.exists())
        return self._play_in(Journal(next(unused)))

    def reopen_journal(self, saved: SavedGame) -> Journal:
        if self.is_behind(saved.path):  # the rest of its last line may be among what waits
            return self._play_in(self._journals[saved.path])
        prepare_to_append(saved.path, saved.torn)
        return self._play_in(Journal(saved.path))

    def is_behind(self, path: Path) -> bool:
        """Whether some of a game is not yet in its file."""
        return path in self._journals and self._journals[path].problem is not None

    def delete_game(self, path: Path) -> None:
        for file in (*traces_of(path), beside(path, pad_log.ENDING), path):
            file.unlink(missing_ok=True)
        self._journals.pop(path, None)

    def note_last_game(self, path: Path) -> None:
        self.forget(LAST_GAME_FILE)  # the files' dates are a better guide than a stale name
        self.keep(LAST_GAME_FILE, os.fsencode(path.name))

    def last_game(self, warnings: list[str]) -> SavedGame | None:
        """The game played last, finished or not. A damaged journal is named and left as it is."""
        if (path := last_journal(self.folder)) is None:
            return None
        try:
            return load_game(path, warnings)
        except UserError as error:
            warnings.append(Phrase("daemon.last_game_damaged", error=error))
            return None

    def _play_in(self, journal: Journal) -> Journal:
        self.retry()
        self._was_deleted = journal.closed = False
        self._journals[journal.path] = journal
        return journal

    def _remake_folder(self) -> None:
        """If that fails, so does the next write, which says why."""
        with suppress(OSError):
            if not self._games.is_dir():
                self._games.mkdir(parents=True)
                self._was_deleted = True
            if not Path(self._lock.lock_file).exists():
                self._lock.release()
                self._lock.acquire()
