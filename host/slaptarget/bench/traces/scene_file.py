"""Scene files: CSV with the header `t_us,pf0,...,ua0,...` and one row a moment."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from slaptarget.bench.traces.number_csv import Table
from slaptarget.bench.traces.trace import MAX_TIME_US, count_pads
from slaptarget.capture.trace import write_lines
from slaptarget.errors import BadInput
from slaptarget.virtual.scene import Floats, Scene

MAX_DURATION_US = 3_600_000_000
MAX_STEP_US = 1_000_000  # a longer one is a mistake of unit, and would take long to scan

# In the order of a `Scene`'s arrays. The first two are required.
_RANGES = {"pf": (1, 10_000), "ua": (-1e6, 1e6), "centre": (-1e4, 1e4), "ripple": (-1e6, 1e6)}
_PART_ROWS = 4096


def scene_parts(table: Table) -> Iterator[Scene]:
    """Each starts with the last row of the one before. Raises BadInput."""
    pad_count = count_pads(table, "pf", "scene")
    kinds = [kind for kind in _RANGES if kind in ("pf", "ua") or table.numbered(kind)]
    for kind in kinds:
        if table.numbered(kind) != pad_count:
            raise table.error(
                f"the header has {pad_count} pf columns and {table.numbered(kind)} {kind} "
                f"columns: a scene has {kind}0, {kind}1... for every pad"
            )
    names = _header(kinds, pad_count)
    lows, highs = np.repeat([_RANGES[kind] for kind in kinds], pad_count, axis=0).T
    last = np.empty((0, len(names)))
    first_us = None
    row_count = 0
    for lines, rows in table.blocks(names, _PART_ROWS):
        row_count += len(rows)
        first_us = rows[0, 0] if first_us is None else first_us
        for row, column in np.argwhere((rows[:, 1:] < lows) | (rows[:, 1:] > highs))[:1]:
            cause = f"{names[1 + column]} is outside {lows[column]:.0f} to {highs[column]:.0f}"
            raise BadInput(table.path, cause, lines[row])
        rows = np.vstack([last, rows])
        _check_times(table.path, [0] * len(last) + lines, rows[:, 0], first_us)
        last = rows[-1:]
        if len(rows) > 1:
            arrays = dict(zip(kinds, np.split(rows[:, 1:], len(kinds), axis=1), strict=True))
            t_us = rows[:, 0].astype(np.int64)
            yield Scene(t_us, arrays["pf"], arrays["ua"], *map(arrays.get, ("centre", "ripple")))
    if row_count < 2:
        raise BadInput(table.path, "the scene has a header and fewer than two rows")


def write_scene(path: Path, parts: Iterable[Scene]) -> None:
    """Takes parts as `scene_parts` gives them. Gzipped if the name ends in .gz."""
    write_lines(path, (line for n, part in enumerate(parts) for line in _lines(part, n == 0)))


def _lines(part: Scene, is_first: bool) -> Iterator[bytes]:
    arrays = {k: rows for k, rows in zip(_RANGES, part[1:], strict=True) if rows is not None}
    names = _header(arrays, part.pf.shape[1])
    if is_first:
        yield f"{','.join(names)}\n".encode()
    layout = ("%d" + ",%.2f" * (len(names) - 1) + "\n").encode()
    for row in np.column_stack([part.t_us, *arrays.values()])[0 if is_first else 1 :]:
        yield layout % tuple(row.tolist())


def _header(kinds: Iterable[str], pad_count: int) -> list[str]:
    return ["t_us", *(f"{kind}{pad}" for kind in kinds for pad in range(pad_count))]


def _check_times(path: Path, lines: list[int], t_us: Floats, first_us: float) -> None:
    steps_us = np.diff(t_us, prepend=t_us[0] - 1)
    faults = {
        "t_us is too large to be a time in microseconds": np.abs(t_us) > MAX_TIME_US,
        "t_us must rise, but {now:.0f} follows {last:.0f}": steps_us <= 0,
        "rows are a second apart at most, but {now:.0f} follows {last:.0f}": steps_us > MAX_STEP_US,
        "the scene lasts more than an hour": t_us - first_us > MAX_DURATION_US,
    }
    for cause, faulty in faults.items():
        for row in np.flatnonzero(faulty)[:1]:
            raise BadInput(path, cause.format(now=t_us[row], last=t_us[row - 1]), lines[row])
