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

_AIKEN_OPTION = re.compile(r"([A-Z]) ?[).][^\S\n]*+(.*+)", re.IGNORECASE)
_AIKEN_KEY = re.compile(r"(?:answer|r[ée]ponse)\s?:(.*)", re.IGNORECASE)
_AIKEN = re.compile(rf"^[^\S\n]*{_AIKEN_OPTION.pattern}\n\s*+{_AIKEN_KEY.pattern}", re.I | re.M)
_TRIVIA_QA = re.compile(r"^[^\S\n]*#Q\s(?:.*\n){1,20}?[^\S\n]*\^", re.MULTILINE)
_TRIVIA_QA_OPTION = re.compile(r"^[^\S\n]*([a-z])\b(.*)", re.MULTILINE)


def read_quiz_text(text: str, draft: Draft) -> bool:
    """False if the text is in neither format."""
    for sign, questions in ((_TRIVIA_QA, _trivia_qa_questions), (_AIKEN, _aiken_questions)):
        if sign.search(text, endpos=SAMPLE_CHARACTERS):
            add_questions(questions(text, draft), draft)
            return True
    return False


def _aiken_questions(text: str, draft: Draft) -> Iterator[Question]:
    question, last_number = None, 0
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if not line:
            continue
        option, key = _AIKEN_OPTION.fullmatch(line), _AIKEN_KEY.fullmatch(line)
        if question and key:
            yield question._replace(key=key[1])
            question = None
        elif question and option and option[1].lower() == chr(ord("a") + len(question.options)):
            question.options[option[1].lower()] = option[2]
        elif question and not question.options and number == last_number + 1:
            longer = draft.within_line_limit(question.place, f"{question.text} {line}")
            question = question._replace(text=longer)
        else:
            if question and question.options:
                yield question  # its answer was forgotten
            elif question:
                draft.note("deck.left_headings", question.place)
            question = Question(Place(number), line, {}, "")
        last_number = number
    if question:
        yield question


def _trivia_qa_questions(text: str, draft: Draft) -> Iterator[Question]:
    heading, *blocks = re.split(r"(?m)^[^\S\n]*#Q\b", text)
    if heading.strip():
        draft.note("deck.left_headings", Place(1))
    line = heading.count("\n") + 1
    for block in blocks:
        place, line = Place(line), line + block.count("\n")
        question, *rest = re.split(r"\n[^\S\n]*\^", draft.within_line_limit(place, block))
        key, _, options = "".join(rest).partition("\n")
        yield Question(place, question, dict(_TRIVIA_QA_OPTION.findall(options.lower())), key)
