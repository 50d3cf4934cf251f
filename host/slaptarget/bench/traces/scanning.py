"""Scans a scene with a scanner's simulated circuit."""

from collections.abc import Iterable, Iterator

import numpy as np

from slaptarget.bench.traces.detect import Tuning
from slaptarget.capture.trace import Scan
from slaptarget.virtual.circuits import CIRCUITS, Circuit, Readings
from slaptarget.virtual.scene import Scene

DEFAULT_SCANNER = "balanced"
_BLOCK_SCANS = 128


def tuning_of(circuit: Circuit | type[Circuit]) -> Tuning:
    return Tuning(circuit.ceiling, circuit.floor)


def scan_scene(
    parts: Iterable[Scene], scanner: str | Circuit = DEFAULT_SCANNER, seed: int = 0
) -> Iterator[Scan]:
    """Takes parts as `scene_parts` gives them. Where they are cut changes no scan."""
    parts = iter(parts)
    scene = next(parts)
    circuit = CIRCUITS[scanner](scene.pf.shape[1], seed) if isinstance(scanner, str) else scanner
    from_us, scans_before = int(scene.t_us[0]), 0
    while True:
        *_, next_us = starts_us = np.cumsum([from_us, *circuit.intervals_us(_BLOCK_SCANS)])
        while scene.t_us[-1] < next_us + circuit.lasts_us and (part := next(parts, None)):
            scene = scene.since(from_us).then(part)
        starts_us = starts_us[:-1][starts_us[:-1] + circuit.lasts_us <= scene.t_us[-1]]
        yield from _scans_of(circuit.measure(scene.at, starts_us, scans_before))
        if len(starts_us) < _BLOCK_SCANS:
            return
        from_us, scans_before = int(next_us), scans_before + _BLOCK_SCANS


def _scans_of(readings: Readings) -> Iterator[Scan]:
    t_us, counts, differences, signs = readings
    if differences is None or signs is None:
        return map(Scan, t_us.tolist(), counts.tolist())
    return map(Scan, t_us.tolist(), counts.tolist(), differences.tolist(), signs.tolist())
