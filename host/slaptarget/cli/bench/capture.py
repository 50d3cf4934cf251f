"""`slaptarget bench capture`"""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

import click

from slap_protocol.codes import CHIP_VIRTUAL, SCANNER_SIMULATED
from slaptarget.bench.traces.detect import detect
from slaptarget.bench.traces.recorder import Capturing
from slaptarget.bench.traces.score import score
from slaptarget.bench.traces.truth import write_truth
from slaptarget.capture.trace import write_trace
from slaptarget.cli.kit import port_option
from slaptarget.cli.output import tell
from slaptarget.errors import BadInput, UserError
from slaptarget.kit.builder import progress_bar
from slaptarget.kit.probe import Probe, Restarted
from slaptarget.kit.target import Hands, open_target
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.orders import Back, Build, Lift, Order, Rest, Tap, ToCentre
from slaptarget.whole_file import check_writable

_FILE = click.Path(dir_okay=False, path_type=Path)
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_VIRTUAL_SLAPS = 3


@click.command()
@click.argument("trace", type=_FILE)
@port_option
@click.option(
    "--slaps", type=click.IntRange(1), metavar="N", help="Stop after this many; else at Ctrl-C."
)
@click.option("--hits", type=_FILE, help="Also write the board's own hits, as a truth file.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@click.option(
    "--style",
    type=click.Choice(["pads", "pile"]),
    default="pads",
    show_default=True,
    help="Slap the pads, or rest on them and slap the centre.",
)
@click.option("--virtual", is_flag=True, help="Simulated hands slap a virtual target, 3 times.")
@click.option("--room", type=click.Choice(list(LIVING_ROOMS)), help="Where they are.")
def command(
    trace: Path,
    port: str | None,
    slaps: int | None,
    hits: Path | None,
    force: bool,
    style: str,
    virtual: bool,
    room: str | None,
) -> None:
    """Record raw scans from a target into TRACE (.csv or .csv.gz), a slap at a time."""
    if room and not virtual:
        raise UserError("--room is for --virtual")
    _check_files([trace, hits] if hits else [trace], force)
    pile = style == "pile"
    build = Build(room=room or "earthed", centre=pile, every_scan=True) if virtual else None
    with open_target(port, build) as (connection, hands):
        if connection.hello.scanner == SCANNER_SIMULATED:
            raise UserError("this target has no scans to send: it is a replay, with no pads")
        if connection.hello.chip == CHIP_VIRTUAL:
            tell("This target is virtual, so its scans are simulated.")
        if pile and not connection.hello.has_centre:
            raise UserError("this target has no centre, so it cannot capture a pile")
        capturing = Capturing(Probe(connection), pile)
        with _stop_signals() as stop_listening:
            try:
                with suppress(KeyboardInterrupt):
                    _guide(capturing, slaps or (_VIRTUAL_SLAPS if virtual else None), pile, hands)
            except Restarted:
                raise UserError("the target restarted during the capture") from None
            finally:  # an unplugged cable or a closed terminal loses nothing that was captured
                stop_listening()
                if capturing.trace():
                    _save(capturing, trace, hits)
    if not capturing.trace():
        raise UserError("stopped before the idle pads were recorded, so nothing was written")


@contextmanager
def _stop_signals() -> Iterator[Callable[[], None]]:
    """Each acts as Ctrl-C. The first, or the function given, turns them off for the saving."""
    known = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    before = {each: signal.getsignal(each) for each in known}

    def stop_listening() -> None:
        for each in known:
            signal.signal(each, signal.SIG_IGN)

    def stop(*_: object) -> None:
        stop_listening()
        raise KeyboardInterrupt

    for each in known:
        if before[each] != signal.SIG_IGN:  # as under nohup
            signal.signal(each, stop)
    try:
        yield stop_listening
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _check_files(paths: list[Path], force: bool) -> None:
    """Before the first slap, not after the last."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise UserError("the trace and --hits must be two files")
    for path in paths:
        if path.exists() and not force:
            raise BadInput(path, "it exists. Choose another name, or use --force.")
        path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(path)


def _guide(capturing: Capturing, slaps: int | None, pile: bool, hands: Hands) -> None:
    random = Random(0)
    tell("Hands off, while the idle pads are recorded.")
    with progress_bar(1, "idle pads") as show:
        capturing.take_lead_in(show)
    while capturing.slaps != slaps:
        before, slap, after = _simulated_slap(random, pile)
        if pile:
            tell("Rest both hands on your pads.")
            hands(before)
            capturing.take_resting_hands()
        now = "Slap the centre now" if pile else "Slap now"
        tell(f"{now}." if slaps else f"{now}, or press Ctrl-C to finish.")
        for order in slap:
            hands(order)
        count = capturing.take_slap()
        tell(f"Slap {capturing.slaps}: {count} hand{'s' * (count != 1)}. Hands off.")
        for order in after:
            hands(order)
        capturing.take_lifted_hands()


def _simulated_slap(random: Random, pile: bool) -> tuple[Order, list[Order], list[Order]]:
    """Three seats' orders: to rest, to slap, and to take their hands off."""
    pads = tuple(2 * seat + random.randrange(2) for seat in random.sample(range(8), 3))
    rest = Rest((*pads, *(pad ^ 1 for pad in pads)))
    gap_us = random.randrange(1000, 4000)
    if not pile:
        return rest, [Tap(pads, gap_us=gap_us)], []
    slap: list[Order] = [
        ToCentre(pad, flight_us=175_000 + n * gap_us) for n, pad in enumerate(pads)
    ]
    return rest, slap, [Back(pads, rest=False), Lift(rest.pads)]


def _save(capturing: Capturing, trace: Path, hits: Path | None) -> None:
    scans, contacts = capturing.trace(), capturing.contacts
    write_trace(trace, scans)
    if hits:
        write_truth(hits, contacts)
    tell(f"{trace}: {len(scans)} scans.")
    scored = score(detect(scans), contacts)
    furthest_us = max((abs(match.error_us) for match in scored.matches), default=0)
    tell(
        f"`bench detect` finds {len(scored.matches)} of the board's {len(contacts)} hits in it, "
        f"at most {furthest_us} µs from the board's times, and {len(scored.extra)} more."
    )
    if capturing.hits_left_out:
        tell(f"Hits that landed between two captures, and are not in it: {capturing.hits_left_out}")
