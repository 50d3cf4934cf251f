"""`slaptarget verify`: measures on a real target what the project has only simulated."""

import sys
from pathlib import Path

import click
from msgspec import to_builtins

from slap_protocol.codes import MAX_PADS
from slaptarget.cli.kit import port_option, virtual_option
from slaptarget.cli.output import (
    json_option,
    language_option,
    print_json,
    refuse_to_replace,
    user_language,
)
from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.builder import Terminal
from slaptarget.kit.probe import Probe
from slaptarget.kit.target import open_target
from slaptarget.kit.verify.bundle import MARK, pack_bundle
from slaptarget.kit.verify.faults import FAULTS, SOUND
from slaptarget.kit.verify.procedure import Verification
from slaptarget.kit.verify.sitting import Sitting
from slaptarget.kit.verify.steps import STEPS
from slaptarget.messages import Phrase, words
from slaptarget.whole_file import check_writable, write_whole


@click.command()
@port_option
@virtual_option
@click.option("--fault", type=click.Choice(list(FAULTS)), help="Give the virtual target a fault.")
@click.option("--step", type=click.Choice(list(STEPS)), multiple=True, help="Take only this step.")
@click.option(
    "--seat", type=click.IntRange(1, MAX_PADS // 2), multiple=True, help="Try only this seat."
)
@click.option(
    "--bundle",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the results, versions and raw scans to this zip, to report.",
)
@json_option
@language_option
def command(
    port: str | None,
    virtual: bool,
    fault: str | None,
    step: tuple[str, ...],
    seat: tuple[int, ...],
    bundle: Path | None,
    as_json: bool,
    language: str | None,
) -> None:
    """Measure the target's scan, noise and timing, in a guided ten minutes."""
    if fault and not virtual:
        raise UserError(Phrase("verify.fault_needs_virtual"))
    if bundle:
        refuse_to_replace(bundle, MARK, Phrase("verify.a_bundle"), "--bundle")
        check_writable(bundle)
    seats = [number - 1 for number in seat]
    stage = FAULTS.get(fault or "", SOUND) if virtual else None
    build = stage.build(piezo_pad=2 * min(seats, default=0)) if stage else None
    with (
        open_target(port, build) as (connection, hands),
        Terminal(words(user_language()), hands) as terminal,
    ):
        sitting = Sitting(Probe(connection), terminal, seats, bool(bundle), stage)
        verification = Verification(sitting)
        terminal.tell(Phrase("verify.simulated_hands" if virtual else "verify.welcome"))
        try:
            verification.run(step or STEPS)
        finally:  # Ctrl-C or a pulled cable loses nothing that was measured
            results = verification.results()
            if as_json:
                print_json(to_builtins(results, enc_hook=str))
            else:
                results.report().show(terminal.said)
            if bundle:
                write_whole(bundle, pack_bundle(results, sitting.captures))
                terminal.tell(Phrase("verify.bundled", path=bundle))
    if not results.ok:
        sys.exit(CheckFailed.exit_status)
