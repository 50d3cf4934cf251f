"""`slaptarget bench detect`: runs the firmware's detector over a raw trace."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

import click

from slap_protocol import codes
from slaptarget.bench.traces import on_micropython
from slaptarget.bench.traces.detect import Detection, Findings, Hit, Tuning
from slaptarget.bench.traces.detector_copy import ignored_checkout
from slaptarget.bench.traces.score import Limits, Score, score
from slaptarget.bench.traces.score_text import list_figures, list_mistakes, milliseconds
from slaptarget.bench.traces.source import Source
from slaptarget.bench.traces.trace import MAX_COUNT
from slaptarget.bench.traces.truth import read_truth
from slaptarget.cli.bench.options import limit_options, scene_options
from slaptarget.cli.output import json_option, print_json, warn
from slaptarget.errors import BadInput, CheckFailed, UserError
from slaptarget.kit.builder import progress_bar
from slaptarget.text import pad_name

_LISTED = 10_000  # of each kind of mistake, in JSON
_COUNT = click.IntRange(0, MAX_COUNT)


def _read_hand_counts(
    context: click.Context, option: click.Parameter, text: str | None
) -> tuple[int, ...]:
    return tuple(_COUNT(word, option, context) for word in text.split(",")) if text else ()


@click.command()
@click.argument("trace", type=click.Path(path_type=Path))
@json_option
@click.option(
    "--truth",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Compare with these true contacts, and exit 1 past a limit.",
)
@limit_options
@scene_options
@click.option(
    "--micropython",
    is_flag=False,
    flag_value="micropython",
    metavar="[PATH]",
    help="Run as viper code, under a MicroPython interpreter.",
)
@click.option("--port", metavar="PORT", help="Run the flashed detector on the board at this port.")
@click.option("--ceiling", type=_COUNT, metavar="N", help="Counts clip here.")
@click.option("--floor", type=_COUNT, metavar="N", help="A pad below this is open.")
@click.option(
    "--hand-counts",
    callback=_read_hand_counts,
    metavar="N,N,...",
    help="Each pad's calibration; 0 for none.",
)
def command(
    trace: Path,
    as_json: bool,
    truth: Path | None,
    limits: Limits,
    scanner: str,
    seed: int,
    micropython: str | None,
    port: str | None,
    ceiling: int | None,
    floor: int | None,
    hand_counts: tuple[int, ...],
) -> None:
    """Run the firmware's detector over a raw trace or a scene, and list its hits.

    TRACE is CSV, plain or .gz, with the header t_us,pad0,pad1,... and one row a scan. It starts
    with 400 ms of no hands. A scene has pf0,pf1,... and ua0,ua1,... instead, and is scanned by a
    simulated circuit. Limits: 16 pads, 2 GiB, 4096 characters a line.
    """
    if micropython and port:
        raise UserError("choose --micropython or --port, not both")
    contacts = read_truth(truth) if truth else None
    source = Source(trace, scanner, seed)
    source.tuning = _tuning(source, ceiling, floor, hand_counts)
    if not port and (warning := ignored_checkout(Path.cwd())):
        warn(warning)
    kept: list[Hit] = []  # only to be scored, so that any length of trace fits without a truth
    unprinted: list[Hit] = []  # until it is clear that they are not the lifts of falling counts

    def on_hit(hit: Hit) -> None:
        if contacts is not None:
            source.keep(hit, kept)
        if as_json or contacts is None:
            source.keep(hit, unprinted)
        if source.is_upright:
            _print_hits(unprinted, as_json)

    findings = _detect(source, micropython, port, on_hit)
    source.check(findings, warn)
    _print_hits(unprinted, as_json)
    _report_pads(findings, as_json)
    if contacts is not None:
        _judge(trace, score(kept, contacts, source.is_pile), limits, as_json)


def _tuning(
    source: Source, ceiling: int | None, floor: int | None, hand_counts: tuple[int, ...]
) -> Tuning:
    if len(hand_counts) not in (0, source.pad_count):
        cause = f"{source.pad_count} pads, but --hand-counts has {len(hand_counts)} values"
        raise BadInput(source.path, cause)
    ceiling = source.tuning.ceiling if ceiling is None else ceiling
    floor = source.tuning.floor if floor is None else floor
    if floor >= ceiling:
        raise UserError("--floor must be below --ceiling")
    return Tuning(ceiling, floor, hand_counts)


def _print_hits(hits: list[Hit], as_json: bool) -> None:
    """And forgets them."""
    for hit in hits:
        if as_json:
            print_json(hit)
        else:
            click.echo(f"{milliseconds(hit.t_us):>15}  ±{hit.uncertainty_us:>5} µs  pad {hit.pad}")
    hits.clear()


def _detect(
    source: Source, micropython: str | None, port: str | None, on_hit: Callable[[Hit], None]
) -> Findings:
    scans, tuning = source.scans(), source.tuning
    if micropython:
        return on_micropython.detect_under_micropython(micropython, scans, tuning, on_hit)
    if port:
        hits: list[Hit] = []  # printed once the progress bar is out of the way
        with progress_bar(1, "feeding the board") as show:
            findings = on_micropython.detect_on_board(port, scans, tuning, hits.append, show)
        for hit in hits:
            on_hit(hit)
        return findings
    detection = Detection(scans, tuning)
    for hit in detection:
        on_hit(hit)
    return detection.findings()


def _report_pads(findings: Findings, as_json: bool) -> None:
    for pad, health in enumerate(findings.healths):
        if health != codes.PAD_OK:
            warn(f"pad {pad}, {pad_name(pad)}, is {codes.PAD_HEALTH_NAMES[health]}")
    if not as_json:
        click.echo(f"{len(findings.healths)} pads, scanned every {findings.scan_period_us} µs")


def _judge(trace: Path, result: Score, limits: Limits, as_json: bool) -> None:
    failures = result.failures(limits)
    if as_json:
        print_json(
            {
                "passed": not failures,
                "figures": result.figures(),
                "missed": result.missed[:_LISTED],
                "extra": result.extra[:_LISTED],
                "reordered": result.reordered[:_LISTED],
                "mistimed": result.mistimed(limits)[:_LISTED],
            }
        )
    else:
        for line in chain(list_mistakes(result, limits), list_figures(result.figures())):
            click.echo(line)
    if failures:
        raise CheckFailed(f"{trace}: {', '.join(failures)}")
