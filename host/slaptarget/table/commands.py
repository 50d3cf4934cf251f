"""What a page may ask for. docs/api.md lists these."""

import unicodedata
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from slaptarget.cards import Language
from slaptarget.errors import Rejected
from slaptarget.games import events
from slaptarget.games.choices import Age
from slaptarget.games.listing import GAMES, any_event
from slaptarget.messages import Phrase
from slaptarget.text import is_invisible, printable

MAX_BYTES = 4096
MAX_NAME_LENGTH = 24

_Pad = Annotated[int, Meta(ge=0, le=15)]
_Us = events.Microseconds


class _Command(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    pass


class Stepped(_Command, frozen=True):
    """Obeyed only while the view's `step` is still the one on the sender's screen."""

    step: str


class SetOptions(_Command, frozen=True, tag="options"):
    """As it is parsed, it also has the fields of every game's own options."""

    game: str | UnsetType = UNSET
    digital: bool | UnsetType = UNSET
    phones: bool | UnsetType = UNSET
    only_ours: bool | UnsetType = UNSET
    language: Language | UnsetType = UNSET
    first: str | UnsetType | None = UNSET

    def __post_init__(self) -> None:
        if self.game is not UNSET:
            check_game(self.game)


class AddPlayer(_Command, frozen=True, tag="add_player"):
    name: str
    age: Age | None = None


class EditPlayer(_Command, frozen=True, tag="edit_player"):
    name: str
    rename: str | UnsetType = UNSET
    position: Annotated[int, Meta(ge=0, le=11)] | UnsetType = UNSET
    seat: Annotated[int, Meta(ge=0, le=7)] | UnsetType | None = UNSET
    team: Annotated[int, Meta(ge=0, le=5)] | UnsetType = UNSET
    head_start_ms: events.HeadStart | UnsetType = UNSET
    read_for: bool | UnsetType = UNSET
    age: Age | UnsetType | None = UNSET


class RemovePlayer(_Command, frozen=True, tag="remove_player"):
    name: str


class ClearSeats(_Command, frozen=True, tag="clear_seats"):
    pass


class SuggestTeams(_Command, frozen=True, tag="suggest_teams"):
    pass


class AddOpponents(_Command, frozen=True, tag="add_opponents"):
    """Simulated players, on the virtual target."""


class UseBuiltinDeck(_Command, frozen=True, tag="builtin_deck"):
    """Drops the files that were loaded for the chosen game."""


class StartGame(Stepped, frozen=True, tag="start"):
    """From the lobby, or from the podium for a rematch."""


class ResumeGame(Stepped, frozen=True, tag="resume_game"):
    pass


class ToLobby(Stepped, frozen=True, tag="lobby"):
    pass


class RemoveWords(Stepped, frozen=True, tag="remove_words"):
    positions: frozenset[int]


class SkipRemoval(Stepped, frozen=True, tag="skip_removal"):
    pass


class DrawLots(Stepped, frozen=True, tag="draw_lots"):
    pass


class Decide(Stepped, frozen=True, tag="event"):
    """A line of a recording, without its time."""

    event: dict[str, Any]
    # How many of the sender's own taps came before this one without its view showing them yet.
    after: Annotated[int, Meta(ge=0, le=100)] | None = None

    def as_event(self, seats: int) -> events.Event:
        try:
            event: events.Event = msgspec.convert({**self.event, "t_us": 0}, any_event())
            event.check_seats(seats)
        except (ValueError, msgspec.ValidationError) as error:
            raise Rejected("malformed", str(error)[:200]) from None
        if isinstance(event, events.Hit | events.Wait | events.Verdict):
            raise Rejected("malformed", f"a page cannot send `{events.name_of(event)}`")
        return event


class Ready(_Command, frozen=True, tag="ready"):
    """Asks for the secret that the view names. Null hides it again."""

    key: str | None
    # The sender's own name for itself, the same when it reconnects. It will then send `Shown`.
    phone: str | None = None
    again: bool = False  # nobody has tapped: this phone had it before its link was lost
    take_over: bool = False  # someone has confirmed taking it from another phone


class Shown(_Command, frozen=True, tag="shown"):
    """The secret of this step's view is on the sender's screen."""

    step: str


class Claim(_Command, frozen=True, tag="claim"):
    """The sender is this player's own phone, or with null, nobody's."""

    name: str | None


class Touches(_Command, frozen=True, tag="touches"):
    """A player's phone answers a ping, with times on its own clock."""

    ping: _Us
    now_us: _Us
    touches: tuple[tuple[_Us, bool, bool], ...] = ()  # when, the right button or not, down or up


class PlayWithout(_Command, frozen=True, tag="play_without"):
    """Goes on without these players' phones, which are silent."""

    names: frozenset[str]


class Deciding(_Command, frozen=True, tag="deciding"):
    """A display is being used as a controller, or no longer is."""

    open: bool


class OfferVoice(_Command, frozen=True, tag="voice"):
    can_speak: bool


class Spoken(_Command, frozen=True, tag="spoken"):
    caption: int


class SetLan(_Command, frozen=True, tag="lan"):
    open: bool


class UseVirtualTarget(_Command, frozen=True, tag="virtual"):
    pass


class MoveHands(_Command, frozen=True, tag="pads"):
    """Hands on the virtual target. Those in one command land together."""

    pads: Annotated[tuple[_Pad, ...], Meta(max_length=16)]
    down: bool


class Calibrate(_Command, frozen=True, tag="calibrate"):
    action: Literal["open", "begin", "again", "skip", "save", "retry", "close"]
    turn: int | None = None


class SetUp(_Command, frozen=True, tag="setup"):
    action: str  # "open", "close", or an answer that is on offer at this `turn`
    turn: int = 0


LobbyCommand = (
    SetOptions | AddPlayer | EditPlayer | RemovePlayer
    | ClearSeats | SuggestTeams | AddOpponents
)  # fmt: skip
StepCommand = StartGame | ResumeGame | ToLobby | RemoveWords | SkipRemoval | DrawLots | Decide
Command = (
    LobbyCommand | StepCommand | UseBuiltinDeck
    | Ready | Shown | Claim | Touches | PlayWithout
    | Deciding | OfferVoice | Spoken | SetLan | UseVirtualTarget | MoveHands | Calibrate | SetUp
)  # fmt: skip

GAMES_OPTIONS = [field for game in GAMES.values() for field in msgspec.structs.fields(game.options)]
_SetAnyOptions = msgspec.defstruct(
    "SetOptions",
    [(field.name, field.type | UnsetType, UNSET) for field in GAMES_OPTIONS],
    bases=(SetOptions,),
    tag="options",
)
_DECODER: msgspec.json.Decoder[Command] = msgspec.json.Decoder(
    reduce(or_, (_SetAnyOptions if kind is SetOptions else kind for kind in get_args(Command)))
)


def parse(message: str | bytes) -> Command:
    if len(message) > MAX_BYTES:
        raise Rejected("malformed", f"a command is at most {MAX_BYTES} bytes")
    try:
        return _DECODER.decode(message)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Rejected("malformed", str(error)[:200]) from None


def check_game(name: str) -> None:
    if name not in GAMES:
        raise ValueError(f"no such game: {name}")


def clean_name(typed: str) -> str:
    name = printable(unicodedata.normalize("NFC", " ".join(typed.split())))
    if is_invisible(name) or len(name) > MAX_NAME_LENGTH:
        raise Rejected("bad_name", Phrase("table.bad_name", most=MAX_NAME_LENGTH))
    return name
