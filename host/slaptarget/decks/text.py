"""Cleans a deck's text, and quotes it in messages."""

import re
import unicodedata

from slaptarget.decks.limits import MAX_LINES
from slaptarget.errors import BadInput
from slaptarget.messages import Phrase
from slaptarget.text import printable

# Soft hyphen, zero-width space, word joiner, byte-order mark and direction marks.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]")
_BINARY = re.compile("[\x01-\x08\x0e-\x1a]")
# What comes along when text is copied: a chat's code fence, a terminal's colours.
_PASTED = re.compile(r"^```\w* *$|\x1b\[[\d;]*m", re.MULTILINE)
# Dates too, and a form's timestamps such as "2030/07/14 9:05:00 PM GMT+2".
_NUMBER = re.compile(r"\s*#?[-+]?\d[\d\s.,:/%-]*+((?<=:\d\d )[A-Z]{2,4}[ A-Z+\d:−-]*+)?\)?\s*")
# "1.", a bullet, a box to tick, "Q:" or "Question 1:". "1.5" and "2 - 1" are none.
LIST_MARKER = re.compile(
    r"\s*((\d+ ?[.)]|[-*•–])\s+(\[.?\] )?|(\d+ ?[.)/–-]|[-•·▪●○◦☐□\uf0b7])\s*+(?![\d-])"
    r"|Q(uestion)? ?\d*\s?[:.)]\s*)(?=\S)"
)
_IN_QUOTES = re.compile(r"\s*(?:['“\u2018«]([^“«]+)['”’»]|\*\*([^*]+)\**)\s*")  # or in bold


def cleaned(text: str, name: str) -> str:
    """A file's text, with every line ending in a line feed."""
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")  # DOS ends a file with Ctrl-Z
    if "\x00" in text and _BINARY.search(text):
        raise BadInput(name, Phrase("deck.is_binary"))
    text = text.replace("\x00", "")  # some exports pad with zeros
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u2028", "\n").rstrip()
    if not text:
        raise BadInput(name, Phrase("deck.is_empty"))
    if text.count("\n") >= MAX_LINES:
        raise BadInput(name, Phrase("deck.too_many_lines", limit=MAX_LINES))
    return _PASTED.sub("", text) if "```" in text or "\x1b" in text else text


def tidy(text: str) -> str:
    """One line with single plain spaces and composed accents, so that like texts are equal."""
    composed = text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(composed.split())


def plain_words(text: str) -> list[str]:
    """The words in lower case and without accents, for looking up a header or an answer."""
    letters = unicodedata.normalize("NFKD", tidy(text).casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def without_list_markers(texts: list[str]) -> list[str]:
    """If there are several texts, and each opens with one. Quotes round them all go too."""
    if len(texts) > 1 and all(map(LIST_MARKER.match, texts)):
        texts = [LIST_MARKER.sub("", text, count=1) for text in texts]
    if len(texts) > 1 and all(map(_IN_QUOTES.fullmatch, texts)):
        texts = [_IN_QUOTES.sub(r"\1\2", text).replace("''", "'") for text in texts]
    return texts


def quoted(text: str) -> Phrase:
    """Enough of a user's text to find it by."""
    shown = printable(" ".join(text[:200].split()))
    return Phrase("deck.quoted", text=shown if len(shown) <= 50 else f"{shown[:47]}...")
