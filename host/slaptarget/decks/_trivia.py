"""Reads Open Trivia DB's JSON: a reply of its API, several replies, or a bare list."""

import base64
import html
import json
import re
from collections.abc import Iterator
from urllib.parse import unquote_plus

from slaptarget.decks._answers import parse_answer
from slaptarget.decks._draft import Draft, Place
from slaptarget.decks._limits import MAX_ITEMS, TOO_MANY_ITEMS
from slaptarget.decks._wording import quoted
from slaptarget.errors import BadInput

_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_NOT_SPACE = re.compile(r"\S")
_BASE64_TYPES = ("Ym9vbGVhbg==", "bXVsdGlwbGU=")  # "boolean" and "multiple"
_URL_ENCODED = re.compile(r"\S*(%20|[a-z]\+[a-z])\S*")


def looks_like_json(text: str) -> bool:
    return _START.match(text) is not None


def read_trivia(text: str, draft: Draft) -> None:
    others = []
    for number, entry in enumerate(_entries(text, draft.name), start=1):
        place = Place(number, unit="question")
        if number > MAX_ITEMS:
            raise draft.error(place, TOO_MANY_ITEMS)
        if not isinstance(entry, dict):
            raise draft.error(place, 'expected an object with "question" and "correct_answer"')
        if not _add_if_true_false(entry, place, draft):
            others.append(place)
    draft.note_other_questions(others)


def _add_if_true_false(entry: dict[str, object], place: Place, draft: Draft) -> bool:
    question = _field(entry, "question", place, draft)
    written = _field(entry, "correct_answer", place, draft)
    answer = parse_answer(written)
    if entry.get("type") is None:
        if written.strip().casefold() not in ("true", "false"):
            return False
    elif _field(entry, "type", place, draft).strip().casefold() != "boolean":
        return False
    if answer is None:
        raise draft.error(place, f'"correct_answer" is {quoted(written)}, not True or False')
    draft.add_sentence(place, question, answer)
    return True


def _field(entry: dict[str, object], key: str, place: Place, draft: Draft) -> str:
    """The text, out of whichever encoding the API was asked for."""
    value = entry.get(key)
    if not isinstance(value, str | int | float):
        raise draft.error(place, f'"{key}" is missing or is not text')
    text = str(value)
    try:
        if entry.get("type") in _BASE64_TYPES:
            return base64.b64decode(text, validate=True).decode()
        is_url_encoded = len(text) < 10_000 and " " not in text and _URL_ENCODED.match(text)
        return unquote_plus(text) if is_url_encoded else html.unescape(text)
    except ValueError:
        raise draft.error(place, f'"{key}" is badly encoded') from None


def _entries(text: str, name: str) -> Iterator[object]:
    for count, document in enumerate(_documents(text, name)):
        if count == MAX_ITEMS:
            raise BadInput(name, TOO_MANY_ITEMS)
        for part in document if isinstance(document, list) else [document]:
            if not isinstance(part, dict) or not part.keys() & {"results", "response_code"}:
                yield part
            elif part.get("results") and isinstance(part["results"], list):
                yield from part["results"]
            else:
                code = quoted(str(part.get("response_code")))
                raise BadInput(name, f"this reply holds no questions (response_code {code})")


def _documents(text: str, name: str) -> Iterator[object]:
    """The API gives 50 questions a reply, so people paste several into one file."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while start := _NOT_SPACE.search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = f"bad JSON in column {error.colno}: {error.msg.removesuffix(' at')}"
            raise BadInput(name, cause, error.lineno) from None
        except (RecursionError, ValueError):
            raise BadInput(name, "the JSON is nested too deeply, or has a huge number") from None
        yield document
