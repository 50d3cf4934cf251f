"""The one reader: bytes in, a deck out."""

import csv
import os
from functools import cache
from importlib import resources
from pathlib import Path

from slaptarget.cards import Answer, Language, Sentence
from slaptarget.decks._deck import Deck, Kind, Word

_ANSWERS: dict[str, Answer] = {"true": True, "false": False, "table": "table", "each": "each"}


def read_deck(path: str | os.PathLike[str]) -> Deck:
    return parse_deck(Path(path).read_bytes(), Path(path).name)


def parse_deck(data: bytes, name: str) -> Deck:
    lines = data.decode().splitlines()
    if lines[:1] == ["sentence,answer"]:
        rows = csv.reader(lines[1:])
        return Deck(name, "sentences", tuple(Sentence(text, _ANSWERS[key]) for text, key in rows))
    return Deck(name, "words", tuple(Word(line) for line in lines if line))


@cache
def builtin_deck(kind: Kind, language: Language) -> Deck:
    name = f"{kind}_{language}.{'csv' if kind == 'sentences' else 'txt'}"
    return parse_deck((resources.files("slaptarget.decks") / "builtin" / name).read_bytes(), name)
