"""Why a board that is there does not run the firmware. It may reset it, but changes no file."""

import re
from contextlib import suppress

from slap_firmware import chips
from slaptarget.kit.flash import board_files, esptool, mpremote
from slaptarget.kit.flash.tool_process import ToolFailed
from slaptarget.kit.report import Finding, dotted, finding
from slaptarget.messages import Phrase

# MicroPython's traceback, or ESP-IDF's panic, up to the line that names the error.
_CRASH = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t].*\n)*.*|Guru Meditation.*")


def why_not_running(port: str) -> Finding | None:
    """None if the board has the firmware, which then only needs starting."""
    survey = None
    with suppress(ToolFailed):
        survey = mpremote.survey(port)
    if survey is None or survey.interpreter != "micropython":
        return _ask_the_chip(port)
    found = _wrong_chip(survey.machine)
    if not found and bytes(survey.main_start) != board_files.MAIN_MARK:
        evidence = [f"MicroPython {dotted(survey.version)}, {survey.machine}"]
        found = finding("no_firmware", evidence=evidence)
    if found:
        mpremote.reset(port)  # the survey stopped its program
    return found


def last_crash(console: str) -> list[str]:
    """Only that: the rest of what a board prints may be another program's secrets."""
    crashes = _CRASH.findall(console.replace("\r", ""))
    return crashes[-1].splitlines() if crashes else []


def why_settings_are_ignored(port: str) -> list[str]:
    """The hello has no room for the reason, so the firmware is stopped and asked."""
    try:
        mpremote.check_settings(port)
    except ToolFailed as error:
        return [str(error).removeprefix("ValueError: ")]
    finally:
        mpremote.reset(port)
    return []


def _ask_the_chip(port: str) -> Finding:
    if not esptool.is_installed():
        return finding("silent", evidence=[Phrase("doctor.needs_esptool")])
    try:
        name = esptool.identify(port)
    except ToolFailed:
        return finding("silent")
    return _wrong_chip(name) or finding("no_micropython", chip=name)


def _wrong_chip(name: str) -> Finding | None:
    try:
        chips.identify(name)
    except ValueError as error:
        return finding("wrong_chip", evidence=[str(error)])
    return None
