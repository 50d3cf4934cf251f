"""How every command speaks: results on standard output, everything else on standard error."""

import json
from contextvars import ContextVar
from pathlib import Path

import click
import msgspec

from slaptarget.errors import BadInput
from slaptarget.messages import LANGUAGES, Language, Phrase, system_language, words
from slaptarget.text import printable

_CHOSEN: ContextVar[Language | None] = ContextVar("language", default=None)

_OPENING_BYTES = 1024


def refuse_to_replace(path: Path, mark: bytes, kind: str, option: str) -> None:
    """A file may be replaced if it is empty, or if `mark` near its start shows it to be `kind`."""
    if path.is_file():
        with path.open("rb") as existing:
            opening = existing.read(_OPENING_BYTES)
        if opening and mark not in opening:
            cause = Phrase("error.would_replace", kind=kind, option=option)
            raise BadInput(path, cause if isinstance(kind, Phrase) else str(cause))  # one tongue


def _choose(context: click.Context, option: object, language: Language | None) -> Language | None:
    _CHOSEN.set(language)  # it outlasts click's context, for the error that ends a command
    return language


json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
language_option = click.option(
    "--lang",
    "language",
    type=click.Choice(LANGUAGES),
    callback=_choose,
    help="The language to use; else the system's.",
)


def user_language() -> Language:
    return _CHOSEN.get() or system_language()


def print_json(value: object) -> None:
    """One line of ASCII, which reads the same through any console's encoding."""
    click.echo(json.dumps(msgspec.to_builtins(value)))


def tell(line: str) -> None:
    click.echo(printable(words(user_language()).of(line)))


def warn(message: str | Exception) -> None:
    lines = "\n".join(map(printable, words(user_language()).of(message).split("\n")))
    click.echo(f"slaptarget: {lines}", err=True)
