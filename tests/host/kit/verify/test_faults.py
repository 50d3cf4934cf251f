"""`verify` fails a virtual target for each fault that it claims to find, and for no other."""

import pytest

from slaptarget.kit.verify.faults import FAULTS
from slaptarget.kit.verify.results import CHECKS
from slaptarget.messages import LANGUAGES, words
from tests.support.kit import Verifier

CASES = [
    ("slow-scan", "idle", "scan_period worst_scan"),
    ("stalls", "idle", "worst_scan"),
    ("noisy-pads", "idle", "idle_noise"),
    ("noisy-pads", "battery", "battery_noise"),
    ("screen-supply", "battery", "battery_hum"),
    ("noisy-charger", "charger", "charger_noise"),
    ("noisy-charger", "piezo", "piezo_scatter"),
    ("old-wiring", "charger", "charger_hum"),
    ("sparks", "static", "static"),
    ("crosstalk", "crosstalk", "crosstalk"),
    ("loose-foam", "straddle", "straddle_gap straddle_calls"),
    ("loose-foam", "piezo", "piezo_offset"),
    ("no-piezo", "piezo", "piezo_offset piezo_scatter"),
    ("broken-centre", "pile", "centre_first centre_step centre_timed"),
    ("thick-film", "pile", "centre_first centre_timed"),
    ("dry-hands", "pile", "centre_step centre_timed"),
]


@pytest.mark.parametrize(("fault", "step", "checks"), CASES)
def test_a_fault_fails_its_checks_with_a_cure(fault, step, checks):
    builder = Verifier(FAULTS[fault], seats=(0, 1, 2) if fault == "dry-hands" else (0,))
    failures = [result for result in builder.run(step).values() if result.cure]
    assert {result.check for result in failures} == set(checks.split())
    assert not builder.verification.results().ok
    for result in failures:
        assert len({words(language).of(result.cure) for language in LANGUAGES}) == len(LANGUAGES)


def test_a_restart_loses_its_step_and_fails():
    builder = Verifier()
    builder.on_told = lambda line: line.startswith("If the computer") and builder.target.restart()
    results = builder.run("battery", "charger")
    assert (results["battery_hum"].verdict, results["charger_hum"].verdict) == ("skipped", "pass")
    assert (results["restarts"].value, results["restarts"].verdict) == (1, "fail")


def test_every_fault_and_every_check_is_shown_to_fail():
    assert {fault for fault, _, _ in CASES} == set(FAULTS)
    assert {check for *_, checks in CASES for check in checks.split()} == {*CHECKS} - {"restarts"}


def test_the_late_pad_is_named():
    results = Verifier(FAULTS["loose-foam"]).run("straddle")
    assert "seat 1's left pad" in results["straddle_gap"].cure
