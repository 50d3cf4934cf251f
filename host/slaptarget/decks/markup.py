"""Takes HTML and Markdown off a text, leaving what is read aloud."""

import html
import re

from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import MAX_SENTENCE_CHARACTERS

_BREAKING_TAG = re.compile(r"</?(p|br|div|li|ul|ol|h\d|tr|td)(\s[^<>]*|/)?>", re.IGNORECASE)
_COMMON_TAG = re.compile(r"</?(b|i|u|em|strong|span|a|su[bp]|font)(\s+\w+=[^<>]*)?>", re.IGNORECASE)
_ANY_TAG = re.compile(r"</?[a-z!][^<>]*>", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,3}|_{1,3}|`)(?=\S)(.{1,500}?)(?<=\S)\1(?!\w)", re.DOTALL)
_ANKI_SOUND = re.compile(r"\[(?:sound|anki:play):[^\[\]]*\]")
_MAX_MARKED_UP_CHARACTERS = 20 * MAX_SENTENCE_CHARACTERS


def without_markup(text: str, style: str, place: Place, draft: Draft) -> str:
    """`style` is "plain", "html", "markdown", or anything else for text that may hold some HTML."""
    text, sounds = _ANKI_SOUND.subn("", text)
    if sounds or (style != "plain" and re.search(r"<(img|audio|video)\b", text)):
        draft.note("deck.left_media", place)
    if style == "plain":
        return text
    text = _BREAKING_TAG.sub(" ", text.replace("<sup>", "^"))
    # Outside HTML, "a<b and c>d" is more likely than a rare tag.
    text = (_ANY_TAG if style == "html" else _COMMON_TAG).sub("", text)
    if len(text) > _MAX_MARKED_UP_CHARACTERS:
        return text  # to be refused for its length
    if style == "markdown":
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))  # twice, for "**_both_**"
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)
