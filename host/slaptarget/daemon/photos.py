"""Finds the photo finish that belongs to the reading on show, and keeps it as a trace."""

import glob
from contextlib import suppress
from pathlib import Path

from slaptarget.capture.photo_finish import PhotoFinish
from slaptarget.capture.trace import write_trace
from slaptarget.recordings.journal import beside
from slaptarget.table.referee import Referee
from slaptarget.whole_file import replacing

MOST_TRACES = 50  # a game


def traces_of(journal: Path) -> list[Path]:
    return list(journal.parent.glob(glob.escape(beside(journal, "").name) + ".photo-*.csv.gz"))


def keep_trace(photos: PhotoFinish, referee: Referee, journal: Path) -> None:
    """Under the race's game time. A disk that refuses it costs only the trace."""
    if (device_us := _device_us(photos, referee)) is None:
        return
    t_us = device_us - (referee.clock.device_us(0) or 0)
    path = beside(journal, f".photo-{t_us // 1000}ms.csv.gz")
    with suppress(OSError):
        has_room = not path.exists() and len(traces_of(journal)) < MOST_TRACES
        if has_room and (scans := photos.trace(device_us)):
            with replacing(path) as draft:
                write_trace(draft, scans)


def photo_address(photos: PhotoFinish, referee: Referee) -> str | None:
    device_us = _device_us(photos, referee)
    return None if device_us is None else f"/api/photo.svg?at={device_us}"


def photo_svg(photos: PhotoFinish, referee: Referee) -> str | None:
    device_us, setup = _device_us(photos, referee), referee.match.setup
    labels = {
        2 * setup.target_seat(seat) + side: name
        for seat, name in enumerate(setup.players)
        for side in (0, 1)
    }
    return None if device_us is None else photos.svg(device_us, labels)


def _device_us(photos: PhotoFinish, referee: Referee) -> int | None:
    t_us = referee.match.game.photo_finish_us(referee.match.state)
    device_us = None if t_us is None else referee.clock.device_us(t_us)
    return device_us if device_us is not None and photos.has(device_us) else None
