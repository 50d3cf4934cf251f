"""`slaptarget calibrate`: learns each pad's wire and sensitivity, and stores them on the board."""

import click

from slaptarget.cli.kit import port_option, virtual_option
from slaptarget.cli.output import language_option, user_language
from slaptarget.kit.builder import Terminal
from slaptarget.kit.calibration.terminal import CalibrationTerminal
from slaptarget.kit.probe import Probe
from slaptarget.kit.target import open_target
from slaptarget.messages import words
from slaptarget.virtual.orders import Build


@click.command()
@port_option
@virtual_option
@click.option("--meters", is_flag=True, help="Only show the live meters.")
@click.option("--yes", "-y", is_flag=True, help="Begin and save without waiting for Enter.")
@language_option
def command(port: str | None, virtual: bool, meters: bool, yes: bool, language: str | None) -> None:
    """Teach the target its wiring and the smallest hand."""
    with (
        open_target(port, Build(centre=True) if virtual else None) as (connection, hands),
        Terminal(words(user_language()), hands if virtual else None, yes or virtual) as terminal,
    ):
        CalibrationTerminal(Probe(connection), terminal, meters).run()
