"""The one reader: bytes in, a deck out. The content tells the format, whatever the file's name."""

import os
from enum import IntEnum, auto
from functools import cache
from importlib import resources
from pathlib import Path

from msgspec.structs import replace

from slaptarget.decks.anki import split_anki
from slaptarget.decks.deck import Deck, Kind
from slaptarget.decks.delimited import split_table
from slaptarget.decks.draft import Draft
from slaptarget.decks.foreign import refuse_foreign_file
from slaptarget.decks.gift import looks_like_gift, read_gift
from slaptarget.decks.limits import MAX_BYTES
from slaptarget.decks.quiz_text import read_quiz_text
from slaptarget.decks.sentences import read_sentences
from slaptarget.decks.table import PackedTable, Table, find_header, holds_sentences
from slaptarget.decks.text import decode
from slaptarget.decks.trivia import looks_like_json, read_trivia
from slaptarget.decks.wording import quoted
from slaptarget.decks.words import read_words, unanswered_sentence
from slaptarget.errors import BadInput
from slaptarget.messages import Language, Phrase
from slaptarget.text import printable


class _Content(IntEnum):
    """What a table holds. The higher, the surer that it is the deck and not a page of notes."""

    PROSE = auto()
    LIST = auto()
    HEADED_WORDS = auto()
    SENTENCES = auto()


def read_deck(path: str | os.PathLike[str], language: Language = "en") -> Deck:
    path = Path(path)
    if path.is_dir():
        raise BadInput(path, Phrase("deck.is_folder"))
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        key = "deck.no_such_file" if isinstance(error, FileNotFoundError) else "deck.unreadable"
        raise BadInput(path, Phrase(key, text=error.strerror)) from error
    return replace(parse_deck(data, str(path), language), name=printable(path.name))


def parse_deck(data: bytes, name: str, language: Language = "en") -> Deck:
    """Raises `BadInput`, and nothing else, for data that is not a deck."""
    draft = Draft(printable(name))
    if len(data) > MAX_BYTES:
        raise draft.error(None, "deck.too_large", limit=MAX_BYTES // 1_000_000)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from slaptarget.decks.workbook import split_workbook  # openpyxl is slow to import

        tables = split_workbook(data, draft)
    else:
        refuse_foreign_file(data, draft.name)
        tables = [table.unpack() for table in _read_text(decode(data, draft.name), draft)]
    _read_tables(tables, draft)
    del tables  # finding repeats needs their memory
    return draft.finish(language)


@cache
def builtin_deck(kind: Kind, language: Language) -> Deck:
    name = f"{kind}_{language}.{'csv' if kind == 'sentences' else 'txt'}"
    return parse_deck((resources.files("slaptarget.decks") / "builtin" / name).read_bytes(), name)


def _read_text(text: str, draft: Draft) -> list[PackedTable]:
    """Reads a quiz, or returns a table to be read once the text's memory is free.

    The name only settles doubts: a broken .json, or a .csv that happens to hold braces.
    """
    suffix = draft.name.rpartition(".")[2].lower()
    if not text:
        raise draft.error(None, "deck.is_empty")
    if suffix == "json" or looks_like_json(text):
        read_trivia(text, draft)
    elif table := split_anki(text, draft):
        return [table]
    elif suffix == "gift" or (suffix not in ("csv", "tsv") and looks_like_gift(text)):
        read_gift(text, draft)
    elif not read_quiz_text(text, draft):
        return [split_table(text, draft)]
    return []


def _read_tables(tables: list[Table], draft: Draft) -> None:
    """Joins the sheets that look most like a deck."""
    contents = [_content_of(table) for table in tables]
    best = max(contents, default=None)
    for table, content in zip(tables, contents, strict=True):
        if content != best:
            draft.note("deck.left_sheet", sheet=quoted(table.rows[0].place.sheet))
        elif content is _Content.SENTENCES:
            read_sentences(table, draft)
        elif row := unanswered_sentence(table.rows):
            raise draft.error(row.place, "deck.no_answers")
        else:
            read_words(table, draft)


def _content_of(table: Table) -> _Content:
    if holds_sentences(table.rows):
        return _Content.SENTENCES
    if unanswered_sentence(table.rows):
        return _Content.PROSE
    return _Content.HEADED_WORDS if find_header(table.rows) else _Content.LIST
