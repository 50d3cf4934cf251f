"""Rows of cells, from a text file or a sheet, and what can be told about them at a glance."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from slaptarget.decks.answers import parse_answer, split_any_mark, split_card_mark
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import MAX_TITLE_ROWS
from slaptarget.decks.text import plain_words, quoted, tidy

SAMPLE_ROWS = 200  # enough to tell a table's layout
# Dates too, and a form's timestamps such as "2030/07/14 9:05:00 PM GMT+2".
_NUMBER = re.compile(r"\s*#?[-+]?\d[\d\s.,:/%-]*+((?<=:\d\d )[A-Z]{2,4}[ A-Z+\d:−-]*+)?\)?\s*")
# "1.", a bullet, "Q:" or "Question 1:"
LIST_MARKER = re.compile(r"\s*((\d+ ?[.)]|[-*•–])\s+|Q(uestion)? ?\d*\s?[:.)]\s*)(?=\S)")


class Row(NamedTuple):
    place: Place
    cells: list[str]  # with their spaces; none is blank at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    def is_apart_from(self, above: "Row") -> bool:
        return self.place.number > above.place.number + 1

    def quoted(self) -> str:
        return quoted(", ".join(cell.strip() for cell in self.filled()))


class Role(Enum):
    SENTENCE = auto()
    ANSWER = auto()
    WORD = auto()
    TEXT = auto()  # a sentence or a word
    LABEL = auto()  # beside the words, and not one of them


class Header(NamedTuple):
    row: Row
    roles: list[Role | None]

    def columns(self, role: Role) -> list[int]:
        return [column for column, found in enumerate(self.roles) if found is role]


class Table:
    """`delimiter` is given only where a text was cut at one, perhaps in mid-sentence."""

    def __init__(self, rows: list[Row], delimiter: str = "") -> None:
        self.rows = rows  # none is empty
        self.delimiter = delimiter
        self.header = _find_header(rows)
        self._start = rows.index(self.header.row) + 1 if self.header else 0
        self.sample = rows[self._start : self._start + SAMPLE_ROWS]

    def columns(self, *roles: Role) -> list[int]:
        """Those that the header gives the first of these roles that it names."""
        found = map(self.header.columns, roles) if self.header else ()
        return next(filter(None, found), [])

    def holds_sentences(self) -> bool:
        """Whether the rows have answers. "table", "no" and "1" turn up in word lists too."""
        if self.columns(Role.ANSWER, Role.SENTENCE, Role.WORD):
            return bool(self.columns(Role.ANSWER, Role.SENTENCE))
        sample = self.sample
        if any(map(_is_surely_a_sentence, sample)):
            return True
        if 0 < len(sample) <= 2 * sum(map(_has_spelt_answer, sample)):
            return True
        is_list_on_one_line = len(sample) == 1 and len(sample[0].filled()) > 3
        return not is_list_on_one_line and most([is_answered(row) for row in sample])

    def body(self, draft: Draft) -> list[Row]:
        """The rows under the header, less comments and the header again, as in two files joined."""
        for title in self.rows[: max(self._start - 1, 0)]:
            note_title(title, draft)
        names = [tidy(cell).casefold() for cell in self.header.row.cells] if self.header else []
        body = []
        for row in self.rows[self._start :]:
            if len(names) > 1 and [tidy(cell).casefold() for cell in row.cells] == names:
                draft.note("deck.left_header", row.place)
            elif row.cells[0].lstrip().startswith(("# ", "## ", "// ")) and not is_answered(row):
                draft.note("deck.left_comment", row.place)
            elif not any(cell.strip("-=_*: ") for cell in row.cells):
                draft.note("deck.left_dashes", row.place)
            else:
                body.append(row)
        return body


_NAMES = {
    Role.SENTENCE: "sentence, question, statement, affirmation, enonce, proposition, assertion, "
    "question text, texte de la question",
    Role.ANSWER: "answer, reponse, solution, truth, verite, correct, correct answer, right answer, "
    "bonne reponse, reponse correcte, reponse attendue, true false, true or false, t f, is true, "
    "vrai faux, vrai ou faux, v f, v ou f, yes no, oui non, "
    "correct option, right option, correct choice, answer key, answer index, bon choix",
    Role.WORD: "word, mot, term, terme, word list, liste de mot, mot a deviner, word to guess, "
    "mot a faire deviner, blue, bleu, yellow, jaune, blue word, mot bleu, yellow word, mot jaune, "
    "name, nom",
    Role.LABEL: "category, categorie, theme, topic, difficulty, difficulte, level, niveau, hint, "
    "indice, comment, commentaire, definition",
    Role.TEXT: "text, texte, phrase",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split(", ")}
_LIKELY_WORDS = ("blue", "bleu", "yellow", "jaune", "name", "nom")  # a header only in company
# A form's headers are the questions that it asked: "Write a sentence", "Est-ce vrai ?".
_ASKS_TRUTH = re.compile(
    r"(est ce (que c est )?|c est |is (it|this|that) |.*(phrase|affirmation|sentence|statement) "
    r"(est elle |est )?|)(vraie?|true)( (ou|or) (faux|fausse|false))?"
)
_FORM_NOUNS = {
    **dict.fromkeys(("sentence", "phrase", "statement", "affirmation", "question"), Role.SENTENCE),
    **dict.fromkeys(("word", "mot"), Role.WORD),
}
_TIMESTAMPS = ("timestamp", "horodateur")
_NUMBERED_WORD = re.compile(r"\s*(word|mot) ?\d\s*", re.IGNORECASE)


def make_row(place: Place, cells: list[str]) -> Row | None:
    """None for a row with nothing to see in it."""
    width = len(cells)
    while width and not tidy(cells[width - 1]):
        width -= 1
    return Row(place, cells[:width]) if width else None


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def looks_like_sentence(cell: str) -> bool:
    """A title such as "True or false?" does not."""
    return cell.rstrip().endswith((".", "?")) and _has_three_words(cell) and not role_of(cell)


def filled_columns(rows: Sequence[Row]) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell.strip():
                columns.setdefault(column, []).append(cell.strip())
    return dict(sorted(columns.items()))


def answer_columns(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if parse_answer(cell) is not None]


def has_answer_cell(row: Row) -> bool:
    return len(row.filled()) > 1 and bool(answer_columns(row))


def is_answered(row: Row) -> bool:
    return has_answer_cell(row) or any(map(split_any_mark, row.cells))


def most(votes: Sequence[bool]) -> bool:
    return sum(votes) * 2 > len(votes)


def note_title(row: Row, draft: Draft) -> None:
    draft.note("deck.left_title", row.place, text=row.quoted())


def note_unused(row: Row, used: Sequence[int], draft: Draft) -> None:
    if any(cell.strip() for column, cell in enumerate(row.cells) if column not in used):
        draft.note("deck.left_columns", row.place)


def without_list_markers(texts: list[str]) -> list[str]:
    """If there are several texts, and each opens with one."""
    is_list = len(texts) > 1 and all(map(LIST_MARKER.match, texts))
    return [LIST_MARKER.sub("", text, count=1) for text in texts] if is_list else texts


def _is_surely_a_sentence(row: Row) -> bool:
    if any(map(split_card_mark, row.cells)):
        return True
    return _has_spelt_answer(row) and any(map(_has_three_words, row.cells))


def _has_spelt_answer(row: Row) -> bool:
    """True or false in letters, after another cell. In the first, "No" may open a sentence."""
    return any(isinstance(parse_answer(c), bool) and not is_number(c) for c in row.filled()[1:])


def _has_three_words(cell: str) -> bool:
    return len(cell.split(maxsplit=2)) == 3


def role_of(cell: str) -> Role | None:
    if cell.rstrip().endswith("#"):  # "Question #" holds numbers
        return None
    if cell.rstrip().endswith("?") and _ASKS_TRUTH.fullmatch(" ".join(plain_words(cell[:100]))):
        return Role.ANSWER
    return _ROLES.get(name_in(cell))


def _roles_of(row: Row) -> list[Role | None]:
    """A form asks for a first name too, and for its sentence or word in any way."""
    roles = [role_of(cell) for cell in row.cells]
    asks_truth = any(role is Role.ANSWER and "?" in row.cell(at) for at, role in enumerate(roles))
    if name_in(row.cells[0]) not in _TIMESTAMPS and not asks_truth:
        return roles
    for at, cell in enumerate(row.cells):
        nouns = [_FORM_NOUNS[word] for word in name_in(cell).split() if word in _FORM_NOUNS]
        if name_in(cell) in ("name", "nom"):
            roles[at] = Role.LABEL
        elif nouns and not {nouns[0], Role.TEXT} & set(roles):
            roles[at] = roles[at] or nouns[0]
    return roles


def name_in(cell: str) -> str:
    """The bare name: "reponse" for "Réponses (V/F)", "answer 1" for "Answer 1 - max 75"."""
    name = " ".join(plain_words(re.split(r"\(| [-–] max", cell[:100])[0]))
    return name if name in _ROLES else re.sub(r"s\b", "", name)


def _find_header(rows: Sequence[Row]) -> Header | None:
    """The row that names the columns. Whatever is above it is a title."""
    numbered = [all(map(_NUMBERED_WORD.fullmatch, row.cells)) for row in rows[:2]]
    if numbered == [True, False] and len(rows[0].cells) > 1:  # "Word 1, Word 2"
        return Header(rows[0], [Role.WORD] * len(rows[0].cells))
    found = []
    for position, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if _is_surely_a_sentence(row):
            break
        header = Header(row, _roles_of(row))
        if _is_header(header, rows[:position], rows[position + 1 : position + 4]):
            found.append(header)
    # A title such as "Questions" can pass for a header, but names fewer columns.
    return max(found, key=lambda header: sum(map(bool, header.roles)), default=None)


def _is_header(header: Header, above: Sequence[Row], below: Sequence[Row]) -> bool:
    row = header.row
    named = [cell for cell, role in zip(row.cells, header.roles, strict=True) if role]
    # "Answer" or "Blue" alone, or "Word" further down, may be a word to guess.
    if header.columns(Role.ANSWER):
        return len(named) > 1 or (len(row.filled()) > 1 and any(map(has_answer_cell, below)))
    if len(named) == len(header.columns(Role.LABEL)):
        return False
    if len(named) == 1 and name_in(named[0]) in _LIKELY_WORDS:
        return False
    if all(len(title.filled()) < len(row.filled()) for title in above):
        return True
    worded = [len(" ".join(title.cells).split()) > 1 for title in above]
    return len(above) <= 3 and (row.is_apart_from(above[-1]) or all(worded))
