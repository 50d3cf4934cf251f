"""Reads a table of sentences and their answers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from slaptarget.cards import Answer
from slaptarget.decks.answers import parse_answer, split_any_mark, split_card_mark
from slaptarget.decks.choices import has_options, read_option_table
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_TITLE_ROWS
from slaptarget.decks.table import (
    SAMPLE_ROWS,
    Header,
    Role,
    Row,
    Table,
    answer_columns,
    find_header,
    has_answer_cell,
    is_answered,
    is_comment,
    is_number,
    looks_like_sentence,
    most,
    note_title,
    note_unused,
    rows_below,
    without_list_markers,
)
from slaptarget.decks.wording import quoted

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
    """Uses the table up: a large one cannot be held beside its sentences."""
    header = find_header(table.rows)
    if header and has_options(table, header):
        read_option_table(table, header, draft)
        return
    if header:
        rows = rows_below(header, table.rows, draft)
    else:
        rows = _below_titles([_mended(row, table.delimiter, draft) for row in table.rows], draft)
        table.rows.clear()
    rows = [row for row in rows if not _is_filler(row, draft)]
    if not rows:
        return
    if header and (twice := _named_twice(header)):
        raise draft.error(table.rows[header.position].place, f"deck.two_named_{twice}")
    layout = _layout_of(rows[:SAMPLE_ROWS], header, table.delimiter, draft)
    places, texts, answers = [row.place for row in rows], [], []
    for row in rows:
        text, answer = _sentence_in(row, layout, draft)
        texts.append(text)
        answers.append(answer)
        row.cells.clear()
    texts = without_list_markers(texts)[::-1]
    for place, answer in zip(places, answers, strict=True):
        draft.add_sentence(place, texts.pop(), answer)


def _below_titles(rows: list[Row], draft: Draft) -> list[Row]:
    """With no header, a title is a lone cell that is set apart or holds no finished sentence."""
    first = 0
    for row, following in pairwise(rows[: MAX_TITLE_ROWS + 1]):
        set_apart = following.place.number > row.place.number + 1
        text = row.cells[-1]
        finished = looks_like_sentence(text) or re.search(r"\w{4}\. |-[VF]-", text)
        if len(row.filled()) > 1 or is_answered(row) or (finished and not set_apart):
            break
        note_title(row, draft)
        first += 1
    return rows[first:]


def _is_filler(row: Row, draft: Draft) -> bool:
    if is_comment(row) and not is_answered(row):
        draft.note("deck.left_comment", row.place)
    elif len(row.cells) == 1 and is_number(row.cells[0]):
        draft.note("deck.left_number", row.place)
    elif not any(cell.strip("-=_*: ") for cell in row.cells):
        draft.note("deck.left_dashes", row.place)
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


def _named_twice(header: Header) -> str | None:
    if len(header.columns(Role.ANSWER)) > 1:
        return "answers"
    return "sentences" if len(_named_text_columns(header)) > 1 else None


def _named_text_columns(header: Header) -> list[int]:
    return header.columns(Role.SENTENCE) or header.columns(Role.TEXT)


def _layout_of(rows: list[Row], header: Header | None, delimiter: str, draft: Draft) -> _Layout:
    named_answers = header.columns(Role.ANSWER) if header else []
    named_texts = _named_text_columns(header) if header else []
    answer = named_answers[0] if named_answers else _guess_answer_column(rows, draft)
    text = named_texts[0] if named_texts else _guess_text_column(rows, answer, draft)
    widths = Counter(len(row.cells) for row in rows)
    width = len(header.roles) if header else widths.most_common(1)[0][0]
    return _Layout(text, answer, max(width, text + 1, (answer or 0) + 1), delimiter)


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
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if column != answer and cell.strip() and not is_number(cell):
                columns.setdefault(column, []).append(cell)
    if answer is None:
        return max(
            columns, key=lambda c: sum(map(bool, map(split_any_mark, columns[c]))), default=0
        )
    prose = sorted(column for column, cells in columns.items() if _is_prose(cells, len(rows)))
    if len([column for column in prose if column < answer]) > 1:
        raise draft.error(rows[0].place, "deck.two_sentence_columns")
    if prose:
        return prose[0]
    if not columns:
        raise draft.error(rows[0].place, "deck.no_sentence")
    return max(columns, key=lambda column: sum(map(len, columns[column])))


def _is_prose(cells: Sequence[str], row_count: int) -> bool:
    """Several words, and seldom the same ones: not a category."""
    return len(set(cells)) * 2 > row_count and most([" " in cell.strip() for cell in cells])


def _sentence_in(row: Row, layout: _Layout, draft: Draft) -> tuple[str, Answer]:
    last_text, answer_column = _ends_of_sentence(row, layout, draft)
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


def _ends_of_sentence(row: Row, layout: _Layout, draft: Draft) -> tuple[int, int | None]:
    """The sentence's last cell and the answer's, which unquoted delimiters push to the right."""
    if not layout.delimiter:
        return layout.text, layout.answer
    if layout.answer is None or layout.answer < layout.text:
        if layout.text == layout.width - 1:
            return max(layout.text, len(row.cells) - 1), layout.answer
        if layout.delimiter != "\t" and _seems_cut(row, layout):
            raise _needs_quotes(row, layout, draft)
        return layout.text, layout.answer
    candidates = [column for column in answer_columns(row) if column >= layout.answer]
    if len(row.cells) <= layout.width and layout.answer in candidates:
        return layout.text, layout.answer
    if not candidates:
        return _ends_without_answer(row, layout)
    if len(candidates) > 1:
        raise _needs_quotes(row, layout, draft)
    if candidates[0] == layout.answer:
        return layout.text, layout.answer
    if len(row.cells) <= layout.width and not row.cell(layout.answer).startswith(" "):
        return layout.text, layout.answer  # no spill: a bad answer, and "yes" in a later column
    if layout.answer > layout.text + 1 or not _only_numbers(row.cells[: layout.text]):
        raise _needs_quotes(row, layout, draft)  # the spill could be another column's
    return candidates[0] - 1, candidates[0]


def _seems_cut(row: Row, layout: _Layout) -> bool:
    """Too many cells, or an unfinished sentence and a next cell that reads like its end."""
    text, following = row.cell(layout.text), row.cell(layout.text + 1)
    runs_on = text[-1:].isalnum() and not text.startswith(" ") and following.startswith(" ")
    return len(row.cells) > layout.width or (runs_on and bool(following.strip()))


def _ends_without_answer(row: Row, layout: _Layout) -> tuple[int, int | None]:
    """Finds a mark on a cut sentence; failing that, the cell to blame."""
    last = len(row.cells) - 1
    if last > layout.text and split_card_mark(row.cells[last]):
        return last, None
    if last >= layout.width and layout.answer == layout.width - 1:
        return last - 1, last
    return layout.text, layout.answer


def _only_numbers(cells: Sequence[str]) -> bool:
    return all(is_number(cell) or not cell.strip() for cell in cells)


def _needs_quotes(row: Row, layout: _Layout, draft: Draft) -> Exception:
    cells = len(row.cells)
    return draft.error(row.place, "deck.sentence_needs_quotes", cells=cells, width=layout.width)
