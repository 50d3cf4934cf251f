"""Opens a trace or a scene for the detector, and checks what the detector takes for granted."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from slaptarget.bench.traces.detect import UNTUNED, Detection, Findings, Hit
from slaptarget.bench.traces.levels import Levels
from slaptarget.bench.traces.number_csv import open_table
from slaptarget.bench.traces.scanning import DEFAULT_SCANNER, scan_scene, tuning_of
from slaptarget.bench.traces.scene_file import scene_parts
from slaptarget.bench.traces.trace import trace_scans
from slaptarget.capture.trace import Scan
from slaptarget.errors import BadInput
from slaptarget.virtual.circuits import CIRCUITS

MAX_HITS = 200_000
"""That are kept, to be scored or drawn."""
SCENE_ENDINGS = (".scene.csv", ".scene.csv.gz")
ENDINGS = (*SCENE_ENDINGS, ".csv", ".csv.gz")
TRUTH_ENDING = ".truth.csv"

_OPENING_SCANS = 1600  # 400 ms at the fastest scanner's rate
_FALLING = "its counts fall on touch, and must rise: subtract each from a number above them all"


class Source:
    """A trace, or a scene under a scanner: its header says which. Raises BadInput."""

    def __init__(self, path: Path, scanner: str = DEFAULT_SCANNER, seed: int = 0) -> None:
        self.path = path
        self.tuning = UNTUNED
        self._scanner, self._seed = scanner, seed
        scans = self._read()
        opening = list(islice(scans, _OPENING_SCANS))
        if not opening:
            raise BadInput(path, "the scene is shorter than one scan")
        self.pad_count = len(opening[0].counts)
        self.is_pile = opening[0].is_pile
        self._levels = Levels(opening)
        self._opened: Iterator[Scan] | None = self._levels.watch(chain(opening, scans))

    @property
    def is_upright(self) -> bool:
        """Whether the scans so far show that counts rise on touch."""
        return self._levels.has_risen

    def scans(self) -> Iterator[Scan]:
        """Only a second call opens the file again, so a pipe will do for the first."""
        opened, self._opened = self._opened, None
        return opened or self._read()

    def detect(self) -> tuple[list[Hit], Findings]:
        detection, hits = Detection(self.scans(), self.tuning), list[Hit]()
        for hit in detection:
            self.keep(hit, hits)
        return hits, detection.findings()

    def keep(self, hit: Hit, kept: list[Hit]) -> None:
        if len(kept) == MAX_HITS:
            raise BadInput(self.path, f"more than {MAX_HITS:,} hits: cut it into shorter traces")
        kept.append(hit)

    def check(self, findings: Findings, warn: Callable[[str], None]) -> None:
        """Once it has been read. Raises BadInput if the hits mean nothing."""
        if not findings.scan_period_us:
            cause = "too short: a trace starts with 400 ms (t_us 400000) and 10 scans of no hands"
            raise BadInput(self.path, cause)
        if self._levels.falls > 1:
            raise BadInput(self.path, _FALLING)
        if self._levels.falls:
            warn(f"{self.path}: one pad dips and none rises. If that is a hand, {_FALLING}")
        if touched := self._levels.touched_at_start:
            warn(
                f"{self.path}: a hand seems to be on pad {', '.join(map(str, touched))} in "
                "the first 400 ms, which must be idle. Hits may be missed."
            )

    def _read(self) -> Iterator[Scan]:
        with open_table(self.path) as table:
            if table.numbered("pad") or not table.numbered("pf"):
                yield from trace_scans(table)
                return
            if table.numbered("centre") and self._scanner != DEFAULT_SCANNER:
                raise BadInput(self.path, f"a pile needs a centre, and {self._scanner} has none")
            self.tuning = tuning_of(CIRCUITS[self._scanner])
            yield from scan_scene(scene_parts(table), self._scanner, self._seed)


def stem(name: str, endings: Iterable[str] = ENDINGS) -> str | None:
    """None if it has none of the endings, in any case."""
    return next((name[: -len(end)] for end in endings if name.lower().endswith(end)), None)
