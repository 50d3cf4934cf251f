"""Reads a table of sentences and their answers."""

import re
from collections import Counter
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from slaptarget.cards import Answer
from slaptarget.decks.answers import parse_answer, spelt_answer, split_card_mark, split_mark
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_TITLE_ROWS, SAMPLE_ROWS
from slaptarget.decks.table import Row, Table, filled_columns, looks_like_sentence, mended, most
from slaptarget.decks.text import is_number, quoted, without_list_markers

# No true or false answers such a question, so the 0 or 1 beside it is a count or an option.
_OPEN_QUESTION = re.compile(
    r"\s*(wh(at|ich|o|ere|en|y)|how|qu(i|e|el|elle)s?|où|quand|combien|comment)\b[^,]*\?\s*", re.I
)


class _Layout(NamedTuple):
    text: int
    answer: int | None  # None when the answers are marks on the sentences
    width: int


def read_sentences(table: Table, draft: Draft) -> None:
    rows = list(table.body(draft))
    if not table.header:
        rows = _below_titles([mended(row, table.delimiter, draft) for row in rows], draft)
    if not (rows := [row for row in rows if not _is_heading(row, draft)]):
        return
    sample = rows[:SAMPLE_ROWS]
    answers, texts = table.columns("answer"), table.columns("sentence", "text")
    if table.header and max(len(answers), len(texts)) > 1:
        what = "answers" if len(answers) > 1 else "sentences"
        raise draft.error(table.header.place, f"deck.two_named_{what}")
    answer = answers[0] if answers else _guess_answer_column(sample, draft)
    text = texts[0] if texts else _guess_text_column(sample, answer, draft)
    width = max(len(table.roles) or mode(len(row.cells) for row in sample), (answer or 0) + 1)
    layout = _Layout(text, answer, width)
    fitted = (_fitted(row, layout, table.delimiter, draft) for row in rows)
    found = [_sentence_in(row, layout, draft) for row in (fitted if table.delimiter else rows)]
    if most(_offers_both(*sentence) for sentence in found[:SAMPLE_ROWS]):
        raise draft.error(rows[0].place, "deck.both_answers")
    sentences = without_list_markers([sentence for sentence, _ in found])
    for row, sentence, (_, its_answer) in zip(rows, sentences, found, strict=True):
        draft.add(row.place, sentence, its_answer)


def _below_titles(rows: list[Row], draft: Draft) -> list[Row]:
    """A title is a lone cell that is set apart or is no finished sentence, or a row of names."""
    for at, (row, below) in enumerate(pairwise(rows[: MAX_TITLE_ROWS + 1])):
        text = row.cells[-1]
        is_finished = looks_like_sentence(text) or re.search(r"\w{4}\. |-[VF]-", text)
        is_title = len(row.filled()) == 1 and (below.is_apart_from(row) or not is_finished)
        if row.is_answered() or not (is_title or all(len(c.split()) < 2 for c in row.cells)):
            return rows[at:]
        draft.note("deck.left_title", row.place, text=row.quoted())
    return rows[min(len(rows) - 1, MAX_TITLE_ROWS) :]


def _is_heading(row: Row, draft: Draft) -> bool:
    """A lone cell that ends with a colon, or holds a word or a number and no more."""
    text = row.cells[-1].strip()
    if len(row.filled()) > 1 or row.is_answered() or spelt_answer(text) is not None:
        return False
    if is_heading := text.endswith(":") or len(re.findall(r"[^\W\d]+", text)) < 2:
        draft.note("deck.left_headings", row.place)
    return is_heading


def _guess_answer_column(rows: list[Row], draft: Draft) -> int | None:
    answered = [row for row in rows if row.answer_columns()]
    if len(answered) <= sum(map(Row.has_card_mark, rows)):
        return None
    counts = Counter(column for row in answered for column in row.answer_columns())
    best = sorted(column for column, count in counts.items() if count == max(counts.values()))
    if len(answered) <= 2:  # too few rows for a numbering to get past 0 and 1
        best = [column for column in best if not is_number(answered[0].cell(column))] or best
    for row in answered:
        if len(set(best).intersection(row.answer_columns())) > 1:
            raise draft.error(row.place, "deck.two_answer_columns")
    return best[0]


