"""`slaptarget flash`: puts the firmware, and MicroPython if it is missing, on a board."""

from pathlib import Path

import click

from slap_firmware.lights import KIT_LIGHTS, MOST_LIGHTS
from slaptarget.cli.kit import port_option
from slaptarget.cli.output import language_option, tell, user_language
from slaptarget.kit.builder import Terminal
from slaptarget.kit.doctor.check_firmware import check_firmware
from slaptarget.kit.flash.steps import Flash
from slaptarget.kit.report import Report, board_versions
from slaptarget.messages import Phrase, words


@click.command()
@port_option
@click.option(
    "--image",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write this MicroPython .bin first.  [default: downloaded, if the board needs it]",
)
@click.option(
    "--lights",
    type=click.IntRange(0, MOST_LIGHTS),
    metavar="N",
    help=f"Save how many lights the strip has.  [default: as before, or {KIT_LIGHTS}]",
)
@click.option("--yes", "-y", is_flag=True, help="Agree to every question.")
@language_option
def command(
    port: str | None, image: Path | None, lights: int | None, yes: bool, language: str | None
) -> None:
    """Put the firmware on a board, keeping its settings."""
    said = words(user_language())
    flash = Flash(port, Terminal(said, yes=yes))
    hello = flash.run(image, lights)
    pads, period_us = hello.pad_count, hello.scan_period_us
    tell(Phrase("flash.running", **board_versions(hello), pads=pads, scan_period_us=period_us))
    Report(findings=[*flash.findings, *check_firmware(hello, period_us)]).show(said, stderr=True)
