"""Sentences about the players: which ones fit a table, and their filling in at the deal.

Who will read a card is not known at the deal, so a sentence that names its reader is filled once
for each seat. Nor is the score, so a claim about it is left for `claims.as_it_stands`.
Every other claim is settled here, and no age leaves the lobby.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random

from msgspec.structs import replace

from slaptarget.cards import BLANK, ROLES, Answer, Sentence
from slaptarget.games.choices import Choices
from slaptarget.games.declic.claims import Cast, Facts, Table, is_about_you, name_facts, spelling
from slaptarget.messages import Language, words

READING_AGE = 9  # a younger player gets only the patterns that suit a child of six

_SCORE = re.compile(r"\.(points|pile)\b")
_BLANK_AFTER_A_WORD = re.compile(rf"(?:\b(\w+?)(e |['’]))?{BLANK.pattern}")
_VOWEL_SOUND = re.compile(r"[AEIOUŒÆ]|Y[^AEIOU]|H[EU]")  # d’Hélène, but de Harry


def table_sentences(choices: Choices, is_seated: bool = True) -> list[Sentence]:
    """The built-in patterns that the host can judge at this table, not yet filled."""
    table = Table(_facts(choices), is_seated)
    has_a_child = (choices.youngest_age or READING_AGE) < READING_AGE
    return [
        pattern
        for pattern, suits_six in _patterns(choices.language).items()
        if (suits_six or not has_a_child)
        and all(
            any(table.truths(pattern.claim, cast) is not None for cast in casts)
            for casts in _casts_by_reader(pattern, table)
        )
    ]


def suits(choices: Choices, sentence: Sentence) -> bool:
    """The computer cannot say "I"."""
    if not (choices.options.host_reads and isinstance(sentence.answer, str)):
        return True
    first_person = words(choices.language).say("grammar.first_person").split()
    return set(first_person).isdisjoint(re.findall(r"\w+", sentence.text.lower()))


def fill(pattern: Sentence, choices: Choices, random: Random) -> Sentence:
    """Names the players. Where the names decide it, true is as likely as false."""
    if not ((roles := _roles(pattern)) or pattern.claim):
        return pattern
    table, wordings = Table(_facts(choices)), []
    for casts in map(list, _casts_by_reader(pattern, table)):
        random.shuffle(casts)
        if pattern.claim:
            wanted = random.random() < 0.5
            truths = [(table.truths(pattern.claim, cast), cast) for cast in casts]
            casts = [cast for truth, cast in truths if truth is wanted]
            casts += [cast for truth, cast in truths if truth is not None]
        wordings.append(_filled(pattern, casts[0], table, choices))
    return replace(wordings[0], by_reader=tuple(wordings) if "reader" in roles else ())


@cache
def _patterns(language: Language) -> dict[Sentence, bool]:
    """Each with whether it suits a child of six."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row.get(language)]
    patterns = {}
    for row in rows:
        answer: Answer = "each" if is_about_you(row["claim"]) else "table"
        patterns[Sentence(row[language], answer, claim=row["claim"])] = row["suits_six"] == "yes"
    return patterns


def _facts(choices: Choices) -> list[Facts]:
    """The score is a stand-in, to show whether a claim about it can be settled."""
    names = [player.name for player in choices.players]
    spellings = Counter(map(spelling, names))  # a listener cannot tell Zoé from Zoe
    return [
        (name_facts(name) if spellings[spelling(name)] == 1 else {"namesake": True})
        | {"age": choices.ages.get(name), "points": 0, "pile": 0}
        for name in names
    ]


def _roles(pattern: Sentence) -> set[str]:
    return {ROLES[word] for word in BLANK.findall(pattern.text.lower()) if word in ROLES}


def _casts_by_reader(pattern: Sentence, table: Table) -> Iterator[Iterable[Cast]]:
    """The ways to give each role its own player: for each reader, if it names one, else once."""
    roles, seats = _roles(pattern), len(table.players)
    named = sorted(roles - {"reader"})

    def casts(reader: Cast) -> Iterator[Cast]:
        free = [seat for seat in range(seats) if seat not in reader.values()]
        if len(free) < len(named) and not pattern.claim:
            free = list(range(seats))  # the family's sentence comes up, even with too few players
        for chosen in permutations(free, len(named)):
            cast = {**reader, **dict(zip(named, chosen, strict=True))}
            if not (pattern.claim and any("namesake" in table.players[at] for at in cast.values())):
                yield cast

    return map(casts, [{"reader": seat} for seat in range(seats)] if "reader" in roles else [{}])


def _filled(pattern: Sentence, cast: Cast, table: Table, choices: Choices) -> Sentence:
    elided = words(choices.language).say("grammar.elided").split()

    def with_name(found: re.Match[str]) -> str:
        stem, ending, blank = found.groups("")
        if blank.lower() not in ROLES:
            return found[0]
        name = choices.players[cast[ROLES[blank.lower()]]].name
        if f"{stem.lower()}e" in elided:  # de Tom, but d’Ana
            ending = "’" if _VOWEL_SOUND.match(spelling(name)) else "e "
        return stem + ending + name

    text = _BLANK_AFTER_A_WORD.sub(with_name, pattern.text)
    sentence = replace(pattern, text=text, pattern=pattern.text)
    if not _SCORE.search(pattern.claim):
        return table.judged(sentence, cast) if pattern.claim else sentence
    claim = re.sub(r"\b(player|other)\b", lambda role: f"seat{cast[role[0]]}", pattern.claim)
    return replace(sentence, claim=claim)
