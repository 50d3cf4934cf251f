"""Reads and changes a board's files, through mpremote."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from slaptarget.kit.flash import tool_process
from slaptarget.kit.flash.board_files import MAIN, MAIN_MARK, PACKAGES, Changes
from slaptarget.kit.flash.tool_process import ToolFailed
from slaptarget.messages import Phrase

_SILENCE_S = 25.0  # mpremote gives up after 10 s at each of two steps, and sometimes never
_ANSWER = "answer: "

# Runs on the board, perhaps under a MicroPython many years old.
_SURVEY = f"""
import os, sys
try:
    import binascii, hashlib, json
except ImportError:
    import ubinascii as binascii, uhashlib as hashlib, ujson as json
files = {{}}
def visit(path):
    if os.stat(path)[0] & 0x4000:
        files[path] = None
        for name in os.listdir(path):
            visit(path + "/" + name)
        return
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while True:
            block = file.read(1024)
            if not block:
                break
            digest.update(block)
    files[path] = binascii.hexlify(digest.digest()).decode()
os.chdir("/")
names = os.listdir()
for name in {[*PACKAGES, MAIN]!r}:
    if name in names:
        visit(name)
start = open({MAIN!r}, "rb").read({len(MAIN_MARK)}) if files.get({MAIN!r}) else b""
try:
    import esp32
    psram = bool(esp32.idf_heap_info(1 << 10))  # ESP-IDF's MALLOC_CAP_SPIRAM
except (ImportError, AttributeError):
    psram = False
print({_ANSWER!r} + json.dumps(dict(
    interpreter=sys.implementation.name, version=sys.implementation.version[:3],
    machine=os.uname().machine, names=names, files=files, main_start=list(start), psram=psram)))
"""

_LOAD_SETTINGS = """
import os
os.chdir("/")
from slap_firmware import chips, settings
kept, fault = settings.load(settings.PATH, chips.identify(os.uname().machine))
if fault:
    raise ValueError(fault)
"""


class Survey(msgspec.Struct, frozen=True):
    interpreter: str
    version: tuple[int, int, int]
    machine: str
    names: list[str]  # everything in the top folder
    files: dict[str, str | None]  # main.py and our packages: a SHA-256, or None for a folder
    main_start: list[int]
    psram: bool  # whether its heap can lie there


def survey(port: str) -> Survey:
    """Stops whatever the board is running. Raises `ToolFailed` if no REPL answers."""
    for line in _mpremote(port, ["exec", _SURVEY]):
        if line.startswith(_ANSWER):
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(line.removeprefix(_ANSWER), type=Survey)
    raise ToolFailed([Phrase("flash.garbled")])


def rename(port: str, old: str, new: str) -> None:
    _mpremote(port, ["exec", f"import os; os.chdir('/'); os.rename({old!r}, {new!r})"])


def check_settings(port: str) -> None:
    """Raises `ToolFailed` with the firmware's reason for ignoring them."""
    _mpremote(port, ["exec", _LOAD_SETTINGS])


def set_lights(port: str, count: int) -> None:
    """Through the firmware's own settings code, which keeps the rest and survives a power cut."""
    script = f"{_LOAD_SETTINGS}kept.lights = {count:d}\nsettings.save(settings.PATH, kept)"
    _mpremote(port, ["exec", script])


def apply(
    port: str, changes: Changes, files: dict[str, Path], begun: Callable[[str], None]
) -> None:
    """Calls `begun` with each file's path on the board as its copy starts."""
    script = (
        "import os\nos.chdir('/')\n"
        f"for path in {changes.remove!r}:\n"
        "    (os.rmdir if os.stat(path)[0] & 0x4000 else os.remove)(path)\n"
        f"for path in {changes.make_folders!r}:\n"
        "    os.mkdir(path)\n"
    )
    commands = ["exec", script]
    for path in changes.copy:
        commands += ["+", "fs", "--force", "cp", str(files[path]), f":{path}"]
    waiting = iter(changes.copy)
    _mpremote(port, commands, lambda line: begun(next(waiting)) if line.startswith("cp ") else None)


def reset(port: str) -> None:
    with suppress(ToolFailed):  # a native USB port vanishes under mpremote; the hello will tell
        _mpremote(port, ["reset"])


def _mpremote(
    port: str, commands: list[str], on_line: Callable[[str], None] = lambda line: None
) -> list[str]:
    return tool_process.run("mpremote", ["connect", f"port:{port}", *commands], _SILENCE_S, on_line)
