"""Works out whether a claim about the players is true. docs/sentences.md describes the terms.

player.age > other.age
you.name has A and you.left.points + 1 = most.points
"""

import operator
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from slaptarget.cards import Sentence

Facts = dict[str, Any]  # about one player; what is not known is left out, or None
Cast = Mapping[str, int]  # the seat that each role stands for

_FEWEST_FOR_SIDES = 3  # with two, the same neighbour is on the left and on the right
_OVER_EVERYONE: dict[str, Callable[[Any], Any]] = {"all": sum, "most": max, "least": min}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "has": operator.contains,
    "lacks": lambda name, letter: letter not in name,
    "shares": lambda name, letters: not set(name).isdisjoint(letters),
}


class Table(NamedTuple):
    """`players` is the order round the table, going left."""

    players: Sequence[Facts]
    is_seated: bool = True  # whether they are known to sit in that order

    def truths(self, claim: str, cast: Cast) -> bool | tuple[bool | None, ...] | None:
        """One for each seat, if it is about `you`. None if the facts do not settle it."""
        try:
            if not is_about_you(claim):
                return self._holds(claim, cast)
            return tuple(
                None if seat == cast.get("reader") else self._holds(claim, {**cast, "you": seat})
                for seat in range(len(self.players))
            )
        except (LookupError, ValueError, TypeError):  # a recording can hold any claim at all
            return None

    def judged(self, sentence: Sentence, cast: Cast) -> Sentence:
        """With its claim turned into its answer. If it cannot be, the table is asked."""
        truths, sentence = self.truths(sentence.claim, cast), replace(sentence, claim="")
        if isinstance(truths, tuple):
            return replace(sentence, answers=truths)
        return sentence if truths is None else replace(sentence, answer=truths)

    def _holds(self, claim: str, cast: Cast) -> bool:
        parts = [self._compare(part, cast) for part in claim.split(" and ")]
        return all(parts)

    def _compare(self, comparison: str, cast: Cast) -> bool:
        one, verb, other = comparison.replace(" + ", "+").split()
        a, b = self._sum(one, cast), self._sum(other, cast)
        if verb == "beside":
            return b in (self._neighbour(a, "left"), self._neighbour(a, "right"))
        if a == b and one.endswith(".age"):
            raise ValueError("whole years do not say who is older")
        return _COMPARISONS[verb](a, b)

    def _sum(self, side: str, cast: Cast) -> Any:
        first, *others = (self._term(term, cast) for term in side.split("+"))
        return sum(others, first) if others else first

    def _term(self, term: str, cast: Cast) -> Any:
        if term.isdecimal() or term.isupper():
            return int(term) if term.isdecimal() else term
        if term == "players":
            return len(self.players)
        who, *steps = term.split(".")
        if who in _OVER_EVERYONE:
            return _OVER_EVERYONE[who](facts[steps[0]] for facts in self.players)
        seat = self._seat(who, cast)
        for step in steps:
            if step not in ("left", "right"):
                return self.players[seat][step]
            seat = self._neighbour(seat, step)
        return seat

    def _seat(self, who: str, cast: Cast) -> int:
        if who not in ("oldest", "youngest"):
            return cast[who] if who in cast else int(who.removeprefix("seat"))
        ages = [facts["age"] for facts in self.players]
        age = max(ages) if who == "oldest" else min(ages)
        [seat] = (seat for seat, its_age in enumerate(ages) if its_age == age)  # twins: neither
        return seat

    def _neighbour(self, seat: int, side: str) -> int:
        if not self.is_seated or len(self.players) < _FEWEST_FOR_SIDES:
            raise ValueError("no sides")
        return (seat + (1 if side == "left" else -1)) % len(self.players)


def is_about_you(claim: str) -> bool:
    return bool(re.search(r"\byou\b", claim))


def as_it_stands(
    dealt: Sentence, reader: int | None, points: Sequence[int], piles: Sequence[int]
) -> Sentence:
    """A dealt sentence, for this reader and this score."""
    if reader is not None and reader < len(dealt.by_reader):
        dealt = dealt.by_reader[reader]
    if not dealt.claim:
        return dealt
    scores = [{"points": won, "pile": left} for won, left in zip(points, piles, strict=True)]
    return Table(scores).judged(dealt, {} if reader is None else {"reader": reader})


def spelling(name: str) -> str:
    """In capitals, with no accents, spaces, hyphens or apostrophes."""
    marks = unicodedata.normalize("NFD", name)
    return "".join(c for c in marks if not unicodedata.combining(c) and c not in " -'’").upper()


def name_facts(written: str) -> Facts:
    """None that the table could dispute: none for Œdipe, few for Zoé 2, no vowels with a Y."""
    name = spelling(written)
    if not (name.isascii() and name.isalnum()) or "ß" in written:
        return {}
    if not name.isalpha():
        return {"name": name}
    facts: Facts = {"name": name, "letters": len(name), "first": name[0], "last": name[-1]}
    facts["repeats"] = len(name) - len(set(name))
    facts["doubles"] = sum(map(operator.eq, name, name[1:]))
    parts = {"vowels": name, "opening_vowels": name[0], "closing_vowels": name[-1]}
    return facts | {
        fact: sum(letter in "AEIOU" for letter in letters)
        for fact, letters in parts.items()
        if "Y" not in letters
    }
