"""Checks every recording and trace in a folder against what is expected of it."""

import json
import time
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal

from msgspec import UNSET
from msgspec.structs import asdict

from slaptarget.bench.saved_run import Change, Outcome, Verdict, changes, verdict_changes
from slaptarget.bench.traces.scanning import DEFAULT_SCANNER
from slaptarget.bench.traces.score import Figures, Limits, score
from slaptarget.bench.traces.source import ENDINGS, TRUTH_ENDING, Source, stem
from slaptarget.bench.traces.truth import read_truth
from slaptarget.errors import BadInput, UserError, read_at_most
from slaptarget.games import events
from slaptarget.games.announcements import Announcement
from slaptarget.games.match import Match
from slaptarget.recordings.lines import open_recording
from slaptarget.recordings.pad_log import read_pad_log
from slaptarget.recordings.replay import Replay
from slaptarget.table.replaying_referee import judge_again

STARTER = Path(__file__).with_name("starter")
MAX_SUMMARY_BYTES = 100_000

Kind = Literal["recording", "trace"]
Status = Literal["passed", "failed", "unreadable", "unchecked"]

_LIMITS = Limits()
_ENDINGS: dict[Kind, tuple[str, ...]] = {"recording": (".jsonl",), "trace": ENDINGS}
_EXPECTED: dict[Kind, str] = {"recording": ".summary.json", "trace": TRUTH_ENDING}


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    kind: Kind
    path: Path | None  # None: there is only the file of what is expected
    expected: Path | None


@dataclass(slots=True)
class Result:
    """A line of `bench run --json`."""

    name: str
    kind: Kind
    status: Status = "unchecked"
    checked: str = ""
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0.0
    figures: Figures | None = None
    figures_before: Figures | None = None
    """This and the next are against a saved run."""
    changes: list[Change] = field(default_factory=list)
    outcome: Outcome | None = None
    """What `--save` keeps. None if the file could not be read. The line ends before this."""
    unlike_journal: list[str] = field(default_factory=list)
    """The problems that a saved run can accept: today's gestures differ from that day's."""

    def as_json(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)[:-2]}


def find_cases(folder: Path) -> list[Case]:
    """In subfolders too, but not hidden ones. Raises BadInput if there is none."""
    if not folder.is_dir():
        raise BadInput(folder, "not a folder" if folder.exists() else "no such folder")
    files = {
        name: path
        for path in folder.rglob("*")
        if "/." not in f"/{(name := path.relative_to(folder).as_posix())}" and not path.is_dir()
    }
    cases = [case for kind in _ENDINGS for case in _cases_of(kind, files)]
    if not cases:
        raise BadInput(folder, "it holds no recording (.jsonl) and no trace (.csv, .csv.gz)")
    return sorted(cases, key=lambda case: case.name)


def _cases_of(kind: Kind, files: dict[str, Path]) -> list[Case]:
    expected = {key: name for name in files if (key := stem(name, [_EXPECTED[kind]]))}
    stems = {
        name: key
        for name in files
        if (key := stem(name, _ENDINGS[kind])) and not stem(name, [_EXPECTED[kind]])
    }
    orphans = expected.keys() - stems.values()
    return [
        *(Case(n, kind, files[n], files.get(expected.get(key, ""))) for n, key in stems.items()),
        *(Case(expected[key], kind, None, files[expected[key]]) for key in orphans),
    ]


