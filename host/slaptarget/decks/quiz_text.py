"""Reads the two plain-text quiz formats that list options: Aiken's and OpenTriviaQA's.

Cats purr.      #Q Cats purr.
A) True         ^ True
B) False        A True
ANSWER: A       B False
"""

import re
from collections.abc import Iterator

from slaptarget.decks.choices import Question, add_questions
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import SAMPLE_CHARACTERS
from slaptarget.decks.text import numbered_lines

_AIKEN_OPTION = re.compile(r"([A-Z]) ?[).][^\S\n]*+(.*+)", re.IGNORECASE)
_AIKEN_KEY = re.compile(r"(?:answer|r[ée]ponse)\s?:(.*)", re.IGNORECASE)
_AIKEN = re.compile(rf"^[^\S\n]*{_AIKEN_OPTION.pattern}\n\s*+{_AIKEN_KEY.pattern}", re.I | re.M)
_TRIVIA_QA = re.compile(r"^[^\S\n]*#Q\s(?:.*\n){1,20}?[^\S\n]*\^", re.MULTILINE)
_TRIVIA_QA_LINE = re.compile(r"(#Q\b|\^|[A-Z]\b)?\s*(.*)")


def read_quiz_text(text: str, draft: Draft) -> bool:
    """False if the text is in neither format."""
    for sign, questions in ((_TRIVIA_QA, _trivia_qa_questions), (_AIKEN, _aiken_questions)):
        if sign.search(text, endpos=SAMPLE_CHARACTERS):
            add_questions(questions(text, draft), draft)
            return True
    return False


def _aiken_questions(text: str, draft: Draft) -> Iterator[Question]:
    question, last_number = None, 0
    for number, line in numbered_lines(text, draft.name):
        option, key = _AIKEN_OPTION.fullmatch(line), _AIKEN_KEY.fullmatch(line)
        if question and key:
            yield question._replace(key=key[1])
            question = None
        elif question and option and option[1].lower() == chr(ord("a") + len(question.options)):
            question.options[option[1].lower()] = option[2]
        elif question and not question.options and number == last_number + 1:
            question = _continued(question, line, draft)
        else:
            if question and question.options:
                yield question  # its answer was forgotten
            elif question:
                draft.note("deck.left_heading", question.place)
            question = Question(Place(number), line, {}, "")
        last_number = number
    if question:
        yield question


def _trivia_qa_questions(text: str, draft: Draft) -> Iterator[Question]:
    question = None
    for number, line in numbered_lines(text, draft.name):
        mark, rest = _TRIVIA_QA_LINE.findall(line)[0]
        if mark == "#Q":
            if question:
                yield question
            question = Question(Place(number), rest, {}, "")
        elif not question:
            draft.note("deck.left_heading", Place(number))
        elif mark == "^":
            question = question._replace(key=rest)
        elif not question.key:
            question = _continued(question, line, draft)
        elif mark:
            question.options[mark.lower()] = rest
    if question:
        yield question


def _continued(question: Question, line: str, draft: Draft) -> Question:
    return question._replace(
        text=draft.within_line_limit(question.place, f"{question.text} {line}")
    )
