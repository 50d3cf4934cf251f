"""A run of the bench kept in a file, and what has changed since."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from slaptarget.bench.traces.detect import Hit
from slaptarget.bench.traces.detector_copy import DetectorCopy
from slaptarget.bench.traces.score import Figures, score
from slaptarget.bench.traces.score_text import milliseconds
from slaptarget.bench.traces.truth import Contact
from slaptarget.errors import BadInput, read_at_most
from slaptarget.text import encoding_of, meter_name

MARK = b'"slaptarget bench run"'
MAX_BYTES = 30_000_000
MOVED_US = 100

Moment = tuple[int, int, int]
"""A pad, a time and an uncertainty, which is 0 for a true contact."""
Verdict = tuple[int, str]
"""A time, and what stood from then on."""


class Outcome(Struct, omit_defaults=True):
    """All that one file gave."""

    hits: list[Moment] = []
    contacts: list[Moment] = []
    verdicts: list[Verdict] = []
    figures: Figures | None = None


class SavedRun(Struct):
    kind: Literal["slaptarget bench run"]
    format: Literal[1]
    detector: DetectorCopy
    scanner: str
    seed: int
    files: dict[str, Outcome]


class Change(Struct, omit_defaults=True):
    """An entry of `changes`, in `bench run --against FILE --json`."""

    what: Literal["hit", "contact", "verdict"]
    how: Literal["moved", "changed", "came", "went"]
    t_us: int
    """In the saved run, unless it came."""
    pad: int | None = None
    moved_us: int = 0
    widened_us: int = 0
    """Of a hit's uncertainty."""
    before: str = ""
    after: str = ""

    def is_past(self, limit_us: int) -> bool:
        return self.how != "moved" or max(abs(self.moved_us), abs(self.widened_us)) > limit_us

    def __str__(self) -> str:
        where = "" if self.pad is None else f" on {meter_name(self.pad)} (pad {self.pad})"
        details = [
            f"by {self.moved_us:+} µs" if self.moved_us else "",
            f"its uncertainty by {self.widened_us:+} µs" if self.widened_us else "",
            " -> ".join(filter(None, (self.before, self.after))),
        ]
        line = f"{self.how:<8}{self.what}{where} at {milliseconds(self.t_us)}"
        return ", ".join(filter(None, (line, *details)))


def read_run(path: Path) -> SavedRun:
    data = read_at_most(path, MAX_BYTES)
    try:
        return msgspec.json.decode(data.decode(encoding_of(data)), type=SavedRun)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise BadInput(path, f"not a run that `bench run --save` wrote ({error})") from None


def changes(before: Outcome, after: Outcome) -> list[Change]:
    """In time order."""
    found = [
        *_moment_changes("hit", before.hits, after.hits),
        *_moment_changes("contact", before.contacts, after.contacts),
        *verdict_changes(before.verdicts, after.verdicts),
    ]
    return sorted(found, key=lambda change: change.t_us)


def _moment_changes(
    what: Literal["hit", "contact"], before: Sequence[Moment], after: Sequence[Moment]
) -> Iterator[Change]:
    """Pairs them as hits are paired with true contacts."""
    earlier = [Contact(index, pad, t_us) for index, (pad, t_us, _) in enumerate(before)]
    paired = score((Hit(*moment, moment[1]) for moment in after), earlier)
    for match in paired.matches:
        was = match.contact
        widened_us = match.hit.uncertainty_us - before[was.reading][2]
        if match.error_us or widened_us:
            yield Change(what, "moved", was.t_us, was.pad, match.error_us, widened_us)
    yield from (Change(what, "went", gone.t_us, gone.pad) for gone in paired.missed)
    yield from (Change(what, "came", new.t_us, new.pad) for new in paired.extra)


def verdict_changes(before: Sequence[Verdict], after: Sequence[Verdict]) -> Iterator[Change]:
    matcher = SequenceMatcher(None, [said for _, said in before], [said for _, said in after])
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for was, now in zip_longest(before[start:end], after[new_start:new_end]):
            if now is None:
                yield Change("verdict", "went", was[0], before=was[1])
            elif was is None:
                yield Change("verdict", "came", now[0], after=now[1])
            elif was[1] != now[1]:
                yield Change("verdict", "changed", was[0], before=was[1], after=now[1])
            elif was[0] != now[0]:
                yield Change("verdict", "moved", was[0], moved_us=now[0] - was[0])
