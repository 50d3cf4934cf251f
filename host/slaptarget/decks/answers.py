"""The ways in which people write an answer: in a cell of its own, or as a mark on the sentence."""

import re
from functools import lru_cache

from slaptarget.cards import Answer
from slaptarget.decks.limits import MAX_SENTENCE_CHARACTERS
from slaptarget.decks.text import plain_words, tidy

_SPELLINGS: dict[Answer, tuple[str, ...]] = {
    True: ("true", "t", "yes", "y", "vrai", "vraie", "v", "oui", "o"),
    False: ("false", "f", "no", "n", "faux", "fausse", "non"),
    "table": ("table", "tablee", "la table", "reader", "lecteur"),
    "each": ("each", "each player", "you", "chacun", "chacune", "chaque joueur", "tu", "toi"),
}
_ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words}
_LONGEST_ANSWER = 20
_DIGIT = re.compile(r"'?([01])(?:[.,]0+)?")

_DASH = "[-\u2010-\u2015\u2212]"
# The cards' own -V- and -F-, whatever a word processor has made of the hyphens.
_CARD_MARK = rf"{_DASH} ?(?P<answer>[^\W\d]+) ?{_DASH}"
_CARD_MARKS = (
    re.compile(rf"(?<!\w){_CARD_MARK}\.?$|(?<=\w)-(?P<tight>[VF])-$"),
    re.compile(rf"^{_CARD_MARK}(?!\w)"),
)
# "Answer:", "Bonne réponse -", "A:"
ANSWER_LABEL = r"(?i:(?:correct |bonne )?(?:answer|r[ée]ponse|solution) ?\d* ?[:=–-]|[ar]\d* ?:)"
# Any symbol sets an answer apart, but for one that can end a sentence or join "Oui-Oui".
_SEPARATOR = r"""(?<=[.?!])(?: |(?=\w{4}))|[-=]+> ?|(?!\b-\b)([^\w\s.?!…)\]"'»”’%°€$]|_)\1* ?"""
# "Cats bark (false)", "Cats bark. Answer: false", "Cats bark => false", "(false) Cats bark"
_TYPED_MARKS = (
    re.compile(r"[(\[] ?(?P<answer>[^\W\d]+) ?[)\]]\.?$"),
    re.compile(rf"(?:{_SEPARATOR})(?:{ANSWER_LABEL} ?)?(?P<answer>[^\W\d_]+)\.?$"),
    re.compile(r"^[(\[] ?(?P<answer>[^\W\d]+) ?[)\]]"),
)


def parse_answer(cell: str) -> Answer | None:
    cell = cell.strip()
    return _look_up(cell) if len(cell) <= _LONGEST_ANSWER else None


def split_card_mark(text: str) -> tuple[str, Answer] | None:
    """The sentence and the answer of "Cats bark -F-" or "-F- Cats bark"."""
    return _split(text, _CARD_MARKS)


def split_any_mark(text: str) -> tuple[str, Answer] | None:
    """Also takes looser marks, which are safe only where the sentence has no other answer."""
    return _split(text, _CARD_MARKS + _TYPED_MARKS)


@lru_cache(maxsize=256)
def _look_up(cell: str) -> Answer | None:
    if digit := _DIGIT.fullmatch(tidy(cell)):
        return digit[1] == "1"
    if "?" in cell:  # "true?" is a doubt
        return None
    return _ANSWERS.get(" ".join(plain_words(cell)))


def _split(text: str, marks: tuple[re.Pattern[str], ...]) -> tuple[str, Answer] | None:
    if len(text) > 10 * MAX_SENTENCE_CHARACTERS:  # no sentence, and slow to search
        return None
    text = tidy(text)
    for mark in marks:
        if found := mark.search(text):
            answer = parse_answer(found[found.lastgroup or 0])
            sentence = (text[: found.start()] + text[found.end() :]).strip(" ,;:")
            if answer is not None and sentence:
                return sentence, answer
    return None
