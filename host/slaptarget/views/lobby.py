"""The lobby and the target's state."""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from slap_firmware import VERSION
from slap_protocol import codes
from slaptarget.errors import Rejected
from slaptarget.games.events import Style, name_of
from slaptarget.games.listing import GAMES
from slaptarget.messages import words
from slaptarget.table.lobby import FlatLobby
from slaptarget.table.session import Session
from slaptarget.table.target_status import TargetStatus


class Message(Struct):
    """`text` is in the table's language."""

    code: str
    text: str


class FaultyPad(Struct):
    pad: int
    health: str


class TargetView(Struct):
    state: Literal["searching", "connected", "lost"]
    virtual: bool = False
    port: str | None = None
    problem: str | None = None
    seats: int = 0
    scanner: str | None = None
    scan_period_us: int | None = None
    faulty_pads: tuple[FaultyPad, ...] = ()
    centre: bool = False
    held_pads: tuple[int, ...] = ()  # down for longer than play explains
    noisy_under_hands: bool = False
    phones: bool = False  # the players' phones stand for it
    outdated: bool = False  # its firmware is older than this program's


class PracticeSlap(Struct):
    seat: int  # on the disc
    answer: bool
    after_first_us: int
    tied_with_previous: bool
    id: int


class OwnDeck(Struct):
    """The family's cards for the chosen game, typed or from files."""

    name: str
    items: int
    notes: tuple[str, ...]
    problem: str | None = None  # why it cannot be played


class SavedGameView(Struct):
    game: str
    players: tuple[str, ...]
    points: tuple[int, ...]
    finished: bool


class LobbyView(Struct):
    options: FlatLobby
    fewest_players: int
    most_players: int
    claiming: str | None
    practice: list[PracticeSlap]
    own_deck: OwnDeck | None
    saved_game: SavedGameView | None
    problem: Message | None  # why the game cannot start
    style: Style = "pads"
    first_run: bool = False
    offers_opponents: bool = False


def target_view(session: Session) -> TargetView:
    target, language = session.target, session.lobby.language
    if target is session.phones:
        return TargetView("connected" if target.hello else "lost", seats=target.seats, phones=True)
    if target.hello is None:
        return TargetView(
            "lost" if target.ever_connected else "searching",
            target.virtual,
            problem=words(language).of(target.problem) if target.problem else None,
        )
    scanners = dict(enumerate(codes.SCANNER_NAMES))
    return TargetView(
        "connected",
        target.virtual,
        port=target.port,
        seats=target.seats,
        scanner=scanners.get(target.hello.scanner),
        scan_period_us=target.hello.scan_period_us,
        faulty_pads=tuple(FaultyPad(pad, health) for pad, health in target.faulty_pads),
        centre=target.has_centre,
        held_pads=target.held_pads,
        noisy_under_hands=target.noisy_under_hands,
        outdated=target.hello.firmware < VERSION,
    )


def lobby_view(session: Session) -> LobbyView:
    lobby, ours = session.lobby, session.dealer.cards_for(session.lobby)
    problem = too_small = session.dealer.deck_problem(lobby)
    try:
        session.dealer.check(lobby, session.target)
    except Rejected as rejection:
        problem = rejection
    own_deck, in_words = None, words(lobby.language).of
    if ours:
        name = ours.file_names or words(lobby.language).say("deck.ours")
        notes = tuple(note for deck in ours.files.values() for note in deck.notes)
        own_deck = OwnDeck(name, len(ours), notes, in_words(too_small) if too_small else None)
    options, saved = lobby.flat(), None
    if session.saved:
        setup, state = session.saved.match.setup, session.saved.match.state
        saved = SavedGameView(name_of(setup), setup.players, state.points, state.finished)
    return LobbyView(
        options,
        *GAMES[lobby.game].start_line.player_limits,
        claiming=lobby.claiming.name if lobby.claiming else None,
        practice=_practice(session.target),
        own_deck=own_deck,
        saved_game=saved,
        problem=Message(problem.code, in_words(problem)) if problem else None,
        style="pads" if lobby.phones else options.style or "pads",
        first_run=session.is_first_run,
        offers_opponents=session.offers_opponents,
    )


def _practice(target: TargetStatus) -> list[PracticeSlap]:
    slaps = target.last_slaps
    ties = [
        b.device_us - a.device_us <= a.uncertainty_us + b.uncertainty_us for a, b in pairwise(slaps)
    ]
    return [
        PracticeSlap(
            seat=slap.pad // 2,
            answer=bool(slap.pad % 2),
            after_first_us=slap.device_us - slaps[0].device_us,
            tied_with_previous=tie,
            id=slap.device_us,
        )
        for slap, tie in zip(slaps, [False, *ties], strict=False)
    ]
