"""The budgets behind docs/firmware.md's estimate, on the 64-bit unix build.

MicroPython doubles its table of names when it is full. The small kit is just under such a step, so
a few new names can cost it 14 KB here. `micropython.qstr_info()` counts them.
"""

import itertools
import struct
import subprocess
from array import array

import pytest

from slap_firmware import capture
from slap_firmware.detector.history import History
from slap_protocol import messages
from slap_protocol.framing import encode
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Scan
from tests.support.tools import ROOT, program


def start(chip, heap_kb, printed):
    """Paths are kept on the heap and shift all that follows, so these are the same anywhere."""
    code = f"import start_up; start_up.start({chip!r}); print(start_up.{printed})"
    command = [program("micropython"), "-X", f"heapsize={heap_kb}k", "-c", code]
    environment = {"MICROPYPATH": "firmware:protocol:tests/micropython"}
    return subprocess.check_output(command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize(("chip", "heap_kb"), [("ESP32-S3", 240), ("ESP32", 160)])
def test_the_whole_firmware_starts_within_its_budget(chip, heap_kb):
    assert int(start(chip, heap_kb, "loop._talk._capture.rows")) == capture.ROWS


@pytest.mark.parametrize(("chip", "heap_kb"), [("ESP32-S3", 190), ("ESP32", 140)])
def test_the_game_starts_where_a_whole_capture_does_not_fit(chip, heap_kb):
    assert int(start(chip, heap_kb, "loop._talk._capture.rows")) < capture.ROWS


def test_the_centre_is_compiled_well_before_the_s3s_heap_must_grow_past_128_kb():
    assert 0 < int(start("ESP32-S3", 240, "bytes_when_centre_compiled")) < 80 * 1024


@pytest.mark.parametrize(("room", "rows"), [(256, 256), (255, 128), (127, 0)])
def test_a_capture_keeps_the_rows_round_a_hit_that_there_is_room_for(monkeypatch, room, rows):
    def copy(history, most_rows, make=capture._Copy):
        if most_rows > room:
            raise MemoryError
        return make(history, most_rows)

    monkeypatch.setattr(capture, "_Copy", copy)
    assert captured_scans(scans_a_slice=0) == list(range(700 - rows, 700))


def test_a_capture_that_is_copied_slowly_loses_its_oldest_rows_and_mixes_in_no_new_one():
    scans = captured_scans(scans_a_slice=8)
    assert 150 < len(scans) < 200
    assert scans == list(range(700 - len(scans), 700))


def captured_scans(scans_a_slice):
    """Each scan's count is its number."""
    history, payload, numbers = History(1), bytearray(60), itertools.count()
    kept = capture.Capture(1, history)

    def scan(count):
        for number in itertools.islice(numbers, count):
            history.record(array("H", [number]), 550 * number, 0)

    scan(700)
    kept.note_hit(550 * 590)
    while kept.is_busy:
        kept.go_on()
        scan(scans_a_slice)
    scan(300)
    kept.note_hit(550 * 595)  # its rival
    kept.request(messages.CAPTURE_LAST_HIT, 0)
    while kept.is_busy:
        kept.go_on()
    frames = iter(lambda: bytes(payload[: kept.pack(payload)]), b"")
    hello = struct.pack(messages.HELLO_LAYOUT, messages.HELLO, *[1] * 12)
    reports = Receiver().feed(b"".join(map(encode, [hello, *frames])))
    scans = [report for report in reports if isinstance(report, Scan)]
    (rows,) = {scan.rows for scan in scans}
    return [scan.counts[0] for scan in scans[:rows]]
