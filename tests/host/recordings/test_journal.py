import codecs
import errno
import json
import os
import queue
import threading
import time
import tracemalloc

import pytest

from slaptarget.errors import BadInput
from slaptarget.games.events import End
from slaptarget.games.times_up.events import Found
from slaptarget.recordings import lines
from slaptarget.recordings.journal import Journal, prepare_to_append
from slaptarget.recordings.lines import Recording, open_recording
from slaptarget.recordings.replay import Replay
from tests.support.full_disk import full_disk

START = '{"type": "start", "format": 1, "game": "declic", "players": ["Zoé", "Ben"], "first": 0}'
WAIT = '{"type": "wait", "t_us": 5}'
SAVED_AS = {
    "UTF-8": str.encode,
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("encoding", SAVED_AS)
def test_any_journal_that_can_be_read_can_be_played_on(tmp_path, encoding):
    path = tmp_path / "game.jsonl"
    for end in ("\n", "\r\n", "\r"):
        for tail in ("", end, f"{end}{end}  ", f'{end}{{"type": "é', f"{end}\0\0\0"):
            path.write_bytes(SAVED_AS[encoding](f"{START}{end}{WAIT}{tail}"))
            recording = open_recording(path, lambda _: None)
            before = [event for _, event in recording]
            prepare_to_append(path, recording.torn)
            journal = Journal(path)
            journal.append([End(9)])
            journal.close()
            recording = open_recording(path, pytest.fail)
            assert recording.setup.players == ("Zoé", "Ben")
            assert (len(before), [event for _, event in recording]) == (1, [*before, End(9)])


def test_a_line_torn_inside_a_character_does_not_garble_the_names():
    data = f'{START.replace("é", "ë")}\n{{"type": "é'.encode()[:-1] + bytes(3)
    assert Recording(data, "game", pytest.fail).setup.players == ("Zoë", "Ben")


def test_a_full_disk_allows_dropping_a_torn_line_and_spoils_no_other_encoding(tmp_path):
    torn, wide = tmp_path / "torn.jsonl", tmp_path / "wide.jsonl"
    torn.write_text(f'{START}\n{{"ty', "utf-8")
    wide.write_text(f"{START}\n", "utf-16")
    with full_disk(10):
        prepare_to_append(torn, torn=True)
        with pytest.raises(OSError, match=r"wide\.jsonl"):
            prepare_to_append(wide, torn=False)
    assert torn.read_text("utf-8") == wide.read_text("utf-16") == f"{START}\n"


def test_each_card_goes_to_the_disk_and_a_slow_disk_holds_nothing_up(tmp_path, monkeypatch):
    disk_answers, synced_sizes = threading.Event(), queue.SimpleQueue()

    def slow_sync(descriptor):
        size = os.fstat(descriptor).st_size
        assert disk_answers.wait(60)
        synced_sizes.put(size)

    monkeypatch.setattr(os, "fsync", slow_sync)
    journal = Journal(tmp_path / "game.jsonl")
    for t_us in range(20):
        journal.append([Found(t_us)])
    journal.close()
    assert synced_sizes.empty()
    disk_answers.set()
    while synced_sizes.get(timeout=60) < journal.path.stat().st_size:
        pass


def test_a_card_that_the_disk_refuses_later_is_warned_of(tmp_path, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", refuse)
    journal, deadline_s = Journal(tmp_path / "game.jsonl"), time.monotonic() + 60
    journal.append([Found(0)])
    while not journal.problem and time.monotonic() < deadline_s:
        journal.retry()
    assert "No space left" in journal.problem
    monkeypatch.undo()
    journal.close()
    assert journal.problem is None


def test_a_recording_can_be_read_twice_and_warns_once():
    warnings = []
    recording = Recording(f"{START}\n{WAIT}\n{{".encode(), "game", warnings.append)
    assert (len(list(recording)), len(list(recording)), len(warnings)) == (1, 1, 1)


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_a_line_exactly_at_the_limit_is_read(end):
    def read(length):
        return list(Recording(f"{START}\n{WAIT.ljust(length)}{end}".encode(), "game", pytest.fail))

    assert len(read(lines.MAX_LINE_CHARACTERS)) == 1
    with pytest.raises(BadInput, match="line 2: longer than the limit"):
        read(lines.MAX_LINE_CHARACTERS + 1)


def test_a_file_exactly_at_the_limit_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_BYTES", 1000)
    path = tmp_path / "game.jsonl"
    path.write_bytes(START.encode().ljust(1000))
    assert open_recording(path, pytest.fail).setup.first == 0
    path.write_bytes(START.encode().ljust(1001))
    with pytest.raises(BadInput, match="larger than the limit"):
        open_recording(path, pytest.fail)


def test_an_endless_line_is_refused_without_being_held_whole():
    data = "\N{GRINNING FACE}".encode().ljust(30_000_000, b"x")  # four bytes a character, as text
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="longer than the limit"):
            Recording(data, "game", pytest.fail)
        assert tracemalloc.get_traced_memory()[1] < len(data) / 2
    finally:
        tracemalloc.stop()


def test_differences_are_all_counted_and_only_the_first_kept():
    wrong = json.dumps({"type": "verdict", "t_us": 1, "points": [9, 9]})
    replay = Replay(Recording("\n".join([START, *[wrong] * 1200]).encode(), "game", print), print)
    replay.run()
    assert (len(replay.differences), replay.difference_count) == (1000, 1200)


@pytest.mark.parametrize(("named", "language"), [("fr", "fr"), ("../en", None)])
def test_only_a_language_that_has_a_catalogue_is_taken_from_a_recording(named, language):
    start = json.dumps(json.loads(START) | {"language": named})
    assert Recording(start.encode(), "game", pytest.fail).language == language
