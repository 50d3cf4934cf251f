"""Reads Anki's text export: `#key:value` lines, then a table."""

import re
from itertools import starmap

from slaptarget.decks.delimited import delimiter_of, records_in
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import SAMPLE_CHARACTERS
from slaptarget.decks.markup import without_markup
from slaptarget.decks.table import Table, rows_of

_HEAD = re.compile(r'(?:\s*+"?#.*){1,50}')
_SETTING = re.compile(
    r'^ *"?#(separator|html|columns|tags|deck|notetype|(?:guid|notetype|deck|tags) column) ?:(.*)',
    re.IGNORECASE | re.MULTILINE,
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_CLOZE = re.compile(r"\{\{c\d+::([^{}]*?)(?:::[^{}:]*)?\}\}")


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
        delimiter = delimiter_of(sample, draft)
    others = {number for key, number in settings.items() if key.endswith(" column")}
    style = {"true": "html", "false": "plain"}.get(settings.get("html", ""), "")

    def fields(place: Place, cells: list[str]) -> tuple[Place, list[str]]:
        """Less the columns, counted from 1, that hold the note's id, type, deck or tags."""
        kept = (cell for number, cell in enumerate(cells, start=1) if str(number) not in others)
        return place, [without_markup(_CLOZE.sub(r"\1", one), style, place, draft) for one in kept]

    names = list(rows_of(starmap(fields, records_in(written.get("columns", ""), delimiter)), draft))
    notes = rows_of(starmap(fields, records_in(text, delimiter, head.end(), draft)), draft)
    return Table([*(names if Table(names).header else ()), *notes], delimiter)
