"""A command group that imports a subcommand only to run it, so that each one starts quickly."""

from importlib import import_module
from typing import Any

import click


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
