"""Simulated players play a whole game through the firmware, the link and the rules."""

import time
from collections import deque
from random import Random

from msgspec.structs import replace

from slap_protocol.reports import Arrival, Heartbeat, Hit, Release
from slaptarget.bots import bot_for
from slaptarget.cards import Language
from slaptarget.errors import UserError
from slaptarget.games import events
from slaptarget.games.announcements import Narration
from slaptarget.games.interface import Deal
from slaptarget.games.listing import GAMES
from slaptarget.games.match import Match
from slaptarget.link.connection import Connection, connect
from slaptarget.recordings.pad_log import Note
from slaptarget.table.lobby import Lobby
from slaptarget.table.referee import Referee, Sink
from slaptarget.virtual.orders import Build, RunUntil
from slaptarget.virtual.process import START_S, VirtualTarget
from slaptarget.virtual.world import START_US

_NAMES = (
    "Ana", "Ben", "Chloé", "Dmitri", "Éloïse", "Farid",
    "Gaëlle", "Hugo", "Inès", "Jules", "Kenza", "Léo",
)  # fmt: skip
_GLANCE_US = 250_000  # how often idle players look at the game
# The target runs this far past the referee, so that its watermark is sure to have caught up.
_AHEAD_US = 400_000
_REACH_US = _AHEAD_US + 100_000  # the soonest that a new hand can land
_START_UP_US = START_US + 1_000_000
_Timed = Heartbeat | Hit | Release | Arrival


def demo_setup(
    game: str, seats: int, seed: int, language: Language, style: events.Style = "pads"
) -> events.Start:
    fewest, most = GAMES[game].start_line.player_limits
    if not fewest <= seats <= most:
        raise UserError(f"--seats is {seats}, and {game} is for {fewest} to {most} players")
    lobby = Lobby.from_flat({"game": game, "language": language, "style": style})
    for name in _NAMES[:seats]:
        lobby.add(name)
    setup = GAMES[game].deal(Deal(lobby, Random(seed).randrange(seats), seed))
    assert isinstance(setup, events.Start)  # printed cards need no removal
    return replace(setup, simulated=True)


def play_demo(
    match: Match,
    sink: Sink,
    paced: bool,
    room: str = "earthed",
    centre: bool = False,
    note: Note = lambda entry: None,
) -> None:
    referee = Referee(match, sink, has_target=True, note=note, has_centre=centre)
    with VirtualTarget(Build(match.setup.seed, stepped=True, room=room, centre=centre)) as target:
        target.order(RunUntil(_START_UP_US))
        with connect(target.url, timeout_s=START_S) as connection:
            stepper = _Stepper(target, connection, referee, paced)
            bot = bot_for(match.setup, target.order, plays_everyone=True)
            while not match.state.finished:
                if isinstance(match.last_said[-1], Narration):
                    referee.end_narration(host_ns=0)
                bot.follow(match.state, stepper.now_us + _REACH_US)
                stepper.run_until(max(bot.busy_until_us - _REACH_US, stepper.now_us + _GLANCE_US))


class _Stepper:
    """Steps a target that has run to `_START_UP_US`, so that the same hands give the same game."""

    def __init__(
        self, target: VirtualTarget, connection: Connection, referee: Referee, paced: bool
    ) -> None:
        self.now_us = _START_UP_US
        self._target = target
        self._connection = connection
        self._referee = referee
        self._wall_offset_s = time.monotonic() - self.now_us / 1e6 if paced else None
        self._reports: deque[_Timed] = deque()
        self.run_until(self.now_us, listen=False)

    def run_until(self, device_us: int, listen: bool = True) -> None:
        self._target.order(RunUntil(device_us + _AHEAD_US))
        while not self._reports or self._reports[0].device_us <= device_us:
            if not self._reports:
                reports = self._connection.read()
                self._reports += [r for r in reports if isinstance(r, _Timed)]
            elif listen:
                self._deliver(self._reports.popleft())
            else:
                self._reports.popleft()
        # When the heartbeats come depends on the link's timing. This one always comes now.
        self._deliver(Heartbeat(device_us, 0, 0, ()))
        self.now_us = device_us

    def _deliver(self, report: _Timed) -> None:
        if self._wall_offset_s is not None:
            time.sleep(max(report.device_us / 1e6 + self._wall_offset_s - time.monotonic(), 0))
        self._referee.on_report(report, host_ns=0)
