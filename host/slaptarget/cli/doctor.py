"""`slaptarget doctor`: names what is wrong with a target, and the cure."""

import sys
from typing import TYPE_CHECKING

import click

from slaptarget.cli.output import json_option, print_json
from slaptarget.errors import CheckFailed
from slaptarget.kit.disc import short_name
from slaptarget.text import printable

if TYPE_CHECKING:
    from rich.table import Table

    from slaptarget.kit.doctor_report import Diagnosis, Finding, Target

_STYLES = {"failure": "bold red", "warning": "bold yellow", "note": "bold"}


@click.command()
@click.option("--port", metavar="PORT_OR_URL", help="The target's serial port; else it is sought.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 600),
    default=3,
    show_default=True,
    help="How long to watch the pads.",
)
@json_option
def command(port: str | None, seconds: int, as_json: bool) -> None:
    """Find out what is wrong with the target, and how to cure it."""
    from slaptarget.kit.doctor import diagnose
    from slaptarget.kit.doctor_computer import this_computer
    from slaptarget.kit.doctor_report import anonymous

    diagnosis = diagnose(
        port, seconds, this_computer(), lambda news: click.echo(printable(news), err=True)
    )
    if as_json:
        print_json(anonymous(diagnosis))
    else:
        _show(diagnosis)
    if not diagnosis.ok:
        sys.exit(CheckFailed.exit_status)


def _show(diagnosis: "Diagnosis") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if target := diagnosis.target:
        console.print(
            f"\n{printable(target.port)}: {target.chip} board, firmware {target.firmware}\n"
            f"Scanner {target.scanner}, a scan every {target.scan_period_us} µs\n"
        )
        if target.pads:
            console.print(_pad_table(target))
    for finding in diagnosis.findings:
        console.print()
        console.print(_finding_table(finding, name_port=target is None))
    levels = {finding.level for finding in diagnosis.findings}
    if diagnosis.ok:
        verdict = "works, but see the warnings" if "warning" in levels else "is healthy"
        console.print(f"\nThe target {verdict}.", style="bold")


def _pad_table(target: "Target") -> "Table":
    from rich.table import Table

    table = Table("Pad", "State", box=None, pad_edge=False)
    for heading in ("GPIO", "Baseline", "Noise", "Threshold", "Margin", "Calibrated"):
        table.add_column(heading, justify="right")
    for pad in target.pads:
        if pad.state == "unbuilt":
            continue
        levels = [
            pad.baseline,
            f"{pad.noise:.1f}",
            pad.threshold,
            pad.margin,
            pad.hand_counts or "no",
        ]
        if pad.state in ("shorted", "open"):
            levels = ["-"] * len(levels)
        style = None if pad.state == "ok" else "red"
        table.add_row(short_name(pad.pad), pad.state, *map(str, [pad.gpio, *levels]), style=style)
    return table


def _finding_table(finding: "Finding", name_port: bool) -> "Table":
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 1))
    table.add_column(width=8)
    table.add_column(overflow="fold")
    where = f"{printable(finding.port)}: " if name_port and finding.port else ""
    level = Text(f"{finding.level.title()}:", _STYLES[finding.level])
    table.add_row(level, Text(where + finding.cause))
    for line in finding.evidence:
        table.add_row("", Text(f"| {line}"))
    table.add_row("Cure:", Text(finding.cure))
    return table
