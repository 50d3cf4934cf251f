import signal
import subprocess

import pytest

from slap_protocol import messages, requests
from slap_protocol.reports import Hit, Scan
from slaptarget.bench.faults.injector import Line
from slaptarget.bench.traces.detect import detect
from slaptarget.bench.traces.recorder import Capturing
from slaptarget.bench.traces.score import score
from slaptarget.bench.traces.truth import read_truth
from slaptarget.kit.probe import Probe
from slaptarget.virtual.circuits import Balanced
from tests.host.bench.command import bench
from tests.host.bench.desk import Desk
from tests.support.fake_board import FakeBoard
from tests.support.tools import SLAPTARGET
from tests.support.trace_files import read_trace

RACES = [{3: 0, 6: 2000, 12: 5000}, {3: 0}, {0: 0, 15: 700}]


@pytest.fixture(scope="module")
def captured():
    """Over a bad line, and with a hand in the way of the first attempt at the lead-in."""
    desk = Desk(Line(1, share=0.02))
    intruder_us = desk.slap({9: 0}, after_us=1_500_000)
    capturing = Capturing(Probe(desk))
    capturing.take_lead_in()
    for race in RACES:
        desk.slap(race)
        assert capturing.take_slap() == len(race)
        capturing.take_lifted_hands()
    return desk, capturing, intruder_us


def start_us(desk, capturing):
    first = capturing.trace()[0].counts
    return next(t_us for t_us, counts in desk.measured.items() if counts == first)


def test_every_row_is_a_scan_that_the_board_made(captured):
    desk, capturing, _ = captured
    offset_us = start_us(desk, capturing)
    assert all(desk.measured[offset_us + t_us] == counts for t_us, counts, *_ in capturing.trace())


def test_it_begins_with_400_ms_of_scans_after_the_last_hand(captured):
    desk, capturing, intruder_us = captured
    assert start_us(desk, capturing) > intruder_us + 90_000
    first_us = capturing.contacts[0].t_us
    assert (
        sum(scan.t_us < first_us - 100_000 for scan in capturing.trace()) * Balanced.period_us
        >= 400_000
    )


def test_detect_on_the_capture_gives_the_boards_own_hits(captured):
    desk, capturing, _ = captured
    offset_us = start_us(desk, capturing)
    on_board = [hit for _, hit in desk.heard if isinstance(hit, Hit) and hit.device_us > offset_us]
    on_bench = list(detect(capturing.trace()))
    assert [hit.pad for hit in on_bench] == [hit.pad for hit in on_board] == [3, 6, 12, 3, 0, 15]
    for ours, theirs in zip(on_bench, on_board, strict=True):
        # The bench learns its baselines from fewer scans, and they can differ by a count.
        assert abs(ours.t_us + offset_us - theirs.device_us) <= theirs.uncertainty_us
    assert capturing.hits_left_out == 0


def test_sending_a_capture_changes_no_hit_and_holds_none_up_for_more_than_a_frame():
    def hear(capturing):
        desk = Desk()
        list(desk.run(300_000))
        if capturing:
            desk.send(requests.read_capture(messages.CAPTURE_NOW))
        for number, race in enumerate(RACES):
            desk.slap(race, after_us=150_000 + 301_300 * number)
        list(desk.run(1_000_000))
        rows_us = [t_us for t_us, report in desk.heard if isinstance(report, Scan)]
        return [(t_us, hit) for t_us, hit in desk.heard if isinstance(hit, Hit)], rows_us

    (quiet, _), (busy, rows_us) = hear(capturing=False), hear(capturing=True)
    assert len(quiet) == 6
    assert rows_us[0] < busy[0][0] < busy[-1][0] < rows_us[-1]
    assert [hit for _, hit in busy] == [hit for _, hit in quiet]
    delays_us = [late_us - t_us for (late_us, _), (t_us, _) in zip(busy, quiet, strict=True)]
    assert max(delays_us) <= 7000  # on the simulated wire: a row, and the end of the one before


def test_the_command_captures_from_micropython_and_ctrl_c_keeps_the_trace(tmp_path):
    trace, hits = tmp_path / "mine.csv.gz", tmp_path / "mine.truth.csv"
    with FakeBoard(tmp_path) as board:
        command = [*SLAPTARGET, "bench", "capture", trace, "--port", board.port, "--hits", hits]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                next(line for line in process.stdout if line.startswith("Slap now"))
                board.slap({3: 0, 6: 2000})
                next(line for line in process.stdout if line.startswith("Slap 1: 2 hands"))
            finally:
                process.send_signal(signal.SIGINT)
            assert "finds 2 of the board's 2 hits" in process.stdout.read()
    assert process.returncode == 0
    scored = score(detect(read_trace(trace)), read_truth(hits))
    assert [match.hit.pad for match in scored.matches] == [3, 6]


def test_files_are_checked_before_the_target_is_sought(tmp_path):
    (tmp_path / "old.csv").write_text("precious")
    causes = {"old.csv": "it exists", "old.csv/new.csv": "old.csv", "new/new.csv": "no such port"}
    for name, cause in causes.items():
        done = bench("capture", tmp_path / name, "--port", tmp_path / "no-port")
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert (tmp_path / "old.csv").read_text() == "precious"


@pytest.mark.parametrize(("stop", "style"), [(signal.SIGTERM, "pads"), (signal.SIGHUP, "pile")])
def test_simulated_hands_follow_the_prompts_and_a_signal_keeps_the_trace(tmp_path, stop, style):
    trace, hits = tmp_path / "mine.csv.gz", tmp_path / "mine.truth.csv"
    options = ["--virtual", "--room", "charger", "--style", style, "--hits", hits]
    with subprocess.Popen(
        [*SLAPTARGET, "bench", "capture", trace, *options], stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            next(line for line in process.stdout if line.startswith("Slap 1: 3 hands"))
            process.stdout.close()  # as when its terminal has gone
        finally:
            process.send_signal(stop)
    assert next(read_trace(trace)).is_pile == (style == "pile")
    scored = score(detect(read_trace(trace)), read_truth(hits))
    assert (len(scored.matches), scored.extra) == (3, [])
