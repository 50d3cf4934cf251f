"""Rows of cells, from a text file or a sheet, and what can be told about them at a glance."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import msgpack

from slaptarget.decks.answers import parse_answer, split_any_mark, split_card_mark
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import MAX_TITLE_ROWS
from slaptarget.decks.text import plain_words, tidy
from slaptarget.decks.wording import quoted

SAMPLE_ROWS = 200  # enough to tell a table's layout
# Dates too, and a form's timestamps such as "2030/07/14 9:05:00 PM GMT+2".
_NUMBER = re.compile(r"\s*#?[-+]?\d[\d\s.,:/%-]*+((?<=:\d\d )[A-Z]{2,4}[ A-Z+\d:−-]*+)?\)?\s*")
_LIST_MARKER = re.compile(r"\s*(\d+ ?[.)]|[-*•–])\s+(?=\S)")


class Row(NamedTuple):
    place: Place
    cells: list[str]  # with their spaces; none is blank at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    def quoted(self) -> str:
        return quoted(", ".join(cell.strip() for cell in self.filled()))


class Table(NamedTuple):
    rows: list[Row]  # none is empty
    delimiter: str = ""  # only where the text was cut at one, perhaps in mid-sentence


class PackedTable:
    """A table in little memory, for as long as the text that it is cut from is still held."""

    def __init__(self, rows: Iterable[Row], delimiter: str) -> None:
        self._rows = deque((row.place, msgpack.encode(row.cells)) for row in rows)
        self._delimiter = delimiter

    def unpack(self) -> Table:
        """Uses it up."""
        packed = (self._rows.popleft() for _ in range(len(self._rows)))
        return Table(
            [Row(place, msgpack.decode(cells)) for place, cells in packed], self._delimiter
        )


class Role(Enum):
    SENTENCE = auto()
    ANSWER = auto()
    WORD = auto()
    TEXT = auto()  # a sentence or a word
    LABEL = auto()  # beside the words, and not one of them


class Header(NamedTuple):
    position: int  # among the rows
    roles: list[Role | None]

    def columns(self, role: Role) -> list[int]:
        return [column for column, found in enumerate(self.roles) if found is role]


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


def is_comment(row: Row) -> bool:
    return row.cells[0].lstrip().startswith(("# ", "## ", "// "))


def names_word_column(row: Row) -> bool:
    return name_in(row.cells[0]) in ("word", "mot")


def looks_like_sentence(cell: str) -> bool:
    """A title such as "True or false?" does not."""
    return cell.rstrip().endswith((".", "?")) and _has_three_words(cell) and not _role_of(cell)


def answer_columns(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if parse_answer(cell) is not None]


def has_answer_cell(row: Row) -> bool:
    return len(row.filled()) > 1 and bool(answer_columns(row))


def is_answered(row: Row) -> bool:
    return has_answer_cell(row) or any(map(split_any_mark, row.cells))


def find_header(rows: Sequence[Row]) -> Header | None:
    """The row that names the columns. Whatever is above it is a title."""
    if _has_numbered_header(rows):
        return Header(0, [Role.WORD] * len(rows[0].cells))
    found = []
    for position, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if _is_surely_a_sentence(row):
            break
        header = Header(position, _roles_of(row))
        if _is_header(header, rows):
            found.append(header)
    # A title such as "Questions" can pass for a header, but names fewer columns.
    return max(found, key=lambda header: sum(map(bool, header.roles)), default=None)


def holds_sentences(rows: Sequence[Row]) -> bool:
    """Whether the rows have answers. "table", "no" and "1" turn up in word lists too."""
    header = find_header(rows)
    if header and (header.columns(Role.ANSWER) or header.columns(Role.SENTENCE)):
        return True
    if header and header.columns(Role.WORD):
        return False
    sample = rows[header.position + 1 if header else 0 :][:SAMPLE_ROWS]
    if any(map(_is_surely_a_sentence, sample)):
        return True
    if 0 < len(sample) <= 2 * sum(map(_has_spelt_answer, sample)):
        return True
    is_list_on_one_line = len(sample) == 1 and len(sample[0].filled()) > 3
    return not is_list_on_one_line and most([is_answered(row) for row in sample])


def most(votes: Sequence[bool]) -> bool:
    return sum(votes) * 2 > len(votes)


def rows_below(header: Header, rows: Sequence[Row], draft: Draft) -> list[Row]:
    """The rows under the header, less its repeats, as in two files joined."""
    for title in rows[: header.position]:
        note_title(title, draft)
    names = [tidy(cell).casefold() for cell in rows[header.position].cells]
    below = []
    for row in rows[header.position + 1 :]:
        if len(names) > 1 and [tidy(cell).casefold() for cell in row.cells] == names:
            draft.note("deck.left_header", row.place)
        else:
            below.append(row)
    return below


def note_title(row: Row, draft: Draft) -> None:
    draft.note("deck.left_title", row.place, text=row.quoted())


def note_unused(row: Row, used: Sequence[int], draft: Draft) -> None:
    if any(cell.strip() for column, cell in enumerate(row.cells) if column not in used):
        draft.note("deck.left_columns", row.place)


def without_list_markers(texts: list[str]) -> list[str]:
    return [*map(without_list_marker, texts)] if is_marked_list(texts) else texts


def is_marked_list(texts: Iterable[str]) -> bool:
    """Whether there are several texts, and each opens with "1." or a bullet."""
    marked = [bool(_LIST_MARKER.match(text)) for text in texts]
    return len(marked) > 1 and all(marked)


def without_list_marker(text: str) -> str:
    return _LIST_MARKER.sub("", text, count=1)


def _is_surely_a_sentence(row: Row) -> bool:
    if any(map(split_card_mark, row.cells)):
        return True
    return _has_spelt_answer(row) and any(map(_has_three_words, row.cells))


def _has_spelt_answer(row: Row) -> bool:
    """True or false in letters, after another cell. In the first, "No" may open a sentence."""
    return any(isinstance(parse_answer(c), bool) and not is_number(c) for c in row.filled()[1:])


def _has_three_words(cell: str) -> bool:
    return len(cell.split(maxsplit=2)) == 3


def _role_of(cell: str) -> Role | None:
    if cell.rstrip().endswith("#"):  # "Question #" holds numbers
        return None
    if cell.rstrip().endswith("?") and _ASKS_TRUTH.fullmatch(" ".join(plain_words(cell[:100]))):
        return Role.ANSWER
    return _ROLES.get(name_in(cell))


def _roles_of(row: Row) -> list[Role | None]:
    """A form asks for a first name too, and for its sentence or word in any way."""
    roles = [_role_of(cell) for cell in row.cells]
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


def _has_numbered_header(rows: Sequence[Row]) -> bool:
    """A first row such as "Word 1, Word 2", unless the second goes on in the same way."""
    numbered = [all(map(_NUMBERED_WORD.fullmatch, row.cells)) for row in rows[:2]]
    return numbered == [True, False] and len(rows[0].cells) > 1


def _is_header(header: Header, rows: Sequence[Row]) -> bool:
    row = rows[header.position]
    named = [cell for cell, role in zip(row.cells, header.roles, strict=True) if role]
    if len(named) > 1 and header.columns(Role.ANSWER):
        return True
    if len(named) == len(header.columns(Role.LABEL)):
        return False
    # "Blue" or "Answer" alone, or "Word" further down, may be a word to guess.
    if len(named) == 1 and name_in(named[0]) in _LIKELY_WORDS:
        return False
    if len(named) == 1 and header.columns(Role.ANSWER):
        below = rows[header.position + 1 : header.position + 4]
        return len(row.filled()) > 1 and any(map(has_answer_cell, below))
    return _under_titles(rows[: header.position], row)


def _under_titles(above: Sequence[Row], header: Row) -> bool:
    if all(len(row.filled()) < len(header.filled()) for row in above):
        return True
    set_apart = header.place.number > above[-1].place.number + 1
    worded = [len(" ".join(row.cells).split()) > 1 for row in above]
    return len(above) <= 3 and (set_apart or all(worded))
