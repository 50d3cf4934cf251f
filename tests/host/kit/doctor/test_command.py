"""`slaptarget doctor` as its user runs it, on the virtual target and on MicroPython on a pty."""

import json
import subprocess

import pytest
import serial
from click.testing import CliRunner

from slaptarget.cli.kit import doctor
from slaptarget.kit.doctor import check_board
from slaptarget.kit.doctor.results import Diagnosis
from slaptarget.kit.flash import mpremote
from slaptarget.kit.flash.tool_process import ToolFailed
from slaptarget.kit.report import Finding
from slaptarget.link.connection import connect
from slaptarget.messages import words
from slaptarget.virtual.orders import Crash, Damage, Plug
from slaptarget.virtual.process import START_S, VirtualTarget
from tests.support.fake_board import FakeBoard
from tests.support.fake_rom import FakeRom
from tests.support.tools import SLAPTARGET, slaptarget


@pytest.fixture
def target():
    with VirtualTarget() as target:
        connect(target.url, timeout_s=START_S).close()
        yield target


def report_on(port):
    done = CliRunner().invoke(doctor.command, ["--port", str(port), "--seconds", "1", "--json"])
    report = json.loads(done.stdout)
    assert done.exit_code == (0 if report["ok"] else 1)
    return report


def failures(report):
    return {f["code"]: f for f in report["findings"] if f["level"] == "failure"}


def wait_for_hello(board):
    connect(board.port, restart_repl=False, timeout_s=120).close()


def test_a_healthy_target():
    done = slaptarget("doctor", "--virtual", "--seconds", 1)
    assert done.returncode == 0
    assert "your other hand flat on the centre" in done.stderr
    assert "Scanner balanced, a scan every " in done.stdout
    rows = [line.split() for line in done.stdout.splitlines() if " ok " in line]
    assert len(rows) == 16
    for _, _, _, baseline, noise, threshold, margin, _ in rows:
        assert 40 < int(baseline) < 110
        assert 0 < float(noise) < 2
        assert 10 < int(margin) <= int(threshold)
    assert done.stdout.endswith("The target is healthy.\n")


def test_broken_pads_are_named(target):
    for pad, fault in {0: "shorted", 5: "open", 8: "frozen"}.items():
        target.order(Damage(pad, fault))
    found = failures(report_on(target.url))
    assert {code: finding["pads"] for code, finding in found.items()} == {
        "shorted": [0],
        "open": [5],
        "frozen": [8],
    }
    assert "seat 3's right pad" in found["open"]["cause"]


@pytest.mark.parametrize(
    ("order", "said"), [(Crash(), "RuntimeError: a crash was ordered"), (Plug(False), "went away")]
)
def test_trouble_during_the_watch(target, order, said):
    command = [*SLAPTARGET, "doctor", "--port", target.url, "--seconds", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"Watching" in line)
        target.order(order)
        assert said in process.stdout.read().decode()
    assert process.returncode == 1


def test_a_board_left_at_the_repl_is_restarted_and_examined(tmp_path):
    with FakeBoard(tmp_path, chip="ESP32") as board:
        wait_for_hello(board)
        with serial.Serial(board.port) as line:
            line.write(b"\x03")
        report = report_on(board.port)
    assert list(failures(report)) == ["at_repl"]
    assert (report["target"]["scanner"], len(report["target"]["pads"])) == ("touch", 8)


def test_a_crash_at_boot_shows_its_traceback_made_printable(tmp_path):
    board = FakeBoard(tmp_path)
    (board.folder / "slap_firmware" / "app.py").write_text(r"raise OSError('[red]\x1b[2Jboom')")
    with board:
        done = slaptarget("doctor", "--port", board.port)
    assert done.returncode == 1
    assert 'File "slap_firmware/app.py", line 1' in done.stdout
    assert "OSError: [red]\ufffd[2Jboom" in done.stdout


