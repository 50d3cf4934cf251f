"""What the deck tests share."""

import io
import zipfile

import openpyxl
import pytest

from slaptarget.decks import parse_deck
from slaptarget.errors import BadInput
from slaptarget.messages import words

SHEET = "xl/worksheets/sheet1.xml"


def deck_of(content, name="deck.csv"):
    return parse_deck(content.encode() if isinstance(content, str) else content, name)


def items_of(content, name="deck.csv"):
    """(text, answer) for a sentence, and the bare text for a word."""
    deck = deck_of(content, name)
    if deck.kind == "words":
        return [item.text for item in deck.items]
    return [(item.text, item.answer) for item in deck.items]


def notes_of(content, name="deck.csv"):
    return "\n".join(deck_of(content, name).notes)


def refusal_of(content, name="deck.csv"):
    with pytest.raises(BadInput) as refusal:
        deck_of(content, name)
    message = str(refusal.value)
    assert message.startswith(name)
    assert len(message.splitlines()) <= 2
    assert words("fr").of(refusal.value) != message
    return message


def workbook_of(hidden=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def edited(workbook, old, new, part=SHEET):
    """The workbook as another program would have written its first sheet, or another part."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        assert old in source.read(part)
        for name in source.namelist():
            content = source.read(name)
            copy.writestr(name, content.replace(old, new) if name == part else content)
    return file.getvalue()
