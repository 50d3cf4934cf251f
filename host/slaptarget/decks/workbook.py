"""Turns an .xlsx workbook into one table a sheet."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from slaptarget.decks import limits
from slaptarget.decks.draft import Draft, Place
from slaptarget.decks.table import Table, rows_of
from slaptarget.decks.text import quoted
from slaptarget.errors import BadInput

# openpyxl builds a row, a shared text or any other part whole, at some 350 bytes a tag.
_PIECE_END = re.compile(rb"</(?:\w+:)?(?:row|si)>|\Z")
_MAX_PIECE_MARKS = 200_000  # tags and attributes; a full row of 16,384 cells has 115,000
_MAX_TAGS = 1_200_000  # 20 MB of a real workbook hold a million at most
_ARCHIVE_MEMBERS = {
    "content.xml": "deck.is_open_document",
    "Index/Document.iwa": "deck.is_apple",
    "word/document.xml": "deck.is_word",
    "xl/workbook.bin": "deck.is_binary_workbook",
}


def split_workbook(data: bytes, draft: Draft) -> list[Table]:
    """The visible sheets that are not empty."""
    try:
        _check_archive(data, draft)
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not read
            rows = list(rows_of(_records(data, draft), draft))
    except BadInput:
        raise
    except Exception as error:  # openpyxl has no error type: damage surfaces as any built-in one
        raise draft.error(None, "deck.is_damaged") from error
    return [Table(list(sheet)) for _, sheet in groupby(rows, key=lambda row: row.place.sheet)]


def _check_archive(data: bytes, draft: Draft) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.namelist():
            if member in _ARCHIVE_MEMBERS:
                raise draft.error(None, _ARCHIVE_MEMBERS[member])
        if "[Content_Types].xml" not in archive.namelist():
            raise draft.error(None, "deck.is_zip")
        # zipfile never unpacks more than a member declares, so the declared sizes are a bound.
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_BYTES:
            raise draft.error(None, "deck.too_large_unpacked", limit=limits.MAX_BYTES // 10**6)
        tags = 0
        for xml in map(archive.read, archive.infolist()):
            tags += xml.count(b"<") - xml.count(b"</")
            ends = pairwise(chain([0], (found.end() for found in _PIECE_END.finditer(xml))))
            marks = (xml.count(b"<", *piece) + xml.count(b"=", *piece) for piece in ends)
            if tags > _MAX_TAGS or max(marks) > _MAX_PIECE_MARKS:
                raise draft.error(None, "deck.too_intricate")


def _records(data: bytes, draft: Draft) -> Iterator[tuple[Place, list[str]]]:
    """openpyxl gives either formulas or their saved results, so formulas take a second pass."""
    results = _sheet_rows(data, draft, results=True)
    for place, row in _sheet_rows(data, draft, results=False):
        if any(cell.data_type == "f" for cell in row):
            shown = next(cells for other, cells in results if other == place)
            row = [_result(*pair, place, draft) for pair in zip(row, shown, strict=True)]
        yield place, [_text_of(cell.value, place, draft) for cell in row]


def _result(cell: Any, shown: Any, place: Place, draft: Draft) -> Any:
    """A formula whose result is "" has no value, but has the type "str"."""
    if cell.data_type == "f" and shown.value is None and shown.data_type != "str":
        draft.note("deck.no_result", place)
        return cell
    return shown


def _sheet_rows(data: bytes, draft: Draft, *, results: bool) -> Iterator[tuple[Place, Any]]:
    file = io.BytesIO(data)
    workbook = openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)
    sheet: Any  # the stubs do not describe read-only sheets
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            draft.note("deck.left_hidden_sheet", sheet=quoted(sheet.title))
            continue
        sheet.reset_dimensions()  # the declared size can be far too small or too large
        for number, row in enumerate(sheet.iter_rows(), start=1):
            yield Place(number, sheet.title), row


def _text_of(value: object, place: Place, draft: Draft) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        draft.note("deck.date", place)
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:.15g}"
    # An array formula keeps its source in .text, and a carriage return is stored as _x000D_.
    return "" if value is None else unescape(str(getattr(value, "text", value)))
