"""Reads a table of sentences and their answers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from slaptarget.cards import Answer
from slaptarget.decks.answers import parse_answer, split_any_mark, split_card_mark
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_TITLE_ROWS
from slaptarget.decks.table import (
    SAMPLE_ROWS,
    Role,
    Row,
    Table,
    answer_columns,
    filled_columns,
    has_answer_cell,
    is_answered,
    is_number,
    looks_like_sentence,
    most,
    note_title,
    note_unused,
    without_list_markers,
)
from slaptarget.decks.text import quoted

# No true or false answers such a question, so the 0 or 1 beside it is a count or an option.
_OPEN_QUESTION = re.compile(
    r"\s*(wh(at|ich|o|ere|en|y)|how|qu(i|e|el|elle)s?|où|quand|combien|comment)\b[^,]*\?\s*", re.I
)


class _Layout(NamedTuple):
    text: int
    answer: int | None  # None when the answers are marks on the sentences
    width: int
    delimiter: str


def read_sentences(table: Table, draft: Draft) -> None:
    rows = table.body(draft)
    if not table.header:
        rows = _below_titles([_mended(row, table.delimiter, draft) for row in rows], draft)
    rows = [row for row in rows if not _is_filler(row, draft)]
    if not rows:
        return
    layout = _layout_of(table, rows[:SAMPLE_ROWS], draft)
    found = [_sentence_in(row, layout, draft) for row in rows]
    texts = without_list_markers([text for text, _ in found])
    for row, text, (_, answer) in zip(rows, texts, found, strict=True):
        draft.add_sentence(row.place, text, answer)


def _below_titles(rows: list[Row], draft: Draft) -> list[Row]:
    """With no header, a title is a lone cell that is set apart or holds no finished sentence."""
    first = 0
    for row, below in pairwise(rows[: MAX_TITLE_ROWS + 1]):
        text = row.cells[-1]
        finished = looks_like_sentence(text) or re.search(r"\w{4}\. |-[VF]-", text)
        if len(row.filled()) > 1 or is_answered(row) or (finished and not below.is_apart_from(row)):
            break
        note_title(row, draft)
        first += 1
    return rows[first:]


def _is_filler(row: Row, draft: Draft) -> bool:
    if len(row.cells) == 1 and is_number(row.cells[0]):
        draft.note("deck.left_number", row.place)
    elif len(row.filled()) == 1 and row.cells[-1].rstrip().endswith(":"):
        draft.note("deck.left_headings", row.place)
    else:
        return False
    return True


def _mended(row: Row, delimiter: str, draft: Draft) -> Row:
    """Undoes the cuts in "Like dogs, cats purr" and "over 1,000" before columns are guessed."""
    if delimiter not in (",", ";") or (delimiter == ";" and _is_spaced_out(row)):
        return row
    pieces = [row.cells[:1]]
    for cell in row.cells[1:]:
        before = pieces[-1][-1]
        in_number = delimiter == "," and before[-1:].isdigit() and cell[:1].isdigit()
        continues = (in_number or cell.startswith(" ")) and parse_answer(cell) is None
        if continues and (len(pieces[-1]) > 1 or _may_start_sentence(before, row)):
            pieces[-1].append(cell)
        else:
            pieces.append([cell])
    if len(pieces) < len(row.cells) and is_answered(row):
        draft.note("deck.rejoined_sentence", row.place)
    return Row(row.place, [delimiter.join(parts) for parts in pieces])


def _is_spaced_out(row: Row) -> bool:
    """In "pets; Cats purr; true" a space after the delimiter tells nothing."""
    return any(row.cells[column].startswith(" ") for column in answer_columns(row))


def _may_start_sentence(cell: str, row: Row) -> bool:
    """The "No" of "No, cats purr,true" may, since the row's answer is elsewhere."""
    if not cell.strip() or is_number(cell):
        return False
    if parse_answer(cell) is None:
        return True
    last = row.cells[-1]
    return cell is row.cells[0] and (parse_answer(last) is not None or bool(split_card_mark(last)))


def _layout_of(table: Table, rows: list[Row], draft: Draft) -> _Layout:
    answers, texts = table.columns(Role.ANSWER), table.columns(Role.SENTENCE, Role.TEXT)
    for what, named in (("answers", answers), ("sentences", texts)):
        if table.header and len(named) > 1:
            raise draft.error(table.header.row.place, f"deck.two_named_{what}")
    answer = answers[0] if answers else _guess_answer_column(rows, draft)
    text = texts[0] if texts else _guess_text_column(rows, answer, draft)
    width = len(table.header.roles) if table.header else mode(len(row.cells) for row in rows)
    return _Layout(text, answer, max(width, text + 1, (answer or 0) + 1), table.delimiter)


