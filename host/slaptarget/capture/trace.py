"""A trace's scans, and its file: CSV with the header `t_us,pad0,pad1,...` and one row a scan.

The trace of a pile also has `difference0,difference1,...` and `centre_sign`.
"""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from slap_protocol import reports
from slaptarget.whole_file import replacing

LEAD_IN_US = 400_000  # of no hands, with which every trace starts


class Scan(NamedTuple):
    t_us: int
    counts: Sequence[int]


class CentreScan(Scan):
    """A scan in which the centre was stepped. It unpacks as any other does."""

    differences: Sequence[int]
    """Each pad's fall less its rise, in counts."""
    centre_sign: int
    """1 if it was stepped up, and -1 if down."""

    def __new__(
        cls, t_us: int, counts: Sequence[int], differences: Sequence[int], centre_sign: int
    ) -> Self:
        scan = super().__new__(cls, t_us, counts)
        scan.differences, scan.centre_sign = differences, centre_sign
        return scan


def scan_of(row: reports.Scan, t_us: int, is_pile: bool) -> Scan:
    """A row of a board's capture, at this time of a trace."""
    if is_pile:
        return CentreScan(t_us, row.counts, row.differences, row.centre_sign)
    return Scan(t_us, row.counts)


def numbers_of(scan: Scan) -> Sequence[int]:
    """All but its time, in a trace's order."""
    if isinstance(scan, CentreScan):
        return [*scan.counts, *scan.differences, scan.centre_sign]
    return scan.counts


def header(pad_count: int, is_pile: bool) -> list[str]:
    pads = [f"pad{pad}" for pad in range(pad_count)]
    centre = [*(f"difference{pad}" for pad in range(pad_count)), "centre_sign"]
    return ["t_us", *pads, *(centre if is_pile else ())]


def trace_lines(scans: Iterable[Scan]) -> Iterator[bytes]:
    for number, scan in enumerate(scans):
        if number == 0:
            yield f"{','.join(header(len(scan.counts), isinstance(scan, CentreScan)))}\n".encode()
        yield f"{scan.t_us},{','.join(map(str, numbers_of(scan)))}\n".encode()


def write_trace(path: Path, scans: Iterable[Scan]) -> None:
    write_lines(path, trace_lines(scans))


def write_lines(path: Path, lines: Iterable[bytes]) -> None:
    """Gzipped if the name ends in .gz. The same lines always give the same bytes."""
    with replacing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                packed.writelines(lines)
        else:
            file.writelines(lines)
