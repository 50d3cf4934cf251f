"""The main loop and its restarts, on the board that the heap-lock script uses."""

import struct
import subprocess
import sys
from types import SimpleNamespace

import pytest

from slap_firmware import settings
from slap_firmware.detector import Detector
from slap_firmware.loop import Loop
from slap_firmware.pins import S3_BALANCED
from slap_protocol import codes, requests
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Arrival, Heartbeat, Hit, Knock, Meter, Stored
from slap_protocol.splitter import FrameSplitter
from slaptarget.link.connection import connect
from slaptarget.link.errors import Crashing
from tests.support.fake_board import FakeBoard
from tests.support.tools import ROOT, program


@pytest.fixture
def script(monkeypatch):
    monkeypatch.setitem(sys.modules, "micropython", SimpleNamespace())
    from tests.micropython import loop_under_heap_lock

    monkeypatch.setattr(loop_under_heap_lock, "REQUESTS", {})
    return loop_under_heap_lock


def run(board, scans):
    loop = Loop(board)
    while board.scanner.scans < scans and loop.step():
        pass
    return Receiver().feed(bytes(board.port.sent[: board.port.length]))


def test_a_full_fifo_delays_hits_and_changes_none(script):
    def hits(room):
        board = script.Board(allocate=False)
        board.port.room = lambda: room(board.scanner.scans)
        return [report for report in run(board, 3200) if isinstance(report, Hit)]

    prompt = hits(lambda scans: 128)
    assert len(prompt) == script.HANDS + 1
    assert hits(lambda scans: 0 if 1900 < scans < 3000 else 128) == prompt


def test_a_chip_with_no_time_to_spare_finds_the_same_hits_and_still_answers(script):
    def heard(has_time):
        script.REQUESTS[2000] = requests.read_meters()
        board = script.Board(allocate=False)
        board.scanner.has_time = lambda: has_time
        reports = run(board, 3200)
        return [each for each in reports if isinstance(each, Hit)], Meter in map(type, reports)

    hits, has_answered = heard(has_time=False)
    assert (len(hits), has_answered) == (script.HANDS + 1, True)
    assert hits == heard(has_time=True)[0]


def test_noise_under_hands_reaches_the_heartbeats_and_leaves_them(script, monkeypatch):
    board = script.Board(allocate=False)
    monkeypatch.setattr(Detector, "noisy_under_hands", lambda _: board.scanner.scans < 2000)
    flags = [beat.noisy_under_hands for beat in run(board, 4600) if isinstance(beat, Heartbeat)]
    assert flags[1]
    assert not flags[-1]


def test_the_first_hosts_meet_nothing_that_they_cannot_read(script):
    """They know four scanners, and wait for ever for a sequence number in an unknown frame."""
    script.REQUESTS[2100] = requests.watch_knocks()
    board = script.Board(allocate=False)
    hello, *reports = run(board, 3200)
    assert (hello.scanner, hello.has_centre, hello.notices) == (codes.SCANNER_BALANCED, True, 0)
    assert {Arrival, Knock} < set(map(type, reports))
    payloads = FrameSplitter().feed(bytes(board.port.sent[: board.port.length]))
    assert struct.unpack("<BBIIBBBBBBBIH", payloads[0])[8] == 1  # `charge`
    seqs = {struct.unpack("<BIIHIBII", each)[2] for each in payloads if each[0] in (2, 3)}
    assert seqs == set(range(script.EVENTS))


def test_a_damaged_settings_file_is_reported_and_the_defaults_run(script, tmp_path):
    board = script.Board(allocate=False)
    board.settings_path = str(tmp_path / "settings")
    (tmp_path / "settings").write_text("{")
    assert run(board, 1900)[0].notices == codes.NOTICE_SETTINGS_IGNORED


@pytest.mark.parametrize(
    ("pins", "stored"),
    [(S3_BALANCED[::-1], True), ((18, *S3_BALANCED[1:]), False), (S3_BALANCED[1:], False)],
)
def test_the_host_may_only_reorder_the_pins(script, tmp_path, pins, stored):
    request = requests.store_pads(script.BOOT_ID, [(pin, 0x4040) for pin in pins])
    script.REQUESTS.update({1700: request[:40], 1701: request[40:]})
    board = script.Board(allocate=False)
    board.settings_path = str(tmp_path / "settings")
    assert Stored(stored) in run(board, 1900)
    assert settings.load(board.settings_path, board.chip)[0].pins == (
        pins if stored else S3_BALANCED
    )


def test_a_chip_with_no_time_to_spare_answers_a_calibration_before_it_restarts(script, tmp_path):
    script.REQUESTS[1700] = requests.store_pads(script.BOOT_ID, [(pin, 40) for pin in S3_BALANCED])
    board = script.Board(allocate=False)
    board.settings_path = str(tmp_path / "settings")
    board.scanner.has_time = lambda: False
    assert Stored(True) in run(board, 2400)
    assert board.scanner.scans < 2400


def test_a_calibration_keeps_the_length_of_the_strip(script, tmp_path):
    script.REQUESTS[1700] = requests.store_pads(script.BOOT_ID, [(pin, 40) for pin in S3_BALANCED])
    board = script.Board(allocate=False)
    board.settings_path = str(tmp_path / "settings")
    (tmp_path / "settings").write_text('{"format": 1, "lights": 66}')
    assert Stored(True) in run(board, 1900)
    stored, _ = settings.load(board.settings_path, board.chip)
    assert (stored.lights, stored.hand_counts) == (66, (40,) * 16)


def test_under_micropython_an_exception_reaches_the_host_with_its_line(tmp_path):
    board = FakeBoard(tmp_path)
    status = board.folder / "slap_firmware" / "status.py"
    status.write_text(status.read_text().replace("self.hello_owed = True", "1 // 0"))
    with board, pytest.raises(Crashing, match="ZeroDivisionError") as caught:
        connect(board.port)
    assert 'status.py", line' in caught.value.traceback


def test_every_device_file_compiles_for_the_esp32(tmp_path):
    files = [*ROOT.glob("firmware/**/*.py"), *ROOT.glob("protocol/**/*.py")]
    assert len(files) > 20
    for file in files:
        command = [program("mpy-cross"), "-march=xtensawin", "-o", tmp_path / "out.mpy", file]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
