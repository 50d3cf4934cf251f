import json
import zipfile

import pytest
from click.testing import CliRunner

from slaptarget.cli import cli
from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.builder import CLOSED
from slaptarget.kit.probe import Probe
from slaptarget.kit.verify import steps
from slaptarget.kit.verify.bundle import pack_bundle
from slaptarget.kit.verify.faults import FAULTS
from slaptarget.kit.verify.results import CHECKS
from slaptarget.kit.verify.sitting import Sitting
from slaptarget.kit.verify.steps import STEPS
from slaptarget.messages import LANGUAGES, words
from slaptarget.virtual.orders import Lift, Rest
from tests.support.kit import Verifier


@pytest.fixture(scope="module")
def sound():
    builder = Verifier()
    with pytest.MonkeyPatch.context() as patches:  # `make bench` takes every slap, at every seat
        for count in ("_STATIC_SLAPS", "_STRADDLES_A_SEAT", "_PIEZO_SLAPS"):
            patches.setattr(steps, count, 2)
        builder.run(*STEPS)
    return builder.verification.results()


def test_a_sound_target_passes_every_check(sound):
    assert (sound.ok, sound.finished, sound.virtual) == (True, True, True)
    assert [(r.check, r.verdict) for r in sound.results] == [(check, "pass") for check in CHECKS]


def test_each_result_has_a_simulated_figure_that_passes(sound):
    for result in sound.results:
        margin = result.limit - result.simulated
        assert margin <= 0 if result.at_least else margin >= 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_report_fits_a_terminal_and_says_that_it_is_simulated(sound, language, capsys):
    sound.report().show(words(language))
    lines = capsys.readouterr().out.splitlines()
    assert words(language).say("verify.is_virtual") in lines
    assert sum(line.rstrip().endswith(" ok") for line in lines) == len(CHECKS)


@pytest.mark.parametrize("key", ["s", CLOSED])
def test_a_step_that_needs_enter_can_be_skipped(key):
    builder = Verifier()
    builder.key = lambda: key
    assert builder.run("piezo")["piezo_offset"].verdict == "skipped"
    assert builder.verification.results().ok


def test_a_target_with_no_centre_skips_the_pile():
    assert Verifier(FAULTS["old-wiring"]).run("pile")["centre_first"].verdict == "skipped"


def test_a_pile_ends_when_nobody_is_left():
    builder = Verifier(seats=(0, 1))
    builder.key = lambda: "s" if "nobody left" in builder.told[-1] else None
    results = builder.run("pile")
    assert (results["centre_step"].hand, results["centre_timed"].value) == (1, 100)


def test_a_hand_that_never_comes_fails():
    builder = Verifier()
    builder.target.order = lambda order: None
    result = builder.run("crosstalk")["crosstalk"]
    assert (result.verdict, result.pad) == ("not_felt", 0)
    assert not builder.verification.results().ok


def test_a_hand_that_is_lifted_too_soon_is_asked_for_again():
    builder = Verifier()
    order = builder.target.order

    def brief(each):
        order(each)
        if isinstance(each, Rest):
            order(Lift(each.pads, builder.sitting.probe.beat.device_us + 400_000))

    builder.target.order = brief
    builder.on_told = lambda line: "too soon" in line and order(Rest((0,)))
    assert builder.run("charger")["charger_noise"].verdict == "pass"
    assert sum("too soon" in line for line in builder.told) == 1


def test_a_faulty_pad_is_for_the_doctor_and_an_unbuilt_seat_is_refused():
    target = Verifier().target.damage("shorted", 0, 14, 15)
    with pytest.raises(CheckFailed, match="slaptarget doctor"):
        Sitting(Probe(target), None)
    with pytest.raises(UserError, match="seat 8 is not wired"):
        Sitting(Probe(target), None, seats=[7])


def test_bench_run_checks_a_bundle_against_its_piezo(tmp_path, monkeypatch):
    monkeypatch.setattr(steps, "_PIEZO_SLAPS", 2)
    builder = Verifier(keeps_captures=True)
    builder.run("piezo", "pile")
    bundle = tmp_path / "report.zip"
    bundle.write_bytes(pack_bundle(builder.verification.results(), builder.sitting.captures))
    done = CliRunner().invoke(cli, ["bench", "run", str(bundle), "--json"])
    cases = {case["name"]: case for case in map(json.loads, done.stdout.splitlines())}
    assert {name: case["status"] for name, case in cases.items()} == {
        "captures/idle.csv": "unchecked",
        "captures/piezo-01.csv": "passed",
        "captures/piezo-02.csv": "passed",
        "captures/pile-hand1.csv": "unchecked",
    }
    assert cases["captures/pile-hand1.csv"]["checked"].startswith("1 hit")
    with zipfile.ZipFile(bundle) as archive:
        assert json.loads(archive.read("versions.json"))["scanner"] == "balanced"
        assert json.loads(archive.read("results.json"))["ok"]
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