def test_a_crash_that_the_firmware_reports_again_and_again(tmp_path):
    board = FakeBoard(tmp_path)
    (board.folder / "slap_firmware" / "loop.py").write_text("def Loop(board):\n    return 1 // 0")
    with board:
        evidence = failures(report_on(board.port))["crashing"]["evidence"]
    assert evidence[-1].startswith("ZeroDivisionError")


def test_an_ignored_settings_file_is_explained_and_kept(tmp_path):
    board = FakeBoard(tmp_path)
    settings = board.folder / "slaptarget.json"
    settings.write_text('{"format": 1, "pins": [1, 1]}')
    with board:
        wait_for_hello(board)
        found = failures(report_on(board.port))
        wait_for_hello(board)  # it is left running
    assert found["settings_ignored"]["evidence"] == ['slaptarget.json: "pins" lists GPIO 1 twice']
    assert settings.read_text() == '{"format": 1, "pins": [1, 1]}'


def test_a_hand_on_a_pad_since_power_up(tmp_path):
    with FakeBoard(tmp_path, chip="ESP32", hands=[(2, 0, 500_000_000)]) as board:
        wait_for_hello(board)
        findings = report_on(board.port)["findings"]
    assert [(f["code"], f["pads"]) for f in findings if f["level"] != "note"] == [("high", [2])]


def test_firmware_of_another_protocol(tmp_path):
    board = FakeBoard(tmp_path)
    (board.folder / "slap_protocol" / "__init__.py").write_text("VERSION = 99")
    with board:
        assert list(failures(report_on(board.port))) == ["wrong_protocol"]


@pytest.mark.parametrize(
    ("chip", "code"), [("ESP32-S3", "no_firmware"), ("ESP32-C3", "wrong_chip")]
)
def test_micropython_without_the_firmware(tmp_path, chip, code):
    with FakeBoard(tmp_path, chip=chip, firmware=False) as board:
        assert list(failures(report_on(board.port))) == [code]


@pytest.mark.parametrize(
    ("chip", "said"), [("ESP32-C3", "this is ESP32-C3"), ("ESP32-S3", "This ESP32-S3 has no")]
)
def test_a_board_from_the_box_is_asked_what_it_is(monkeypatch, chip, said):
    def no_repl(port):
        raise ToolFailed([])  # mpremote takes ten seconds to say so

    monkeypatch.setattr(mpremote, "survey", no_repl)
    with FakeRom(chip) as rom:
        finding = check_board.why_not_running(rom.port)
    assert said in finding.cause + "".join(finding.evidence)
    assert (rom.writes, rom.erased) == ([], False)


def test_only_the_crash_is_taken_from_what_a_board_prints():
    console = (
        "wifi key 1234\r\nTraceback (most recent call last):\r\n  File 1\r\nOSError: 5\r\n>>> "
    )
    assert check_board.last_crash(console)[1:] == ["  File 1", "OSError: 5"]


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("/srv/people/sam/tty", "~/tty"),
        ('File "/home/alex/app.py"', 'File "~/app.py"'),
        ("/Users/Alex Doe/a.py", "~/a.py"),
        (r"C:\Users\Alex Doe\a.py", r"~\a.py"),
        ("/tmp/pytest-of-sam/Sam_1/same", "/tmp/pytest-of-USER/USER_1/same"),
        ("/dev/ttyUSB0", "/dev/ttyUSB0"),
    ],
)
def test_the_report_names_nobody(monkeypatch, text, clean):
    monkeypatch.setenv("HOME", "/srv/people/sam")
    monkeypatch.setenv("LOGNAME", "sam")
    finding = Finding("crashing", "failure", "", "", port=text, evidence=(text,))
    (kept,) = Diagnosis(False, "", "", "", (), None, (finding,)).anonymous(words("en"))["findings"]
    assert (kept["port"], kept["evidence"]) == (clean, [clean])


def test_the_json_of_a_port_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "notes").write_text("not a port")
    finding = failures(report_on(tmp_path / "notes"))["port_unusable"]
    assert finding["port"] == "~/notes"
    assert str(tmp_path) not in json.dumps(finding)
