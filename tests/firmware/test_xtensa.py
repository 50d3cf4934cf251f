"""The firmware's viper as the chip would run it: mpy-cross's Xtensa code, in 32 bits."""

from array import array
from types import SimpleNamespace

import pytest

from slap_firmware import settings
from slap_firmware.capture import Capture
from slap_firmware.detector.history import History
from slap_firmware.lights import MOST_LIGHTS, Lights
from slap_firmware.pins import S3_BALANCED
from slap_firmware.scanners import balanced_counts
from slap_protocol import messages
from slap_protocol.reports import Hit
from tests.support.xtensa.firmware import XtensaFirmware


def slap(monkeypatch, as_xtensa):
    with monkeypatch.context() as patches:
        firmware = XtensaFirmware(patches, has_centre=True)
        firmware.start()
        contact_us = firmware.clock.ns // 1000 + 20_000
        firmware.pads.add_hand(S3_BALANCED[9], contact_us, 80_000)
        while firmware.clock.ns // 1000 < contact_us + 50_000:
            firmware.machine.running = as_xtensa and firmware.clock.ns // 1000 > contact_us
            firmware.loop.step()
            firmware.serve_host()
    assert bool(firmware.machine.counted) == as_xtensa
    return firmware.reports


def test_the_xtensa_code_reports_what_cpython_does(monkeypatch):
    reports = slap(monkeypatch, as_xtensa=True)
    assert [report.pad for report in reports if isinstance(report, Hit)] == [9]
    assert reports == slap(monkeypatch, as_xtensa=False)


def test_a_pass_is_as_long_as_the_simulator_assumes(monkeypatch):
    """The board's own compiler keeps a third variable in a register, which saves 6 of 35 cycles."""
    firmware = XtensaFirmware(monkeypatch)
    scanner = firmware.open_scanner(settings.defaults(firmware.chip))
    machine = firmware.machine
    machine.running = True
    scanner.scan()
    sampling_ns = (machine.counted["_sample"] + machine.assumed["_sample"]) / 0.24
    expected_ns = balanced_counts.FALL_AFTER_NS + balanced_counts.WINDOW_NS
    assert sampling_ns * 29 / 35 == pytest.approx(expected_ns, rel=0.05)


def test_the_xtensa_code_draws_and_captures_what_cpython_does(monkeypatch):
    machine = XtensaFirmware(monkeypatch).machine
    results = []
    for as_xtensa in (False, True):
        machine.running = as_xtensa
        shown, payload = [], bytearray(60)
        lights = Lights(SimpleNamespace(write=shown.append), MOST_LIGHTS)
        lights.request(bytearray(range(200, 249)), 49, 0)
        lights.draw()
        history = History(16, array("H", range(32760, 32776)))
        history.record(array("H", range(500, 516)), 2**30 - 1, -1)
        capture = Capture(1, history)
        capture.request(messages.CAPTURE_NOW | messages.CAPTURE_DIFFERENCES, 0)
        capture.go_on()
        frames = [payload[: capture.pack(payload)] for _ in range(2)]
        results.append((shown, frames))
    assert {"Lights._stretch", "_Copy.pack_pads"} < set(machine.counted)
    assert results[0] == results[1]
