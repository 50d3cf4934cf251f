"""The `slaptarget` command. Each subcommand is a module here, with a `command` in it."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from slaptarget.cli.output import warn
from slaptarget.errors import UserError
from slaptarget.messages import Phrase

_INTERRUPTED = 130  # as shells report Ctrl-C
_COMMANDS = (
    "play", "demo", "replay", "deck", "service", "kiosk", "bench",
    "kit.flash", "kit.doctor", "kit.calibrate", "kit.verify", "kit.template",
)  # fmt: skip


class LazyGroup(click.Group):
    def __init__(self, modules: dict[str, str], **options: Any) -> None:
        super().__init__(**options)
        self._modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        command: click.Command = import_module(self._modules[cmd_name]).command
        return command


@click.group(
    cls=LazyGroup, modules={path.split(".")[-1]: f"slaptarget.cli.{path}" for path in _COMMANDS}
)
@click.version_option(package_name="slaptarget")
def cli() -> None:
    """A foam target that referees Déclic!? and times Time's Up!"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe cannot encode every name
    try:
        sys.exit(cli(prog_name="slaptarget", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        warn(" ".join(error.format_message().split()))
        sys.exit(error.exit_code)
    except click.Abort:
        warn(Phrase("error.stopped"))
        sys.exit(_INTERRUPTED)
    except UserError as error:
        warn(error)
        sys.exit(error.exit_status)
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(UserError.exit_status)
