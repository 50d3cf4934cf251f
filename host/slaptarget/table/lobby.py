"""Who is playing, where they sit and what they have chosen. Remembered between evenings."""

import copy
from itertools import count, islice
from typing import Any, Literal

from msgspec import UNSET, convert, defstruct
from msgspec.structs import asdict, fields

from slaptarget.errors import Rejected
from slaptarget.games import events
from slaptarget.games.choices import MOST_PLAYERS, Choices, Player, suggested_teams
from slaptarget.games.listing import GAMES
from slaptarget.messages import Phrase, words
from slaptarget.table import commands
from slaptarget.table.commands import clean_name

_FEWEST_FOR_TEAMS = 4
_TABLE_WITH_OPPONENTS = 3


# As the view has it: the table's fields and every game's, side by side. `lobby.json` adds the ages.
FlatLobby: Any = defstruct(
    "Lobby",
    [
        ("format", Literal[1], 1),
        *(
            (one.name, one.type, [] if one.name == "players" else one.default)
            for one in (*fields(Choices), *commands.GAMES_OPTIONS)
            if one.name not in ("options_by_game", "ages")
        ),
    ],
)


class Lobby(Choices):
    def __post_init__(self) -> None:
        commands.check_game(self.game)
        for name, game in GAMES.items():
            self.options_by_game.setdefault(name, game.options())
        if len(self.teams) > 1 and len(self.players) >= _FEWEST_FOR_TEAMS:
            # The first release stored no flag.
            self.teams_by_hand |= self.teams != suggested_teams(len(self.players))

    @classmethod
    def from_flat(cls, flat: dict[str, Any]) -> "Lobby":
        """Raises `msgspec.ValidationError`."""
        values = asdict(convert(flat, FlatLobby))
        lobby = convert(values | {"ages": flat.get("ages", {})}, cls)
        lobby.options_by_game = {
            name: convert(values, game.options) for name, game in GAMES.items()
        }
        return lobby

    def flat(self) -> FlatLobby:
        values = asdict(self)
        del values["ages"]
        for options in values.pop("options_by_game").values():
            values |= asdict(options)
        return FlatLobby(**values)

    def stored(self) -> dict[str, Any]:
        return asdict(self.flat()) | {"ages": self.ages}

    @property
    def claiming(self) -> Player | None:
        """Who gets the next free seat that is slapped."""
        unseated = (player for player in self.players if player.seat is None)
        return next(unseated, None) if GAMES[self.game].needs_seats else None

    @property
    def slaps_on_phones(self) -> bool:
        return self.phones and GAMES[self.game].needs_seats

    def set_options(self, options: commands.SetOptions) -> None:
        if isinstance(options.first, str):
            self._find(options.first)
        if self.phones and options.phones is False:
            self.clear_seats()  # a phone's number says nothing of where its player sits
        for owner in (self, *self.options_by_game.values()):
            for name, value in asdict(options).items():
                if value is not UNSET and name in owner.__struct_fields__:
                    setattr(owner, name, value)

    def add(self, name: str, age: int | None = None) -> None:
        if len(self.players) == MOST_PLAYERS:
            raise Rejected("too_many_players", Phrase("table.too_many_players", most=MOST_PLAYERS))
        smallest = min(self.teams, key=len, default=())
        team = self.players[smallest[0]].team if smallest else 0
        self.players.append(Player(self._unused(name), team=team))
        self._set_age(self.players[-1], age)
        self._suggest_teams()

    def add_opponents(self) -> None:
        """Enough for a race whoever reads."""
        taken = {player.name.casefold() for player in self.players}
        names = (words(self.language).say("table.opponent", number=number) for number in count(1))
        unused = (name for name in names if name.casefold() not in taken)
        for name in islice(unused, max(_TABLE_WITH_OPPONENTS - len(self.players), 0)):
            self.add(name)
            self.players[-1].simulated = True
            self.first = name  # so that the newcomer does not sit out the first sentence
        if welcome := GAMES[self.game].welcome_opponents:
            welcome(self)

    def suggest_teams(self) -> None:
        self.teams_by_hand = False
        self._suggest_teams()

    def remove(self, name: str) -> None:
        self.players = [player for player in self.players if player.name != name]
        self.ages.pop(name, None)
        if self.first == name:
            self.first = None
        self._suggest_teams()

    def edit(self, edit: commands.EditPlayer) -> None:
        player = self._find(edit.name)
        if edit.rename is not UNSET:
            player.name = self._unused(edit.rename, but=player)
            self._set_age(player, self.ages.pop(edit.name, None))
            if self.first == edit.name:
                self.first = player.name
        if edit.age is not UNSET:
            self._set_age(player, edit.age)
        if edit.position is not UNSET:
            self.players.remove(player)
            self.players.insert(edit.position, player)
            self._suggest_teams()
        if edit.seat is not UNSET and edit.seat is not None and (sitter := self.at(edit.seat)):
            sitter.seat = player.seat
        self.teams_by_hand |= edit.team is not UNSET
        for name in ("seat", "team", "head_start_ms", "read_for"):
            if (value := getattr(edit, name)) is not UNSET:
                setattr(player, name, value)

    def at(self, seat: int) -> Player | None:
        return next((player for player in self.players if player.seat == seat), None)

    def claim(self, seat: int) -> None:
        if (player := self.claiming) and not self.at(seat):
            player.seat = seat

    def clear_seats(self) -> None:
        for player in self.players:
            player.seat = None

    def seat_everyone(self, seats: int) -> None:
        """Gives the free seats, in order, to those who have claimed none."""
        for player in self.players:
            if player.seat is not None and player.seat >= seats:
                player.seat = None
        for seat in range(seats):
            self.claim(seat)
        self.players.sort(key=lambda player: player.seat or 0)
        self._suggest_teams()

    def table_of(self, setup: events.Start) -> "Lobby":
        """A lobby for the table of a saved game, so that a rematch is the same again."""
        table = copy.deepcopy(self)
        table.players = [Player(name) for name in setup.players]
        table.suggest_teams()
        table.game, table.first, table.phones = events.name_of(setup), None, setup.phones
        GAMES[table.game].adopt(table, setup)
        return table

    def learn_from(self, table: "Lobby") -> None:
        """Fills in what has not been typed from a table that has just played."""
        if not self.players:
            for name, value in asdict(copy.deepcopy(table)).items():
                setattr(self, name, value)
        seats = {player.name: player.seat for player in table.players}
        for player in self.players:
            seat = seats.get(player.name)
            if player.seat is None and seat is not None and not self.at(seat):
                player.seat = seat

    def _set_age(self, player: Player, age: int | None) -> None:
        self.ages.pop(player.name, None)
        if age is not None:
            self.ages[player.name] = age

    def _find(self, name: str) -> Player:
        for player in self.players:
            if player.name == name:
                return player
        raise Rejected("no_such_player", Phrase("table.no_such_player"))

    def _unused(self, typed: str, but: Player | None = None) -> str:
        name = clean_name(typed)
        if any(p.name.casefold() == name.casefold() for p in self.players if p is not but):
            raise Rejected("name_taken", Phrase("table.name_taken", name=name))
        return name

    def _suggest_teams(self) -> None:
        if len(self.players) >= _FEWEST_FOR_TEAMS and not self.teams_by_hand:
            self.set_teams(suggested_teams(len(self.players)))
