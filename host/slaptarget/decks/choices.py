"""Questions with options to choose from. Those whose options are true and false can be played."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from slaptarget.decks.answers import spelt_answer
from slaptarget.decks.column_names import name_in
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import MAX_ITEMS, MAX_SENTENCE_CHARACTERS
from slaptarget.decks.table import Table
from slaptarget.decks.text import is_number, quoted, tidy, without_list_markers

_OPTION = re.compile(r"(?:(?:answer|option|choice|reponse|choix|proposition) ?)?([a-h]|\d)")
_WRONG_OPTION = re.compile(r"(?:(?:incorrect|wrong) answer|mauvaise reponse)(?: \d)?")


class Question(NamedTuple):
    place: Place
    text: str
    options: dict[str, str]  # by their labels, such as "a" or "1"
    key: str  # the right option's label, number or text


def add_questions(questions: Iterable[Question], draft: Draft) -> None:
    kept, keys = [], set()
    counts_from_one = False
    for number, question in enumerate(questions):
        if number == MAX_ITEMS:
            raise draft.too_many_items(question.place)
        keys.add(label := _label(question.key))
        counts_from_one |= label == str(len(question.options))
        if not _is_true_or_false(question):
            draft.leave_question(question.place)
        elif len(tidy(question.text)) > MAX_SENTENCE_CHARACTERS:  # such banks are others' work
            draft.note("deck.left_long", question.place, limit=MAX_SENTENCE_CHARACTERS)
        elif draft.is_garbled(question.text):
            draft.note("deck.left_garbled", question.place)
        else:
            kept.append(question)
    for question, text in zip(kept, without_list_markers([q.text for q in kept]), strict=True):
        label = _label(question.key)
        # 0 and 1 may be false and true, or the first option and the second.
        if label.isdigit() and (
            ("0" in keys and "0" not in question.options)
            or not (counts_from_one or label in question.options)
        ):
            raise draft.error(question.place, "deck.ambiguous_number", text=quoted(question.key))
        options = dict(zip("12ab", [*question.options.values()] * 2, strict=False))
        if (answer := spelt_answer((options | question.options).get(label, question.key))) is None:
            raise draft.error(question.place, "deck.no_right_option", text=quoted(question.text))
        draft.add(question.place, text, answer)


def read_option_table(table: Table, draft: Draft) -> bool:
    """As Kahoot, Blooket, Quizizz and Gimkit lay their sheets out. False for any other table."""
    header = table.header
    if not header or not (labels := _option_columns(table, header.cells)):
        return False
    if len(keys := table.columns("answer")) != 1:
        raise draft.error(header.place, "deck.no_key_column")
    text = [*table.columns("sentence", "text"), min(labels) - 1][0]
    if text < 0:
        raise draft.error(header.place, "deck.no_sentence")
    questions = (
        Question(
            row.place,
            row.cell(text),
            {label: row.cell(column) for column, label in labels.items() if tidy(row.cell(column))},
            row.cell(keys[0]),
        )
        for row in table.body(draft)
        if not all(map(is_number, row.filled()))  # a template's rows come with their numbers
    )
    add_questions(questions, draft)
    return True


def _option_columns(table: Table, names: list[str]) -> dict[int, str]:
    """Each one's label. Beside columns of wrong answers, the right answer is an option too."""
    if wrong := [at for at, name in enumerate(names) if _WRONG_OPTION.fullmatch(name_in(name))]:
        return {column: f"column {column}" for column in [*table.columns("answer"), *wrong]}
    labels = {column: label for column, name in enumerate(names) if (label := _label(name))}
    return labels if table.columns("answer", "sentence") and len(set(labels.values())) > 1 else {}


def _label(text: str) -> str:
    """Gives "b" for "B)" or "Option B", and "2" for "Answer 2 (optional)" or "2.0"."""
    found = _OPTION.fullmatch(name_in(re.sub(r"(?<=\d)[.,]0+\s*$", "", text)))
    return found[1] if found else ""


def _is_true_or_false(question: Question) -> bool:
    if not question.options:
        return spelt_answer(question.key) is not None
    options = sorted(option.strip().casefold() for option in question.options.values())
    answers = [*map(spelt_answer, options)]
    return answers in ([True, False], [False, True]) and options != ["n", "o"]  # nitrogen, oxygen
