"""The one reader: bytes in, a deck out. The content tells the format, whatever the file's name."""

import re
from pathlib import Path

from msgspec.structs import replace

from slaptarget.decks import gift, trivia
from slaptarget.decks.anki import split_anki
from slaptarget.decks.choices import read_option_table
from slaptarget.decks.deck import Deck
from slaptarget.decks.delimited import split_table
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.layouts import with_answer_column
from slaptarget.decks.limits import MAX_BYTES, MAX_LINE_CHARACTERS, SAMPLE_CHARACTERS
from slaptarget.decks.quiz_text import read_quiz_text
from slaptarget.decks.sentences import read_sentences
from slaptarget.decks.table import Table
from slaptarget.decks.text import cleaned, quoted
from slaptarget.decks.words import read_words, why_not_words
from slaptarget.errors import BadInput
from slaptarget.messages import Language, Phrase
from slaptarget.text import encoding_of, printable

# What Windows and Excel's three kinds of CSV save. chardet reports Latin-1 as cp1252, and without
# it takes many a short English file with one accent for MS-DOS's.
_CODE_PAGES: tuple[str, ...] = ("latin-1", "mac-roman", "cp850", "cp866", "cp874", "gb18030")
_CODE_PAGES += tuple(f"cp{page}" for page in (932, 949, *range(1250, 1258)))
# The files that people offer by mistake. Each message says how to make a deck of one.
_SIGNATURES = {
    rb"\xd0\xcf\x11\xe0": "deck.is_old_office",
    rb"%PDF-": "deck.is_pdf",
    rb"\{\\rtf": "deck.is_rich_text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "deck.is_picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "deck.is_compressed",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": "deck.is_markup",
}


def read_deck(path: str | Path, language: Language = "en") -> Deck:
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
    for signature, what in _SIGNATURES.items():
        if re.match(signature, data[:1000]):
            raise draft.error(None, what)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from slaptarget.decks.workbook import split_workbook  # openpyxl is slow to import

        _read_tables(split_workbook(data, draft), draft)
    else:
        draft.encoding = encoding_of(data, _CODE_PAGES)
        _read_text(cleaned(data.decode(draft.encoding, "replace"), draft.name), draft)
    return draft.finish(language)


def _read_text(text: str, draft: Draft) -> None:
    """The name only settles doubts: a broken .json, or a .csv that happens to hold braces."""
    suffix, sample = draft.name.rpartition(".")[2].lower(), text[:SAMPLE_CHARACTERS]
    if suffix == "json" or trivia.SIGN.match(text):
        trivia.read_trivia(text, draft)
    elif long := re.search(rf"(?m)^.{{{MAX_LINE_CHARACTERS + 1}}}", text):
        place = Place(text.count("\n", 0, long.start()) + 1)
        raise draft.error(place, "deck.long_line", limit=MAX_LINE_CHARACTERS)
    elif table := split_anki(text, draft):
        _read_tables([table], draft)
    elif suffix == "gift" or (suffix not in ("csv", "tsv") and gift.SIGN.search(sample)):
        gift.read_gift(text, draft)
    elif not read_quiz_text(text, draft):
        _read_tables([split_table(text, draft)], draft)


def _read_tables(sheets: list[Table], draft: Draft) -> None:
    """Joins the sheets that look most like a deck, and least like a page of notes."""
    tables = [with_answer_column(sheet, draft) for sheet in sheets]
    best = max(map(_likeness, tables), default=None)
    for table in tables:
        if _likeness(table) != best:
            draft.note("deck.left_sheet", sheet=quoted(table.rows[0].place.sheet))
        elif table.holds_sentences():
            if not read_option_table(table, draft):
                read_sentences(table, draft)
        elif cause := why_not_words(table):
            raise draft.error(table.sample[0].place, cause)
        else:
            read_words(table, draft)


def _likeness(table: Table) -> int:
    if table.holds_sentences():
        return 3
    return 0 if why_not_words(table) else 2 if table.header else 1
