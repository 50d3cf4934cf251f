"""How every command speaks: results on standard output, everything else on standard error."""

import json

import click
import msgspec

from slaptarget.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def print_json(value: object) -> None:
    """One line of ASCII, which reads the same through any console's encoding."""
    click.echo(json.dumps(msgspec.to_builtins(value)))


def tell(line: str) -> None:
    click.echo(printable(line))


def warn(message: str) -> None:
    lines = "\n".join(printable(line) for line in message.split("\n"))
    click.echo(f"slaptarget: {lines}", err=True)
