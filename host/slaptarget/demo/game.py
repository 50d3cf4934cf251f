"""Sets up a demo game and plays it to the end."""

from random import Random

from msgspec.structs import replace

from slaptarget.bots import bot_for
from slaptarget.cards import Language
from slaptarget.demo.rig import REACH_US, START_UP_US, Rig
from slaptarget.errors import UserError
from slaptarget.games import events
from slaptarget.games.announcements import Narration
from slaptarget.games.interface import Deal
from slaptarget.games.listing import GAMES
from slaptarget.games.match import Match
from slaptarget.link.connection import connect
from slaptarget.table.lobby import Lobby
from slaptarget.table.logging_referee import LoggingReferee, Note
from slaptarget.table.referee import Sink
from slaptarget.virtual.orders import Build, RunUntil
from slaptarget.virtual.process import START_S, VirtualTarget

_NAMES = (
    "Ana", "Ben", "Chloé", "Dmitri", "Éloïse", "Farid",
    "Gaëlle", "Hugo", "Inès", "Jules", "Kenza", "Léo",
)  # fmt: skip
_GLANCE_US = 250_000  # how often idle players look at the game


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
    referee = LoggingReferee(match, sink, has_target=True, note=note, has_centre=centre)
    with VirtualTarget(Build(match.setup.seed, stepped=True, room=room, centre=centre)) as target:
        target.order(RunUntil(START_UP_US))
        with connect(target.url, timeout_s=START_S) as connection:
            rig = Rig(target, connection, referee, paced)
            bot = bot_for(match.setup, target.order, plays_everyone=True)
            while not match.state.finished:
                if isinstance(match.last_said[-1], Narration):
                    referee.end_narration(host_ns=0)
                bot.follow(match.state, rig.now_us + REACH_US)
                rig.run_until(max(bot.busy_until_us - REACH_US, rig.now_us + _GLANCE_US))
