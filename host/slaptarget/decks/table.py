"""Rows of cells, from a text file or a sheet, and what can be told about them at a glance."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from slaptarget.decks import limits
from slaptarget.decks.answers import parse_answer, spelt_answer, split_card_mark, split_mark
from slaptarget.decks.column_names import LIKELY_WORDS, Role, name_in, role_of, roles_of
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.text import is_number, quoted, tidy

_NUMBERED_WORD = re.compile(r"\s*(word|mot) ?\d\s*", re.IGNORECASE)


class Row(NamedTuple):
    place: Place
    cells: list[str]  # with their spaces; none is blank at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    def quoted(self) -> str:
        return quoted(", ".join(map(str.strip, self.filled())))

    def is_apart_from(self, above: "Row") -> bool:
        return self.place.number > above.place.number + 1

    def answer_columns(self) -> list[int]:
        found = [at for at, cell in enumerate(self.cells) if parse_answer(cell) is not None]
        return found if len(self.filled()) > 1 else []

    def has_card_mark(self) -> bool:
        return any(map(split_card_mark, self.cells))

    def is_answered(self) -> bool:
        return bool(self.answer_columns()) or any(map(split_mark, self.cells))

    def note_unused(self, used: Collection[int | None], draft: Draft) -> None:
        if any(cell.strip() for column, cell in enumerate(self.cells) if column not in used):
            draft.note("deck.left_columns", self.place)


class Table:
    """`delimiter` is given only where a text was cut at one, perhaps in mid-sentence."""

    def __init__(self, rows: list[Row], delimiter: str = "") -> None:
        self.rows, self.delimiter = rows, delimiter
        self._start, self.roles = _find_header(rows)
        self.header = rows[self._start - 1] if self.roles else None
        self.sample = rows[self._start : self._start + limits.SAMPLE_ROWS]

    def columns(self, *roles: Role) -> list[int]:
        """Those that the header gives the first of these roles that it names."""
        named = [role for role in roles if role in self.roles][:1]
        return [column for column, role in enumerate(self.roles) if role in named]

    def holds_sentences(self) -> bool:
        """Whether the rows have answers. "table", "no" and "1" turn up in word lists too."""
        if self.columns("answer", "sentence", "word"):
            return bool(self.columns("answer", "sentence"))
        rows = self.sample
        if any(map(_is_surely_a_sentence, rows)) or 0 < len(rows) <= 2 * sum(map(_has_truth, rows)):
            return True
        is_list_on_one_line = len(rows) == 1 and len(rows[0].filled()) > 3
        return not is_list_on_one_line and most(map(Row.is_answered, rows))

    def body(self, draft: Draft) -> Iterator[Row]:
        """The rows under the header, less comments and the header again, as in two files joined."""
        for title in self.rows[: max(self._start - 1, 0)]:
            draft.note("deck.left_title", title.place, text=title.quoted())
        names = [tidy(cell).casefold() for cell in self.header.cells] if self.header else []
        for row in self.rows[self._start :]:
            if len(names) > 1 and [tidy(cell).casefold() for cell in row.cells] == names:
                draft.note("deck.left_header", row.place)
            elif row.cells[0].lstrip().startswith(("# ", "## ", "// ")) and not row.is_answered():
                draft.note("deck.left_comment", row.place)
            elif not any(cell.strip("-=_*: ") for cell in row.cells):
                draft.note("deck.left_dashes", row.place)
            else:
                yield row


def rows_of(records: Iterable[tuple[Place, list[str]]], draft: Draft) -> Iterator[Row]:
    """Those with something to see in them. A table past a limit is refused as it is read."""
    rows = spanned = filled = characters = 0
    for place, cells in records:
        spanned += len(cells) or 1
        filled += sum(map(bool, cells))
        characters += sum(map(len, cells))  # a workbook stores a text once, for any number of cells
        if characters > limits.MAX_BYTES:
            raise draft.error(None, "deck.too_large_unpacked", limit=limits.MAX_BYTES // 10**6)
        if spanned > limits.MAX_CELLS:
            raise draft.error(place, "deck.too_many_cells", limit=limits.MAX_CELLS)
        if filled > limits.MAX_FILLED_CELLS:
            raise draft.error(place, "deck.too_many_filled", limit=limits.MAX_FILLED_CELLS)
        if rows > limits.MAX_ROWS:
            raise draft.too_many_items(place)
        draft.within_line_limit(place, max(cells, key=len, default=""))
        while cells and not tidy(cells[-1]):
            cells.pop()
        if cells:
            rows += 1
            yield Row(place, cells)


def mended(row: Row, delimiter: str, draft: Draft) -> Row:
    """Undoes the cuts in "Like dogs, cats purr" and "over 1,000", which were no columns."""
    answers = row.answer_columns()
    is_spaced_out = any(row.cells[at].startswith(" ") for at in answers)  # "pets; Cats purr; true"
    if delimiter != "," and (delimiter != ";" or is_spaced_out):
        return row
    if len(answers) > 1 or split_card_mark(row.cells[-1]):
        answers = [at for at in answers if at]  # "No, cats purr,true"
    cells = row.cells[:1]
    for at, (before, cell) in enumerate(pairwise(row.cells), start=1):
        in_number = delimiter == "," and before[-1:].isdigit() and cell[:1].isdigit()
        may_go_on = cells[-1].strip() and not is_number(cells[-1]) and at - 1 not in answers
        if may_go_on and at not in answers and (in_number or cell.startswith(" ")):
            cells[-1] += delimiter + cell
        else:
            cells.append(cell)
    if len(cells) < len(row.cells):
        draft.note("deck.rejoined", row.place)
    return Row(row.place, cells)


def filled_columns(rows: Iterable[Row]) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell.strip():
                columns.setdefault(column, []).append(cell.strip())
    return dict(sorted(columns.items()))


def looks_like_sentence(cell: str) -> bool:
    """A title such as "True or false?" does not."""
    return cell.rstrip().endswith((".", "?")) and len(cell.split()) > 2 and not role_of(cell)


def most(votes: Iterable[object]) -> bool:
    return sum(1 if vote else -1 for vote in votes) > 0


def _is_surely_a_sentence(row: Row) -> bool:
    return row.has_card_mark() or (_has_truth(row) and any(len(c.split()) > 2 for c in row.cells))


def _has_truth(row: Row) -> bool:
    """True or false in letters, after another cell. In the first, "No" may open a sentence."""
    return any(isinstance(spelt_answer(cell), bool) for cell in row.filled()[1:])


def _find_header(rows: list[Row]) -> tuple[int, list[Role | None]]:
    """How many rows end with the one that names the columns, and what it names."""
    numbered = [all(map(_NUMBERED_WORD.fullmatch, row.cells)) for row in rows[:2]]
    if numbered == [True, False] and len(rows[0].cells) > 1:  # "Word 1, Word 2"
        return 1, ["word"] * len(rows[0].cells)
    found = []
    for at, row in enumerate(rows[: limits.MAX_TITLE_ROWS + 1]):
        if _is_surely_a_sentence(row):
            break
        if _is_header(row, roles := roles_of(row.cells), rows[:at], rows[at + 1 : at + 4]):
            found.append((at + 1, roles))
    # A title such as "Questions" can pass for a header, but names fewer columns.
    return max(found, key=lambda header: sum(map(bool, header[1])), default=(0, []))


def _is_header(row: Row, roles: list[Role | None], above: list[Row], below: list[Row]) -> bool:
    """A lone "Answer" or "Blue", or a "Word" further down, may be a word to guess."""
    named = [name_in(cell) for cell, role in zip(row.cells, roles, strict=True) if role]
    if "answer" in roles:
        return len(named) > 1 or (len(row.filled()) > 1 and any(map(Row.answer_columns, below)))
    if len(named) == roles.count("label") or (len(named) == 1 and named[0] in LIKELY_WORDS):
        return False
    if all(len(title.filled()) < len(row.filled()) for title in above):
        return True
    worded = [len(" ".join(title.cells).split()) > 1 for title in above]
    return len(above) <= 3 and (row.is_apart_from(above[-1]) or all(worded))
