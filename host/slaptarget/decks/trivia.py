"""Reads Open Trivia DB's JSON: a reply of its API, several replies, or a bare list."""

import base64
import html
import json
import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote_plus

from slaptarget.decks.answers import parse_answer
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.limits import MAX_JSON_VALUES
from slaptarget.decks.text import quoted

SIGN = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_NOT_SPACE = re.compile(r"\S")
# The keys of a question do not count. Any other counts twice, with its colon.
_VALUE = re.compile(
    r'(?:"(?:type|difficulty|category|question|correct_answer|incorrect_answers)"\s*:\s*)?'
    r'(?:"(?:[^"\\]++|\\.)*+"?|[\[{:]|[\w.+-]+)',
    re.DOTALL,
)
_BASE64_TYPES = ("Ym9vbGVhbg==", "bXVsdGlwbGU=")  # "boolean" and "multiple"
_URL_ENCODED = re.compile(r"\S*(%20|[a-z]\+[a-z])\S*")


def read_trivia(text: str, draft: Draft) -> None:
    for number, entry in enumerate(_entries(text, draft), start=1):
        place = Place(number, unit="question")
        if not isinstance(entry, dict):
            raise draft.error(place, "deck.json_not_object")
        question = _field(entry, "question", place, draft)
        written = _field(entry, "correct_answer", place, draft)
        kind = _field(entry, "type", place, draft) if entry.get("type") else written
        if kind.strip().casefold() not in ("boolean", "true", "false"):
            draft.leave_question(place)
        elif (answer := parse_answer(written)) is None:
            raise draft.error(place, "deck.json_bad_answer", text=quoted(written))
        else:
            draft.add(place, question, answer)


def _field(entry: dict[str, object], key: str, place: Place, draft: Draft) -> str:
    """The text, out of whichever encoding the API was asked for."""
    value = entry.get(key)
    if not isinstance(value, str | int | float):
        raise draft.error(place, "deck.json_not_text", field=key)
    text = draft.within_line_limit(place, str(value))
    try:
        if entry.get("type") in _BASE64_TYPES:
            return base64.b64decode(text, validate=True).decode()
        is_url_encoded = len(text) < 10_000 and " " not in text and _URL_ENCODED.match(text)
        return unquote_plus(text) if is_url_encoded else html.unescape(text)
    except ValueError:
        raise draft.error(place, "deck.json_bad_encoding", field=key) from None


def _entries(text: str, draft: Draft) -> Iterator[object]:
    for document in _documents(text, draft):
        for part in document if isinstance(document, list) else [document]:
            match part:
                case {"results": [_, *_] as questions}:
                    yield from questions
                case {"response_code": code}:
                    raise draft.error(None, "deck.json_no_questions", code=quoted(str(code)))
                case _:
                    yield part


def _documents(text: str, draft: Draft) -> Iterator[object]:
    """The API gives 50 questions a reply, so people paste several into one file."""
    if next(islice(_VALUE.finditer(text), MAX_JSON_VALUES, None), None):  # each takes memory
        raise draft.error(None, "deck.too_much_json", limit=MAX_JSON_VALUES)
    decoder, position = json.JSONDecoder(strict=False), 0
    while start := _NOT_SPACE.search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place, cause = Place(error.lineno), error.msg.removesuffix(" at")
            raise draft.error(place, "deck.json_syntax", column=error.colno, text=cause) from None
        except (RecursionError, ValueError):
            raise draft.error(None, "deck.json_too_deep") from None
        yield document
