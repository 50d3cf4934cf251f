"""Cuts CSV, TSV and typed lists into rows.

The csv module is not used because typed files break its rules: it drops the quotes of
`"Hamlet" is a play`, lets one stray quote swallow the rows below, and cannot both allow a space
before a quote and keep the space after a comma in a sentence.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from slaptarget.decks import limits
from slaptarget.decks.answers import parse_answer, split_card_mark
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.table import SAMPLE_ROWS, Row, Table, has_answer_cell, make_row

_DELIMITERS = "\t;|,"  # the rarer in prose, the earlier: the first wins a draw
_ODD_DELIMITERS = "#~^¦§"  # only where they set answers apart
_EXCEL_HINT = re.compile(r'\s*"?sep=([^\w\n"])"?[;,\t ]*$', re.IGNORECASE | re.MULTILINE)
_LONG_LINE = re.compile(rf"^.{{{limits.MAX_LINE_CHARACTERS + 1}}}", re.MULTILINE)


class _Record(NamedTuple):
    line: int
    cells: list[str]
    quotes: int  # as typed, before any were taken off


def split_table(text: str, draft: Draft) -> Table:
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else delimiter_of(text)
    rows = list(split_rows(text, delimiter, draft, hint.end() if hint else 0))
    # People type as many tabs as it takes to line their answers up.
    if delimiter == "\t" and all(len(row.filled()) <= 2 and row.cells[0].strip() for row in rows):
        rows = [Row(row.place, row.filled()) for row in rows]
    return Table(rows, delimiter)


def split_rows(text: str, delimiter: str, draft: Draft, start: int) -> Iterator[Row]:
    if long := _LONG_LINE.search(text):
        place = Place(text.count("\n", 0, long.start()) + 1)
        raise draft.error(place, "deck.long_line", limit=limits.MAX_LINE_CHARACTERS)
    cells_seen = filled = 0
    for count, record in enumerate(_records(text, delimiter, start), start=1):
        place = Place(record.line)
        cells_seen += len(record.cells)
        if cells_seen > limits.MAX_CELLS:
            raise draft.error(place, "deck.too_many_cells", limit=limits.MAX_CELLS)
        filled += sum(map(bool, record.cells))
        if filled > limits.MAX_FILLED_CELLS:
            raise draft.error(place, "deck.too_many_filled", limit=limits.MAX_FILLED_CELLS)
        if count > limits.MAX_ROWS:
            raise draft.too_many_items(place)
        if record.quotes:
            draft.within_line_limit(place, max(record.cells, key=len))
            if _has_stray_quote(record, delimiter):
                raise draft.error(place, "deck.open_quote")
        if row := make_row(place, record.cells):
            yield row


def _records(text: str, delimiter: str, start: int = 0) -> Iterator[_Record]:
    """Each record that is not blank, with the line on which it starts."""
    stops = re.escape(delimiter) + r"\n"
    blank_lines = re.compile(rf"[\s{stops}]*\n")
    field = re.compile(
        rf'[ \xa0]*"([^"]*(?:""[^"]*){{0,500}})"[^\S{stops}]*(?![^{stops}])|([^{stops}]*)'
    )
    line = text.count("\n", 0, start) + 1
    while start < len(text):
        if blank := blank_lines.match(text, start):
            end = blank.end()
        else:
            cells, end = _record_at(text, start, field)
            yield _Record(line, cells, text.count('"', start, end))
        line += text.count("\n", start, end)
        start = end


def _record_at(text: str, position: int, field: re.Pattern[str]) -> tuple[list[str], int]:
    cells: list[str] = []
    while len(cells) <= limits.MAX_CELLS and (found := field.match(text, position)):
        cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        position = found.end() + 1
        if text[found.end() : position] in ("\n", ""):
            break
    return cells, position


def _has_stray_quote(record: _Record, delimiter: str) -> bool:
    """A quoted cell may span lines, but not lines that end in answers of their own."""
    if record.quotes == 1:
        return any(cell.lstrip().startswith('"') for cell in record.cells)
    inner_lines = (line for cell in record.cells for line in cell.split("\n")[:-1])
    endings = (line.split(delimiter)[-1] for line in inner_lines if delimiter and delimiter in line)
    return any(parse_answer(ending) is not None for ending in endings)


def delimiter_of(text: str) -> str:
    """The delimiter that sets answers or headers apart, else one on nearly every line, else ""."""
    sample = text.lstrip()[: limits.SAMPLE_CHARACTERS]
    tables, ragged = [], set()
    for delimiter in filter(sample.__contains__, _DELIMITERS + _ODD_DELIMITERS):
        records = list(islice(_records(sample, delimiter), SAMPLE_ROWS))
        rows = (make_row(Place(record.line), record.cells) for record in records)
        tables.append(table := Table([row for row in rows if row], delimiter))
        if delimiter in _ODD_DELIMITERS or not _splits_lines(records, table):
            ragged.add(delimiter)
    if any(map(_evidence, tables)):
        return max(tables, key=_evidence).delimiter
    return next((table.delimiter for table in tables if table.delimiter not in ragged), "")


def _evidence(table: Table) -> int:
    score = SAMPLE_ROWS if table.header and len(table.header.roles) > 1 else 0
    if table.holds_sentences():
        # In "No, cats purr -F-" the comma sets no answer apart.
        unmarked = (row for row in table.rows if not any(map(split_card_mark, row.cells)))
        score += sum(map(has_answer_cell, unmarked))
    return score


def _splits_lines(records: list[_Record], table: Table) -> bool:
    widths = {record.line: len(record.cells) for record in records}
    if table.header and widths[table.header.row.place.number] == 1:
        return False  # one column, says the header
    unsplit = [*widths.values()][1:-1].count(1)  # a title or an odd last word does not count
    split = sum(width > 1 for width in widths.values())
    return unsplit * 5 <= split and split * 3 >= len(records) * 2
