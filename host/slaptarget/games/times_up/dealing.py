"""From the lobby's choices to the start of a game of Time's Up!, and back."""

from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slaptarget.errors import Rejected
from slaptarget.games.choices import Choices
from slaptarget.games.interface import Deal
from slaptarget.games.removal import Removal
from slaptarget.games.times_up.events import TimesUpStart
from slaptarget.messages import Phrase

DeckSize = Literal[30, 40, 50]


class TimesUpOptions(Struct):
    deck_size: DeckSize = 30
    colour: Literal["blue", "yellow"] = "blue"
    removal: Literal[0, 2, 4] = 2  # words that each player strikes out
    no_pass: bool = False
    neighbours: bool = False  # it applies only to 5 or 7 players

    def words_needed(self, players: int) -> int:
        return self.deck_size + self.removal * players


def check(choices: Choices) -> None:
    teams = choices.teams
    if not _plays_neighbours(choices) and (len(teams) < 2 or min(map(len, teams)) < 2):
        raise Rejected("bad_teams", Phrase("table.bad_teams"))


def deal(given: Deal) -> TimesUpStart | Removal:
    choices = given.choices
    options: TimesUpOptions = choices.options
    setup = TimesUpStart(
        **given.common,
        deck_size=options.deck_size,
        teams=() if _plays_neighbours(choices) else choices.teams,
        neighbours=_plays_neighbours(choices),
        no_pass=options.no_pass,
    )
    if not choices.digital:
        return setup
    count = options.words_needed(len(choices.players))
    drawn = given.stock.draw(count, Random(given.seed), half=int(options.colour == "yellow"))
    words = tuple(word.text for word in drawn)
    return (
        Removal(setup, words, options.removal) if options.removal else replace(setup, words=words)
    )


def adopt(choices: Choices, setup: TimesUpStart) -> None:
    options: TimesUpOptions = choices.options
    choices.digital, options.neighbours = bool(setup.words), setup.neighbours
    options.no_pass = setup.no_pass
    suggested = choices.teams
    choices.set_teams(setup.teams)
    choices.teams_by_hand = sorted(choices.teams) != sorted(suggested)


def _plays_neighbours(choices: Choices) -> bool:
    options: TimesUpOptions = choices.options
    return options.neighbours and len(choices.players) in (5, 7)
