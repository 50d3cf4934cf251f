"""The built-in sentences and words. Each has the age from which it suits, model-labelled."""

import csv
from functools import cache
from importlib import resources

from slaptarget.cards import Answer, Language, Sentence
from slaptarget.decks.deck import Item, Kind, Word

_YOUNGEST_MARK = 6  # a younger child gets these too
_ANSWERS: dict[str, Answer] = {"true": True, "false": False, "table": "table", "each": "each"}


@cache
def builtin_items(kind: Kind, language: Language, youngest_age: int | None) -> tuple[Item, ...]:
    """Those that suit the youngest player. With no age given, all."""
    text = (resources.files(__name__) / f"{kind}_{language}.csv").read_text(encoding="utf-8")
    return tuple(
        Word(row["word"]) if kind == "words" else Sentence(row["sentence"], _ANSWERS[row["answer"]])
        for row in csv.DictReader(text.splitlines())
        if youngest_age is None or int(row["age"]) <= max(youngest_age, _YOUNGEST_MARK)
    )
