import subprocess
import sys
from dataclasses import replace

import pytest

from slaptarget.bench.traces import on_micropython, source
from slaptarget.bench.traces.detect import UNTUNED, detect
from slaptarget.bench.traces.rooms import IdealTrace
from slaptarget.bench.traces.truth import read_truth, write_truth
from slaptarget.capture.trace import Scan, write_trace
from slaptarget.virtual.pads import CONDITIONS
from tests.host.bench.command import bench, json_lines
from tests.support.fake_board import FakeBoard
from tests.support.tools import SLAPTARGET, program
from tests.support.trace_files import read_trace

TRACE = IdealTrace(CONDITIONS["slow"], seed=4, readings=2, pad_count=4)


@pytest.fixture
def files(tmp_path):
    return TRACE.write(tmp_path, "room")


def test_json_is_a_line_a_hit_in_contact_order(files):
    done = bench("detect", files[0], "--json")
    assert (done.returncode, done.stderr) == (0, "")
    hits = json_lines(done)
    assert [list(hit) for hit in hits] == [["pad", "t_us", "uncertainty_us", "reported_us"]] * 6
    times_us = [hit["t_us"] for hit in hits]
    assert times_us == sorted(times_us)
    assert times_us == pytest.approx([contact.t_us for contact in TRACE.contacts()], abs=800)
    assert {hit["reported_us"] for hit in hits} <= {scan.t_us for scan in TRACE.scans()}


@pytest.mark.parametrize("offset_us", [-700_000, 2**30 - 570_000, 1_700_000_000_000_000])
def test_hits_are_on_the_traces_clock_wherever_it_starts(offset_us):
    moved = detect(Scan(t_us + offset_us, counts) for t_us, counts, *_ in TRACE.scans())
    assert [hit.t_us - offset_us for hit in moved] == [hit.t_us for hit in detect(TRACE.scans())]


def test_a_gap_longer_than_a_lap_of_the_devices_clock_moves_no_hit():
    first_hits = list(detect(TRACE.scans()))
    cut_us, gap_us = first_hits[2].reported_us - 1, 3 * 2**30 + 12_345  # with a hit still queued
    scans = (Scan(t_us + gap_us * (t_us > cut_us), counts) for t_us, counts, *_ in TRACE.scans())
    expected_us = [hit.t_us + gap_us * (hit.t_us > cut_us) for hit in first_hits]
    assert [hit.t_us for hit in detect(scans)] == pytest.approx(expected_us, abs=200)


def test_the_true_contacts_pass(files):
    done = bench("detect", files[0], "--truth", files[1])
    assert done.returncode == 0
    assert "Gap error, p95" in done.stdout


def test_mistakes_are_listed_and_fail_until_the_limits_allow_them(files):
    trace, truth = files
    first, second, third, *rest = read_truth(truth)
    changed = [replace(first, t_us=third.t_us + 9000), second, third, *rest[1:]]
    write_truth(truth, [*changed, replace(first, reading=9, t_us=450_000)])

    done = bench("detect", trace, "--truth", truth)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    for mistake in (
        f"missed     pad {first.pad} at 450.000 ms",
        f"extra      pad {rest[0].pad}",
        f"reordered  pad {third.pad}",
        f"mistimed   pad {first.pad}",
    ):
        assert mistake in done.stdout

    limits = "--max-missed 1 --max-extra 20 --max-reordered 100 --max-error-us 20000"
    done = bench("detect", trace, "--truth", truth, "--json", *limits.split())
    summary = json_lines(done)[-1]
    assert (done.returncode, summary["passed"]) == (0, True)
    assert [contact["t_us"] for contact in summary["missed"]] == [450_000]


def test_a_broken_pad_is_named_and_the_rest_are_read(files):
    trace = files[0]
    write_trace(trace, (Scan(t_us, [*counts, 900, 3]) for t_us, counts, *_ in TRACE.scans()))
    done = bench("detect", trace, "--json", "--ceiling", 900, "--floor", 20)
    assert len(json_lines(done)) == 6
    assert done.stderr.splitlines() == [
        "slaptarget: pad 4, seat 3's left pad, is shorted",
        "slaptarget: pad 5, seat 3's right pad, is open",
    ]


