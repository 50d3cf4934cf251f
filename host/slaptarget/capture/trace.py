"""A trace's scans, and its file: CSV with the header `t_us,pad0,pad1,...` and one row a scan.

The trace of a pile also has `difference0,difference1,...` and `centre_sign`.
"""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from slap_protocol import reports
from slaptarget.whole_file import replacing

LEAD_IN_US = 400_000  # of no hands, with which every trace starts
_REACH = 2  # of a coupling's median each way: a spark spoils one scan, and so two of its points


class Scan(NamedTuple):
    t_us: int
    counts: Sequence[int]
    differences: Sequence[int] = ()  # in a pile: each pad's fall less its rise, in counts
    centre_sign: int = 0  # in a pile: 1 if the centre was stepped up, and -1 if down

    @property
    def is_pile(self) -> bool:
        return self.centre_sign != 0

    @property
    def numbers(self) -> Sequence[int]:
        """All but its time, in a trace's order."""
        return [*self.counts, *self.differences, self.centre_sign] if self.is_pile else self.counts


def scan_of(row: reports.Scan, t_us: int, is_pile: bool) -> Scan:
    """A row of a board's capture, at this time of a trace."""
    if is_pile:
        return Scan(t_us, row.counts, row.differences, row.centre_sign)
    return Scan(t_us, row.counts)


def coupling_curve(scans: Iterable[Scan], seat: int) -> list[tuple[int, int]]:
    """The part of the seat's differences that alternates with the step, which hum does not."""
    rows = [(t_us, sum(pads[2 * seat : 2 * seat + 2]), sign) for t_us, _, pads, sign in scans]
    points = [
        ((before_us + t_us) // 2, sign * (difference - before) // 2)
        for (before_us, before, sign_before), (t_us, difference, sign) in pairwise(rows)
        if sign == -sign_before
    ]
    return [
        (t_us, median_low(count for _, count in points[max(0, n - _REACH) : n + _REACH + 1]))
        for n, (t_us, _) in enumerate(points)
    ]


def header(pad_count: int, is_pile: bool) -> list[str]:
    pads = [f"pad{pad}" for pad in range(pad_count)]
    centre = [*(f"difference{pad}" for pad in range(pad_count)), "centre_sign"]
    return ["t_us", *pads, *(centre if is_pile else ())]


def trace_lines(scans: Iterable[Scan]) -> Iterator[bytes]:
    for number, scan in enumerate(scans):
        if number == 0:
            yield f"{','.join(header(len(scan.counts), scan.is_pile))}\n".encode()
        yield f"{scan.t_us},{','.join(map(str, scan.numbers))}\n".encode()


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
