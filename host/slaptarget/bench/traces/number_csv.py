"""Reads a CSV file of numbers as people save it, a line at a time."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import AnyStr

import numpy as np

from slaptarget.errors import BadInput
from slaptarget.text import encoding_of
from slaptarget.virtual.scene import Floats

MAX_BYTES = 2 * 1024**3
"""Of the file, and of the text that it unpacks to."""
MAX_LINE_CHARS = 4096
_MAX_SKIPPED_LINES = 10_000  # blank lines and comments in a row
_MAX_TITLE_LINES = 100
_SEPARATORS = ",;\t| "
_SPACES = re.compile(r"[\s'’]")  # as spreadsheets group thousands
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_GROUPED_DECIMAL = re.compile(_GROUPED.pattern + r"(?!\1)[.,]\d+")
_DECIMAL = re.compile(r"[-+]?(\d{1,18}([.,]\d*)?|[.,]\d+)([eE]([-+]?\d{1,2}|-\d{3}))?")
_COMMENT = re.compile(r"```|#(?!N/A|[A-Z/0]+[!?]|#+[,;\t])")  # but not a spreadsheet's #REF!
_KEY_COLUMN = "t_us"


class Table:
    """A file whose header names a `t_us` column. Titles above it and `#` comments are skipped."""

    def __init__(self, path: Path, text: io.TextIOBase) -> None:
        self.path = path
        self.line = 0
        self.columns: list[str] = []
        self._lines = self._read_lines(text)
        self._separator, self.columns = self._find_header()

    def error(self, cause: str) -> BadInput:
        """About the line last read."""
        return BadInput(self.path, cause, self.line)

    def numbered(self, kind: str) -> int:
        """How many columns are named `kind` and a number."""
        return sum(bool(re.fullmatch(rf"{kind}\d+", column)) for column in self.columns)

    def rows(self, names: list[str], last_is_optional: bool = False) -> Iterator[list[int]]:
        """The named columns of each row, as whole numbers. Other columns may hold anything."""
        places = self._places(names)
        plain = self.columns == names
        for line in self._lines:
            try:
                row = list(map(int, line.split(self._separator))) if plain else []
            except ValueError:
                row = []
            if len(row) != len(names):
                cells = self._cells(line, places, names[-1] if last_is_optional else None)
                if last_is_optional and not cells[-1]:
                    cells.pop()
                row = list(map(self._whole, cells, names))
            yield row

    def blocks(self, names: list[str], size: int) -> Iterator[tuple[list[int], Floats]]:
        """The named columns of `size` rows at a time, with their lines. Only `t_us` is whole."""
        places = self._places(names)
        while block := [(self.line, text) for text in islice(self._lines, size)]:
            rows = self._read_tidy_block([text for _, text in block])
            if rows is None:
                last_line = self.line
                rows = np.array([self._read_untidy_row(*each, places) for each in block])
                self.line = last_line
            else:
                rows = rows[:, places]
            yield [line for line, _ in block], rows

    def _read_tidy_block(self, texts: list[str]) -> Floats | None:
        """Twenty times as quick as a cell at a time."""
        if self._separator != ",":
            texts = [text.replace(",", ".") for text in texts]
        whole: dict[int | str, Callable[[str], int]] = {self.columns.index(_KEY_COLUMN): int}
        try:
            rows = np.loadtxt(texts, float, None, self._separator, whole, ndmin=2)
        except (ValueError, OverflowError):
            return None
        return rows if rows.shape[1] == len(self.columns) and np.isfinite(rows).all() else None

    def _read_untidy_row(self, line: int, text: str, places: list[int]) -> list[float]:
        self.line = line
        names = [self.columns[place] for place in places]
        return [
            self._whole(cell, name) if name == _KEY_COLUMN else self._decimal(cell, name)
            for cell, name in zip(self._cells(text, places), names, strict=True)
        ]

    def _places(self, names: list[str]) -> list[int]:
        for name in names:
            if self.columns.count(name) != 1:
                raise self.error(f"the header needs exactly one column named {name}")
        return [self.columns.index(name) for name in names]

    def _cells(self, line: str, places: list[int], optional: str | None = None) -> list[str]:
        cells = _split(line, self._separator)
        if self.columns[len(cells) :] == [optional]:
            cells.append("")
        if len(cells) <= max(places) or any(cells[len(self.columns) :]):
            raise self.error(
                f"the header has {len(self.columns)} columns, and this row {len(cells)}"
            )
        return [cells[place] for place in places]

    def _whole(self, cell: str, column: str) -> int:
        digits = _digits(cell)
        if grouped := _GROUPED.fullmatch(digits):
            if not grouped[2]:
                raise self.error(
                    f"{column} is {cell!r}, which could be thousands or decimals: "
                    "save the numbers without separators"
                )
            cell = digits.replace(grouped[1], "")
        return round(self._decimal(cell, column))

    def _decimal(self, cell: str, column: str) -> float:
        digits = _digits(cell)
        if grouped := _GROUPED_DECIMAL.fullmatch(digits):
            digits = digits.replace(grouped[1], "")
        if not _DECIMAL.fullmatch(digits):
            raise self.error(f"{column} is {repr(cell[:40]) if cell else 'empty'}, not a number")
        return float(digits.replace(",", "."))

    def _find_header(self) -> tuple[str, list[str]]:
        first_line = None
        for _, line in zip(range(_MAX_TITLE_LINES), self._lines, strict=False):
            first_line = first_line or self.line
            for separator in _SEPARATORS:
                columns = [_column_name(cell) for cell in _split(line, separator)]
                if _KEY_COLUMN in columns and len(columns) > 1:
                    return separator, columns
        if first_line is None:
            raise BadInput(self.path, "the file is empty")
        raise BadInput(self.path, f"no header with {_KEY_COLUMN} and other columns", first_line)

    def _read_lines(self, text: io.TextIOBase) -> Iterator[str]:
        """Those that hold something."""
        chars = skipped = 0
        while line := _unpacking(self.path, text.readline, MAX_LINE_CHARS + 1):
            self.line += 1
            chars += len(line)
            if len(line.removesuffix("\n")) > MAX_LINE_CHARS:
                raise self.error(f"the line is longer than {MAX_LINE_CHARS} characters")
            if chars > MAX_BYTES:
                raise self.error(f"the file unpacks to more than {MAX_BYTES >> 30} GiB")
            content = line.lstrip(_SEPARATORS + '"\n\xa0\x1a')
            if content and not (self.columns and _COMMENT.match(content)):
                skipped = 0
                yield line
            elif (skipped := skipped + 1) > _MAX_SKIPPED_LINES:
                raise self.error(f"more than {_MAX_SKIPPED_LINES} lines in a row hold nothing")


@contextmanager
def open_table(path: Path) -> Iterator[Table]:
    """Plain or gzipped, in UTF-8, UTF-16 or a Windows code page, with any line ends."""
    with path.open("rb") as file:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(path, f"the file is larger than {MAX_BYTES >> 30} GiB")
        binary = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        start = _unpacking(path, binary.peek, 4096)
        if start.startswith(b"PK\x03\x04"):
            raise BadInput(path, "this is a workbook or a zip archive: save it as CSV")
        # Only ASCII matters, so a title in another code page may come out garbled.
        yield Table(path, io.TextIOWrapper(binary, encoding_of(start), errors="replace"))


def _unpacking(path: Path, read: Callable[[int], AnyStr], size: int) -> AnyStr:
    try:
        return read(size)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput(path, "the gzip data is damaged or cut short") from error


def _digits(cell: str) -> str:
    return _SPACES.sub("", cell).replace("−", "-")


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line.strip(" \n")], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _column_name(cell: str) -> str:
    """`T (µs)` is t_us, and `Pad 3` is pad3."""
    words = re.findall("[a-z]+|[0-9]+", cell.lower().replace("µ", "u").replace("μ", "u"))
    return re.sub(r"_(?=\d)", "", "_".join(words))
