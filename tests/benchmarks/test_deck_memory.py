"""The peak memory of `deck check`, and of an upload, on the costliest files within the limits."""

import io
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from slaptarget.decks import MAX_BYTES
from tests.host.decks.reading import edited, workbook_of
from tests.support.daemon import play

MOST_MB = 700
ITEMS = 100_000
LONG = "a" * 22
WIDE = "\U0001f408"  # one such character makes Python keep four bytes for each
QUESTION = {
    "type": "boolean",
    "difficulty": "easy",
    "category": "Science",
    "correct_answer": "True",
}
# In a new process, since a child's ru_maxrss starts from its parent's size.
MEASURED = """
import atexit, re, sys
from slaptarget.cli import main
status = lambda: open("/proc/self/status").read()
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status())[1]))
main()
"""


def filled(start, piece, end=""):
    start, piece, end = start.encode(), piece.encode(), end.encode()
    return start + piece * ((MAX_BYTES - len(start) - len(end)) // len(piece)) + end


def lines(pattern, count=ITEMS):
    return "".join(pattern.replace("@", str(number)) for number in range(count)).encode()


def sheet(rows):
    return edited(workbook_of(Deck=[["cat"]]), b"</sheetData>", rows + b"</sheetData>")


# Each file, and what the command says of it.
FILES = {
    "a small deck, the baseline": (lambda: b"cat", "1 word"),
    "words": (lambda: lines(f"@{WIDE}{'w' * 94}\r\n"), "100,000 words"),
    "sentences": (
        lambda: b"sentence,answer\n" + lines(f"@{WIDE} {'ab ' * 60},true\r\n"),
        "100,000 s",
    ),
    "a full table": (
        lambda: lines(f"Cats purr @,true{f',{WIDE}{LONG}' * 6}{',' * 12}\n"),
        "100,000 s",
    ),
    "a grid of words": (lambda: lines("".join(f"@é{n}," for n in range(19)) + "x\n"), "filled"),
    "one quoted cell": (lambda: filled(f'"{WIDE}', "ab " * 30 + "\n", 'ab",true'), "line 1"),
    "json": (
        lambda: json.dumps(
            [QUESTION | {"question": f"{n} {'a' * 80}"} for n in range(ITEMS)]
        ).encode(),
        "100,000 s",
    ),
    "json of objects": (lambda: filled("[", "{},", "{}]"), "values"),
    "json of strings": (
        lambda: (f'["{WIDE}"' + f',"{WIDE}abcdefghijk"' * 1_099_000 + "]").encode(),
        "object",
    ),
    "json of keys": (
        lambda: b'{"a":1' + lines(f',"@{WIDE}abcde":"{WIDE}abcdefghij"', 366_000) + b"}",
        "missing",
    ),
    "one json text": (lambda: filled(f'{{"question":"{WIDE}', "&lt; ", '"}'), "500 char"),
    "gift": (lambda: lines(f"@ {WIDE}\n" + "// a remark or two\n" * 9 + "{T}\n"), "100,000 s"),
    "aiken": (lambda: lines(f"@ {WIDE}{'a' * 160}\nA) True\nB) False\nANSWER: A\n"), "100,000 s"),
    "opentriviaqa": (
        lambda: lines(f"#Q @ {WIDE}{'a' * 160}\n^ True\r\nA True\nB False\n"),
        "100,000 s",
    ),
    "anki": (lambda: b"#html:true\n" + lines(f"<b>@</b> {WIDE}{'a' * 170}\ttrue\n"), "100,000 s"),
    "one long row": (lambda: sheet(b"<row>" + b"<c/>" * 4_900_000 + b"</row>"), "too long"),
    "a full workbook": (
        lambda: sheet(lines("<row>" + "<c><v>@</v></c>" * 5 + "</row>")),
        "at most",
    ),
    "formulas": (lambda: sheet(lines("<row>" + "<c><f/><v>@</v></c>" * 3 + "</row>")), "at most"),
}


def checked(path):
    """What `deck check` says, its peak in MB, and the seconds it takes."""
    command, started = [sys.executable, "-c", MEASURED, "deck", "check", path], time.monotonic()
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    peak_mb = int(done.stdout.split()[-1]) * 1024 / 1e6
    return done.stdout + done.stderr, peak_mb, time.monotonic() - started


@pytest.mark.parametrize("name", FILES)
def test_any_deck_within_the_limits_needs_under_700_mb(tmp_path, figures, name):
    make, verdict = FILES[name]
    assert (tmp_path / "deck").write_bytes(make()) <= MAX_BYTES
    said, peak_mb, seconds = checked(tmp_path / "deck")
    figures(f"deck check: {name}", f"{peak_mb:.0f} MB, {seconds:.1f} s", "", f"under {MOST_MB} MB")
    assert verdict in said
    assert peak_mb < MOST_MB


def test_memory_grows_in_proportion(tmp_path, figures):
    peaks_mb = []
    for count in 1, ITEMS // 4, ITEMS:
        (tmp_path / "deck").write_bytes(lines(f"@{WIDE} {'ab ' * 60},true\n", count))
        peaks_mb.append(checked(tmp_path / "deck")[1])
    least, quarter, whole = peaks_mb
    growth = (whole - least) / (quarter - least)
    figures("deck check: memory for 4 times the sentences", f"× {growth:.1f}", "", "under × 5")
    assert growth < 5


@pytest.mark.parametrize("name", ["sentences", "a full table", "json of strings", "aiken", "anki"])
async def test_the_daemon_takes_one_twice_in_under_700_mb(tmp_path, figures, name):
    def peak_mb():
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

    make, verdict = FILES[name]
    with play(tmp_path, "--virtual") as daemon:
        idle_mb = peak_mb()
        for _ in range(2):  # the second is read while the first is still held
            answer = await daemon.ask("POST", "/api/deck", data=io.BytesIO(make()))
            assert (answer.status == 200) == verdict.startswith("100,000")
        figures(
            f"two uploads: {name}",
            f"{peak_mb():.0f} MB",
            f"idle {idle_mb:.0f} MB",
            f"under {MOST_MB} MB",
        )
        assert peak_mb() < MOST_MB


async def test_a_kept_deck_does_not_hold_up_the_first_page(tmp_path, figures):
    async def first_page():
        started = time.monotonic()
        with play(tmp_path) as daemon:
            lobby = (await daemon.ask("GET", "/api/state")).body["lobby"]
            return lobby, f"{time.monotonic() - started:.1f} s"

    _, with_none = await first_page()
    with play(tmp_path) as daemon:
        deck = io.BytesIO(FILES["sentences"][0]())
        assert (await daemon.ask("POST", "/api/deck", data=deck)).status == 200
    lobby, with_deck = await first_page()
    figures("first page, with 100,000 sentences kept", with_deck, f"with none {with_none}", "")
    assert lobby["own_deck"] is None  # it was still being read