def run_case(
    case: Case, limits: Limits = _LIMITS, scanner: str = DEFAULT_SCANNER, seed: int = 0
) -> Result:
    """A file that cannot be read is a result like any other."""
    result = Result(case.name, case.kind)
    started = time.perf_counter()
    try:
        if case.path is None:
            raise BadInput(case.expected, f"there is no {case.kind} of that name to check")
        if case.kind == "recording":
            compared = _check_recording(case.path, case.expected, result)
        else:
            compared = _check_trace(Source(case.path, scanner, seed), case.expected, limits, result)
        if compared:
            result.status = "failed" if result.problems else "passed"
    except (UserError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else str(error)
        result.status, result.problems = "unreadable", [cause]
    result.seconds = round(time.perf_counter() - started, 3)
    return result


def compare(results: list[Result], saved: dict[str, Outcome], limit_us: int) -> list[Result]:
    """Checks each result against a saved run, and adds a failure for each file that has gone."""
    for result in results:
        if result.outcome is None:
            continue
        if result.name not in saved:
            result.checked += "; not in the saved run"
            continue
        result.problems = [one for one in result.problems if one not in result.unlike_journal]
        result.changes = changes(saved[result.name], result.outcome)
        result.figures_before = saved[result.name].figures
        result.checked += f"; changes: {len(result.changes)}"
        if past := sum(change.is_past(limit_us) for change in result.changes):
            result.problems.append(f"{result.name}: {past} came, went or moved over {limit_us} µs")
        result.status = "failed" if result.problems else "passed"
    gone = [
        Result(name, "trace" if stem(name) else "recording", "failed", "it has gone")
        for name in saved.keys() - {result.name for result in results}
    ]
    return sorted([*results, *gone], key=lambda result: result.name)


def _check_recording(path: Path, expected: Path | None, result: Result) -> bool:
    """Whether there was anything to compare with."""
    recording = open_recording(path, result.warnings.append)
    replay = Replay(recording, result.warnings.append)
    match, verdicts, verdict_lines = replay.match, _Verdicts(replay.match), 0
    for event, said in replay:
        verdict_lines += isinstance(event, events.Verdict)
        verdicts.note([event], said)
    result.problems += replay.differences
    checked = [f"{verdict_lines} verdict{'s' * (verdict_lines > 1)}"] if verdict_lines else []
    if entries := read_pad_log(recording, result.warnings.append):
        match, journalled = Match(recording.setup), verdicts
        verdicts = _Verdicts(match)
        judge_again(match, entries, verdicts.note)
        result.unlike_journal = [
            f"{path}: from its pads, {change}"
            for change in verdict_changes(journalled.found, verdicts.found)
            if change.how != "moved"
        ]
        result.problems += result.unlike_journal
        checked.append("the pads")
    if expected:
        summary = {key: json.dumps(value) for key, value in match.summary().items()}
        for key, value in _read_summary(expected).items():
            wanted, got = json.dumps(value), summary.get(key, "-")
            if wanted != got:
                result.problems.append(f"{expected}: {key} expected as {wanted}, replayed as {got}")
        checked.append("the summary")
    result.outcome = Outcome(verdicts=verdicts.found)
    result.checked = " and ".join(checked) or "no verdict line and no summary to compare with"
    return bool(checked)


class _Verdicts:
    """Each announced change in the standing of a match."""

    def __init__(self, match: Match) -> None:
        self.found: list[Verdict] = []
        self._match = match
        self._standing = _standing(match)

    def note(self, lines: list[events.Event], said: list[Announcement]) -> None:
        if said and (standing := _standing(self._match)) != self._standing:
            self.found.append((self._match.t_us, standing))
            self._standing = standing


def _standing(match: Match) -> str:
    verdict = asdict(match.verdict())
    del verdict["t_us"]
    return ", ".join(
        f"{key} {json.dumps(value)}" for key, value in verdict.items() if value is not UNSET
    )


def _read_summary(path: Path) -> dict[str, object]:
    data = read_at_most(path, MAX_SUMMARY_BYTES)
    try:
        summary = json.loads(data)  # unlike msgspec, it reads a BOM, and PowerShell's UTF-16
    except json.JSONDecodeError as error:
        raise BadInput(path, f"not valid JSON ({error.msg})", error.lineno) from None
    except (ValueError, RecursionError):
        raise BadInput(path, "not valid JSON") from None
    if not isinstance(summary, dict) or not summary:
        raise BadInput(path, "not a summary, as `slaptarget replay --json` prints one")
    return summary


def _check_trace(source: Source, expected: Path | None, limits: Limits, result: Result) -> bool:
    contacts = read_truth(expected) if expected else []
    hits, findings = source.detect()
    source.check(findings, result.warnings.append)
    result.outcome = Outcome(
        hits=[(hit.pad, hit.t_us, hit.uncertainty_us) for hit in hits],
        contacts=[(contact.pad, contact.t_us, 0) for contact in contacts],
    )
    if expected is None:
        result.checked = (
            f"{len(hits)} hit{'s' * (len(hits) != 1)}, and no truth file to compare with"
        )
        return False
    scored = score(hits, contacts, source.is_pile)
    result.figures = result.outcome.figures = scored.figures()
    result.checked = f"{len(scored.matches)} of {len(contacts)} contacts found"
    if result.figures.error_p95_us is not None:
        result.checked += f", 95% within {result.figures.error_p95_us} µs"
    result.problems += [f"{source.path}: {failure}" for failure in scored.failures(limits)]
    return True
