"""Runs the detector under a MicroPython interpreter, or on a board.

The whole trace is checked and packed into a temporary file first, so that a bad line is found
before minutes are spent on a serial link.
"""

import base64
import inspect
import os
import re
import shutil
import struct
import subprocess
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import slap_firmware
import slap_protocol
from slap_protocol import ticks
from slaptarget.bench.traces import feeder
from slaptarget.bench.traces.detect import DeviceClock, Findings, Hit, Tuning
from slaptarget.capture.trace import Scan
from slaptarget.errors import UserError
from slaptarget.kit.flash import mpremote, tool_process

Progress = Callable[[float], None]
"""Called with the share of the trace that has been fed."""

_LAP_US = ticks.MASK + 1
_CHUNK_SCANS = 64  # 3.5 kB of source at most, which any board can spare
_SCRIPTS_A_CALL = 150  # keeps mpremote's command line within Windows' limit
_BOARD_SILENCE_S = 30.0
_ANSWER = re.compile(r"hit( -?\d+){5}|fed \d+|end( \d+)+")
_END = "feeder.end()"


def detect_under_micropython(
    program: str, scans: Iterable[Scan], tuning: Tuning, on_hit: Callable[[Hit], None]
) -> Findings:
    """Runs this installation's detector as viper code."""
    path = shutil.which(program)
    if path is None:
        raise UserError(
            f"no program named {program}. Install MicroPython (Debian, Homebrew and "
            "conda-forge call it micropython), or name it: --micropython PATH"
        )
    with TemporaryDirectory(prefix="slaptarget-") as folder:
        job = _Job(Path(folder), scans, tuning, on_hit)
        for package in (slap_firmware, slap_protocol):
            shutil.copytree(package.__path__[0], Path(folder, package.__name__))
        feed = f"feeder.feed_file({job.records.name!r}, {job.chunk_bytes})"
        with subprocess.Popen(
            [os.path.abspath(path), "-c", "\n".join([job.set_up, feed, _END])],
            cwd=folder,
            env=os.environ | {"MICROPYPATH": "."},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            for line in process.stdout or ():
                job.read(line.strip())
        return job.findings(program)


def detect_on_board(
    port: str,
    scans: Iterable[Scan],
    tuning: Tuning,
    on_hit: Callable[[Hit], None],
    progress: Progress = lambda share: None,
) -> Findings:
    """Runs the detector that was flashed. The board's files are untouched, and it restarts."""
    with TemporaryDirectory(prefix="slaptarget-") as folder:
        job = _Job(Path(folder), scans, tuning, on_hit, progress)
        try:
            _run_scripts(port, _board_scripts(job), Path(folder), job.read)
        except tool_process.ToolFailed as failure:
            hint = ". Run `slaptarget flash` first" if "slap_firmware" in str(failure) else ""
            raise UserError(f"{port}: the detector did not run: {failure}{hint}") from None
        finally:
            if job.started:
                mpremote.reset(port)
        return job.findings(port)


class _Job:
    """A trace packed for `feeder`, and the reader of what it prints."""

    def __init__(
        self,
        folder: Path,
        scans: Iterable[Scan],
        tuning: Tuning,
        on_hit: Callable[[Hit], None],
        progress: Progress = lambda share: None,
    ) -> None:
        self.records = folder / "scans.bin"
        self.started = False
        self._on_hit = on_hit
        self._progress = progress
        self._clock = DeviceClock()
        self._fed_bytes = 0
        self._findings: Findings | None = None
        self._complaint = "it printed nothing"
        pad_count, is_pile = self._pack(scans)
        self._total_bytes = self.records.stat().st_size
        self.chunk_bytes = _CHUNK_SCANS * struct.calcsize(feeder.record_layout(pad_count, is_pile))
        arguments = pad_count, tuning.ceiling, tuning.floor, tuning.hand_counts, is_pile
        self.set_up = f"print('fed 0')\n{inspect.getsource(feeder)}\nfeeder = Feeder{arguments}"

    def read(self, line: str) -> None:
        if not _ANSWER.fullmatch(line):
            self._complaint = line[:200] or self._complaint
            return
        self.started = True
        kind, *words = line.split()
        numbers = list(map(int, words))
        if kind == "hit":
            pad, device_us, uncertainty_us, laps, now_us = numbers
            self._on_hit(self._clock.hit(pad, device_us, uncertainty_us, ticks.widen(laps, now_us)))
        elif kind == "fed":
            self._fed_bytes += numbers[0]
            self._progress(self._fed_bytes / self._total_bytes)
        else:
            self._findings = Findings(numbers[0], tuple(numbers[1:]))

    def findings(self, runner: str) -> Findings:
        if self._findings is None or self._fed_bytes != self._total_bytes:
            raise UserError(f"{runner} did not finish the trace: {self._complaint}")
        return self._findings

    def _pack(self, scans: Iterable[Scan]) -> tuple[int, bool]:
        """Returns the number of pads, and whether it is a pile."""
        shape = 0, False
        with self.records.open("wb") as file:
            for scan in scans:
                shape = len(scan.counts), scan.is_pile
                clock = divmod(self._clock.advance(scan.t_us), _LAP_US)
                file.write(struct.pack(feeder.record_layout(*shape), *clock, *scan.numbers))
        return shape


def _board_scripts(job: _Job) -> Iterator[str]:
    """Scripts, not a mounted folder: only they have flow control, and a board's ring is small."""
    yield f"{job.set_up}\nfrom binascii import a2b_base64"
    with job.records.open("rb") as file:
        while chunk := file.read(job.chunk_bytes):
            yield f"feeder.feed(a2b_base64({base64.b64encode(chunk)!r}))"
    yield _END


def _run_scripts(
    port: str, scripts: Iterator[str], folder: Path, on_line: Callable[[str], None]
) -> None:
    """Runs them all in one interpreter session."""
    opening = "soft-reset"
    while batch := list(islice(scripts, _SCRIPTS_A_CALL)):
        commands = ["connect", f"port:{port}", opening]
        for number, script in enumerate(batch):
            path = folder / f"{number}.py"
            path.write_text(script, encoding="utf-8")
            commands += ["run", str(path)]
        tool_process.run("mpremote", commands, _BOARD_SILENCE_S, on_line)
        opening = "resume"
