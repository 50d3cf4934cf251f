"""Who is playing and what they have chosen: what a game is dealt from."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from slaptarget.games.events import HeadStart
from slaptarget.messages import Language

MOST_PLAYERS = 12
_TEAMS_FOR_PLAYERS = {4: 2, 5: 2, 6: 3, 7: 3, 8: 4, 9: 3, 10: 4, 11: 4, 12: 4}

Age = Annotated[int, Meta(ge=1, le=120)]


class Player(Struct):
    name: str
    seat: Annotated[int, Meta(ge=0, le=7)] | None = None  # on the disc, in a game that needs seats
    team: int = 0
    head_start_ms: HeadStart = 0
    read_for: bool = False
    simulated: bool = False


class Choices(Struct):
    """`players` is the order round the table, going left."""

    game: str = "declic"
    digital: bool = False
    only_ours: bool = False  # no built-in cards, in a game for which the family has some
    phones: bool = False  # each player has their own, and there is no target
    language: Language = "en"
    players: Annotated[list[Player], Meta(max_length=MOST_PLAYERS)] = field(default_factory=list)
    first: str | None = None  # a name; with none, lots are drawn
    teams_by_hand: bool = False
    options_by_game: dict[str, Any] = field(default_factory=dict)
    # By name, of those who gave one. Apart from `players`, which every screen is shown.
    ages: dict[str, Age] = field(default_factory=dict)

    @property
    def youngest_age(self) -> int | None:
        return min((self.ages[p.name] for p in self.players if p.name in self.ages), default=None)

    @property
    def options(self) -> Any:
        """The chosen game's own, of the type that its `Game.options` names."""
        return self.options_by_game[self.game]

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        return tuple(
            tuple(seat for seat, player in enumerate(self.players) if player.team == team)
            for team in sorted({player.team for player in self.players})
        )

    def set_teams(self, teams: tuple[tuple[int, ...], ...]) -> None:
        for team, seats in enumerate(teams):
            for seat in seats:
                self.players[seat].team = team


def suggested_teams(players: int) -> tuple[tuple[int, ...], ...]:
    """Team-mates are spread round the table, and no two sit side by side if that can be avoided."""
    count = _TEAMS_FOR_PLAYERS[players]
    team_of = [seat % count for seat in range(players)]
    if count > 2 and team_of[-1] == team_of[0]:
        team_of[-1] = 1
    return tuple(
        tuple(seat for seat in range(players) if team_of[seat] == team) for team in range(count)
    )
