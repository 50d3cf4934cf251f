"""Chooses what a game is dealt: the family's own early, and nothing heard while any is unheard."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import Generic, TypeVar

from slaptarget.decks.deck import Item, Kind
from slaptarget.errors import Rejected
from slaptarget.messages import Phrase

_Item = TypeVar("_Item", bound=Item)

# A game of Déclic!? can end after five readings, so the mix is counted in fives. Each source
# takes these turns out of five, and leaves the others to the next.
_RUN = 5
_TURNS_OF_WRITTEN = (0, 1, 2, 3)
_TURNS_OF_LOADED = (0, 2, 4)
_TURNS_OF_TABLE = (0, 2)


@dataclass(frozen=True)
class Stock(Generic[_Item]):
    """All that one game can be dealt from."""

    kind: Kind
    builtin: Sequence[_Item]  # none for "Only ours", which leaves out those about the table too
    written: Sequence[_Item] = ()  # typed in the lobby, newest first
    loaded: Sequence[_Item] = ()  # from the family's files
    heard: Sequence[str] = ()  # oldest first

    def draw(
        self,
        count: int,
        random: Random,
        *,
        about_the_table: Sequence[_Item] = (),
        suits: Callable[[_Item], bool] = lambda item: True,
        half: int | None = None,
    ) -> list[_Item]:
        """The likeliest to be played first: those never heard, then those heard longest ago.

        Built-in ones that do not suit come last. `half` is 0 or 1 to begin with the even or the
        odd places of each list.
        """
        builtin = _shuffled(self.builtin, random, half)
        *sources, unsuited = _each_once(
            self.written,
            _shuffled(self.loaded, random, half),
            _shuffled(about_the_table, random, None) if builtin else [],
            [item for item in builtin if suits(item)],
            [item for item in builtin if not suits(item)],
        )
        turn = {text: number for number, text in enumerate(self.heard)}
        written, loaded, table, rest = (
            (item for item in source if item.text not in turn) for source in sources
        )
        fresh = _weave(table, _TURNS_OF_TABLE, rest)
        fresh = _weave(written, _TURNS_OF_WRITTEN, _weave(loaded, _TURNS_OF_LOADED, fresh))
        stale = [item for source in sources for item in source if item.text in turn]
        stale.sort(key=lambda item: turn[item.text])
        order = _in_runs(list(fresh)[:count], random) + _in_runs(stale[:count], random) + unsuited
        if len(order) < count:
            more = Phrase(f"deck.more_{self.kind}", count=count - len(order))
            cause = Phrase("deck.too_small", more=more, held=len(order), needed=count)
            raise Rejected("deck_too_small", cause)
        return order[:count]


def _shuffled(items: Sequence[_Item], random: Random, half: int | None) -> list[_Item]:
    parts = [items] if half is None else [items[half::2], items[1 - half :: 2]]
    return [item for part in parts for item in random.sample(part, len(part))]


def _each_once(*sources: Sequence[_Item]) -> list[list[_Item]]:
    """A text that two sources hold stays with the first, so the family's answer stands."""
    owners: dict[str, _Item] = {}
    return [
        [item for item in source if owners.setdefault(item.text.casefold(), item) is item]
        for source in sources
    ]


def _weave(first: Iterator[_Item], turns: Sequence[int], rest: Iterator[_Item]) -> Iterator[_Item]:
    for turn in cycle(range(_RUN)):
        wanted, other = (first, rest) if turn in turns else (rest, first)
        if (item := next(wanted, None) or next(other, None)) is None:
            return
        yield item


def _in_runs(items: list[_Item], random: Random) -> list[_Item]:
    """Each five are shuffled, so that nobody knows whose sentence comes next."""
    runs = (items[start : start + _RUN] for start in range(0, len(items), _RUN))
    return [item for run in runs for item in random.sample(run, len(run))]
