"""A summary of each game in the data folder, and each player's record across them."""

import asyncio
import os
import re
import time
from pathlib import Path
from typing import Literal

from msgspec import Struct

from slaptarget.errors import UserError
from slaptarget.games import events
from slaptarget.recordings.replay import Replay
from slaptarget.recordings.saved_games import GAMES_FOLDER, game_id, journals, open_journal
from slaptarget.whole_file import load_json, save_json

_EVENTS_A_TURN = 100  # a millisecond or so; then the pads have the event loop again
_STAMP = re.compile(r"(\d{4}-[01]\d-[0-3]\d)_([0-2]\d)([0-5]\d)([0-5]\d)")


class PastGame(Struct):
    """Lists are by seat. A journal that cannot be read has no `game`."""

    id: str
    started: str  # in the local time of the day
    game: str | None = None
    players: tuple[str, ...] = ()
    points: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    best_reactions_us: tuple[int | None, ...] = ()
    finished: bool = False
    simulated_seats: tuple[int, ...] = ()  # every seat, in a demo


class Record(Struct):
    name: str
    games: int = 0  # those that somebody won
    wins: int = 0
    best_reaction_us: int | None = None


class _Summary(Struct):
    edition: tuple[int, int]  # the journal's size and date when it was read
    game: PastGame


class _Cache(Struct):
    format: Literal[2]  # a cache of another format is made again
    summaries: dict[str, _Summary]


class History:
    """A journal is replayed once. `history.json` remembers the result until the file changes."""

    def __init__(self, folder: Path) -> None:
        self._games = folder / GAMES_FOLDER
        self._cache = folder / "history.json"
        self._summaries: dict[str, _Summary] = {}
        self._listing = asyncio.Lock()

    async def games(self) -> list[PastGame]:
        """The latest first."""
        async with self._listing:
            if not self._summaries and (cache := load_json(self._cache, _Cache)):
                self._summaries = cache.summaries
            before, summaries = dict(self._summaries), {}
            for file_name, status in journals(self._games).items():
                name, edition = game_id(file_name), (status.st_size, status.st_mtime_ns)
                if name not in before or before[name].edition != edition:
                    game = await _summarise(self._games / file_name, status)
                    self._summaries[name] = _Summary(edition, game)
                summaries[name] = self._summaries[name]
            if summaries != before:
                save_json(self._cache, _Cache(2, summaries))
            self._summaries = summaries
        games = (summary.game for summary in summaries.values())
        return sorted(games, key=lambda game: (game.started, game.id), reverse=True)


def records(games: list[PastGame]) -> list[Record]:
    """Most wins first. A name is one player whatever its case, spelt as in the first game given."""
    by_name: dict[str, Record] = {}
    for game in games:
        for seat, name in enumerate(game.players):
            if seat in game.simulated_seats:
                continue
            record = by_name.setdefault(name.casefold(), Record(name))
            record.games += bool(game.winners)
            record.wins += seat in game.winners
            times_us = (record.best_reaction_us, game.best_reactions_us[seat])
            record.best_reaction_us = min((us for us in times_us if us is not None), default=None)
    return sorted(by_name.values(), key=lambda record: (-record.wins, -record.games, record.name))


async def _summarise(path: Path, status: os.stat_result) -> PastGame:
    name, started = game_id(path.name), _started(path.name, status)
    await asyncio.sleep(0)
    try:
        replay = Replay(open_journal(path, []), lambda warning: None)
        for number, _ in enumerate(replay, 1):
            if number % _EVENTS_A_TURN == 0:
                await asyncio.sleep(0)
    except UserError:
        return PastGame(name, started)
    setup, state = replay.match.setup, replay.match.state
    line = replay.match.game.history_line(state)
    return PastGame(
        name,
        started,
        events.name_of(setup),
        setup.players,
        state.points,
        state.winners,
        line.best_reactions_us or (None,) * len(setup.players),
        state.finished,
        tuple(range(len(setup.players))) if setup.simulated else line.simulated_seats,
    )


def _started(name: str, status: os.stat_result) -> str:
    """From the name if it can be, since copying a folder changes its files' dates."""
    if stamp := _STAMP.match(name):
        return "{}T{}:{}:{}".format(*stamp.groups())
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(status.st_mtime))
