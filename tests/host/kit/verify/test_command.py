import getpass
import json
import platform
import zipfile
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from slaptarget.cli import cli
from slaptarget.errors import UserError
from slaptarget.kit.verify.steps import STEPS
from slaptarget.link.errors import LinkLost
from tests.support.kit import InProcessTarget


def verify(*arguments):
    return CliRunner().invoke(cli, ["verify", *map(str, arguments)])


@pytest.fixture
def in_process(monkeypatch):
    @contextmanager
    def open_target(port, build):
        target = InProcessTarget(build)
        yield target, target.order

    monkeypatch.setattr("slaptarget.cli.kit.verify.open_target", open_target)


def test_a_fault_on_the_virtual_target_is_exit_1_with_only_json_printed():
    done = verify("--virtual", "--fault", "slow-scan", "--step", "idle", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["ok"], report["virtual"]) == (1, False, True)
    assert "scanned too slowly" in report["results"][0].pop("cure")
    assert report["results"][0] == {
        "check": "scan_period", "verdict": "fail", "value": 5000, "simulated": 550,
        "limit": 1200, "at_least": False, "unit": "µs", "pad": None, "hand": None,
    }  # fmt: skip


@pytest.mark.usefixtures("in_process")
def test_a_failure_is_shown_with_its_cure_in_french():
    done = verify("--virtual", "--fault", "crosstalk", "--step=crosstalk", "--seat=2", "--lang=fr")
    assert "Posez une main à plat sur la zone gauche de la place 2" in done.stderr
    assert "ÉCHEC" in done.stdout
    assert "Une main sur la zone" in done.stdout


@pytest.mark.usefixtures("in_process")
def test_a_pulled_cable_leaves_a_bundle_with_no_name_or_path(tmp_path, monkeypatch):
    def unplugged(sitting):
        raise LinkLost("/home/ana/port", "was unplugged")

    monkeypatch.setitem(STEPS, "battery", unplugged)
    done = verify("--virtual", "--bundle", tmp_path / "report.zip")
    assert isinstance(done.exception, LinkLost)
    assert "Stopped before the end" in done.stdout
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        assert archive.namelist() == ["versions.json", "results.json", "captures/idle.csv"]
        text = b"".join(map(archive.read, archive.namelist())).decode()
    assert '"finished": false' in text
    for private in ("/", "\\", f'"{getpass.getuser()}', f'"{platform.node()}"'):
        assert private not in text


def test_a_bundle_that_cannot_be_written_is_refused_at_once(tmp_path):
    thesis = tmp_path / "thesis.zip"
    thesis.write_bytes(b"PK years of work")
    assert "exists and is not" in str(verify("--bundle", thesis).exception)
    assert thesis.read_bytes() == b"PK years of work"
    assert isinstance(verify("--bundle", tmp_path / "no" / "b.zip").exception, FileNotFoundError)


def test_a_fault_is_only_for_the_virtual_target():
    assert isinstance(verify("--fault", "sparks").exception, UserError)
