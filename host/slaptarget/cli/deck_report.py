"""Says what a deck holds, and how many players it is enough for on its own."""

from collections import Counter
from collections.abc import Callable

from slaptarget.cards import COLOURS, Sentence
from slaptarget.decks import Deck, Item, playable
from slaptarget.games.declic.rules import cards_needed
from slaptarget.games.listing import GAMES
from slaptarget.messages import Language, Phrase, words

_TIMES_UP_SIZES = (30, 40, 50)
_TIMES_UP_REMOVALS = 2  # a player


def describe_deck(deck: Deck, language: Language = "en") -> list[str]:
    """Lines for a terminal. They quote the first and last items, to show how the file was read."""
    say, held = words(language).say, len(playable(deck.items))
    facts = {"name": deck.name, "held": Phrase(f"deck.{deck.kind}", count=len(deck.items))}
    if deck.kind == "sentences":
        answers = Counter(map(_answer_key, deck.items)).most_common()
        facts["tally"] = ", ".join(
            say("deck.tally", count=n, answer=say(key)) for key, n in answers
        )
        enough = [_enough_for(held, "sentences", _players("declic"), _sentences_needed)]
    else:
        enough = [_enough_for_times_up(held, size) for size in _TIMES_UP_SIZES]
    ends = [
        f"  {say(key, item=item.text)}"
        + (f" [{say(answer)}]" if (answer := _answer_key(item)) else "")
        for key, item in (("deck.first", deck.items[0]), ("deck.last", deck.items[-1]))
    ]
    verdicts = [f"  {line[0].upper()}{line[1:]}." for line in map(words(language).of, enough)]
    holds = say(f"deck.holds_{deck.kind}", **facts)
    return [holds, *ends[: len(deck.items)], say("deck.mixes"), *verdicts]


def _players(game: str) -> range:
    fewest, most = GAMES[game].start_line.player_limits
    return range(fewest, most + 1)


def _sentences_needed(players: int) -> int:
    return cards_needed(players) * len(COLOURS)


def _enough_for_times_up(held: int, size: int) -> str:
    def needed(players: int) -> int:
        return size + _TIMES_UP_REMOVALS * players

    verdict = _enough_for(held, "words", _players("times_up"), needed)
    if size <= held < needed(_players("times_up")[-1]):
        verdict = Phrase("deck.or_skip_removal", verdict=verdict)
    return Phrase("deck.game_of", size=size, verdict=verdict)


def _enough_for(held: int, kind: str, players: range, needed: Callable[[int], int]) -> str:
    unserved = next((count for count in players if needed(count) > held), None)
    if unserved is None:
        return Phrase("deck.enough", fewest=players[0], most=players[-1])
    key = "deck.enough_up_to" if unserved > players[0] else "deck.not_enough"
    more = Phrase(f"deck.more_{kind}", count=needed(unserved) - held)
    return Phrase(key, most=unserved - 1, players=unserved, more=more)


def _answer_key(item: Item) -> str:
    return f"deck.answer_{item.answer}".lower() if isinstance(item, Sentence) else ""
