"""What a tool ends on: findings with their cures, and a report of them for the terminal."""

import platform
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from slap_protocol import codes
from slap_protocol.reports import Hello
from slaptarget.messages import Phrase, Words, words
from slaptarget.text import code_name, pad_name, printable

if TYPE_CHECKING:
    from rich.console import Console

SYSTEM = {"darwin": "macOS", "win32": "Windows"}.get(sys.platform, "Linux")

Level = Literal["failure", "warning", "note"]
_STYLES = {"failure": "bold red", "warning": "bold yellow", "note": "bold"}
_INDENT = " " * len("Failure: ")
_NO_BREAK = "\0"


class Finding(Struct, frozen=True):
    """Text from the computer or the board goes only in `port` and `evidence`."""

    code: str
    level: Level
    cause: str
    cure: str
    pads: tuple[int, ...] = ()
    port: str | None = None
    evidence: tuple[str, ...] = ()


def finding(
    code: str,
    level: Level = "failure",
    pads: Iterable[int] = (),
    evidence: Iterable[str] = (),
    kit: str = "",
    **facts: object,
) -> Finding:
    """Its words are in the catalogues, under [finding]. A cure may be one kit's or one system's."""
    pads, cure = tuple(pads), f"finding.{code}_cure"
    facts["pads"] = [pad_name(pad) for pad in pads]
    cure = next(filter(words("en").has, (f"{cure}_{kit}", f"{cure}_{SYSTEM.lower()}", cure)))
    cause = Phrase(f"finding.{code}", **facts)
    return Finding(code, level, cause, Phrase(cure, **facts), pads, evidence=tuple(evidence))


def computer_versions() -> dict[str, str]:
    return {
        "slaptarget": version("slaptarget"),
        "python": platform.python_version(),
        "system": f"{SYSTEM} {platform.machine()}",
    }


def board_versions(hello: Hello) -> dict[str, str]:
    return {
        "firmware": dotted(hello.firmware),
        "chip": code_name(codes.CHIP_NAMES, hello.chip),
        "scanner": code_name(codes.SCANNER_NAMES, hello.scanner),
    }


def dotted(numbers: Iterable[int]) -> str:
    return ".".join(map(str, numbers))


class Report(NamedTuple):
    """Its parts, in the order shown. Each text is a `Phrase`, or the same in every language."""

    lines: Sequence[str] = ()
    columns: str = ""  # the table's headings, parted by commas
    rows: Sequence[tuple[Sequence[str], str | None]] = ()  # cells, and their style
    findings: Sequence[Finding] = ()
    ending: str = ""

    def show(self, said: Words, stderr: bool = False) -> None:
        from rich.console import Console  # here, since the daemon has no use for it
        from rich.table import Column, Table

        console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
        for line in self.lines:
            console.print(printable(said.of(line)), soft_wrap=True)
        if self.rows:
            first, *others = said.of(self.columns).split(", ")
            figures = (Column(heading, justify="right", no_wrap=True) for heading in others)
            table = Table(first, *figures, box=None, pad_edge=False)
            for cells, style in self.rows:
                table.add_row(*map(said.of, cells), style=style)
            console.print("", table)
        for each in self.findings:
            cause = Phrase("error.in_file", source=each.port, cause=each.cause)
            console.print()
            _paragraph(console, said, each.level, cause if each.port else each.cause)
            for line in each.evidence:
                console.print(f"{_INDENT}| {printable(said.of(line))}", soft_wrap=True)
            _paragraph(console, said, "cure", each.cure)
        if self.ending:
            console.print(f"\n{said.of(self.ending)}", style="bold")


def _paragraph(console: "Console", said: Words, kind: str, text: str) -> None:
    """A command or an address stays on one line, to be copied."""
    text = re.sub("`.*?`", lambda code: code[0].replace(" ", _NO_BREAK), printable(said.of(text)))
    width = max(console.width - len(_INDENT), 20)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    console.print(said.say(f"doctor.{kind}").ljust(len(_INDENT)), style=_STYLES.get(kind), end="")
    console.print(f"\n{_INDENT}".join(lines).replace(_NO_BREAK, " "), soft_wrap=True)
