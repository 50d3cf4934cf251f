"""Reads a list or a table of words."""

import re
from itertools import pairwise, takewhile

from slaptarget.decks.answers import ANSWER_LABEL, parse_answer
from slaptarget.decks.column_names import name_in, role_of
from slaptarget.decks.draft import Draft
from slaptarget.decks.limits import MAX_ITEMS, MAX_WORD_CHARACTERS
from slaptarget.decks.table import Row, Table, filled_columns, looks_like_sentence, mended, most
from slaptarget.decks.text import LIST_MARKER, is_number, plain_words, tidy, without_list_markers

_TITLE_WORDS = re.compile(r"\b(words|mots|liste?|deck|time.s up)\b", re.IGNORECASE)
_OPTION = re.compile(r"\s*\(?[a-f][.)]\s", re.IGNORECASE)
_LABELLED = re.compile(r"(.+?)(?:\s?:| [-–—=]) (.+)")
_TRUTHS = {"true", "false", "vrai", "faux"}
_TICKS = str.maketrans(dict.fromkeys("✓✔✅👍", " yes ") | dict.fromkeys("✗✘✖❌👎", " no "))


def read_words(table: Table, draft: Draft) -> None:
    rows = list(table.body(draft))
    if table.header:
        rows = [_fitted(row, len(table.roles), table.delimiter, draft) for row in rows]
    else:
        rows = _cut_at_labels(_below_title(rows, draft))
    if not (columns := table.columns("word", "text")) and len(columns := _guess_columns(rows)) > 1:
        draft.note("deck.all_columns", count=len(columns))
    words = []  # each as a row of one cell, which opens with a space if its line does
    for row in rows:
        row.note_unused(columns, draft)
        indent = "" if row.cells[0][:1].strip() else " "
        cells = (row.cell(at).strip() for at in columns)
        words += [Row(row.place, [indent + cell]) for cell in cells if tidy(cell)]
        if len(words) > MAX_ITEMS:
            raise draft.too_many_items(row.place)
    words = _without_headings(words, draft, is_guessed=not table.header)
    texts = without_list_markers([word.cells[0].strip() for word in words])
    for (place, _), text in zip(words, texts, strict=True):
        if "\n" in text and not place.sheet:  # as a spreadsheet saves a cell of two lines
            if text.count("\n") > 1 or text[-1].isdigit():  # a stray quote, closed by an inch mark
                raise draft.error(place, "deck.open_quote")
            draft.note("deck.joined_lines", place)
        if not table.delimiter and not place.sheet and re.search(r"[,;\t/|]", text):
            draft.note("deck.one_word", place)
        draft.add(place, text)


def why_not_words(table: Table) -> str | None:
    """A message's key, if these are the sentences of a quiz, which must not be dealt as words."""
    rows = table.sample
    if table.columns("word") or not rows:
        return None
    lines = [" ".join(row.cells).translate(_TICKS).strip() for row in rows]
    if _hold_answers(lines):
        return "deck.answers_not_apart"
    if most(map(_OPTION.match, lines)) and "?" in "".join(lines):
        return "deck.options_without_key"
    columns = table.columns("text") or _guess_columns(rows := _cut_at_labels(rows))
    is_prose = most(any(looks_like_sentence(row.cell(at)) for at in columns) for row in rows)
    # Long phrases that all end in one of two words, such as "right" and "wrong".
    long = [row for row in rows if len(row.cell(0).split()) > 3]
    endings = {re.split(r"[\s,;:#|=]", row.cells[-1].strip().casefold())[-1] for row in long}
    is_marked = len(endings) == 2 and len(long) * 2 > len(rows) and (long[3:] or long[0].cells[1:])
    return "deck.no_answers" if is_prose or is_marked else None


def _hold_answers(lines: list[str]) -> bool:
    """Whether answers stand on the lines, under them, above groups of them, or in a key."""
    words = [plain_words(line[:100] + line[100:][-500:]) or [""] for line in lines]
    for end in (0, -1):
        truths = [one for line in words if isinstance(one := parse_answer(line[end]), bool)]
        if len(set(truths)) == 2 and len(truths) * 3 > len(lines) + 1:
            return True
    keys = [label[0] for line in lines if (label := re.match(ANSWER_LABEL, line))]
    headings = [line for line in words if all(word in _TRUTHS or word.isdigit() for word in line)]
    are_sorted = len({word for line in headings for word in line} & _TRUTHS) > 1
    is_long = most(len(line) > 3 for line in words if line not in headings)
    is_spelt = len(lines) > 1 and most(map(_TRUTHS.intersection, words))
    has_key = any(role_of(label) for label in keys)  # "Answers:", and not "R: the film"
    return len(keys) > 1 or is_spelt or (is_long and (are_sorted or has_key))


def _cut_at_labels(rows: list[Row]) -> list[Row]:
    """Cuts "otter - it floats on its back" and "Pets: cat, dog", if every line is like that."""
    found = [cut for row in rows if (cut := _LABELLED.fullmatch(row.cells[0][:1000].strip()))]
    if len(found) < max(len(rows), 2):
        return rows
    is_defined = _are_definitions([cut[2] for cut in found])
    if not is_defined and not all(len(row.cells) > 2 for row in rows):
        return rows
    return [
        Row(row.place, [cut[1] if is_defined else f"{cut[1]}:", cut[2], *row.cells[1:]])
        for row, cut in zip(rows, found, strict=True)
    ]


def _guess_columns(rows: list[Row]) -> list[int]:
    """Every column but numbers and a few repeated labels, up to the backs of flashcards."""
    columns = filled_columns(rows)
    varied = [at for at, cells in columns.items() if len(set(cells)) * 2 > len(cells)]
    chosen = [at for at in varied if not all(map(is_number, columns[at]))] or list(columns)
    return list(takewhile(lambda at: not _are_definitions(columns[at]), chosen)) or chosen


def _are_definitions(cells: list[str]) -> bool:
    is_long = most(len(cell.split()) > 5 or looks_like_sentence(cell) for cell in cells)
    return is_long or any(len(tidy(cell)) > MAX_WORD_CHARACTERS for cell in cells)


def _below_title(rows: list[Row], draft: Draft) -> list[Row]:
    """With no header a title looks like a word, so it has to give itself away."""
    if len(rows) < 2 or len(rows[0].filled()) > 1:
        return rows
    first, set_apart = rows[0].cells[-1].strip(), rows[1].is_apart_from(rows[0])
    is_narrower = len(rows) > 2 and all(len(row.filled()) > 1 for row in rows[1:4])
    if is_narrower or (set_apart and _TITLE_WORDS.search(first)):
        draft.note("deck.left_title", rows[0].place, text=rows[0].quoted())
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
        {at for at, word in enumerate(words) if not word.cells[0].startswith(" ")},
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
    if len((fitted := mended(row, delimiter, draft)).cells) != width:
        raise draft.error(row.place, "deck.needs_quotes", cells=len(row.cells), width=width)
    return fitted
