"""`slaptarget flash` as its user runs it: the real mpremote, to the real MicroPython on a pty."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from slap_protocol.reports import Hit
from slaptarget.cli.kit.flash import command
from slaptarget.kit.flash import board_files, mpremote
from slaptarget.link import ports
from slaptarget.link.connection import connect
from tests.support.fake_board import FakeBoard
from tests.support.in_process import slaptarget_here
from tests.support.tools import ROOT, SLAPTARGET, slaptarget

FIRMWARE = {path: source.read_bytes() for path, source in board_files.firmware_files().items()}
OTHER_PROGRAM = b"import time\nwhile True:\n    print('blink')\n    time.sleep(1)\n"


def flash(board, *options, answers=""):
    return slaptarget_here("flash", "--port", board.port, *options, answers=answers)


def files_on(board):
    paths = (path for path in board.folder.rglob("*") if path.is_file())
    return {path.relative_to(board.folder).as_posix(): path.read_bytes() for path in paths}


def first_hit(board, pad):
    with connect(board.port, restart_repl=False, timeout_s=120) as connection:
        board.slap({pad: 0})
        while True:
            for report in connection.read():
                if isinstance(report, Hit):
                    return report


def test_deploy_get_a_hit_and_deploy_again_over_the_running_firmware(tmp_path):
    with FakeBoard(tmp_path, firmware=False) as board:
        done = flash(board)
        assert done.returncode == 0, done.stderr
        assert "16 pads, the balanced scanner" in done.stdout
        assert files_on(board) == FIRMWARE
        assert first_hit(board, 5).pad == 5

        theirs = {"slaptarget.json": b'{"format": 1, "pins": [2, 1]}', "notes.txt": b"mine"}
        for name, content in theirs.items():
            (board.folder / name).write_bytes(content)
        (board.folder / "slap_firmware" / "loop.py").write_text("an older version")
        (board.folder / "slap_firmware" / "gone").mkdir()
        (board.folder / "slap_firmware" / "gone" / "it's.py").write_text("obsolete")
        done = flash(board)
        assert done.returncode == 0, done.stderr
        assert "Copying 2 of" in done.stderr  # loop.py, and main.py again
        assert files_on(board) == FIRMWARE | theirs
        assert not (board.folder / "slap_firmware" / "gone").exists()
        assert first_hit(board, 0).pad == 1  # the kept settings swap the two


def test_only_python_source_goes_to_the_board():
    assert {Path(path).suffix for path in FIRMWARE} == {".py"}
    assert list(FIRMWARE)[-1] == "main.py"
    assert FIRMWARE["main.py"].startswith(board_files.MAIN_MARK)


def test_it_works_from_the_layout_of_an_installed_wheel(tmp_path):
    site = tmp_path / "site-packages"
    for package in ("firmware/slap_firmware", "protocol/slap_protocol", "host/slaptarget"):
        shutil.copytree(ROOT / package, site / Path(package).name)
    main = FIRMWARE["main.py"] + b"# from the wheel\n"
    (site / "slaptarget" / "kit" / "flash" / "board_main.txt").write_bytes(main)
    with FakeBoard(tmp_path, chip="ESP32") as board:
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = slaptarget("flash", "--port", board.port, cwd=tmp_path, env=environment)
        assert "8 pads, the touch scanner" in done.stdout, done.stderr
        assert files_on(board) == FIRMWARE | {"main.py": main}


def test_it_asks_before_setting_aside_another_main_py(tmp_path):
    board = FakeBoard(tmp_path, firmware=False)
    theirs = FIRMWARE | {"main.py": OTHER_PROGRAM, "main_old.py": b"older still"}
    for name, content in theirs.items():
        (board.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (board.folder / name).write_bytes(content)
    with board:
        for no in ("n\n", ""):
            done = flash(board, answers=no)
            assert (done.returncode, files_on(board)) == (1, theirs)
            assert "--yes" in done.stderr
        assert flash(board, answers="y\n").returncode == 0
        kept = {"main_old.py": b"older still", "main_old1.py": OTHER_PROGRAM}
        assert files_on(board) == FIRMWARE | kept


def test_it_can_be_run_again_after_being_cut_off(tmp_path):
    board = FakeBoard(tmp_path)
    for path in [*list(FIRMWARE)[:8], "main.py"]:
        with (board.folder / path).open("a") as file:
            file.write("# an older version\n")
    with board:
        arguments = [*SLAPTARGET, "flash", "--port", board.port]
        with subprocess.Popen(arguments, start_new_session=True) as process:
            early = "slap_firmware/app.py"
            while (board.folder / early).read_bytes() != FIRMWARE[early]:
                assert process.poll() is None
                time.sleep(0.005)
            os.killpg(process.pid, signal.SIGKILL)
        left = files_on(board)
        assert "main.py" not in left or left == FIRMWARE  # a mixture never boots
        assert flash(board).returncode == 0
        assert files_on(board) == FIRMWARE


@pytest.mark.parametrize("start", [b"", b"# slap", b"# slaptarget 0.0.1"])
def test_a_cut_off_or_older_main_py_is_ours(start):
    assert board_files.is_our_main(start)


def test_a_file_and_a_folder_can_change_places(tmp_path):
    source = tmp_path / "source.py"
    source.write_text("new")
    files = dict.fromkeys(["p/a/x.py", "p/b", "main.py"], source)
    on_board = {"p": None, "p/a": "1", "p/b": None, "p/b/y.py": "2", "main.py": "3"}
    assert board_files.changes(files, on_board) == board_files.Changes(
        remove=["main.py", "p/b/y.py", "p/b", "p/a"], make_folders=["p/a"], copy=list(files)
    )


def test_a_file_damaged_on_the_way_is_noticed(tmp_path, monkeypatch):
    apply = mpremote.apply

    def apply_with_noise(*arguments):
        apply(*arguments)
        (board.folder / "main.py").write_bytes(FIRMWARE["main.py"].replace(b"main()", b"mbin()"))

    monkeypatch.setattr(mpremote, "apply", apply_with_noise)
    with FakeBoard(tmp_path) as board:
        (board.folder / "slap_protocol" / "obsolete.py").touch()
        result = CliRunner().invoke(command, ["--port", board.port])
    assert "main.py arrived damaged" in str(result.exception)


def test_firmware_that_cannot_start_is_reported_with_its_error(tmp_path, monkeypatch):
    broken = tmp_path / "main.py"
    broken.write_text("# slaptarget\nraise MemoryError('too big')\n")
    files = board_files.firmware_files() | {"main.py": broken}
    monkeypatch.setattr(board_files, "firmware_files", lambda: files)
    with FakeBoard(tmp_path) as board:
        result = CliRunner().invoke(command, ["--port", board.port])
    assert result.exception.exit_status == 1
    assert "stops as it starts (MemoryError: too big)" in str(result.exception)


@pytest.mark.parametrize(
    ("how", "advice"),
    [
        ({"chip": "ESP32-C3"}, "an original ESP32, and this is ESP32-C3"),
        ({"version": (1, 22, 2)}, "https://micropython.org/download/ESP32_GENERIC_S3 "),
        (
            {"version": (1, 9, 4), "chip": "ESP32"},
            "https://micropython.org/download/ESP32_GENERIC ",
        ),
    ],
)
def test_a_board_that_cannot_work_is_refused_untouched(tmp_path, how, advice):
    with FakeBoard(tmp_path, firmware=False, **how) as board:
        done = flash(board, answers="n\n")
    assert (done.returncode, files_on(board)) == (1, {})
    assert advice in done.stderr
    assert "Traceback" not in done.stderr


def test_a_bare_board_and_bad_settings_are_warned_of(tmp_path):
    board = FakeBoard(tmp_path, gpios=(40,))
    (board.folder / "slaptarget.json").write_text("{")
    with board:
        done = flash(board)
    assert done.returncode == 0
    assert "no pad charges" in done.stderr
    assert "settings file is unusable" in done.stderr


def test_the_number_of_lights_joins_the_settings_and_never_replaces_unusable_ones(tmp_path):
    board = FakeBoard(tmp_path, wiring="charge")
    file = board.folder / "slaptarget.json"
    file.write_text('{"format": 1, "pins": [2, 1], "hand_counts": [30, 40]}')
    with board:
        arguments = ["--port", board.port, "--lights", "66"]
        assert "the older wiring" in CliRunner().invoke(command, arguments).stderr
        saved = json.loads(file.read_text())
        assert (saved["lights"], saved["pins"], saved["hand_counts"]) == (66, [2, 1], [30, 40])
        file.write_text("{")
        error = CliRunner().invoke(command, arguments).exception
    assert "not saved (ValueError: slaptarget.json: it is not a JSON object)" in str(error)
    assert file.read_text() == "{"


def test_it_speaks_french_and_takes_a_french_answer(tmp_path):
    board = FakeBoard(tmp_path, gpios=(40,))
    (board.folder / "main.py").write_bytes(OTHER_PROGRAM)
    with board:
        done = flash(board, "--lang", "fr", answers="peut-être\nOui\n")
    assert "La cible tourne avec le micrologiciel" in done.stdout, done.stderr
    assert done.stderr.count("en main_old.py et continuer\xa0? [o/N]") == 2
    assert "Copie de 1 fichier sur" in done.stderr
    assert "aucune zone ne se charge" in " ".join(done.stderr.split())


def test_a_missing_port_is_named(tmp_path):
    done = slaptarget_here("flash", "--port", tmp_path / "ttyUSB9")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "ttyUSB9: no such port" in done.stderr


@pytest.mark.parametrize(("count", "cause"), [(0, "no target found"), (2, "several boards")])
def test_without_a_port_it_does_not_guess(monkeypatch, count, cause):
    found = [SimpleNamespace(device=f"board{number}") for number in range(count)]
    monkeypatch.setattr(ports, "candidates", lambda: found)
    assert cause in str(CliRunner().invoke(command).exception)
