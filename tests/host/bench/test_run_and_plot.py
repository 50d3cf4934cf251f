import json
import shutil
from xml.etree import ElementTree

import pytest

from slaptarget.bench.suite import STARTER, find_cases, run_case
from slaptarget.bench.traces import plot
from slaptarget.bench.traces.detect import Detection
from slaptarget.bench.traces.truth import Contact, read_truth, write_truth
from slaptarget.capture.picture import Lane, Span, draw
from slaptarget.capture.trace import Scan, write_trace
from tests.host.bench.command import bench

CALM = STARTER / "simulated_calm.csv.gz"
GAME = (STARTER / "simulated_declic.jsonl").read_text(encoding="utf-8")
SUMMARY = (STARTER / "simulated_declic.summary.json").read_text()
NO_VERDICTS = "".join(line for line in GAME.splitlines(True) if '"verdict"' not in line)


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_with_no_folder_it_runs_the_starter_set_which_is_small_and_labelled():
    done = bench("run")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "4 passed")
    assert "all of it simulated" in done.stdout
    assert all(case.name.startswith("simulated_") for case in find_cases(STARTER))
    assert sum(path.stat().st_size for path in STARTER.iterdir()) < 150_000


def test_one_bad_file_does_not_stop_the_rest(tmp_path):
    shutil.copy(CALM, tmp_path / "missed.csv.gz")
    truth = (STARTER / "simulated_calm.truth.csv").read_text()
    fill(
        tmp_path,
        {
            "a_broken.jsonl": GAME.replace("\n", "\n{oops\n", 1),
            "cut.csv.gz": CALM.read_bytes()[:2000],
            "deep/Good [red]&.JSONL": GAME,
            "differs.jsonl": GAME + '{"type": "verdict", "t_us": 999999999, "winners": [7]}\n',
            "missed.truth.csv": truth + "9,0,100000,70\n",
            "nothing.jsonl": NO_VERDICTS,
            "orphan.summary.json": SUMMARY,
            "short.csv": "t_us,pad0\n0,50\n",
            "wrong.jsonl": NO_VERDICTS,
            "wrong.summary.json": '{"points": [9, 9, 9, 9], "finished": true}',
            "._hidden.jsonl": b"\0",
            "notes.txt": "not the bench's",
        },
    )
    done = bench("run", tmp_path, "--junit", tmp_path / "out" / "junit.xml")
    assert done.returncode == 2
    assert done.stderr == "slaptarget: 1 passed, 3 failed, 4 unreadable, 1 unchecked\n"
    for said in ("a_broken.jsonl, line 2: not valid JSON", "Good [red]&", "1 missed (limit 0)"):
        assert said in done.stdout
    assert "points expected as [9, 9, 9, 9], replayed as" in done.stdout

    suite = ElementTree.parse(tmp_path / "out" / "junit.xml").find("testsuite")
    assert [suite.get(n) for n in ("tests", "failures", "errors", "skipped")] == [*"9341"]
    assert {case.get("name"): [child.tag for child in case] for case in suite} == {
        "a_broken.jsonl": ["error"],
        "cut.csv.gz": ["error"],
        "deep/Good [red]&.JSONL": [],
        "differs.jsonl": ["failure"],
        "missed.csv.gz": ["failure"],
        "nothing.jsonl": ["skipped"],
        "orphan.summary.json": ["error"],
        "short.csv": ["error"],
        "wrong.jsonl": ["failure"],
    }


def test_a_failure_is_exit_1_and_json_is_only_json(tmp_path):
    fill(tmp_path, {"a.jsonl": GAME, "a.summary.json": '{"finished": 1}'})
    done = bench("run", tmp_path, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "failed")


@pytest.mark.parametrize(
    ("summary", "status"),
    [
        (SUMMARY.replace(", ", ",\r\n").encode("utf-8-sig"), "passed"),
        (SUMMARY.encode("utf-16"), "passed"),
        (b'{"no_such_field": null}', "failed"),
        *((bad, "unreadable") for bad in (b"", b"{}", b"[1]", b"\xff", b"[" * 9000, b" " * 10**6)),
    ],
    ids=range(9),
)
def test_summaries_as_people_save_them(tmp_path, summary, status):
    fill(tmp_path, {"a.jsonl": NO_VERDICTS, "a.summary.json": summary})
    assert [run_case(case).status for case in find_cases(tmp_path)] == [status]


