"""From bytes in whatever encoding to clean text."""

import codecs
import re
import unicodedata

from slaptarget.decks._limits import MAX_LINES
from slaptarget.errors import BadInput

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # starts like UTF-16's, so it comes first
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". The first wins a draw.
_LEGACY_ENCODINGS = ("cp1252", "mac-roman", "cp850")
_LIKELY_CHARACTERS = "àáâãäåæçèéêëíîïñóôöøùúûüßœÀÁÂÄÅÇÈÉÊËÍÎÏÑÓÔÖØÙÚÛÜŒ\u2018’“”«»…–—€£°²×¿¡\xa0"
# A UTF-8 accent or curly quote: byte pairs that legacy text does not produce by chance.
_UTF8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")
# Soft hyphen, zero-width space, word joiner, byte-order mark and direction marks.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]")
_BINARY = re.compile("[\x01-\x08\x0e-\x1a]")
# What comes along when text is copied: a chat's code fence, a terminal's colours.
_PASTED = re.compile(r"^```\w* *$|\x1b\[[\d;]*m", re.MULTILINE)


def decode(data: bytes, name: str) -> str:
    """The file's text, with every line ending in a line feed."""
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = _with_line_feeds(data[: error.start].decode(encoding)).count("\n") + 1
        cause = f"the text stops being {encoding.upper()} here; save the file again as UTF-8"
        raise BadInput(name, cause, line) from None
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")  # DOS ends a file with Ctrl-Z
    if "\x00" in text and _BINARY.search(text):
        raise BadInput(name, "this is not a text file; save the deck as .csv, .txt or .xlsx")
    text = _with_line_feeds(text.replace("\x00", "")).rstrip()  # some exports pad with zeros
    if text.count("\n") >= MAX_LINES:
        raise BadInput(name, f"a deck may have at most {MAX_LINES:,} lines")
    return _PASTED.sub("", text) if "```" in text or "\x1b" in text else text


def tidy(text: str) -> str:
    """One line with single plain spaces and composed accents, so that like texts are equal."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def plain_words(text: str) -> list[str]:
    """The words in lower case and without accents, for looking up a header or an answer."""
    letters = unicodedata.normalize("NFKD", tidy(text).casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\u2028", "\n")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Latin text in UTF-16 has a zero in every other byte.
    even, odd = data[0:2000:2], data[1:2000:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) * 2 > len(high) and low.count(0) * 10 < len(low):
            return encoding
    if _is_valid(data, "utf-8") or (b"\x00" not in data and _UTF8_ACCENT.search(data)):
        return "utf-8"
    possible = (encoding for encoding in _LEGACY_ENCODINGS if _is_valid(data, encoding))
    upper_half = data.translate(None, delete=bytes(range(128)))[:10_000]
    return max(possible, key=lambda encoding: _likelihood(upper_half.decode(encoding)))


def _is_valid(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _likelihood(characters: str) -> int:
    """The commonest accent counts twice: MS-DOS's "é" is a likely "Ç" on a Macintosh too."""
    return sum(map(characters.count, _LIKELY_CHARACTERS + "é"))
