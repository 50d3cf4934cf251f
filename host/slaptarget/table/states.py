"""What a table can be doing, and every move from one of those states to another.

    lobby --start--> removal --remove--> game <--decide--> podium --start--> (a rematch)
      '--open--> calibration, setup, replay

- Only `edit` changes the lobby as it was typed. A resumed game brings a table of its own.
- `back` takes a start back, to where it was made, until something has been played.
- `leave` ends nothing: an unfinished game stays on offer.

To add a flow beside the lobby, write a `Flow`, and give it a `Mode` and a row in `MOVES`.
"""

from dataclasses import dataclass
from typing import Literal, Protocol

from msgspec import Struct

from slap_protocol.reports import Report
from slaptarget.games.removal import Removal
from slaptarget.recordings.journal import Journal, SavedGame
from slaptarget.table.lobby import Lobby
from slaptarget.table.referee import Referee

Mode = Literal["lobby", "removal", "game", "podium", "calibration", "setup", "replay", "show"]
Move = Literal["edit", "open", "start", "resume", "remove", "decide", "back", "leave"]

_BETWEEN_GAMES: dict[Move, set[Mode]] = {
    "edit": set(),  # the players, the options, the decks and the saved games
    "open": {"calibration", "setup", "replay", "show"},
    "start": {"removal", "game"},
    "resume": {"game", "podium"},
    "leave": {"lobby"},
}

# For each mode, the moves that it allows and where they can lead.
MOVES: dict[Mode, dict[Move, set[Mode]]] = {
    "lobby": _BETWEEN_GAMES,
    "calibration": _BETWEEN_GAMES,
    "replay": _BETWEEN_GAMES,
    "show": {},  # `slaptarget replay --show`, which does nothing else
    "setup": {"edit": set(), "leave": {"lobby"}},
    "removal": {"remove": {"game"}, "back": {"lobby", "podium"}, "leave": {"lobby"}},
    "game": {"decide": {"podium"}, "back": {"lobby", "removal", "podium"}, "leave": {"lobby"}},
    "podium": {"decide": {"game"}, "start": {"removal", "game"}, "leave": {"lobby"}},
}


class Flow(Protocol):
    """Something that takes the screens between games. The pads claim no seat meanwhile."""

    def on_report(self, report: Report) -> None: ...

    def tick(self, host_ns: int) -> None:
        """Called about every 100 ms, and the view is then made again."""

    def view(self) -> Struct: ...


@dataclass
class InLobby:
    mode: Mode = "lobby"


@dataclass
class Aside:
    mode: Mode
    flow: Flow


@dataclass
class Removing:
    removal: Removal
    table: Lobby
    came_from: "State"
    mode: Mode = "removal"


@dataclass
class Playing:
    referee: Referee
    journal: Journal
    table: Lobby  # what a rematch is dealt from
    came_from: "State | None" = None  # while its start can be taken back
    is_new: bool = False  # and not resumed
    is_played: bool = False  # and not just an old result on show
    needs_no_phone: bool = False  # a script plays it

    @property
    def mode(self) -> Mode:
        return "podium" if self.referee.match.state.finished else "game"

    @property
    def is_empty(self) -> bool:
        """Nothing of it is worth a place among the past games."""
        return self.is_new and not self.referee.match.can_undo

    @property
    def saved(self) -> SavedGame:
        return SavedGame(self.journal.path, self.referee.match, torn=False)


State = InLobby | Aside | Removing | Playing
