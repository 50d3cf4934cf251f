"""`slaptarget deck`: people's own decks."""

from collections import Counter
from functools import partial
from typing import get_args

import click

from slaptarget.cli.output import json_option, language_option, print_json, user_language, warn
from slaptarget.decks import Deck, playable, read_deck
from slaptarget.games.listing import GAMES
from slaptarget.games.times_up.dealing import DeckSize, TimesUpOptions
from slaptarget.messages import Language, Phrase, words


@click.group()
def command() -> None:
    """Check a deck of your own before a game."""


@command.command()
@click.argument("file", type=click.Path(readable=False))  # the reader words every refusal
@json_option
@language_option
def check(file: str, as_json: bool, language: Language | None) -> None:
    """Read a deck and say what it holds.

    FILE is a spreadsheet (.csv, .tsv, .xlsx) with the columns "sentence" and "answer", a list
    with a word on each line, or a file from Anki, Kahoot, Blooket, Google Forms, Moodle (GIFT,
    Aiken), Open Trivia DB or OpenTriviaQA.
    """
    deck = read_deck(file, user_language())
    if as_json:
        print_json({"kind": deck.kind, "items": deck.items})
        for note in deck.notes:
            warn(note)
    else:
        click.echo("\n".join([*describe_deck(deck, user_language()), *deck.notes]))


def describe_deck(deck: Deck, language: Language = "en") -> list[str]:
    """Lines for a terminal. They quote the first and last items, to show how the file was read."""
    say, held = words(language).say, len(playable(deck.items))
    facts = {"name": deck.name, "held": Phrase(f"deck.{deck.kind}", count=len(deck.items))}
    ends = [say("deck.first", item=deck.items[0].text), say("deck.last", item=deck.items[-1].text)]
    if deck.kind == "sentences":
        answers = [say(f"deck.answer_{item.answer}".lower()) for item in deck.items]
        tally = (
            say("deck.tally", count=n, answer=one) for one, n in Counter(answers).most_common()
        )
        facts["tally"] = ", ".join(tally)
        ends = [f"{ends[0]} [{answers[0]}]", f"{ends[1]} [{answers[-1]}]"]
        enough = [_enough_for(held, "declic", None)]
    else:
        enough = [_enough_for_times_up(held, TimesUpOptions(size)) for size in get_args(DeckSize)]
    verdicts = [f"  {line[0].upper()}{line[1:]}." for line in map(words(language).of, enough)]
    shown = [f"  {end}" for end in ends[: len(deck.items)]]
    return [say(f"deck.holds_{deck.kind}", **facts), *shown, say("deck.mixes"), *verdicts]


def _enough_for_times_up(held: int, options: TimesUpOptions) -> str:
    size, verdict = options.deck_size, _enough_for(held, "times_up", options)
    if size <= held < options.words_needed(GAMES["times_up"].start_line.player_limits[1]):
        verdict = Phrase("deck.or_skip_removal", verdict=verdict)
    return Phrase("deck.game_of", size=size, verdict=verdict)


def _enough_for(held: int, game: str, options: object) -> str:
    needed = partial(GAMES[game].items_needed, options)
    fewest, most = GAMES[game].start_line.player_limits
    unserved = next((count for count in range(fewest, most + 1) if needed(count) > held), None)
    if unserved is None:
        return Phrase("deck.enough", fewest=fewest, most=most)
    key = "deck.enough_up_to" if unserved > fewest else "deck.not_enough"
    more = Phrase(f"deck.more_{GAMES[game].deck_kind}", count=needed(unserved) - held)
    return Phrase(key, most=unserved - 1, players=unserved, more=more)