def _guess_answer_column(rows: list[Row], draft: Draft) -> int | None:
    answered = [row for row in rows if has_answer_cell(row)]
    marked = [row for row in rows if any(map(split_card_mark, row.cells))]
    if len(answered) <= len(marked):
        return None
    counts = Counter(column for row in answered for column in answer_columns(row))
    best = sorted(column for column, count in counts.items() if count == max(counts.values()))
    if len(answered) <= 2:  # too few rows for a numbering to get past 0 and 1
        best = [column for column in best if not is_number(answered[0].cell(column))] or best
    for row in answered:
        if len(set(best).intersection(answer_columns(row))) > 1:
            raise draft.error(row.place, "deck.two_answer_columns")
    return best[0]


def _guess_text_column(rows: list[Row], answer: int | None, draft: Draft) -> int:
    """The column of prose before the answers, else the first after them, else the longest."""
    columns = {
        column: texts
        for column, cells in filled_columns(rows).items()
        if column != answer and (texts := [cell for cell in cells if not is_number(cell)])
    }
    if answer is None:
        return max(
            columns, key=lambda c: sum(map(bool, map(split_any_mark, columns[c]))), default=0
        )
    prose = [column for column, cells in columns.items() if _is_prose(cells, len(rows))]
    if len([column for column in prose if column < answer]) > 1:
        raise draft.error(rows[0].place, "deck.two_sentence_columns")
    if prose:
        return prose[0]
    if not columns:
        raise draft.error(rows[0].place, "deck.no_sentence")
    return max(columns, key=lambda column: sum(map(len, columns[column])))


def _is_prose(cells: Sequence[str], row_count: int) -> bool:
    """Several words, and seldom the same ones: not a category."""
    return len(set(cells)) * 2 > row_count and most([" " in cell for cell in cells])


def _sentence_in(row: Row, layout: _Layout, draft: Draft) -> tuple[str, Answer]:
    if not (ends := _ends_of_sentence(row, layout)):
        facts = {"cells": len(row.cells), "width": layout.width}
        raise draft.error(row.place, "deck.sentence_needs_quotes", **facts)
    last_text, answer_column = ends
    pieces = [cell for cell in row.cells[layout.text : last_text + 1] if cell.strip()]
    if len(pieces) > 1:
        draft.note("deck.rejoined_sentence", row.place)
    text = layout.delimiter.join(pieces)
    used = [*range(layout.text, last_text + 1), *([] if answer_column is None else [answer_column])]
    note_unused(row, used, draft)
    cell = "" if answer_column is None else row.cell(answer_column)
    return _with_answer(row, text, cell, draft)


def _with_answer(row: Row, text: str, cell: str, draft: Draft) -> tuple[str, Answer]:
    answer = parse_answer(cell)
    if answer is not None and is_number(cell) and _OPEN_QUESTION.fullmatch(text):
        raise draft.error(row.place, "deck.multiple_choice", text=quoted(text))
    if answer is not None:
        text, mark = split_card_mark(text) or (text, answer)
        if mark != answer:
            raise draft.error(row.place, "deck.mark_contradicts", text=quoted(cell))
        return text, answer
    if cell.strip():
        raise draft.error(row.place, "deck.bad_answer", text=quoted(cell))
    if marked := split_any_mark(text):
        return marked
    raise draft.error(row.place, "deck.no_answer", text=row.quoted())


def _ends_of_sentence(row: Row, layout: _Layout) -> tuple[int, int | None] | None:
    """The sentence's last cell and the answer's, which unquoted delimiters push to the right.

    None if the cells that spill over could be another column's.
    """
    text, answer, width, delimiter = layout
    last = max(text, len(row.cells) - 1)
    if not delimiter:
        return text, answer
    if answer is None or answer < text:
        if text == width - 1:
            return last, answer
        cell, following = row.cell(text), row.cell(text + 1)
        runs_on = cell[-1:].isalnum() and cell[0] != " " and re.match(r" \s*\S", following)
        return None if delimiter != "\t" and (last >= width or runs_on) else (text, answer)
    found = [column for column in answer_columns(row) if column >= answer]
    if not found and last > text and split_card_mark(row.cells[last]):
        return last, None
    if not found:  # the cell to blame
        return (last - 1, last) if last >= width and answer == width - 1 else (text, answer)
    if found == [answer] or (last < width and not row.cell(answer).startswith(" ")):
        return text, answer
    is_only_text = all(is_number(cell) or not cell.strip() for cell in row.cells[:text])
    if len(found) == 1 and answer == text + 1 and is_only_text:
        return found[0] - 1, found[0]
    return (text, answer) if last < width and answer in found else None
