"""Talks to the chip's boot ROM, through esptool. It is GPL, so it is only ever a subprocess."""

import importlib.util
import re
from collections.abc import Callable
from pathlib import Path

from slaptarget.kit.flash import tool_process
from slaptarget.kit.flash.stock_image import Chip
from slaptarget.kit.flash.tool_process import ToolFailed
from slaptarget.messages import Phrase

_BAUD = 460800  # what MicroPython's own instructions use
_SILENCE_S = 150.0  # esptool allows 120 s for erasing a chip


def is_installed() -> bool:
    return importlib.util.find_spec("esptool") is not None


def identify(port: str) -> str:
    """The chip's name, such as "ESP32-S3". Resets the board and changes nothing on it."""
    lines = tool_process.run("esptool", ["--port", port, "read-mac"], _SILENCE_S)
    for line in lines:
        if found := re.search(r"Connected to (\S+) on ", line):
            return found[1]
    raise ToolFailed([Phrase("flash.chip_unnamed")])


def write(port: str, chip: Chip, image: Path, erase: bool, done: Callable[[float], None]) -> None:
    """Calls `done` with the percentage written."""

    def follow(line: str) -> None:
        if found := re.search(r"(\d+(\.\d+)?) ?%", line):
            done(float(found[1]))

    link = ["--chip", chip.name.lower().replace("-", ""), "--port", port, "--baud", str(_BAUD)]
    command = ["write-flash", *["--erase-all"] * erase, hex(chip.offset), str(image.absolute())]
    tool_process.run("esptool", [*link, *command], _SILENCE_S, follow)
