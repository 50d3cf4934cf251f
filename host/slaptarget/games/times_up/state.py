"""A game of Time's Up! at one moment. Cards are numbers, whether or not their words are known."""

from msgspec import Struct

from slaptarget.games.times_up.events import TimesUpStart

ROUNDS = 3
TURN_US = 40_000_000
WARNING_US = 10_000_000


class Turn(Struct, frozen=True, gc=False):
    ends_us: int
    found: tuple[int, ...] = ()
    face_down: tuple[int, ...] = ()
    warned: bool = False


class TimesUpState(Struct, frozen=True, gc=False):
    setup: TimesUpStart
    draw: tuple[int, ...]  # the card in the speaker's hand comes first
    scores: tuple[tuple[int, ...], ...]  # by round, then by seat
    round: int = 1
    turns_played: int = 0
    running: Turn | None = None
    winners: tuple[int, ...] = ()
    ended_early: bool = False
    read_out: tuple[str, ...] = ()  # the last round's words, until the next turn starts
    last_turn: "TimesUpState | None" = None  # as it ended; what a correction starts from

    @property
    def finished(self) -> bool:
        return self.ended_early or bool(self.winners)

    @property
    def speaker(self) -> int:
        return speaker(self.setup, self.turns_played)

    @property
    def turn(self) -> int | None:
        return None if self.finished else self.speaker

    @property
    def guessers(self) -> tuple[int, ...]:
        speaking = self.speaker
        if self.setup.neighbours:
            return ((speaking + 1) % len(self.setup.players),)
        team = next(team for team in self.setup.teams if speaking in team)
        return tuple(seat for seat in team if seat != speaking)

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(map(sum, zip(*self.scores, strict=True)))

    @property
    def may_pass(self) -> bool:
        return not (self.setup.no_pass and self.round == 1)

    @property
    def word(self) -> str | None:
        """The secret in the speaker's hand. None between turns, and with printed cards."""
        return self.setup.words[self.draw[0]] if self.running and self.setup.words else None


def speaker(setup: TimesUpStart, turns_played: int) -> int:
    """Teams, and each team's members, speak in the order they are met going left."""
    seats = len(setup.players)
    if setup.neighbours:
        return (setup.first + 2 * turns_played) % seats
    teams = sorted(sorted((seat - setup.first) % seats for seat in team) for team in setup.teams)
    lap, place = divmod(turns_played, len(teams))
    team = teams[place]
    return (setup.first + team[lap % len(team)]) % seats