def _guess_text_column(rows: list[Row], answer: int | None, draft: Draft) -> int:
    """The column of prose before the answers, else the first after them, else the longest."""
    columns = {
        column: texts
        for column, cells in filled_columns(rows).items()
        if column != answer and (texts := [cell for cell in cells if not is_number(cell)])
    }
    if not columns:
        raise draft.error(rows[0].place, "deck.no_sentence")
    if answer is None:
        return max(columns, key=lambda at: sum(map(bool, map(split_mark, columns[at]))))
    varied = [at for at, cells in columns.items() if len(set(cells)) * 2 > len(rows)]  # no category
    prose = [at for at in varied if most(" " in cell for cell in columns[at])]
    if len([at for at in prose if at < answer]) > 1:
        raise draft.error(rows[0].place, "deck.two_sentence_columns")
    return prose[0] if prose else max(columns, key=lambda at: sum(map(len, columns[at])))


def _fitted(row: Row, layout: _Layout, delimiter: str, draft: Draft) -> Row:
    """Joins the cells of a sentence whose unquoted delimiters have pushed the others along."""
    if (end := _end_of_sentence(row, layout, delimiter)) is None:
        raise draft.error(row.place, "deck.needs_quotes", cells=len(row.cells), width=layout.width)
    if len(pieces := [cell for cell in row.cells[layout.text : end] if cell.strip()]) > 1:
        draft.note("deck.rejoined", row.place)
    return Row(row.place, [*row.cells[: layout.text], delimiter.join(pieces), *row.cells[end:]])


def _end_of_sentence(row: Row, layout: _Layout, delimiter: str) -> int | None:
    """The column after its last cell. None if those that spill over could be another column's."""
    (text, answer, width), size = layout, len(row.cells)
    runs_on = re.fullmatch(r"\S.*\w", row.cell(text)) and row.cell(text + 1).startswith(" ")
    if answer is None or answer < text:
        is_unclear = (size > width or runs_on) and delimiter != "\t"
        return max(size, width) if text >= width - 1 else None if is_unclear else text + 1
    found = [column for column in row.answer_columns() if column >= answer]
    if not found:  # the last cell is then the one to blame
        is_cut = size > width and answer == text + 1 == width - 1
        return size if split_card_mark(row.cells[-1]) else size - 1 if is_cut else text + 1
    if found == [answer] or (size <= width and (answer in found or not runs_on)):
        return text + 1
    is_alone = answer == text + 1 and all(is_number(cell or "0") for cell in row.cells[:text])
    return found[0] if len(found) == 1 and is_alone else None


def _sentence_in(row: Row, layout: _Layout, draft: Draft) -> tuple[str, Answer]:
    row.note_unused((layout.text, layout.answer), draft)
    text, cell = row.cell(layout.text), "" if layout.answer is None else row.cell(layout.answer)
    if not cell.strip():
        if marked := split_mark(text):
            return marked
        raise draft.error(row.place, "deck.no_answer", text=row.quoted())
    if (answer := parse_answer(cell)) is None:
        raise draft.error(row.place, "deck.bad_answer", text=quoted(cell))
    if is_number(cell) and _OPEN_QUESTION.fullmatch(text):
        raise draft.error(row.place, "deck.multiple_choice", text=quoted(text))
    text, mark = split_card_mark(text) or (text, answer)
    if mark != answer:
        raise draft.error(row.place, "deck.mark_contradicts", text=quoted(cell))
    return text, answer


def _offers_both(text: str, answer: Answer) -> bool:
    """As a worksheet's "Cats purr. True / False" does, where the last word is no answer."""
    last_word = re.search(r"(\w+)[^\w.?!]*$", text[-20:])
    return last_word is not None and spelt_answer(last_word[1]) is (not answer)
