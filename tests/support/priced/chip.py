"""Plays a simulated evening through the whole firmware, at the speed estimated for a real chip.

The scene is first turned into what the scanner's circuit would time at each moment. The firmware
then runs under the real MicroPython, and its own cost decides which of those moments it reads.
"""

import io
import json
import shutil
import subprocess
import tarfile
from collections import namedtuple
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from slap_firmware.scanners.balanced_counts import PASS_NS
from slap_protocol import messages
from slaptarget.bench.traces.detect import Hit
from slaptarget.bench.traces.score import Score, score
from slaptarget.virtual.circuits import Balanced, Touch
from slaptarget.virtual.living_room import living_room
from tests.support.priced.prices import price_tree
from tests.support.tools import ROOT, program

RELEASE = "82f4a1a"
CYCLES = 1.25, 1.92  # for an instruction of viper's own, and for one of the runtime's

_LONGEST_EDGE_US = 100
_IN_DETAIL_US, _SPARSE_ROWS = 20_000, 5  # far from a pile's arrivals, rows are interpolated
_BEFORE_US, _AFTER_US, _AFTER_PILE_US = 8000, 16_000, 35_000  # a landing, round its first hand
_IDLE_US = ((-180_000, -100_000),)  # round the first hand too
_IDLE_PILE_US = (-790_000, -670_000), (-370_000, -250_000)  # with hands off, then at rest

Periods = namedtuple(
    "Periods", "idle_mean idle_worst landing_mean landing_p95 landing_worst worst with_a_draw"
)


def priced_firmware(folder, commit=None):
    """This checkout's, or a commit's. Returns the folder."""
    if commit:
        command = ["git", "archive", commit, "firmware", "protocol"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command, cwd=ROOT))) as tar:
            tar.extractall(folder, filter="data")
    else:
        for part in ("firmware", "protocol"):
            shutil.copytree(ROOT / part, folder / part, dirs_exist_ok=True)
    price_tree(folder)
    return folder


@dataclass
class Run:
    """One evening on one chip."""

    score: Score
    idle_us: np.ndarray
    landing_us: np.ndarray
    undrawn_us: np.ndarray
    """Every period. Like the two above, it leaves out those in which the lights were drawn."""
    drawn_us: np.ndarray


@dataclass
class Recording:
    """An evening as a kit's circuit meets it, ready for any firmware to scan."""

    evening: object
    path: Path
    small_kit: bool = False

    def write(self):
        circuit = (Touch if self.small_kit else Balanced)(2 * self.evening.seats, self.evening.seed)
        contacts_us = np.array([contact.t_us for contact in self.evening.contacts()])
        with self.path.open("wb") as file:
            for scene in self.evening.scene():
                t_us = scene.t_us[:-1]
                wanted = np.abs(t_us[:, None] - contacts_us).min(axis=1) < _IN_DETAIL_US
                wanted[:: _SPARSE_ROWS if self.evening.pile else 1] = wanted[-1] = True
                rows = np.hstack(self._tables(circuit, scene, t_us[wanted]))
                columns = [np.interp(t_us, t_us[wanted], column) for column in rows.T]
                file.write(np.column_stack(columns).astype("<u2").tobytes())
        return self

    def _tables(self, circuit, scene, t_us):
        if self.small_kit:
            return [256 * circuit.cycles(scene.at, t_us - circuit.lasts_us // 2)]
        load = scene.at(t_us)
        return [
            500 * np.minimum(circuit.edges_us(load, rising, sign), _LONGEST_EDGE_US)
            for sign in ((1, -1) if self.evening.pile else (1,))
            for rising in (True, False)
        ]

    def play(self, firmware, slower=1.0, has_host=True):
        """`firmware` is a folder from `priced_firmware`."""
        evening = self.evening
        setup = {
            "chip": "ESP32" if self.small_kit else "ESP32-S3",
            "rows": str(self.path),
            "pads": 2 * evening.seats,
            "tables": 1 if self.small_kit else 4 if evening.pile else 2,
            "smooth": not living_room(evening.room).ripple_v,  # or it would average noise away
            "seed": evening.seed,
            "cycles": [slower * each for each in CYCLES],
            "pass_ns": round(slower * PASS_NS),
            "has_host": has_host,
        }
        scripts = ROOT / "tests" / "micropython"
        command = [program("micropython"), "-X", "heapsize=64M", scripts / "priced_board.py"]
        folders = ".frozen", firmware / "firmware", firmware / "protocol", scripts
        done = subprocess.run(
            [*command, json.dumps(setup)],
            env={"MICROPYPATH": ":".join(map(str, folders))},
            cwd=firmware,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        return self._judge(**json.loads(done.stdout))

    def _judge(self, queued, scans_us, draws_us):
        evening = self.evening
        contacts = [replace(c, reading=(evening.seed, c.reading)) for c in evening.contacts()]
        wanted = messages.ARRIVAL if evening.pile else messages.HIT
        hits = [Hit(*fields) for kind, *fields in queued if kind == wanted]
        result = score(hits, contacts, evening.pile)
        starts_us, periods_us = np.array(scans_us[:-1]), np.diff(scans_us)
        landing, idle = np.zeros((2, len(starts_us)), bool)
        after_us = _AFTER_PILE_US if evening.pile else _AFTER_US
        for first in result.first_hands:
            since_us = starts_us - first.t_us
            landing |= (since_us + periods_us > -_BEFORE_US) & (since_us < after_us)
            for from_us, until_us in _IDLE_PILE_US if evening.pile else _IDLE_US:
                idle |= (from_us < since_us) & (since_us < until_us)
        undrawn = np.ones(len(starts_us), bool)
        undrawn[np.searchsorted(starts_us, draws_us) - 1] = False
        masks = idle & undrawn, landing & undrawn, undrawn, ~undrawn
        return Run(result, *(periods_us[mask] for mask in masks))


class Chip:
    """Plays evenings, and keeps each run for the next test that wants it."""

    def __init__(self, folder):
        self._folder = folder
        self._firmware, self._run = cache(self._price), cache(self._play)

    def runs(self, evenings, commit=None, small_kit=False, slower=1.0, has_host=True):
        return [self._run(each, commit, small_kit, slower, has_host) for each in evenings]

    def figures(self, evenings, **options):
        return pooled([run.score for run in self.runs(evenings, **options)]).figures()

    def _price(self, commit):
        return priced_firmware(self._folder / (commit or "checkout"), commit)

    def _play(self, evening, commit, small_kit, slower, has_host):
        recording = Recording(evening, self._folder / "rows", small_kit).write()  # 30 MB or more
        return recording.play(self._firmware(commit), slower, has_host=has_host)


def pooled(scores):
    parts = ("matches", "missed", "extra")
    pools = ([item for each in scores for item in getattr(each, part)] for part in parts)
    return Score(*pools, is_pile=scores[0].is_pile)


def periods(runs):
    idle = np.concatenate([run.idle_us for run in runs])
    landing = np.concatenate([run.landing_us for run in runs])
    worst = max(run.undrawn_us.max() for run in runs)
    figures = idle.mean(), idle.max(), landing.mean(), np.percentile(landing, 95), landing.max()
    drawn = max(run.drawn_us.max(initial=0) for run in runs)
    return Periods(*map(round, figures), int(worst), int(drawn))
