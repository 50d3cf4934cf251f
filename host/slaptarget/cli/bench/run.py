"""`slaptarget bench run`"""

from collections import Counter
from pathlib import Path

import click
from msgspec import json
from rich.console import Console
from rich.table import Table
from rich.text import Text

from slaptarget.bench import saved_run
from slaptarget.bench.bundle import as_folder
from slaptarget.bench.junit import junit_xml
from slaptarget.bench.suite import STARTER, Result, Status, compare, find_cases, run_case
from slaptarget.bench.traces.detector_copy import ignored_checkout, running_copy
from slaptarget.bench.traces.score import Limits
from slaptarget.bench.traces.score_text import list_changed_figures
from slaptarget.cli.bench.options import limit_options, scene_options
from slaptarget.cli.output import json_option, print_json, refuse_to_replace, tell, warn
from slaptarget.errors import BadInput, CheckFailed, UserError
from slaptarget.kit.builder import progress_bar
from slaptarget.text import printable
from slaptarget.whole_file import write_whole

_STYLES: dict[Status, str] = {
    "passed": "green",
    "failed": "bold red",
    "unreadable": "bold red",
    "unchecked": "yellow",
}
_LISTED_PROBLEMS = 5
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), required=False)
@click.option("--save", type=_FILE, help="Keep every hit, verdict and figure here.")
@click.option("--against", type=_FILE, help="List what has changed since this saved run.")
@click.option(
    "--max-moved-us",
    type=click.IntRange(0),
    default=saved_run.MOVED_US,
    show_default=True,
    metavar="N",
    help="How far anything may have moved since then.",
)
@click.option("--junit", type=_FILE, help="Write JUnit XML here.")
@json_option
@limit_options
@scene_options
def command(
    folder: Path | None,
    save: Path | None,
    against: Path | None,
    max_moved_us: int,
    junit: Path | None,
    as_json: bool,
    limits: Limits,
    scanner: str,
    seed: int,
) -> None:
    """Check every recording, trace and scene in FOLDER or a zip, or the simulated starter set.

    A recording is compared with its own verdicts and with NAME.summary.json, and a trace or a
    scene with NAME.truth.csv.
    """
    _check_outputs(save, junit)
    saved = saved_run.read_run(against) if against else None
    if warning := ignored_checkout(Path.cwd()):
        warn(warning)
    results = _run(folder or STARTER, limits, scanner, seed)
    outcomes = {result.name: result.outcome for result in results if result.outcome is not None}
    if saved:
        results = compare(results, saved.files, max_moved_us)
    if as_json:
        for result in results:
            print_json(result.as_json() | {"detector": running_copy()})
    else:
        if folder is None:
            tell(f"The starter set, all of it simulated: {STARTER}")
        _show_detectors(saved, scanner, seed)
        _show(results)
    if save:
        run = saved_run.SavedRun("slaptarget bench run", 1, running_copy(), scanner, seed, outcomes)
        if len(content := json.encode(run) + b"\n") > saved_run.MAX_BYTES:
            raise BadInput(save, "the run has too many hits to save: run a subfolder at a time")
        _write(save, content)
    if junit:
        _write(junit, junit_xml(results))
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in _STYLES if counts[status])
    if counts["unreadable"] or counts["failed"]:
        raise UserError(tally) if counts["unreadable"] else CheckFailed(tally)
    if not as_json:
        tell(tally)


def _check_outputs(save: Path | None, junit: Path | None) -> None:
    if save and junit and save.resolve() == junit.resolve():
        raise UserError("--save and --junit must be two files")
    if save:
        refuse_to_replace(save, saved_run.MARK, "a saved run", "--save")
    if junit:
        refuse_to_replace(junit, b"<testsuite", "a JUnit report", "--junit")


def _run(path: Path, limits: Limits, scanner: str, seed: int) -> list[Result]:
    results: list[Result] = []
    with as_folder(path) as folder:
        try:
            cases = find_cases(folder)
        except BadInput as error:
            raise BadInput(path, error.cause) from None
        with progress_bar(len(cases), "files") as show:
            for case in cases:
                show(len(results))
                results.append(run_case(case, limits, scanner, seed))
    for result in results:  # a zip's files are named by the zip, not by where they were unpacked
        for lines in (result.problems, result.warnings):
            lines[:] = [line.replace(str(folder), str(path)) for line in lines]
    return results


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)


def _show_detectors(saved: saved_run.SavedRun | None, scanner: str, seed: int) -> None:
    copy = running_copy()
    tell(f"Detector {copy.digest}, in {copy.folder}")
    if saved is None:
        return
    same = saved.detector.digest == copy.digest
    tell(
        f"The saved run had {'the same detector' if same else f'detector {saved.detector.digest}'}"
    )
    if (saved.scanner, saved.seed) != (scanner, seed):
        tell(f"It scanned scenes with --scanner {saved.scanner} --seed {saved.seed}")


def _show(results: list[Result]) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("File", overflow="fold")
    table.add_column("Result", no_wrap=True)
    table.add_column("Checked", overflow="fold")
    for result in results:
        warned = f"; warnings: {len(result.warnings)}" if result.warnings else ""
        status = Text(result.status, _STYLES[result.status])
        table.add_row(Text(printable(result.name)), status, Text(result.checked + warned))
    console = Console()
    Console(width=None if console.is_terminal else 200).print(table)  # a log is not wrapped
    for result in results:
        _show_changes(result)
        for problem in result.problems[:_LISTED_PROBLEMS]:
            tell(problem)
        if len(result.problems) > _LISTED_PROBLEMS:
            tell(f"{result.name}: and {len(result.problems) - _LISTED_PROBLEMS} more")


def _show_changes(result: Result) -> None:
    if not result.changes:
        return
    tell(f"{result.name}, since the saved run:")
    lines = list(map(str, result.changes))
    if result.figures and result.figures_before:
        lines += list_changed_figures(result.figures_before, result.figures)
    for line in lines:
        tell(f"  {line}")
