"""Writes a game's events as they happen, so that a crash loses nothing that was announced."""

import os
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from slaptarget.games import events
from slaptarget.games.match import Match
from slaptarget.recordings.lines import as_written_here, encode_line
from slaptarget.whole_file import file_problem, write_whole

_DISK = ThreadPoolExecutor(1, "journal")  # a memory card can take a second over one line


class SavedGame(NamedTuple):
    path: Path
    match: Match
    torn: bool


class Journal:
    """Appends to a recording. What cannot be written waits, in order, even after `close`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: str | None = None  # while anything waits
        self.closed = False
        self.was_deleted = False  # and has been written again
        self._file: FileIO | None = None
        self._unwritten = bytearray()
        self._needs_sync = self._needs_restoring = False
        self._syncing: Future[None] | None = None

    def append(self, lines: Iterable[events.Start | events.Event]) -> None:
        """The lines outlive a killed process at once, and a power cut a moment later."""
        is_play = False
        for line in lines:
            self._unwritten += encode_line(line)
            # These must be on the disk before they are announced, so they are worth the wait.
            self._needs_sync |= isinstance(line, events.Start | events.Verdict)
            is_play |= not isinstance(line, events.Hit | events.Wait)
        is_synced_now = self._needs_sync
        self._write()
        if is_play and not is_synced_now:
            self._sync_in_the_background()

    def retry(self) -> None:
        """Call now and then. Writes what waits, or the whole game if its file has been deleted."""
        with suppress(OSError):
            if self._file and not (os.fstat(self._file.fileno()).st_nlink and self.path.exists()):
                self._needs_restoring = True
        if self._syncing and self._syncing.done():
            self._needs_sync |= self._syncing.exception() is not None
            self._syncing = None
        if self.problem or self._needs_restoring or self._needs_sync:
            self._write()
        if self.closed and not self.problem:
            self._let_go()

    def close(self) -> None:
        self.closed = True
        self.retry()

    def _write(self) -> None:
        try:
            if self._needs_restoring and self._file:
                self._file.seek(0)
                write_whole(self.path, self._file.readall())
                self._let_go()
                self._needs_restoring, self.was_deleted = False, True
            self._file = self._file or self.path.open("a+b", buffering=0)
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
            if self._needs_sync:
                os.fsync(self._file.fileno())
            self.problem, self._needs_sync = None, False
        except OSError as error:
            self.problem = file_problem(self.path, error)

    def _sync_in_the_background(self) -> None:
        def sync(descriptor: int) -> None:
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

        is_queued = self._syncing and not (self._syncing.running() or self._syncing.done())
        if self._file and not is_queued:
            with suppress(OSError):  # a copy of the descriptor, since the file may be closed first
                self._syncing = _DISK.submit(sync, os.dup(self._file.fileno()))

    def _let_go(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()


def prepare_to_append(path: Path, torn: bool) -> None:
    """Leaves whole lines of UTF-8, however the file was saved. It is unchanged if that fails."""
    data = path.read_bytes()
    wanted = as_written_here(data, drop_last_line=torn)
    if not data.startswith(wanted):
        write_whole(path, wanted)
    elif len(wanted) < len(data):
        os.truncate(path, len(wanted))  # which needs no room on the disk


def beside(journal: Path, ending: str) -> Path:
    """Another file of the same game: `NAME.pads` for `NAME.jsonl`."""
    return journal.with_name(journal.name.removesuffix(".jsonl") + ending)
