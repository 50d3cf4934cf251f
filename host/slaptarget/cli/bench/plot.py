"""`slaptarget bench plot`"""

from pathlib import Path

import click

from slaptarget.bench.traces.plot import hit_pads, plot, race_span
from slaptarget.bench.traces.source import TRUTH_ENDING, Source, stem
from slaptarget.bench.traces.truth import read_truth
from slaptarget.capture.picture import MARK, Span
from slaptarget.cli.bench.options import scene_options
from slaptarget.cli.output import refuse_to_replace, tell
from slaptarget.errors import UserError
from slaptarget.whole_file import write_whole

_TIME_US = click.IntRange(-(2**53), 2**53)


@click.command()
@click.argument("trace", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The SVG file to write; else NAME.svg in this folder.",
)
@click.option("--race", type=click.IntRange(1), metavar="N", help="Which one; else the first.")
@click.option("--from-us", type=_TIME_US, metavar="T", help="Draw every pad from this time...")
@click.option("--to-us", type=_TIME_US, metavar="T", help="...to this one, in place of a race.")
@click.option(
    "--pad", "pads", type=click.IntRange(0), metavar="N", multiple=True, help="Only these pads."
)
@click.option(
    "--truth",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also draw these true contacts; else NAME.truth.csv, if it is beside TRACE.",
)
@scene_options
def command(
    trace: Path,
    output: Path | None,
    race: int | None,
    from_us: int | None,
    to_us: int | None,
    pads: tuple[int, ...],
    truth: Path | None,
    scanner: str,
    seed: int,
) -> None:
    """Draw the pads' curves in a trace or a scene, with the hits and their uncertainties.

    A race is a run of hits, each within 10 ms of the one before.
    """
    span = _chosen_span(race, from_us, to_us)
    output = output or Path(f"{stem(trace.name) or Path(trace.name.removesuffix('.gz')).stem}.svg")
    if output.suffix.lower() != ".svg":
        raise UserError(f"{output}: the picture is SVG, so its name must end in .svg")
    refuse_to_replace(output, MARK.encode(), "one of the bench's pictures", "--output")
    source = Source(trace, scanner, seed)
    truth = truth or _truth_beside(trace)
    contacts = read_truth(truth) if truth else []
    (hits, _), title = source.detect(), ""
    if is_race := span is None:
        span, count = race_span(trace, hits, race or 1)
        on_disc = [contact for contact in contacts if contact.pad < source.pad_count]
        pads = pads or tuple(hit_pads([*hits, *on_disc], span))
        title = f"race {race or 1} of {count}, "
    assert span is not None
    write_whole(output, plot(source, hits, span, pads, contacts, centre_only=is_race).encode())
    tell(f"{output}: {title}from {span.from_us} to {span.to_us} µs")


def _truth_beside(trace: Path) -> Path | None:
    truth = trace.with_name(f"{stem(trace.name)}{TRUTH_ENDING}")
    return truth if truth.is_file() else None


def _chosen_span(race: int | None, from_us: int | None, to_us: int | None) -> Span | None:
    if from_us is None and to_us is None:
        return None
    if race is not None:
        raise UserError("choose either --race, or --from-us and --to-us")
    if from_us is None or to_us is None or from_us >= to_us:
        raise UserError("give both --from-us and a later --to-us")
    return Span(from_us, to_us)
