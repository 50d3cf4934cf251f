import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from slaptarget.bench import bundle
from slaptarget.bench.saved_run import Outcome, changes
from slaptarget.bench.suite import STARTER
from slaptarget.bench.traces.detector_copy import running_copy
from slaptarget.bench.traces.rooms import IdealTrace
from slaptarget.bench.traces.truth import write_truth
from slaptarget.capture.trace import Scan, write_trace
from slaptarget.virtual.pads import CONDITIONS
from tests.host.bench.command import bench, json_lines
from tests.support.tools import ROOT

TRACE = IdealTrace(CONDITIONS["slow"], seed=4, readings=2, pad_count=4)
GAME = (STARTER / "simulated_declic.jsonl").read_text(encoding="utf-8")
NO_VERDICTS = [line for line in GAME.splitlines(True) if '"verdict"' not in line]


@pytest.fixture
def mine(tmp_path):
    """A folder, with a saved run of it in ../run.json."""
    folder = tmp_path / "mine"
    folder.mkdir()
    TRACE.write(folder, "foam")
    (folder / "game.jsonl").write_text("".join(NO_VERDICTS), encoding="utf-8")
    assert bench("run", folder, "--save", tmp_path / "run.json").returncode == 0
    return folder


def against(folder, *options):
    return bench("run", folder, "--against", folder.parent / "run.json", *options)


def test_an_unchanged_folder_passes_and_the_detector_is_named(mine):
    done = against(mine)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "2 passed")
    assert f"in {ROOT / 'firmware' / 'slap_firmware'}" in done.stdout


@pytest.mark.parametrize(
    ("late_us", "options", "status"),
    [(100, [], 0), (101, [], 1), (101, ["--max-moved-us", 200], 0)],
)
def test_every_hit_that_moved_is_listed_and_fails_past_the_limit(mine, late_us, options, status):
    write_trace(
        mine / "foam.csv.gz", (Scan(t + late_us, counts) for t, counts, *_ in TRACE.scans())
    )
    done = against(mine, *options)
    assert done.returncode == status
    assert done.stdout.count(f"by +{late_us} µs") == 6
    assert "Before     After" in done.stdout


def test_true_times_shifted_by_2_ms_fail_with_or_without_a_saved_run(mine):
    shifted = [replace(contact, t_us=contact.t_us + 2000) for contact in TRACE.contacts()]
    write_truth(mine / "foam.truth.csv", shifted)
    plain = bench("run", mine)
    assert (plain.returncode, "µs early" in plain.stdout) == (1, True)
    assert bench("run", mine, "--max-error-us", 9000).returncode == 0

    done = against(mine, "--json", "--max-error-us", 9000)
    foam, _ = json_lines(done)
    assert done.returncode == 1
    assert [(c["what"], c["moved_us"]) for c in foam["changes"]] == [("contact", 2000)] * 6
    assert foam["figures_before"]["error_p95_us"] < 1000 < foam["figures"]["error_p95_us"]
    assert foam["detector"]["digest"] == running_copy().digest


def test_hits_that_came_went_or_widened_are_changes():
    before = Outcome(hits=[(7, 1000, 200), (2, 5000, 200), (3, 9000, 200)])
    after = Outcome(hits=[(2, 5000, 400), (3, 9000, 200), (7, 90_000, 200)])
    found = changes(before, after)
    assert list(map(str, found)) == [
        "went    hit on 4R (pad 7) at 1.000 ms",
        "moved   hit on 2L (pad 2) at 5.000 ms, its uncertainty by +200 µs",
        "came    hit on 4R (pad 7) at 90.000 ms",
    ]
    assert all(change.is_past(100) for change in found)


def test_a_verdict_that_changed_is_listed_though_the_recording_holds_none(mine):
    lines = list(map(json.loads, NO_VERDICTS))
    truth = [line for line in lines if line["type"] == "truth"][-1]
    truth["answer"] = not truth["answer"]
    (mine / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = against(mine, "--json")
    (change,) = json_lines(done)[1]["changes"]
    assert (done.returncode, change["what"], change["t_us"]) == (1, "verdict", truth["t_us"])
    assert change["before"] != change["after"]


def test_a_file_that_has_gone_fails_and_a_new_one_does_not(mine):
    (mine / "game.jsonl").rename(mine / "new.jsonl")
    results = json_lines(against(mine, "--json"))
    assert [result["status"] for result in results] == ["passed", "failed", "unchecked"]


def test_another_file_is_neither_replaced_nor_taken_for_a_run(mine):
    for option in ("--save", "--against"):
        done = bench("run", mine, option, mine / "game.jsonl")
        assert (done.returncode, "not a" in done.stderr) == (2, True)
    assert (mine / "game.jsonl").read_text(encoding="utf-8") == "".join(NO_VERDICTS)


def test_an_edited_checkout_that_is_not_installed_is_warned_of(mine, tmp_path):
    checkout = shutil.copytree(ROOT / "firmware", tmp_path / "firmware")
    assert bench("run", mine, cwd=mine).stderr == ""
    with (checkout / "slap_firmware/detector/__init__.py").open("a") as source:
        source.write("# edited\n")
    for command in (["run", mine], ["detect", mine / "foam.csv.gz"]):
        assert "pip install -e ." in bench(*command, cwd=mine).stderr


def test_a_zip_is_run_as_a_folder_and_its_files_are_named_by_it(mine, tmp_path, monkeypatch):
    path = tmp_path / "bundle.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("results.json", "{}")
        archive.writestr("captures/cut.csv", "t_us,pad0\n0,x\n")
        for name in ("foam.csv.gz", "foam.truth.csv"):
            archive.write(mine / name, f"captures/{name}")
    cut, foam = json_lines(bench("run", path, "--json"))
    assert (foam["name"], foam["status"]) == ("captures/foam.csv.gz", "passed")
    assert cut["problems"][0].startswith(f"{path / 'captures' / 'cut.csv'}, line 2")

    monkeypatch.setattr(bundle, "MAX_FILES", 3)
    assert "more than 3 files" in bench("run", path).stderr
    path.write_bytes(path.read_bytes()[:-30])
    assert "the zip cannot be read" in bench("run", path).stderr


def test_the_traces_scene_and_saved_run_of_release_0_2_open_whole():
    """A better detector may move a hit, and must lose none."""
    folder = ROOT / "tests" / "fixtures" / "bench_0_2"
    done = bench("run", folder, "--against", folder / "run.json", "--max-moved-us", 1000, "--json")
    results = {result["name"]: result for result in json_lines(done)}
    assert {name: result["status"] for name, result in results.items()} == dict.fromkeys(
        ["declic_format_1.jsonl", "pads.csv.gz", "pile.csv.gz", "room.scene.csv.gz"], "passed"
    )
    assert all("; changes: " in result["checked"] for result in results.values())
    assert results["pile.csv.gz"]["figures_before"]["contacts"] == 3
