"""`slaptarget bench faults`"""

from contextlib import suppress
from dataclasses import asdict

import click

from slaptarget.bench.faults.injector import DAMAGES, USUAL_DAMAGES, Damage, Injector, Line
from slaptarget.bench.faults.proxy import relay
from slaptarget.bench.faults.soak import soak
from slaptarget.bench.served_port import Transport
from slaptarget.cli.output import json_option, print_json, tell
from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.builder import progress_bar

_HITS = 5000


@click.command()
@click.option(
    "--hits", type=click.IntRange(1, 1_000_000), metavar="N", help=f"How many.  [default: {_HITS}]"
)
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same faults.")
@click.option(
    "--share",
    type=click.FloatRange(0, 1),
    default=0.1,
    show_default=True,
    help="Of the frames, how many are damaged.",
)
@click.option(
    "--damage",
    "damages",
    type=click.Choice(DAMAGES),
    multiple=True,
    default=USUAL_DAMAGES,
    help="Only these kinds; else all but noise.",
)
@click.option("--port", metavar="PORT_OR_URL", help="Stand in front of this target, for a daemon.")
@click.option("--wire", type=click.Choice(["socket", "pty"]), help="What --port offers the daemon.")
@json_option
def command(
    hits: int | None,
    seed: int,
    share: float,
    damages: tuple[Damage, ...],
    port: str | None,
    wire: Transport | None,
    as_json: bool,
) -> None:
    """Send hits across a faulty line, and check that each arrives once and in order."""
    if not 0 <= share <= 1:  # click lets "nan" through
        raise UserError("--share must be from 0 to 1")
    if (port and (hits or as_json)) or (wire and not port):
        raise UserError("--hits and --json are for the check in memory, and --wire is for --port")
    line = Line(seed, share, damages)
    if port is None:
        _soak(hits or _HITS, seed, line, as_json)
        return
    try:
        with suppress(KeyboardInterrupt):
            relay(port, wire or "socket", line, tell)
    finally:  # also when the target is unplugged
        if line.to_host.frames:
            _tell_faults(line)


def _soak(hits: int, seed: int, line: Line, as_json: bool) -> None:
    with progress_bar(hits, "hits") as show:
        result = soak(hits, seed, line, show)
    if as_json:
        faults = {"to_host": _tally(line.to_host), "to_board": _tally(line.to_board)}
        print_json({"passed": result.passed, "seed": seed, **asdict(result), **faults})
    else:
        _tell_faults(line)
        tell(
            f"{result.hits_arrived:,} of {result.hits_sent:,} hits arrived, "
            f"in {result.simulated_s:,} s of simulated play."
        )
    wrongs = [f"{n:,} {name.replace('_', ' ')}" for name, n in asdict(result.wrongs).items() if n]
    if not result.passed:
        raise CheckFailed(f"the link failed with seed {seed}: {', '.join(wrongs)}")
    if not as_json:
        tell("Each came once and in order, and no damaged frame became a hit.")


def _tally(injector: Injector) -> dict[str, int]:
    return {
        "frames": injector.frames,
        "damaged": injector.damaged,
        **dict(sorted(injector.faults.items())),
        "passed_checksum": injector.passed_checksum,
    }


def _tell_faults(line: Line) -> None:
    for name, injector in (("host", line.to_host), ("board", line.to_board)):
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in sorted(injector.faults.items()))
        tell(
            f"To the {name}: {injector.damaged:,} of {injector.frames:,} frames damaged, "
            f"{injector.passed_checksum} of them with a sound checksum ({kinds or 'no faults'})."
        )
    if count := line.to_board.read_as_ctrl_c:
        tell(f"Damaged frames that a real board would read as Ctrl-C: {count:,}")
