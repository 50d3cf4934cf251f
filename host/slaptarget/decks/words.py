"""Reads a list or a table of words."""

import re
from itertools import pairwise

from slaptarget.decks.answers import ANSWER_LABEL, parse_answer
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_ITEMS, MAX_WORD_CHARACTERS
from slaptarget.decks.table import (
    LIST_MARKER,
    Role,
    Row,
    Table,
    filled_columns,
    is_number,
    looks_like_sentence,
    most,
    name_in,
    note_title,
    note_unused,
    without_list_markers,
)
from slaptarget.decks.text import plain_words, tidy

_TITLE_WORDS = re.compile(r"\b(words|mots|liste?|deck|time.s up)\b", re.IGNORECASE)
_OPTION = re.compile(r"\s*\(?[a-f][.)]\s", re.IGNORECASE)


def read_words(table: Table, draft: Draft) -> None:
    rows = table.body(draft)
    if table.header:
        rows = [_fitted(row, len(table.header.roles), table.delimiter, draft) for row in rows]
    else:
        rows = _below_title(rows, draft)
    if not (columns := table.columns(Role.WORD, Role.TEXT)):
        columns = _guess_columns(rows)
        if len(columns) > 1:
            draft.note("deck.all_columns", count=len(columns))
    words = []  # each as a row of one cell
    for row in rows:
        note_unused(row, columns, draft)
        words += [Row(row.place, [row.cell(at)]) for at in columns if tidy(row.cell(at))]
        if len(words) > MAX_ITEMS:
            raise draft.too_many_items(row.place)
    words = _without_headings(words, draft, is_guessed=not table.header)
    texts = without_list_markers([word.cells[0].strip() for word in words])
    for (place, _), text in zip(words, texts, strict=True):
        if "\n" in text and not place.sheet:  # as a spreadsheet saves a cell of two lines
            if text.count("\n") > 1 or text[-1].isdigit():  # a stray quote, closed by an inch mark
                raise draft.error(place, "deck.open_quote")
            draft.note("deck.joined_lines", place)
        if not table.delimiter and not place.sheet and re.search(r"[,;\t]", text):
            draft.note("deck.one_word", place)
        draft.add_word(place, text)


def why_not_words(table: Table) -> str | None:
    """A message's key, if these are the sentences of a quiz, which must not be dealt as words."""
    rows = table.sample
    if table.columns(Role.WORD) or not rows:
        return None
    columns = table.columns(Role.TEXT) or _guess_columns(rows)
    lines = [" ".join(row.cells).strip() for row in rows]
    if sum(bool(re.match(ANSWER_LABEL, line)) for line in lines) > 1 or _hold_answers(lines):
        return "deck.answers_not_apart"
    if most([bool(_OPTION.match(line)) for line in lines]) and "?" in "".join(lines):
        return "deck.options_without_key"
    is_prose = [any(looks_like_sentence(row.cell(at)) for at in columns) for row in rows]
    # Long phrases that all end in one of two words, such as "right" and "wrong".
    endings = {re.split(r"[\s,;:#|=]", line.casefold())[-1] for line in lines}
    is_long = [len(row.cell(0).split()) > 3 for row in rows]
    is_marked = len(endings) == 2 and most(is_long) and (len(rows) > 3 or len(rows[0].cells) > 1)
    return "deck.no_answers" if most(is_prose) or is_marked else None


def _hold_answers(lines: list[str]) -> bool:
    """Whether most lines say true or false, or half open or end on a mix of shorter answers."""
    words = [plain_words(line[:100] + line[100:][-500:]) or [""] for line in lines]
    spelt = [bool({"true", "false", "vrai", "faux"}.intersection(line)) for line in words]
    for end in (0, -1):
        answers = [parse_answer(line[end]) for line in words]
        if {True, False} <= set(answers) and sum(a in (True, False) for a in answers) * 2 >= len(
            lines
        ):
            return True
    return len(lines) > 1 and most(spelt)


def _guess_columns(rows: list[Row]) -> list[int]:
    """Every column but numbers, a few repeated labels, and the backs of flashcards."""
    columns = filled_columns(rows)
    chosen = [at for at, cells in columns.items() if not _are_labels(cells)]
    backs = [at for at in chosen if _are_definitions(columns[at])]
    if backs[:1] == chosen[:1]:
        return chosen or list(columns)
    return [at for at in chosen if at not in backs]


def _are_labels(cells: list[str]) -> bool:
    return all(map(is_number, cells)) or len(set(cells)) * 2 <= len(cells)


def _are_definitions(cells: list[str]) -> bool:
    is_long = [len(cell.split()) > 5 or looks_like_sentence(cell) for cell in cells]
    return most(is_long) or any(len(tidy(cell)) > MAX_WORD_CHARACTERS for cell in cells)


def _below_title(rows: list[Row], draft: Draft) -> list[Row]:
    """With no header a title looks like a word, so it has to give itself away."""
    if len(rows) < 2 or len(rows[0].filled()) > 1:
        return rows
    first, set_apart = rows[0].cells[-1].strip(), rows[1].is_apart_from(rows[0])
    narrower = all(len(row.filled()) > 1 for row in rows[1:4])
    if (set_apart or narrower) and _TITLE_WORDS.search(first):
        note_title(rows[0], draft)
        return rows[1:]
    is_worded = " " in first and (set_apart or _TITLE_WORDS.search(first))
    if is_worded or name_in(rows[1].cells[0]) in ("word", "mot"):
        draft.note("deck.maybe_title", rows[0].place)
    return rows


def _without_headings(words: list[Row], draft: Draft, *, is_guessed: bool) -> list[Row]:
    """A heading ends with a colon, or is one of a few that stand out as the first line does."""
    texts = [word.cells[0].strip() for word in words]
    opens = [True, *(word.is_apart_from(above) for above, word in pairwise(words)), True, True]
    groups = {at for at in range(len(words)) if opens[at] and not opens[at + 1]}
    headings = {at for at, text in enumerate(texts) if text.endswith(":")}
    is_each_headed = all(at and opens[at - 1] for at in groups)  # by a line between blank ones
    ways_to_stand_out = (
        {at for at, text in enumerate(texts) if text.isupper()},
        {at for at, text in enumerate(texts) if not text[0].isalnum()},  # "** Sports **"
        {at for at, text in enumerate(texts) if not LIST_MARKER.match(text)},
        {at - 1 for at in groups if is_each_headed},
        {at for at in groups if texts[at][0].isupper() and texts[at + 1].islower()},
    )
    for few in ways_to_stand_out if is_guessed else ():
        if (0 in few or (1 in few and opens[1])) and 1 < len(few) <= len(words) / 3:
            headings |= few
    if headings:
        draft.note("deck.left_headings", *(words[at].place for at in headings))
    elif is_guessed and len(groups) > 1:
        draft.note("deck.maybe_title", *(words[at].place for at in groups))
    return [word for at, word in enumerate(words) if at not in headings]


def _fitted(row: Row, width: int, delimiter: str, draft: Draft) -> Row:
    """Mends "Rock, paper, scissors" in a row that is wider than its header."""
    if len(row.cells) <= width or delimiter in ("", "\t"):
        return row
    cells = row.cells[:1]
    for cell in row.cells[1:]:
        if cell.startswith(" "):
            cells[-1] += delimiter + cell
        else:
            cells.append(cell)
    if len(cells) != width:
        facts = {"cells": len(row.cells), "width": width, "delimiter": delimiter}
        raise draft.error(row.place, "deck.word_needs_quotes", **facts)
    draft.note("deck.rejoined_word", row.place)
    return Row(row.place, cells)