def test_a_folder_with_nothing_to_run_is_not_a_pass(tmp_path):
    for folder, cause in ((tmp_path, "no recording"), (tmp_path / "typo", "no such folder")):
        done = bench("run", folder)
        assert (done.returncode, cause in done.stderr) == (2, True)


def labels(path):
    texts = [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]
    return [int(text[4:]) for text in texts if text.startswith("pad ")]


def test_plot_draws_a_races_pads_in_the_order_they_were_hit(tmp_path):
    done = bench("plot", CALM, "--race", 2, cwd=tmp_path)
    assert done.stdout.startswith("simulated_calm.svg: race 2 of 3,")
    contacts = [c for c in read_truth(STARTER / "simulated_calm.truth.csv") if c.reading == 1]
    true_us = {contact.pad: contact.t_us for contact in contacts}
    drawn_us = [true_us[pad] for pad in labels(tmp_path / "simulated_calm.svg")]
    assert drawn_us == pytest.approx(sorted(true_us.values()), abs=300)


def test_plot_draws_a_chosen_time_with_no_hit_in_it(tmp_path):
    bench("plot", CALM, "--from-us", 0, "--to-us", 50_000, "-o", tmp_path / "a.svg")
    assert labels(tmp_path / "a.svg") == list(range(8))


def test_no_line_is_drawn_across_a_gap_in_a_capture():
    curve = [(t_us, 50) for t_us in (*range(0, 5000, 250), *range(90_000, 95_000, 250))]
    assert draw([Lane("pad 0", curve, [])], Span(0, 95_000)).count("<polygon") == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--race", 4], "the last is 3"),
        (["--pad", 8], "no pad 8"),
        (["--from-us", 5], "give both"),
        (["--from-us", 10**9, "--to-us", 10**10], "no scans"),
        (["-o", "picture.png"], "must end in .svg"),
    ],
)
def test_plot_names_what_is_wrong_and_writes_nothing(tmp_path, options, cause):
    done = bench("plot", CALM, *options, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


def test_a_plot_has_the_discs_names_counts_thresholds_and_true_contacts(tmp_path):
    scans = [Scan(1000 * n, [50 + n % 2, 70 + n % 2 + 60 * (n >= 500)]) for n in range(600)]
    write_trace(tmp_path / "foam.csv", scans)
    write_truth(tmp_path / "foam.truth.csv", [Contact(0, 0, 499_000), Contact(0, 1, 499_500)])
    bench("plot", "foam.csv", cwd=tmp_path)
    texts = [text.text for text in ElementTree.parse(tmp_path / "foam.svg").iterfind(".//{*}text")]
    detection = Detection(scans[:490])
    assert list(detection) == []
    threshold = detection.detector.baseline(1) + detection.detector.threshold(1)
    assert {"1R", "70", "131", str(threshold), "true contact"} <= set(texts)
    assert "1L" in texts  # the hand that was missed


def test_plot_replaces_its_own_picture_and_no_other_file(tmp_path):
    output = tmp_path / "simulated_calm.svg"
    output.write_text(draw([Lane("pad 0", [], [])], Span(0, 1000)), encoding="utf-8")
    assert bench("plot", CALM, cwd=tmp_path).returncode == 0
    output.write_text(logo := '<svg xmlns="http://www.w3.org/2000/svg"/>')
    assert (bench("plot", CALM, cwd=tmp_path).returncode, output.read_text()) == (2, logo)


def test_a_plot_may_hold_exactly_as_many_scans_as_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(plot, "MAX_SCANS", 10)
    write_trace(tmp_path / "a.csv", (Scan(1000 * n, [50]) for n in range(30)))
    for to_us, status in ((14_500, 0), (15_000, 2)):
        done = bench("plot", "a.csv", "--from-us", 4500, "--to-us", to_us, cwd=tmp_path)
        assert done.returncode == status
