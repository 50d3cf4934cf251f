"""The words of the pages, the voice and the commands: a folder of catalogues a language."""

import locale
import os
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal, Self

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(file.parent.name for file in _FOLDER.glob("??/common.toml")))
if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]  # so that a command which names another is refused


class Phrase(str):
    """English text that remembers its key and values, so that `Words.of` can translate it."""

    key: str
    values: dict[str, object]

    def __new__(cls, key: str, /, **values: object) -> Self:
        phrase = super().__new__(cls, words("en").say(key, **values))
        phrase.key, phrase.values = key, values
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.key,), self.values


class Words(Formatter):
    """One language. A key is `section.name`."""

    def __init__(self, sections: dict[str, dict[str, Any]]) -> None:
        self.sections = sections
        marks = sections["language"]
        self._marks = str.maketrans({".": marks["decimal_mark"], ",": marks["thousands_mark"]})

    def say(self, key: str, /, **values: object) -> str:
        """A value may be text, a number, a phrase, an error, or a list of these.

        A list is joined with "and", or with commas alone if its blank reads `{name:,}`.
        """
        section, _, name = key.partition(".")
        text = self.sections[section][name]
        if isinstance(text, list):
            text = text[values["count"] not in self.sections["language"]["singular_counts"]]
        return self.vformat(text, (), values)

    def has(self, key: str) -> bool:
        section, _, name = key.partition(".")
        return name in self.sections[section]

    def of(self, text: object) -> str:
        """A phrase, or an error made from one, in this language. Other text stays as it is."""
        if isinstance(text, Exception) and text.args and isinstance(text.args[0], Phrase):
            text = text.args[0]
        said = self.say(text.key, **text.values) if isinstance(text, Phrase) else str(text)
        return said.encode(errors="replace").decode()  # a file's name need not be UTF-8

    def join(self, names: Iterable[object]) -> str:
        *others, last = [*map(self.of, names)] or [""]
        return self.say("language.and", others=", ".join(others), last=last) if others else last

    def duration(self, us: int) -> str:
        """Halves round up. `duration` in the pages' language.js gives the same."""
        step_us = 10_000 if us >= 999_500 else 1000 if us >= 1000 else 100
        us = (us + step_us // 2) // step_us * step_us
        number, unit = (us / 1e6, "s") if us >= 1e6 else (us / 1e3, "ms")
        return f"{self.format_field(number, 'g')} {unit}"

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, int | float):
            return format(value, format_spec).translate(self._marks)
        if isinstance(value, list | tuple):
            return ", ".join(map(self.of, value)) if format_spec == "," else self.join(value)
        return self.of(value)


@cache
def words(language: Language) -> Words:
    sections: dict[str, dict[str, Any]] = {}
    for file in sorted((_FOLDER / language).glob("*.toml")):
        for section, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
            sections.setdefault(section, {}).update(entries)
    return Words(sections)


def system_language() -> Language:
    """English, if there is no catalogue for it."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    with suppress(ValueError):
        name = name or locale.getlocale()[0]
    code = locale.normalize(name or "")[:2].lower()  # Windows says "German_Germany"
    return code if code in LANGUAGES else "en"
