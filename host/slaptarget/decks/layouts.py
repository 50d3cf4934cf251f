"""Moves answers that stand under their sentences, or are ticked, into a column of their own."""

import re
from itertools import pairwise

from slaptarget.decks.answers import ANSWER_LABEL, parse_answer, spelt_answer
from slaptarget.decks.column_names import role_of
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_TITLE_ROWS
from slaptarget.decks.table import Row, Table, rows_of

_LABEL = re.compile(rf"^\s*({ANSWER_LABEL}|A\.)")


def with_answer_column(table: Table, draft: Draft) -> Table:
    if table.columns("word"):
        return table
    return _from_ticks(table, draft) or _from_lines_below(table, draft) or table


def _from_lines_below(table: Table, draft: Draft) -> Table | None:
    below = [row for above, row in pairwise(table.sample) if " " in above.cells[-1].strip()]
    answers = [row for row in below if _lone_answer(row)]
    is_sure = len(answers) > 1 or any(_LABEL.match(row.cells[-1]) for row in answers)
    if not is_sure or len(answers) * 3 < len(table.sample):
        return None
    rows: list[Row] = []
    for row in table.rows:
        answer = _lone_answer(row)
        if answer and rows and len(rows[-1].cells) == 1:
            rows[-1].cells.append(answer)
        elif answer or (rows and row.is_answered() and len(row.cells[0].split()) <= 2):  # "b. No"
            raise draft.error(row.place, "deck.answers_not_apart")
        else:
            rows.append(Row(row.place, [(table.delimiter or " ").join(row.filled())]))
    return Table(rows)


def _lone_answer(row: Row) -> str | None:
    answer = _LABEL.sub("", " ".join(row.filled()))
    return None if parse_answer(answer) is None else answer


def _from_ticks(table: Table, draft: Draft) -> Table | None:
    """Under a header such as "Sentence, True, False"."""
    for position, (names, below) in enumerate(pairwise(table.rows[: MAX_TITLE_ROWS + 2])):
        truths = list(map(spelt_answer, names.cells))
        pairs = [at for at, pair in enumerate(pairwise(truths)) if set(pair) == {True, False}]
        boxes = {at: str(truths[at]) for first in pairs[-1:] for at in (first, first + 1)}
        is_named = any(map(role_of, names.cells)) or not names.cells[0].strip()
        has_blank_box = not all(below.cell(column).strip() for column in boxes)
        if boxes and (is_named or (has_blank_box and not table.columns("answer"))):
            ticked = ((row, _tick(row, boxes, draft)) for row in table.rows[position + 1 :])
            records = (
                (row.place, [*row.cells[: min(boxes)], answer, *row.cells[max(boxes) + 1 :]])
                for row, answer in [(names, "answer"), *ticked]
            )
            return Table([*table.rows[:position], *rows_of(records, draft)])
    return None


def _tick(row: Row, boxes: dict[int, str], draft: Draft) -> str:
    marks = {column: row.cell(column).strip(" \xa0☐□[]-") for column in boxes}
    ticks = [boxes[at] for at, mark in marks.items() if mark and parse_answer(mark) is not False]
    if len(ticks) > 1 or any(len(mark) > len("TRUE ") for mark in marks.values()):
        raise draft.error(row.place, "deck.one_tick")
    return "".join(ticks)
