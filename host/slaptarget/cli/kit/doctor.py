"""`slaptarget doctor`: names what is wrong with a target, and the cure."""

import sys

import click

from slaptarget.cli.kit import port_option, virtual_option
from slaptarget.cli.output import json_option, language_option, print_json, user_language
from slaptarget.errors import CheckFailed
from slaptarget.kit.builder import Terminal
from slaptarget.kit.doctor.diagnosis import Doctor
from slaptarget.kit.target import find_target
from slaptarget.messages import words
from slaptarget.virtual.orders import Build


@click.command()
@port_option
@virtual_option
@click.option("--hands", is_flag=True, help="Also check under a hand, and the centre.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 600),
    default=3,
    show_default=True,
    help="How long to watch the pads.",
)
@json_option
@language_option
def command(
    port: str | None, virtual: bool, hands: bool, seconds: int, as_json: bool, language: str | None
) -> None:
    """Find out what is wrong with the target, and how to cure it."""
    said = words(language or ("en" if as_json else user_language()))  # JSON goes into bug reports
    build = Build(centre=True, every_scan=True) if virtual else None
    with find_target(port, build) as (port, simulated):
        diagnosis = Doctor(Terminal(said, simulated), seconds, hands or virtual).diagnose(port)
    if as_json:
        print_json(diagnosis.anonymous(said))
    else:
        diagnosis.report().show(said)
    if not diagnosis.ok:
        sys.exit(CheckFailed.exit_status)
