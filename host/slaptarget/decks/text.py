"""From bytes in whatever encoding to clean text."""

import re
import unicodedata
from collections.abc import Iterator

from slaptarget.decks.limits import MAX_LINE_CHARACTERS, MAX_LINES
from slaptarget.encoding import sniff_encoding
from slaptarget.errors import BadInput
from slaptarget.messages import Phrase

# Soft hyphen, zero-width space, word joiner, byte-order mark and direction marks.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]")
_LINE_ENDS = ("\r\n", "\r", "\u2028")  # other than a line feed
_BINARY = re.compile("[\x01-\x08\x0e-\x1a]")
# What comes along when text is copied: a chat's code fence, a terminal's colours.
_PASTED = re.compile(r"^```\w* *$|\x1b\[[\d;]*m", re.MULTILINE)
# OpenTriviaQA's own files are UTF-8 with stray bytes of Windows-1252. Any other mixture is refused.
_MIXED_BY_ORIGIN = re.compile(rb"\s*#Q ")
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}


def decode(data: bytes, name: str) -> str:
    """The file's text, with every line ending in a line feed."""
    encoding = sniff_encoding(data)
    try:
        if encoding == "utf-8" and _MIXED_BY_ORIGIN.match(data):
            text = data.decode(errors="surrogateescape").translate(_STRAY_BYTES)
        else:
            text = data.decode(encoding)
    except UnicodeDecodeError as error:
        read = data[: len(data) - len(error.object) + error.start].decode(encoding)
        line = len(re.findall("|".join((*_LINE_ENDS, "\n")), read)) + 1
        cause = Phrase("deck.mixed_encodings", encoding=error.encoding.upper())
        raise BadInput(name, cause, line) from None
    # One change a statement, so that no more than two copies of a large text are alive.
    text = text.lstrip("\ufeff")
    text = text.rstrip("\x00\x1a")  # DOS ends a file with Ctrl-Z
    if "\x00" in text and _BINARY.search(text):
        raise BadInput(name, Phrase("deck.is_binary"))
    text = text.replace("\x00", "")  # some exports pad with zeros
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    text = text.rstrip()
    if text.count("\n") >= MAX_LINES:
        raise BadInput(name, Phrase("deck.too_many_lines", limit=MAX_LINES))
    return _PASTED.sub("", text) if "```" in text or "\x1b" in text else text


def numbered_lines(text: str, name: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, stripped, and one at a time: there may be a million."""
    number, position = 1, 0
    for found in re.finditer(r"\S.*", text):
        number, position = number + text.count("\n", position, found.start()), found.start()
        if found.end() - position > MAX_LINE_CHARACTERS:
            raise BadInput(name, Phrase("deck.long_line", limit=MAX_LINE_CHARACTERS), number)
        yield number, found[0].rstrip()


def tidy(text: str) -> str:
    """One line with single plain spaces and composed accents, so that like texts are equal."""
    composed = text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    tidied = " ".join(composed.split(maxsplit=MAX_LINE_CHARACTERS))
    return text if tidied == text else tidied  # a large deck cannot afford a second copy


def plain_words(text: str) -> list[str]:
    """The words in lower case and without accents, for looking up a header or an answer."""
    letters = unicodedata.normalize("NFKD", tidy(text).casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))
