"""The ways in which people write an answer: in a cell of its own, or as a mark on the sentence."""

import re
from functools import lru_cache

from slaptarget.cards import Answer
from slaptarget.decks.limits import MAX_SENTENCE_CHARACTERS
from slaptarget.decks.text import is_number, plain_words, tidy

_SPELLINGS: dict[Answer, tuple[str, ...]] = {
    True: ("true", "t", "yes", "y", "vrai", "vraie", "v", "oui", "o"),
    False: ("false", "f", "no", "n", "faux", "fausse", "non"),
    "table": ("table", "tablee", "la table", "reader", "lecteur"),
    "each": ("each", "each player", "you", "chacun", "chacune", "chaque joueur", "tu", "toi"),
}
_ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words}
_LONGEST_ANSWER = 20
_DIGIT = re.compile(r"'?([01])(?:[.,]0+)?")

_Marks = tuple[re.Pattern[str], ...]
_DASH = "[-\u2010-\u2015\u2212]"
# The cards' own -V- and -F-, whatever a word processor has made of the hyphens.
_CARD_MARK = rf"{_DASH} ?(?P<answer>[^\W\d]+) ?{_DASH}"
_CARD_MARKS = (
    re.compile(rf"(?<!\w){_CARD_MARK}\.?$|(?<=\w)-(?P<tight>[VF])-$"),
    re.compile(rf"^{_CARD_MARK}(?!\w)"),
)
# "Answer:", "Bonne réponse -", "A:"
ANSWER_LABEL = r"(?i:(correct |bonne )?(ans|answer|r[ée]ponse|solution)s? ?\d* ?[:=–-]|[ar]\d* ?:)"
# Any symbol sets an answer apart, but for one that ends a sentence or joins "Oui-Oui".
SYMBOL = r"""(?:[^\w\s.?!()\[\]"'«»“”’%°€$]|_|\.\.++|!!++)"""
_SEPARATOR = rf"(?<=[.?!])(?: |(?=\w{{4}}))|[-=]+> ?|(?!\b-\b)({SYMBOL})\1* ?"
# "Cats bark (false)", "Cats bark. Answer: false", "Cats bark => false", "(false) Cats bark"
_TYPED_MARKS = (
    re.compile(r"[(\[] ?(?P<answer>[^\W\d]+) ?[)\]]\.?$"),
    re.compile(rf"(?:{_SEPARATOR})(?:{ANSWER_LABEL} ?)?(?P<answer>[^\W\d_]+)\.?$"),
    re.compile(r"^[(\[] ?(?P<answer>[^\W\d]+) ?[)\]]"),
)


@lru_cache(maxsize=256)
def parse_answer(cell: str) -> Answer | None:
    cell = cell.strip()
    if len(cell) > _LONGEST_ANSWER or "?" in cell:  # "true?" is a doubt
        return None
    if digit := _DIGIT.fullmatch(tidy(cell)):
        return digit[1] == "1"
    return _ANSWERS.get(" ".join(plain_words(cell)))


def spelt_answer(cell: str) -> Answer | None:
    """For where "1" and "0" are as likely a numbering, or the options of a sum."""
    return None if is_number(cell) else parse_answer(cell)


def split_card_mark(text: str) -> tuple[str, Answer] | None:
    """The sentence and the answer of "Cats bark -F-" or "-F- Cats bark"."""
    return split_mark(text, _CARD_MARKS)


def split_mark(text: str, marks: _Marks = _CARD_MARKS + _TYPED_MARKS) -> tuple[str, Answer] | None:
    """Takes the looser marks too, which are safe only where the sentence has no other answer."""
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
