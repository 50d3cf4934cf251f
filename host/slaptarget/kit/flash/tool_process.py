"""Runs mpremote or esptool, line by line, and gives up on one that has hung."""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from slaptarget.messages import Phrase

_PLAIN_OUTPUT = {"PYTHONIOENCODING": "utf-8", "NO_COLOR": "1", "COLUMNS": "500"}


class ToolFailed(Exception):
    def __init__(self, lines: list[str]) -> None:
        """The message is the tool's last line that reports an error, or else its last."""
        errors = [line for line in lines if "error" in line.lower()]
        last = (errors or lines or [Phrase("flash.printed_nothing")])[-1]
        if not isinstance(last, Phrase):
            last = last.rpartition("error occurred: ")[2].rstrip(".")[:200]
        super().__init__(last)


def run(
    module: str,
    arguments: list[str],
    silence_s: float,
    on_line: Callable[[str], None] = lambda line: None,
) -> list[str]:
    """Returns the lines printed. Raises `ToolFailed`, also after `silence_s` without one."""
    with subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", module, *arguments],  # -P: not a namesake in this folder
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | _PLAIN_OUTPUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        lines: list[str] = []
        with ThreadPoolExecutor(1) as reader:
            assert process.stdout
            try:
                while line := reader.submit(process.stdout.readline).result(silence_s):
                    if line := line.strip():
                        lines.append(line)
                        on_line(line)
                if process.wait() != 0:
                    raise ToolFailed(lines)
            except TimeoutError:
                raise ToolFailed([Phrase("flash.hung")]) from None
            finally:
                process.kill()
    return lines
