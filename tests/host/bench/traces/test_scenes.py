from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slaptarget.bench.traces import scene_file
from slaptarget.bench.traces.living_rooms import Evening
from slaptarget.bench.traces.scanning import scan_scene
from slaptarget.bench.traces.scene_file import MAX_DURATION_US, MAX_STEP_US
from slaptarget.bench.traces.source import Source
from slaptarget.capture.trace import write_trace
from slaptarget.errors import BadInput
from tests.host.bench.command import bench, json_lines
from tests.support.tools import program
from tests.support.trace_files import read_scene, read_trace

PADS = Evening("charger", seed=2, readings=3, seats=3)
PILE = Evening("winter", seed=2, readings=1, seats=3, pile=True)
TIDY = "t_us,pf0,ua0\n0,25.125,-0.5\n1000,1040.5,2\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    PADS.write(folder, "pads")
    PILE.write(folder, "pile")
    return folder


def scored(folder, name, *options):
    files = folder / f"{name}.scene.csv.gz", "--truth", folder / f"{name}.truth.csv"
    *hits, summary = json_lines(bench("detect", *files, "--json", *options))
    return hits, summary["figures"]


def test_on_a_charger_the_default_scanner_times_hands_that_charge_cannot(folder):
    _, balanced = scored(folder, "pads")
    _, charge = scored(folder, "pads", "--scanner", "charge")
    assert (balanced["contacts"], balanced["missed"], balanced["timed_share"]) == (9, 0, None)
    assert balanced["error_p95_us"] < 2000 < charge["error_p95_us"]


def test_a_piles_hits_are_its_arrivals_under_micropython_too(folder):
    hits, figures = scored(folder, "pile")
    assert [hit["pad"] for hit in hits] == [contact.pad for contact in PILE.contacts()]
    assert (figures["first_timed_share"], figures["timed_share"], figures["extra"]) == (1, 1, 0)
    assert scored(folder, "pile", "--micropython", program("micropython"))[0] == hits


def test_a_pile_is_refused_to_a_scanner_with_no_centre(folder):
    done = bench("detect", folder / "pile.scene.csv.gz", "--scanner", "touch")
    assert (done.returncode, "needs a centre" in done.stderr) == (2, True)


def test_run_finds_a_scenes_truth_and_plot_draws_a_piles_seats(folder, tmp_path):
    results = json_lines(bench("run", folder, "--json"))
    assert [result["figures"]["contacts"] for result in results] == [9, 3]
    bench("plot", folder / "pile.scene.csv.gz", cwd=tmp_path)
    assert ">centre</text>" in (tmp_path / "pile.svg").read_text(encoding="utf-8")


def test_a_piles_scans_keep_their_centre_in_a_trace(tmp_path):
    scans = list(PILE.scans())
    write_trace(tmp_path / "pile.csv", scans)
    assert list(read_trace(tmp_path / "pile.csv")) == scans
    assert Source(tmp_path / "pile.csv").is_pile


def test_the_scans_depend_on_the_seed_and_not_on_how_the_file_is_cut(folder, monkeypatch):
    def scans(seed):
        return list(scan_scene(read_scene(folder / "pads.scene.csv.gz"), seed=seed))

    whole = scans(0)
    monkeypatch.setattr(scene_file, "_PART_ROWS", 333)
    assert scans(0) == whole != scans(1)


def read(tmp_path, content):
    path = tmp_path / "scene.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_scene(path))


@pytest.mark.parametrize(
    "content",
    [
        TIDY,
        TIDY.replace("\n", "\r\n").encode("utf-16"),
        TIDY.replace(",", ";").replace(".", ","),
        'My scene\n\nUA 0,T (µs),note,pF 0\n-.5,0,idle,25.125\n# a hand\n2.,1 000,,"1,040.5"\n',
        't_us,pf0,ua0\n"0","25,125",−5e-1\n1e3,1040.5,2,\n',
    ],
    ids=["tidy", "utf-16", "decimal commas", "a spreadsheet", "quoted"],
)
def test_a_scene_as_people_save_it(tmp_path, content):
    (scene,) = read(tmp_path, content)
    assert np.column_stack(scene[:3]).tolist() == [[0, 25.125, -0.5], [1000, 1040.5, 2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TIDY.replace("1040.5", "nan"), "line 3: pf0 is 'nan', not a number"),
        (TIDY.replace("1040.5", "4e-11"), "line 3: pf0 is outside 1 to"),
        (TIDY.replace("1000,", "0,"), "line 3: t_us must rise"),
        (TIDY.replace("1000,", "1.000,"), "line 3: .* could be thousands or decimals"),
        (TIDY.replace("1000,", f"{MAX_STEP_US + 1},"), "line 3: rows are a second apart at most"),
        (TIDY.replace("\n0,", f"\n{'9' * 400},"), "line 2: t_us is '999"),
        (TIDY + "2000,30\n", "line 4: the header has 3 columns, and this row 2"),
        ("t_us,pf0,pf1,ua0\n", "2 pf columns and 1 ua columns"),
        ("t_us,pf0,ua0\n0,30,0\n", "fewer than two rows"),
    ],
)
def test_a_bad_scene_is_refused_at_its_line(tmp_path, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, content)


@given(st.text('0129,;\t"\r\n\0 .e-#nai', max_size=40))
def test_anything_is_read_or_refused(tmp_path_factory, noise):
    with suppress(BadInput):
        for scene in read(tmp_path_factory.getbasetemp(), TIDY + noise):
            assert (np.diff(scene.t_us) > 0).all()
            assert np.isfinite(np.hstack(scene[1:3])).all()


def test_a_scene_may_be_exactly_as_long_as_the_limit(tmp_path):
    rows = "".join(f"{t_us},30,0\n" for t_us in range(0, MAX_DURATION_US + 1, MAX_STEP_US))
    assert read(tmp_path, "t_us,pf0,ua0\n" + rows)[-1].t_us[-1] == MAX_DURATION_US
    with pytest.raises(BadInput, match="more than an hour"):
        read(tmp_path, f"t_us,pf0,ua0\n{rows}{MAX_DURATION_US + 1},30,0\n")
