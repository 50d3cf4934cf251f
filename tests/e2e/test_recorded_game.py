"""A simulated family's game is recorded, and docs/bench.md's own test sends it to a daemon."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.support.tools import ROOT, slaptarget

(EXAMPLE,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/bench.md").read_text("utf-8"), re.S)


def test_the_example_is_ten_lines():
    assert len([line for line in EXAMPLE.splitlines() if line]) <= 10


@pytest.mark.parametrize("target", [[], ["--no-centre"]], ids=["centre", "no centre"])
def test_a_pile_sent_over_a_wire_brings_a_daemon_to_the_same_journal(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    pile = ["--style", "pile", "--room", "winter", *target]
    assert slaptarget("demo", *pile, "--fast", "--record", "game.jsonl").returncode == 0

    example = {}
    exec(EXAMPLE, example)
    example["test_a_recorded_game_ends_as_it_did"](tmp_path / "data")

    (journal,) = tmp_path.glob("data/games/*.jsonl")
    _, *events = journal.read_bytes().splitlines()
    assert events == Path("game.jsonl").read_bytes().splitlines()[1:]
    assert re.search(rb'"winners": \[\d', events[-1])
