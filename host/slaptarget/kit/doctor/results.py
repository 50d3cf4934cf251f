"""What `slaptarget doctor` found, as a report for the terminal and as JSON for a bug."""

import getpass
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict, replace

from slaptarget.kit.doctor.check_pads import PadReading
from slaptarget.kit.report import Finding, Report
from slaptarget.messages import Phrase, Words
from slaptarget.text import meter_name

_ANY_HOME = re.compile(r"(?:[A-Za-z]:)?[/\\](?:home|Users)[/\\][^/\\\n\"]+", re.IGNORECASE)


class Target(Struct, frozen=True):
    port: str
    firmware: str
    chip: str
    scanner: str
    scan_period_us: int
    pads: list[PadReading]


class Diagnosis(Struct, frozen=True):
    ok: bool
    slaptarget: str
    python: str
    system: str
    usb_ids: tuple[str, ...]  # of the serial ports that may be a target
    target: Target | None
    findings: tuple[Finding, ...]

    def report(self) -> Report:
        if self.target is None:
            return Report(findings=self.findings)
        has_warnings = any(finding.level == "warning" for finding in self.findings)
        verdict = Phrase("doctor.see_warnings" if has_warnings else "doctor.healthy")
        return Report(
            [Phrase(key, **asdict(self.target)) for key in ("doctor.board", "doctor.scanner")],
            Phrase("doctor.columns"),
            [_row(pad) for pad in self.target.pads if pad.state != "unbuilt"],
            [replace(finding, port=None) for finding in self.findings],
            verdict if self.ok else "",
        )

    def anonymous(self, said: Words) -> Any:
        """Ready for JSON, without home folders or the user's name."""
        fields = to_builtins(self, enc_hook=said.of)
        for each in filter(None, (fields["target"], *fields["findings"])):
            each["port"] = each["port"] and _without_user(each["port"])
        for each in fields["findings"]:
            each["evidence"] = [_without_user(line) for line in each["evidence"]]
        return fields


def _row(pad: PadReading) -> tuple[list[str], str | None]:
    noise = Phrase("doctor.noise", counts=pad.noise)
    hand = str(pad.hand_counts) if pad.hand_counts else Phrase("doctor.not_calibrated")
    levels = [str(pad.baseline), noise, str(pad.threshold), str(pad.margin), hand]
    shown = ["-"] * len(levels) if pad.state in ("shorted", "open") else levels
    cells = [meter_name(pad.pad), Phrase(f"pad.{pad.state}"), str(pad.gpio), *shown]
    return cells, None if pad.state == "ok" else "red"


def _without_user(text: str) -> str:
    with suppress(RuntimeError):  # no home folder
        if (home := Path.home()).name:
            text = re.sub(re.escape(str(home)) + r"(?![^/\\\s\"':])", "~", text)
    text = _ANY_HOME.sub("~", text)
    with suppress(OSError, KeyError, ImportError):  # no name
        name = re.escape(getpass.getuser())
        text = re.sub(rf"(?<![^\W_]){name}(?![^\W_])", "USER", text, flags=re.IGNORECASE)
    return text
