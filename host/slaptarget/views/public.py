"""The public view, as `/api/state` and `/ws` give it."""

from itertools import filterfalse
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slaptarget.announce.voice import Caption, Speaker
from slaptarget.cards import Language
from slaptarget.games.interface import DARK, WHITE, Light
from slaptarget.games.match import Match
from slaptarget.messages import words
from slaptarget.table.session import Session
from slaptarget.table.states import Aside, InLobby, Playing, Removing
from slaptarget.views.lobby import LobbyView, Message, TargetView, lobby_view, target_view
from slaptarget.views.secret import SecretOffer, current_secret


class RemovalView(Struct):
    players: tuple[str, ...]
    seat: int
    count: int


class PlaybackView(Struct):
    """Where a replay has got to."""

    state: Literal["playing", "paused", "ended"]
    percent: int
    can_close: bool  # it was started from the lobby, and closing it goes back there


class PublicView(Struct):
    screen: Literal["lobby", "removal", "game", "calibration", "setup"]
    step: str
    language: Language
    target: TargetView
    lobby: LobbyView | None = None
    removal: RemovalView | None = None
    game: Struct | None = None
    calibration: Struct | None = None
    paused: Literal["table", "target_lost", "phone"] | None = None
    can_undo: bool = False
    hands_off: bool = False  # the next reading waits until every pad is clear
    rematch_armed: bool = False
    secret: SecretOffer | None = None
    replay: bool = False
    hands_up: tuple[int, ...] = ()  # in a pile, the pads that lack a resting hand
    first_game: bool = False  # since the daemon started
    lights: tuple[Light, ...] = ()  # stretched evenly round the disc, from seat 0
    playback: PlaybackView | None = None
    missing_phones: tuple[str, ...] = ()  # the players who have none of their own, or a silent one
    on_phones: bool = False
    setup: Struct | None = None
    warnings: tuple[Message, ...] = ()
    # The table does not know the rest, which the daemon supplies.
    run: str = ""  # new each time the daemon starts, as captions' ids begin again
    captions: tuple[Caption, ...] = ()
    speaker: Speaker = "nobody"
    controllers: int = 0
    lan: bool = False
    photo_finish: str | None = None  # the picture's address


def match_view(
    match: Match, t_us: int, step: str, language: Language, target: TargetView
) -> PublicView:
    view = PublicView("game", step, language, target, can_undo=match.can_undo)
    view.game = match.game.view(match.state, t_us, match.last_said)
    if pause := match.pause:
        view.paused = (
            "target_lost" if pause.target_lost else "phone" if pause.for_phone else "table"
        )
    return view


def session_view(session: Session, secret_is_held: bool = False) -> PublicView:
    language, seats = session.lobby.language, session.target.seats
    common = (session.step, language, target_view(session))
    match state := session.state:
        case InLobby():
            view = PublicView("lobby", *common, lobby=lobby_view(session))
            view.lights = tuple(WHITE if session.lobby.at(seat) else DARK for seat in range(seats))
        case Aside(mode, flow):
            if isinstance(shown := flow.view(), PublicView):  # a replay, which looks like a game
                return shown
            fields = {"screen": mode, mode: shown, "lobby": lobby_view(session)}
            view = replace(PublicView("lobby", *common), **fields)
        case Removing(removal):
            view = PublicView("removal", *common, can_undo=True)
            view.removal = RemovalView(removal.setup.players, removal.seat, removal.count)
        case Playing(referee):
            gestures = referee.gestures
            view = match_view(referee.match, referee.clock.t_us, *common)
            view.can_undo |= state.came_from is not None
            view.hands_off, view.hands_up = gestures.waiting_for_clear_pads, gestures.hands_up
            held_pads = filterfalse(gestures.may_stay_down, view.target.held_pads)
            view.target.held_pads = tuple(held_pads)
            view.rematch_armed = session.rematch_armed and session.target.hello is not None
            view.lights = tuple(referee.match.game.lights(view.game, seats, view.hands_up))
    view.missing_phones, view.on_phones = session.phones.missing, session.table.phones
    view.first_game = session.games_begun <= 1
    if secret := current_secret(session, secret_is_held):
        view.secret = secret[0]
    troubles = [
        *(("last_game", text) for text in session.warnings),
        *session.storage.warnings.items(),
    ]
    view.warnings = tuple(Message(code, words(language).of(text)) for code, text in troubles)
    return view
