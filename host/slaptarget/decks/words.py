"""Reads a list or a table of words."""

import re

from slaptarget.decks.answers import parse_answer
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_ITEMS
from slaptarget.decks.table import (
    SAMPLE_ROWS,
    Header,
    Role,
    Row,
    Table,
    find_header,
    is_comment,
    is_number,
    looks_like_sentence,
    most,
    names_word_column,
    note_title,
    note_unused,
    rows_below,
    without_list_markers,
)
from slaptarget.decks.text import tidy

_TITLE_WORDS = re.compile(r"\b(words|mots|liste?|deck|time.s up)\b", re.IGNORECASE)
_EXPLAINED_ANSWER = re.compile(r"\s*(true|false|vrai|faux)[\s,.:;!(]+\S", re.IGNORECASE)
_OPTION = re.compile(r"\s*\(?([a-f])[.)]\s", re.IGNORECASE)
_QUESTION_AND_OPTIONS = re.compile(r"-ab[c-f]*")  # in a text of one letter a row


def read_words(table: Table, draft: Draft) -> None:
    header = find_header(table.rows)
    if header:
        rows = _without_comments(rows_below(header, table.rows, draft), draft)
        rows = [_fitted(row, header, table.delimiter, draft) for row in rows]
        columns = header.columns(Role.WORD) or header.columns(Role.TEXT)
    else:
        rows = _below_title(_without_comments(table.rows, draft), draft)
        _refuse_quiz(rows[:SAMPLE_ROWS], draft)
        columns = _guess_columns(rows, draft)
    found = []
    for row in rows:
        note_unused(row, columns, draft)
        found += [(row.place, row.cell(column)) for column in columns if tidy(row.cell(column))]
        if len(found) > MAX_ITEMS:
            raise draft.too_many_items(row.place)
    texts = without_list_markers([text for _, text in found])
    if not header and _mostly_end_in_answers(texts[:SAMPLE_ROWS]):
        raise draft.error(found[0][0], "deck.answers_not_apart")
    for (place, _), text in zip(found, texts, strict=True):
        if not table.delimiter and not place.sheet and re.search(r"[,;\t]", text.strip()):
            draft.note("deck.one_word", place)
        draft.add_word(place, text)


def unanswered_sentence(rows: list[Row]) -> Row | None:
    """The first sentence, if most rows hold one and no header calls them words."""
    header = find_header(rows)
    if header and header.columns(Role.WORD):
        return None
    sample = rows[header.position + 1 if header else 0 :][:SAMPLE_ROWS]
    votes = [any(map(looks_like_sentence, row.cells)) for row in sample]
    if most(votes):
        return sample[votes.index(True)]
    return sample[0] if _is_quiz_with_other_answers(sample) else None


def _is_quiz_with_other_answers(rows: list[Row]) -> bool:
    """Long phrases beside a column of two values, such as "right" and "wrong"."""
    beside = {row.cell(1).strip().casefold() for row in rows}
    is_long = [len(row.cell(0).split()) > 3 for row in rows]
    return len(beside) == 2 and "" not in beside and most(is_long)


def _mostly_end_in_answers(texts: list[str]) -> bool:
    """As in "Cats purr true", or with each answer on a line of its own."""
    endings = (text.split()[-1] for text in texts)
    answers = sum(end.isalpha() and isinstance(parse_answer(end), bool) for end in endings)
    return answers > 1 and answers * 2 >= len(texts)


def _refuse_quiz(rows: list[Row], draft: Draft) -> None:
    """Its questions, options and answers would all pass for words."""
    explained = [row for row in rows if any(map(_EXPLAINED_ANSWER.match, row.cells[1:]))]
    if len(explained) > 1 and len(explained) * 2 > len(rows):
        raise draft.error(explained[0].place, "deck.answers_explained")
    letters = "".join(_option_letter(row) for row in rows)
    if len(questions := list(_QUESTION_AND_OPTIONS.finditer(letters))) > 1:
        options = sum(len(question[0]) - 1 for question in questions)
        if options * 2 > len(rows) and any("?" in cell for row in rows for cell in row.cells):
            raise draft.error(rows[questions[0].start()].place, "deck.options_without_key")


def _option_letter(row: Row) -> str:
    """A dash for a row that is no option."""
    option = _OPTION.match(row.cells[0])
    return option[1].lower() if option else "-"


def _without_comments(rows: list[Row], draft: Draft) -> list[Row]:
    if comments := [row.place for row in rows if is_comment(row)]:
        draft.note("deck.left_comment", *comments)
    return [row for row in rows if not is_comment(row)]


def _below_title(rows: list[Row], draft: Draft) -> list[Row]:
    """With no header a title looks like a word, so it has to give itself away."""
    if len(rows) < 2 or len(rows[0].filled()) > 1:
        return rows
    first = rows[0].cells[-1].strip()
    set_apart = rows[1].place.number > rows[0].place.number + 1
    narrower = all(len(row.filled()) > 1 for row in rows[1:4])
    if first.endswith(":") or ((set_apart or narrower) and _TITLE_WORDS.search(first)):
        note_title(rows[0], draft)
        return rows[1:]
    if (" " in first and (set_apart or _TITLE_WORDS.search(first))) or names_word_column(rows[1]):
        draft.note("deck.maybe_title")
    return rows


def _fitted(row: Row, header: Header, delimiter: str, draft: Draft) -> Row:
    """Mends "Rock, paper, scissors" in a row that is wider than its header."""
    if len(row.cells) <= len(header.roles) or delimiter in ("", "\t"):
        return row
    cells = row.cells[:1]
    for cell in row.cells[1:]:
        if cell.startswith(" "):
            cells[-1] += delimiter + cell
        else:
            cells.append(cell)
    if len(cells) != len(header.roles):
        facts = {"cells": len(row.cells), "width": len(header.roles), "delimiter": delimiter}
        raise draft.error(row.place, "deck.word_needs_quotes", **facts)
    draft.note("deck.rejoined_word", row.place)
    return Row(row.place, cells)


def _guess_columns(rows: list[Row], draft: Draft) -> list[int]:
    """Every column but those of numbers or of a few repeated labels."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell.strip():
                columns.setdefault(column, []).append(cell.strip())
    chosen = sorted(
        [column for column, cells in columns.items() if not _are_labels(cells)] or columns
    )
    if len(chosen) > 1:
        draft.note("deck.all_columns", count=len(chosen))
    return chosen


def _are_labels(cells: list[str]) -> bool:
    return all(map(is_number, cells)) or len(set(cells)) * 2 <= len(cells)
