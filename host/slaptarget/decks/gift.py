"""Reads the true/false questions of Moodle's GIFT format."""

import re
from collections.abc import Iterator
from itertools import groupby

from slaptarget.decks.answers import parse_answer
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import SAMPLE_CHARACTERS
from slaptarget.decks.markup import without_markup
from slaptarget.decks.text import numbered_lines

_SIGN = re.compile(r"\{\s*(?:(?:T|F|TRUE|FALSE)\s*[#}]|[=~#])|^(?:::.+::|\$CATEGORY:)", re.I | re.M)
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
_TITLE = re.compile(r"\s*::.*?::", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|markdown|moodle|plain)\]")


def looks_like_gift(text: str) -> bool:
    return _SIGN.search(text, endpos=SAMPLE_CHARACTERS) is not None


def read_gift(text: str, draft: Draft) -> None:
    for place, question in _questions(text, draft):
        if not _add_if_true_false(question, place, draft):
            draft.leave_question(place)


def _questions(text: str, draft: Draft) -> Iterator[tuple[Place, str]]:
    """Where the blank line between two questions was forgotten, the closing brace parts them."""
    for block in _blocks(text, draft):
        place, question = Place(0), ""
        cut: tuple[Place, int] | None = None  # after a brace, if another question then opens
        for number, line in block:
            if not question:
                place = Place(number)
            elif not cut and _masked(question[-3:]).endswith(("}", "}.")):
                cut = Place(number), len(question)
            if cut and "{" in _masked(line):
                yield place, question[: cut[1]]
                place, question, cut = cut[0], question[cut[1] :], None
            question = draft.within_line_limit(place, f"{question}\n{line}")
        if question:
            yield place, question


def _blocks(text: str, draft: Draft) -> Iterator[Iterator[tuple[int, str]]]:
    """The numbered lines from one blank line to the next, less comments and categories."""
    lines = enumerate(numbered_lines(text, draft.name))
    for _, block in groupby(lines, key=lambda each: each[1][0] - each[0]):  # blank lines so far
        yield (line for _, line in block if not line[1].startswith(("//", "$CATEGORY:")))


def _masked(text: str) -> str:
    """The text with its escapes blanked out, in which only real delimiters are found."""
    return _ESCAPE.sub("__", text)


def _add_if_true_false(question: str, place: Place, draft: Draft) -> bool:
    if title := _TITLE.match(_masked(question)):
        question = question[title.end() :]
    masked = _masked(question)
    opening, closing = masked.find("{"), masked.find("}")
    if opening == closing == -1:
        return False  # a description
    if not 0 <= opening < closing:
        raise draft.error(place, "deck.gift_braces")
    written = masked[opening + 1 : closing].partition("#")[0].strip()
    answer = parse_answer(written) if written.isalpha() else None
    if answer is None:
        return False
    if "{" in masked[closing:]:
        raise draft.error(place, "deck.gift_two_answers")
    before, after = question[:opening], question[closing + 1 :]
    if after.strip() and before.endswith(" ") and not after.startswith(" "):
        before = before.rstrip()  # "Cats bark {F}."
    draft.add_sentence(place, _spoken(before + after, place, draft), answer)
    return True


def _spoken(stem: str, place: Place, draft: Draft) -> str:
    """The sentence as it is read aloud, without escapes or mark-up."""
    style = "moodle"
    if found := _FORMAT.match(stem):
        style, stem = found[1], stem[found.end() :]
    stem = _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], stem)
    return without_markup(stem, style, place, draft)
