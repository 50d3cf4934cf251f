"""Reads the true/false questions of Moodle's GIFT format."""

import re
from collections.abc import Iterator

from slaptarget.decks.answers import spelt_answer
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.markup import without_markup

SIGN = re.compile(r"\{\s*(?:(?:T|F|TRUE|FALSE)\s*[#}]|[=~#])|^(?:::.+::|\$CATEGORY:)", re.I | re.M)
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
_OPENING = re.compile(r"\s*(?:::.*?::)?\s*(?:\[(html|markdown|moodle|plain)\])?", re.DOTALL)


def read_gift(text: str, draft: Draft) -> None:
    for place, question in _questions(text, draft):
        masked = _ESCAPE.sub("__", question)  # in which only real delimiters are found
        start, style = next((found.end(), found[1]) for found in _OPENING.finditer(masked))
        opening, closing = masked.find("{", start), masked.find("}", start)
        if closing < opening or opening < 0 <= closing:
            raise draft.error(place, "deck.gift_braces")
        answer = spelt_answer(masked[opening + 1 : closing].partition("#")[0])
        if answer is None or not re.match(r"\{\s*\w+\s*[#}]", masked[opening:]):
            draft.leave_question(place)
            continue
        if "{" in masked[closing:]:
            raise draft.error(place, "deck.gift_two_answers")
        before, after = question[start:opening], question[closing + 1 :]
        stem = (before if after.startswith(" ") else before.rstrip()) + after  # "Cats bark {F}."
        stem = _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], stem)
        draft.add(place, without_markup(stem, style or "", place, draft), answer)


def _questions(text: str, draft: Draft) -> Iterator[tuple[Place, str]]:
    """Each ends at a blank line or, where that was forgotten, at the brace that ends a line."""
    place, question = Place(1), ""
    for number, line in enumerate(map(str.strip, f"{text}\n".split("\n")), start=1):
        if line and not line.startswith(("//", "$CATEGORY:")):
            place = place if question else Place(number)
            question = draft.within_line_limit(place, f"{question}\n{line}")
        if question and (not line or re.search(r"(?<!\\)\}\.?$", question[-3:])):
            yield place, question
            question = ""
