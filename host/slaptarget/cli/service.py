"""`slaptarget service`: the systemd unit and the desktop autostart that make an appliance."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import platformdirs
from click.core import ParameterSource

from slaptarget.announce.piper import Piper
from slaptarget.cli import play
from slaptarget.cli.output import tell, user_language
from slaptarget.decks import read_deck
from slaptarget.errors import BadInput, UserError
from slaptarget.messages import Phrase
from slaptarget.text import printable
from slaptarget.whole_file import write_whole

_UNIT = Path("systemd/user/slaptarget.service")
_ENABLING_LINK = Path("systemd/user/default.target.wants/slaptarget.service")
_AUTOSTART = Path("autostart/slaptarget-kiosk.desktop")
_MARK = "# Written by `slaptarget service`, which replaces this file when it is run again."
# A user's own unit needs no root, and shares the desktop's sound.
_UNIT_TEXT = f"""{_MARK}
[Unit]
Description=slaptarget, the referee of Déclic!? and Time's Up!
# Nobody is there to start it by hand, so never give up.
StartLimitIntervalSec=0

[Service]
ExecStart=%s
Restart=always
RestartSec=3
TimeoutStopSec=15
SyslogIdentifier=slaptarget

[Install]
WantedBy=default.target
"""
_AUTOSTART_TEXT = f"""{_MARK}
[Desktop Entry]
Type=Application
Name=slaptarget
Exec=%s
Terminal=false
"""
_ALWAYS = ("--resume", "--no-browser")
_PASSED_ON = [
    option for option in play.command.params if option.opts[0] not in (*_ALWAYS, "--lan", "--start")
]


@click.command(params=list(_PASSED_ON))
@click.option("--install", is_flag=True, help="Write the files for this user; else print them.")
@click.option("--remove", is_flag=True, help="Delete them again. Saved games stay.")
@click.option("--no-kiosk", is_flag=True, help="Only the daemon, with no browser at login.")
@click.option("--no-lan", is_flag=True, help="Start closed to the network, and so to phones.")
def command(install: bool, remove: bool, no_kiosk: bool, no_lan: bool, **options: Any) -> None:
    """Start the game with the computer: a systemd unit and a kiosk.

    The service runs `slaptarget play --lan --resume`, with any of its options given here.
    """
    if install and remove:
        raise UserError(Phrase("daemon.either", one="--install", other="--remove"))
    if (install or remove) and sys.platform != "linux":
        raise UserError(Phrase("service.linux_only"))
    folder = platformdirs.user_config_path()
    files = {} if remove else _files(options, lan=not no_lan, with_kiosk=not no_kiosk)
    if install or remove:
        _make_so(folder, files)
        tell(Phrase("service.installed" if install else "service.uninstalled"))
    else:
        click.echo("\n".join(f"# {folder / name}\n{text}" for name, text in files.items()).rstrip())


def _files(options: dict[str, Any], lan: bool, with_kiosk: bool) -> dict[Path, str]:
    """A mistake is refused now, since a service that cannot start shows only a blank TV."""
    host, http_port = options["http"]
    play.check_options(options["port"], options["virtual"], options["advertise"], lan, host)
    for path in options["deck_paths"]:
        read_deck(path, user_language())
    if re.search(r"""["'\\]""", sys.executable):  # systemd refuses these, however they are escaped
        raise UserError(Phrase("service.unfit", text=sys.executable))
    if with_kiosk and http_port == 0:
        raise UserError(Phrase("service.needs_fixed_port"))
    if options["voice"]:
        Piper(str(options["voice"])).close()
    # -P: a folder called slaptarget in the home folder must not be taken for the program.
    module = ("-P", "-m", "slaptarget")
    daemon = [*module, "play", "--lan" if lan else "--no-lan", *_ALWAYS, *_as_typed(options)]
    escaped = (re.sub(r'["\\]', r"\\\g<0>", word).replace("$", "$$") for word in daemon)
    files = {_UNIT: _UNIT_TEXT % _command_line(sys.executable, *escaped)}
    if with_kiosk:
        kiosk = [sys.executable, *module, "kiosk", *_as_typed({"http": options["http"]})]
        # A desktop entry's backslashes are read twice: as a string's, then as a command's.
        escaped = (re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\") for word in kiosk)
        files[_AUTOSTART] = _AUTOSTART_TEXT % _command_line(*escaped)
    return files


def _command_line(*words: str) -> str:
    for word in words:
        if printable(word) != word:
            raise UserError(Phrase("service.unfit", text=printable(word)))
    quoted = (word if re.fullmatch(r"(?a)[\w@+=:,./-]+", word) else f'"{word}"' for word in words)
    return " ".join(quoted).replace("%", "%%")


def _as_typed(options: dict[str, Any]) -> Iterator[str]:
    """Those that were given, with whole paths, as the service starts in another folder."""
    source_of = click.get_current_context().get_parameter_source
    for option in _PASSED_ON:
        if option.name in options and source_of(option.name) is not ParameterSource.DEFAULT:
            for value in options[option.name] if option.multiple else [options[option.name]]:
                yield option.opts[0]
                if option.name == "http":
                    yield ("[{}]:{}" if ":" in value[0] else "{}:{}").format(*value)
                elif value is not True:
                    yield str(value.absolute() if isinstance(value, Path) else value)


def _make_so(folder: Path, files: dict[Path, str]) -> None:
    """Leaves these files of ours and no others, and enables the unit as `systemctl` would."""
    for path in (folder / _UNIT, folder / _AUTOSTART):
        if path.exists() and _MARK.encode() not in path.read_bytes():
            raise BadInput(path, Phrase("service.not_ours"))
    link = folder / _ENABLING_LINK
    link.unlink(missing_ok=True)
    for name in (_UNIT, _AUTOSTART):
        path = folder / name
        if name in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, files[name].encode())
            tell(Phrase("service.wrote", path=path))
        elif path.exists():
            path.unlink()
            tell(Phrase("service.removed", path=path))
    if _UNIT in files:
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(folder / _UNIT)
