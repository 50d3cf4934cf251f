import json
from pathlib import Path

import pytest

from slaptarget.recordings.lines import MAX_BYTES, Recording, open_recording
from tests.support.daemon import Running
from tests.support.tools import ROOT, SLAPTARGET, slaptarget

FIXTURES = ROOT / "tests" / "fixtures"
START = (
    '{"type": "start", "format": 1, "game": "declic", "players": ["A", "B", "Chloé"], "first": 0}'
)
HIT = '{"type": "hit", "t_us": 5, "seat": 2, "hand": "right", "uncertainty_us": 300}'
TRUTH = '{"type": "truth", "t_us": 9, "answer": true}'
SUMMARY = {"finished": False, "winners": [], "points": [0, 0, 1], "piles": [5, 5, 5], "turn": 2}


def replay(tmp_path, content, *options):
    path = tmp_path / "game.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return slaptarget("replay", path, *(options or ["--json"]))


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def test_a_pile_in_winter_plays_to_a_winner_on_timed_hands_and_replays_alike(tmp_path):
    path = tmp_path / "pile.jsonl"
    options = ("--style", "pile", "--room", "winter", "--seats", 3, "--record", path)
    printed = slaptarget("demo", "--fast", "--json", *options).stdout
    assert json.loads(printed)["winners"]
    replayed = slaptarget("replay", path, "--json")
    assert (replayed.returncode, replayed.stdout, replayed.stderr) == (0, printed, "")
    hits = [json.loads(line) for line in path.read_text().splitlines() if '"hit"' in line]
    assert sum("untimed" not in hit for hit in hits) > 0.8 * len(hits)


@pytest.mark.parametrize(("game", "seats"), [("declic", 6), ("times_up", 12)])
def test_a_demo_plays_to_a_winner_and_replays_and_repeats(tmp_path, game, seats):
    def demo(path):
        options = ("--game", game, "--seats", seats, "--seed", 1, "--record", path)
        done = slaptarget("demo", "--fast", "--json", *options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    printed = demo(first)
    summary = json.loads(printed)
    assert summary["finished"]
    assert summary["winners"]
    replayed = slaptarget("replay", first, "--json")
    assert (replayed.returncode, replayed.stdout, replayed.stderr) == (0, printed, "")
    if game == "declic":  # the shorter one
        assert demo(second) == printed
        assert first.read_bytes() == second.read_bytes()


def test_a_demo_for_too_many_is_refused():
    done = slaptarget("demo", "--seats", 9)
    assert (done.returncode, "2 to 8 players" in done.stderr) == (2, True)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*_format_1.jsonl")), ids=lambda p: p.stem)
def test_recordings_of_format_1_open_for_ever(path):
    done = slaptarget("replay", path, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == json.loads(path.with_suffix(".summary.json").read_text())


CLEAN = lines(START, HIT, TRUTH)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", " \n\n\t\n"),
        CLEAN.rstrip(),
        CLEAN.replace("300}", "3e2}").replace(": 5,", ": 5.0,"),
        CLEAN.replace("300}", '300, "note": "close"}'),
    ],
    ids=[
        "bom",
        "utf-16",
        "ansi",
        "crlf",
        "cr",
        "blanks",
        "no last line end",
        "floats",
        "extra field",
    ],
)
def test_a_recording_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    path = tmp_path / "game.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    opened = open_recording(path, pytest.fail)
    clean = Recording(CLEAN.encode(), "clean", pytest.fail)
    assert opened.setup == clean.setup
    assert [event for _, event in opened] == [event for _, event in clean]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines(START, "{oops", TRUTH), "line 2: not valid JSON"),
        (lines(START, HIT, '{"type": "tru'), "line 3: not valid JSON"),
        (lines(START, "", HIT.replace('"seat": 2, ', "")), "line 3: Object missing required field"),
        (lines(START) + HIT.replace('"seat": 2', '"seat": 3'), "line 2: no such seat: 3"),
        (lines(START, '{"type": "pick", "t_us": 1, "seat": 3}'), "line 2: no such seat: 3"),
        (lines(START, '{"type": "reply", "t_us": 1, "seat": 3, "yes": true}'), "no such seat: 3"),
        (lines(START, TRUTH, HIT), "line 3: time goes back"),
        (lines(START, TRUTH.replace('"answer": true', '"answers": [true]')), "line 2: `answers`"),
        (lines(START.replace('"first": 0', '"first": 3')), "line 1: no such seat"),
        (lines(START.replace('"format": 1', '"format": 2')), "line 1: this program reads format 1"),
        (lines(HIT), "line 1: a recording begins with"),
        (lines(START, "[" * 100_000), "line 2"),
        (lines(START, " " * 2_000_000 + HIT), "line 2: longer than the limit"),
        ("", "it is empty"),
    ],
    ids=lambda value: value[:40] if not value.startswith("{") else "",
)
def test_a_malformed_recording_gets_one_line_naming_the_cause(tmp_path, content, cause):
    done = replay(tmp_path, content)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "game.jsonl" in done.stderr
    assert cause in done.stderr


def test_a_missing_file_and_an_oversized_one(tmp_path):
    done = slaptarget("replay", tmp_path / "huge")
    assert (done.returncode, "huge: No such file" in done.stderr) == (2, True)
    with Path(tmp_path, "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "limit of 50 MB" in slaptarget("replay", tmp_path / "huge").stderr


def test_a_torn_last_line_and_a_refused_event_are_warnings(tmp_path):
    done = replay(tmp_path, CLEAN + '{"type": "pick", "t_us": 9, "seat": 1}\n{"type": "rea')
    assert (done.returncode, json.loads(done.stdout)) == (0, SUMMARY)
    assert "line 4: `pick` skipped" in done.stderr
    assert "line 5: dropped" in done.stderr


def test_a_verdict_that_differs_is_printed_and_fails(tmp_path):
    done = replay(tmp_path, CLEAN + '{"type": "verdict", "t_us": 9, "winner": 1}\n')
    assert (done.returncode, json.loads(done.stdout)) == (1, SUMMARY)
    assert "line 4: winner recorded as 1, replayed as 2" in done.stderr


def test_a_name_cannot_drive_the_terminal(tmp_path):
    done = replay(tmp_path, CLEAN.replace("Chloé", r"\u001b[2J{name}"), "--lang", "fr")
    assert "Vrai\u00a0! \ufffd[2J{name} l’emporte." in done.stdout


async def test_a_recording_plays_on_the_display():
    path = FIXTURES / "declic_format_1.jsonl"
    points = json.loads(path.with_suffix(".summary.json").read_text())["points"]
    with Running(*SLAPTARGET, "replay", path, "--speed", 200) as replay_server:
        async with replay_server.page() as page:
            await page.until(lambda: [p["points"] for p in page.game["players"]] == points)
        replay_server.wait_for_line("end of the recording")
    assert page.view["replay"]
    ids = {caption["id"] for message in page.received for caption in message["view"]["captions"]}
    assert len(ids) > 15
    assert ids == set(range(1, len(ids) + 1))
