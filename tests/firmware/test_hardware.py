import os
import re

import pytest

from slap_firmware import chips
from slap_protocol import codes
from slap_protocol.reports import Hit
from slaptarget.link.connection import connect
from tests.support.fake_board import FakeBoard
from tests.support.tools import ROOT, run_micropython

CHECKS = ROOT / "tests" / "micropython" / "hardware_checks.py"
SCRIPTS = (CHECKS.name, "balanced_checks.py", "loop_checks.py")


@pytest.mark.parametrize(
    ("script", "check"),
    [
        pytest.param(script, check, id=check)
        for script in map(CHECKS.with_name, SCRIPTS)
        for check in re.findall(r"^def (check_\w+)", script.read_text("utf-8"), re.M)
    ],
)
def test_under_micropython(script, check):
    run_micropython(script, check)


def test_the_port_carries_every_byte_without_waiting_or_allocating():
    reading, writing = os.pipe()  # left open, so a read of more than has come would hang
    data = bytes(range(256))
    os.write(writing, data)
    try:
        output = run_micropython(CHECKS, "echo", stdin=reading, encoding="latin-1", timeout=60)
    finally:
        os.close(reading)
        os.close(writing)
    assert output == data.decode("latin-1").replace("\r", "\n")  # as the text pipe reads it


@pytest.mark.parametrize(
    ("machine", "chip"),
    [
        ("Generic ESP32 module with ESP32", codes.CHIP_ESP32),
        ("Generic ESP32 module with SPIRAM with ESP32", codes.CHIP_ESP32),
        ("TinyPICO with ESP32-PICO-D4", codes.CHIP_ESP32),
        ("Generic ESP32S3 module with ESP32-S3", codes.CHIP_ESP32_S3),
        ("ESP32S3 module with ESP32S3", codes.CHIP_ESP32_S3),
        ("TinyS3 with ESP32-S3-FN8", codes.CHIP_ESP32_S3),
    ],
)
def test_chips_are_known_by_micropythons_names(machine, chip):
    assert chips.identify(machine) == chip


@pytest.mark.parametrize("name", ["ESP32-C3", "ESP32C6", "ESP32-S2", "ESP32-S31", "RP2040", ""])
def test_other_chips_are_refused_by_name(name):
    with pytest.raises(ValueError, match=f"this is {name}$"):
        chips.identify(f"ESP32 board with {name}")


@pytest.mark.parametrize(
    ("chip", "scanner", "period_us"),
    [
        ("ESP32-S3", "balanced", 550),
        ("ESP32", "touch", 900),
        ("ESP32", "stock", 31_200),
    ],
)
def test_each_scanner_times_a_slap_through_the_whole_firmware(tmp_path, chip, scanner, period_us):
    board = FakeBoard(tmp_path, chip=chip)
    (board.folder / "slaptarget.json").write_text(f'{{"format": 1, "scanner": "{scanner}"}}')
    with board, connect(board.port, timeout_s=120) as connection:
        hello = connection.hello
        assert (codes.SCANNER_NAMES[hello.scanner], hello.notices) == (scanner, 0)
        assert hello.scan_period_us == pytest.approx(period_us, rel=0.05)
        stalls = board.stalls()
        contacts_us = board.slap({6: 0, 1: 3000}, hold_us=150_000)
        hits = []
        while len(hits) < 2:
            hits += [report for report in connection.read() if isinstance(report, Hit)]
        assert {hit.pad for hit in hits} == {1, 6}
        for hit in hits:
            assert abs(hit.device_us - contacts_us[hit.pad]) <= hit.uncertainty_us
        assert board.stalls() == stalls


@pytest.mark.parametrize(
    ("chip", "wiring", "pins", "must_rewire"),
    [
        ("ESP32-S3", "charge", [2, 1], True),
        ("ESP32-S3", "balanced", [2, 1], False),
        ("ESP32-S3", "balanced", [1, 18], True),
        ("ESP32", "charge", [4, 16], True),
    ],
)
def test_a_board_from_the_days_of_charge_says_if_it_must_be_rewired(
    tmp_path, chip, wiring, pins, must_rewire
):
    board = FakeBoard(tmp_path, chip=chip, wiring=wiring)
    text = f'{{"format": 1, "scanner": "charge", "pins": {pins}, "hand_counts": [41, 38]}}'
    (board.folder / "slaptarget.json").write_text(text)
    with board, connect(board.port, timeout_s=120) as connection:
        notices = connection.hello.notices
    assert notices & ~codes.NOTICE_SELF_TEST_FAILED == codes.NOTICE_WIRED_FOR_CHARGE * must_rewire
    assert (board.folder / "slaptarget.json").read_text() == text
