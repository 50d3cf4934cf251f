"""Text from users and devices: which encoding it is in, and keeping it inert."""

import re
import unicodedata
from collections.abc import Sequence

from slaptarget.messages import Phrase

# Control characters, which drive a terminal, and the marks that reverse the text after them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Hangul's fillers count as letters and the braille blank as a symbol, but they draw nothing.
_FILLERS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def encoding_of(data: bytes, code_pages: Sequence[str] = ("cp1252",)) -> str:
    """The name of a codec. ASCII, and what is no text at all, count as UTF-8."""
    import chardet  # some 10 MB, and more for a file that is not UTF-8

    name = chardet.detect(
        data,
        include_encodings=(*_UNICODE, *code_pages),
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    return name if name and (name.startswith("utf") or not data.isascii()) else "utf-8"


def is_invisible(text: str) -> bool:
    """Whether it holds only spaces, controls, zero-width characters, fillers and lone marks."""
    blank = ("Z", "M", "Cc", "Cf", "Cs")
    return all(each in _FILLERS or unicodedata.category(each).startswith(blank) for each in text)


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _CONTROLS.sub("\ufffd", text)


def pad_name(pad: int) -> str:
    """A pad as people know it: seats are counted from 1 on the disc and on screen."""
    return Phrase("pad.right" if pad % 2 else "pad.left", seat=pad // 2 + 1)


def meter_name(pad: int) -> str:
    return Phrase("page.meter_right" if pad % 2 else "page.meter_left", seat=pad // 2 + 1)


def code_name(names: tuple[str, ...], code: int) -> str:
    """From one of the `codes.*_NAMES`. A later firmware may know more codes."""
    return names[code] if code < len(names) else "unknown"
