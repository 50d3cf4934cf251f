"""Cuts CSV, TSV and typed lists into rows.

The csv module is not used because typed files break its rules: it drops the quotes of
`"Hamlet" is a play`, lets one stray quote swallow the rows below, and cannot both allow a space
before a quote and keep the space after a comma in a sentence.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from slaptarget.decks.answers import ANSWER_LABEL, SYMBOL, parse_answer, split_card_mark
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import SAMPLE_CHARACTERS, SAMPLE_ROWS
from slaptarget.decks.table import Row, Table, most, rows_of

_DELIMITERS = "\t;|,"  # the rarer in prose, the earlier: the first wins a draw
_SYMBOLS = re.compile(rf" ?(?:(?![{_DELIMITERS}]|\b-\b){SYMBOL})+ ?")
_LABEL = re.compile(rf"\b{ANSWER_LABEL}")
_EXCEL_HINT = re.compile(r'\s*"?sep=([^\w\n"])"?[;,\t ]*$', re.IGNORECASE | re.MULTILINE)


def split_table(text: str, draft: Draft) -> Table:
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else delimiter_of(text, draft)
    records = records_in(text, delimiter, hint.end() if hint else 0, refused_in=draft)
    rows = list(rows_of(records, draft))
    # People type as many tabs as it takes to line their answers up.
    if delimiter == "\t" and all(len(row.filled()) <= 2 and row.cells[0].strip() for row in rows):
        rows = [Row(row.place, row.filled()) for row in rows]
    return Table(rows, delimiter)


def records_in(
    text: str, delimiter: str, start: int = 0, refused_in: Draft | None = None
) -> Iterator[tuple[Place, list[str]]]:
    """The cells of each line that is not blank. With a draft, a stray quote is refused."""
    line, text = text.count("\n", 0, start) + 1, f"{text[start:]}\n"
    if len(delimiter) > 1:
        text, delimiter = text.replace(delimiter, "\t"), "\t"
    stops = re.escape(delimiter) + r"\n"
    in_quotes = rf'[ \xa0]*"([^"]*(?:""[^"]*){{0,500}})"[^\S{stops}]*'
    cells, typed = [], []
    for found in re.finditer(rf"(?m)(^[\s{stops}]*\n)?({in_quotes}|[^{stops}]*)([{stops}])", text):
        blank_lines, field, inside, stop = found.groups()
        line += (blank_lines or "").count("\n")
        cells.append(field if inside is None else inside.replace('""', '"'))
        typed.append(field)
        if stop == "\n":
            if refused_in and _has_stray_quote(typed, delimiter):
                raise refused_in.error(Place(line), "deck.open_quote")
            yield Place(line), cells
            line += 1 + "".join(typed).count("\n")
            cells, typed = [], []


def _has_stray_quote(fields: list[str], delimiter: str) -> bool:
    """A quoted cell may span lines, but not lines that end in answers of their own."""
    if "".join(fields).count('"') == 1:
        return any(field.lstrip().startswith('"') for field in fields)
    inner_lines = (line for field in fields for line in field.split("\n")[:-1])
    endings = (line.split(delimiter)[-1] for line in inner_lines if delimiter and delimiter in line)
    return any(parse_answer(ending) is not None for ending in endings)


def delimiter_of(text: str, draft: Draft) -> str:
    """The symbols that set answers or headers apart, else those on most lines, else ""."""
    sample = text.lstrip()[:SAMPLE_CHARACTERS]
    lines = [line for line in sample.split("\n") if line.strip()][:SAMPLE_ROWS]
    unmarked = (line for line in lines if not split_card_mark(line) and not _LABEL.search(line))
    runs = Counter(run for line in unmarked for run in dict.fromkeys(_SYMBOLS.findall(line)))
    unusual = [run for run, count in runs.most_common(3) if count * 2 > len(lines)]
    tables, regular = [], []
    for delimiter in filter(sample.__contains__, [*_DELIMITERS, *unusual]):
        records = list(islice(records_in(sample, delimiter), SAMPLE_ROWS))
        widths = {place: len(cells) for place, cells in records}
        tables.append(table := Table(list(rows_of(records, draft)), delimiter))
        is_list = most(len(row.cells) > 2 and not row.cells[0].isdigit() for row in table.rows)
        if (is_list or delimiter not in unusual) and _splits_lines(widths, table):  # not "AC/DC"
            regular.append(delimiter)
    if any(map(_evidence, tables)):
        return max(tables, key=_evidence).delimiter
    return next(iter(regular), "")


def _evidence(table: Table) -> int:
    # In "No, cats purr -F-" the comma sets no answer apart.
    answered = [row for row in table.rows if row.answer_columns() and not row.has_card_mark()]
    return SAMPLE_ROWS * (len(table.roles) > 1) + len(answered) * table.holds_sentences()


def _splits_lines(widths: dict[Place, int], table: Table) -> bool:
    if table.header and widths[table.header.place] == 1:
        return False  # one column, says the header
    unsplit = [*widths.values()][1:-1].count(1)  # a title or an odd last word does not count
    split = sum(width > 1 for width in widths.values())
    return unsplit * 5 <= split and split * 3 >= len(widths) * 2
