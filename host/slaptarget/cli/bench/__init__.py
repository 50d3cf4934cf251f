"""`slaptarget bench`: the maker's tools."""

import click

from slaptarget.cli import LazyGroup

_COMMANDS = ("detect", "capture", "plot", "run", "faults")


@click.group(cls=LazyGroup, modules={name: f"slaptarget.cli.bench.{name}" for name in _COMMANDS})
def command() -> None:
    """Record, replay and compare what the pads and the link do."""
