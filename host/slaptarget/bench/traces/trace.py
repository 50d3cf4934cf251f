"""Reads a trace's file. `capture/trace.py` has its scans, and writes it."""

from collections.abc import Iterator

from slap_protocol.codes import MAX_PADS
from slaptarget.bench.traces.number_csv import Table
from slaptarget.capture.trace import Scan, header
from slaptarget.errors import BadInput

MAX_COUNT = 65535
_MAX_DIFFERENCE = 32767
MAX_TIME_US = 2**53  # beyond it, a JSON reader loses digits


def trace_scans(table: Table) -> Iterator[Scan]:
    """At least one scan, in rising time, read as they are asked for. Raises BadInput."""
    pads = count_pads(table, "pad", "trace")
    has_centre = bool(table.numbered("difference"))
    last_us = None
    for t_us, *numbers in table.rows(header(pads, has_centre)):
        if abs(t_us) > MAX_TIME_US:
            raise table.error("t_us is too large to be a time in microseconds")
        if last_us is not None and t_us <= last_us:
            raise table.error(f"t_us must rise, but {t_us} follows {last_us}")
        last_us = t_us
        counts, differences = numbers[:pads], numbers[pads:-1]
        _check_range(table, "pad", counts, 0, MAX_COUNT)
        if not has_centre:
            yield Scan(t_us, counts)
            continue
        _check_range(table, "difference", differences, -_MAX_DIFFERENCE, _MAX_DIFFERENCE)
        if abs(numbers[-1]) != 1:
            raise table.error("centre_sign is neither 1 nor -1")
        yield Scan(t_us, counts, differences, numbers[-1])
    if last_us is None:
        raise BadInput(table.path, "the trace has a header and no scans")


def _check_range(table: Table, column: str, numbers: list[int], least: int, most: int) -> None:
    if min(numbers) < least or max(numbers) > most:
        pad = next(pad for pad, number in enumerate(numbers) if not least <= number <= most)
        raise table.error(f"{column}{pad} is outside {least} to {most}")


def count_pads(table: Table, column: str, kind: str) -> int:
    pads = table.numbered(column)
    if not 1 <= pads <= MAX_PADS:
        raise table.error(
            f"the header has {pads} pads: a {kind} has 1 to {MAX_PADS}, "
            f"named {column}0, {column}1..."
        )
    return pads
