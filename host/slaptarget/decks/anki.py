"""Reads Anki's text export: `#key:value` lines, then a table."""

import re

from slaptarget.decks.delimited import delimiter_of, split_rows
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import SAMPLE_CHARACTERS
from slaptarget.decks.markup import without_markup
from slaptarget.decks.table import Row, Table, make_row

_HEAD = re.compile(r'(?:\s*+"?#.*){1,50}')
_SETTING = re.compile(
    r'^ *"?#(separator|html|columns|tags|deck|notetype|(?:guid|notetype|deck|tags) column) ?:(.*)',
    re.IGNORECASE | re.MULTILINE,
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_CLOZE = re.compile(r"\{\{c\d+::([^{}]*?)(?:::[^{}:]*)?\}\}")
_SOUND = re.compile(r"\[(?:sound|anki:play):[^\[\]]*\]")


def split_anki(text: str, draft: Draft) -> Table | None:
    """None if the text is not Anki's."""
    head = _HEAD.match(text, endpos=10_000)
    if not head or not _SETTING.search(head[0]):
        return None
    written = {key.lower(): value for key, value in _SETTING.findall(head[0])}
    # A spreadsheet that saves the file again pads these lines too.
    settings = {key: value.strip('\t ,;"').lower() or value[:1] for key, value in written.items()}
    delimiter = _SEPARATORS.get(settings.get("separator", ""), settings.get("separator", ""))
    sample = text[head.end() : head.end() + SAMPLE_CHARACTERS]
    if delimiter not in _SEPARATORS.values() or delimiter not in sample:
        delimiter = delimiter_of(sample)
    others = {number for key, number in settings.items() if key.endswith(" column")}
    style = {"true": "html", "false": "plain"}.get(settings.get("html", ""), "")

    def notes_in(text: str, start: int) -> list[Row]:
        rows = split_rows(text, delimiter, draft, start)
        return [note for row in rows if (note := _fields(row, others, style, draft))]

    names = notes_in(written.get("columns", ""), 0)
    header = names if Table(names).header else []
    return Table(header + notes_in(text, head.end()), delimiter)


def _fields(row: Row, others: set[str], style: str, draft: Draft) -> Row | None:
    """Less the columns, counted from 1, that hold the note's id, type, deck or tags."""
    fields = []
    for number, cell in enumerate(row.cells, start=1):
        if str(number) not in others:
            field, sounds = _SOUND.subn("", _CLOZE.sub(r"\1", cell))
            if sounds:
                draft.note("deck.left_media", row.place)
            fields.append(without_markup(field, style, row.place, draft))
    return make_row(row.place, fields)