def test_a_calibration_is_passed_on(files):
    done = bench("detect", files[0], "--json", "--hand-counts", "900,900,900,900")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "No such file"),
        ("t_us,pad0\n0,50\n250,x\n", [], "line 3"),
        ("t_us,pad0\n0,50\n250,50\n", [], "too short"),
        ("t_us,pad0\n0,50\n", ["--micropython", "no-such-program"], "no program named"),
        ("t_us,pad0\n0,50\n", ["--micropython", "--port", "x"], "not both"),
    ],
)
def test_bad_input_is_one_line_and_status_2(content, options, cause, tmp_path):
    if content:
        (tmp_path / "trace.csv").write_text(content)
    done = bench("detect", tmp_path / "trace.csv", "--json", *options)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_micropython_and_a_board_print_what_cpython_prints(files, tmp_path):
    command = "detect", files[0], "--json"
    expected = bench(*command).stdout
    assert bench(*command, "--micropython", program("micropython")).stdout == expected
    with FakeBoard(tmp_path) as board:
        done = bench(*command, "--port", board.port)
    assert (done.stdout, done.stderr) == (expected, "")


def test_a_long_trace_spans_several_calls_of_mpremote(files, tmp_path, monkeypatch):
    monkeypatch.setattr(on_micropython, "_SCRIPTS_A_CALL", 10)
    hits, shares = [], []
    with FakeBoard(tmp_path) as board:
        on_micropython.detect_on_board(
            board.port, read_trace(files[0]), UNTUNED, hits.append, shares.append
        )
    assert hits == list(detect(TRACE.scans()))
    assert len(shares) > 10
    assert shares[-1] == 1


def test_a_board_without_the_firmware_is_told_to_be_flashed(files, tmp_path):
    with FakeBoard(tmp_path, firmware=False) as board:
        done = bench("detect", files[0], "--port", board.port)
    assert done.returncode == 2
    assert "slaptarget flash" in done.stderr


def test_the_room_writer_labels_its_files_as_simulated(tmp_path):
    command = [sys.executable, "-m", "slaptarget.bench.traces.rooms", tmp_path, "--readings", "1"]
    subprocess.run(command, check=True, capture_output=True)
    assert len(list(tmp_path.glob("simulated_*.csv.gz"))) == len(CONDITIONS)
    assert len(read_truth(tmp_path / "simulated_soft.truth.csv")) == 7


FALLING = [(500, 700, -500), (900, 1100, -400)]
HUM = [(ms, ms + 5, (0, 50, 0, -50)[ms // 5 % 4] + ms % 3 * 5) for ms in range(0, 1500, 5)]


def touched(*touches, level=1000, pad_count=2):
    """Each touch is when it starts and ends, in ms, and what it adds to pad 0."""
    for n in range(1500):
        added = sum(counts for start, end, counts in touches if start <= n < end)
        yield Scan(1000 * n, [level + n % 3 + added] + [level + n % 2] * (pad_count - 1))


@pytest.mark.parametrize(
    ("touches", "status", "said"),
    [
        (FALLING, 2, "its counts fall on touch"),
        ([*FALLING, (1200, 1500, 25)], 2, "its counts fall on touch"),
        ([*FALLING, *HUM], 2, "its counts fall on touch"),
        ([(500, 700, -35), (520, 540, -20), (600, 620, -20)], 0, "If that is a hand"),
        ([(500, 700, -500)], 0, "If that is a hand, its counts fall on touch"),
        ([(500, 550, -90), (700, 750, -90), (1100, 1200, 90)], 0, ""),
        ([(500, 501, -90), (700, 701, -90)], 0, ""),
        ([(0, 450, 90), (700, 800, 90), (1000, 1100, 90)], 0, ""),
    ],
    ids=[
        "falling",
        "and drifting",
        "and humming",
        "a ragged dip",
        "one dip",
        "dips and a slap",
        "spikes",
        "a hand at the start",
    ],
)
def test_counts_that_only_fall_are_said_to(tmp_path, touches, status, said):
    write_trace(tmp_path / "trace.csv", touched(*touches))
    done = bench("detect", tmp_path / "trace.csv", "--json")
    assert (done.returncode, said in done.stderr, bool(done.stderr)) == (status, True, bool(said))
    assert status == 0 or done.stdout == ""


def test_a_trace_may_come_down_a_pipe(files):
    command = [*SLAPTARGET, "bench", "detect", "/dev/stdin", "--json"]
    done = subprocess.run(command, input=files[0].read_bytes(), capture_output=True)
    assert len(json_lines(done)) == 6


def test_no_more_hits_are_kept_than_the_limit(files, monkeypatch):
    for limit, status in ((6, 0), (5, 2)):
        monkeypatch.setattr(source, "MAX_HITS", limit)
        assert bench("detect", files[0], "--truth", files[1]).returncode == status
