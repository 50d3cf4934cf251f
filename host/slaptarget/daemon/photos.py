"""Finds the photo finish that belongs to the reading on show, and keeps it as a trace."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from slap_protocol.reports import Hello, Report
from slaptarget.capture.photo_finish import PhotoFinish
from slaptarget.capture.trace import Scan, write_trace
from slaptarget.recordings.saved_games import trace_path, traces_of
from slaptarget.table.session import Session
from slaptarget.table.states import Aside, Playing

MOST_TRACES = 50  # a game
_DISK = ThreadPoolExecutor(1, "traces")  # no verdict waits for one


class Photos:
    def __init__(self, session: Session, send: Callable[[bytes], None]) -> None:
        self._session = session
        self._finish = PhotoFinish(send)
        self._last_path: Path | None = None
        self._unkept: dict[int, tuple[Path, Path]] = {}  # a journal and its trace, by device time

    def on_report(self, report: Report) -> None:
        """The lobby is the best time for idle scans. A calibration needs the board to itself."""
        if isinstance(report, Hello) or not isinstance(self._session.state, Aside):
            self._session.changed |= self._finish.on_report(report)

    def address(self) -> str | None:
        return None if (shown := self._shown()) is None else f"/api/photo.svg?at={shown[2]}"

    def svg(self) -> str | None:
        if (shown := self._shown()) is None:
            return None
        playing, _, device_us = shown
        setup = playing.referee.match.setup
        labels = {
            2 * setup.target_seat(seat) + side: name
            for seat, name in enumerate(setup.players)
            for side in (0, 1)
        }
        return self._finish.svg(device_us, labels)

    def keep(self) -> None:
        """Call with each view. A trace may have to wait for idle scans."""
        if shown := self._shown():
            playing, t_us, device_us = shown
            if (path := trace_path(playing.journal.path, t_us)) != self._last_path:
                self._last_path, self._unkept[device_us] = path, (playing.journal.path, path)
        for device_us, paths in list(self._unkept.items()):
            if scans := self._finish.trace(device_us):
                _DISK.submit(_write, *paths, scans)
            if scans or not self._finish.has(device_us):
                del self._unkept[device_us]

    def _shown(self) -> tuple[Playing, int, int] | None:
        """With its time on the game's clock and on the target's."""
        playing = self._session.state
        if not isinstance(playing, Playing) or self._session.target is not self._session.board:
            return None
        match = playing.referee.match
        if (t_us := match.game.photo_finish_us(match.state)) is None:
            return None
        device_us = playing.referee.clock.device_us(t_us)
        return (playing, t_us, device_us) if device_us and self._finish.has(device_us) else None


def _write(journal: Path, path: Path, scans: list[Scan]) -> None:
    """A disk that refuses it costs only the trace."""
    with suppress(OSError):
        if journal.exists() and len(traces_of(journal)) < MOST_TRACES:
            write_trace(path, scans)
