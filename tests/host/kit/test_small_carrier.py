"""A virtual four-seat disc on a carrier, whose spare terminals are linked to ground."""

import pytest

from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.calibration.procedure import Calibration
from slaptarget.kit.doctor.check_pads import check_wiring
from slaptarget.kit.probe import Probe
from slaptarget.kit.verify.faults import SOUND
from slaptarget.kit.verify.procedure import Verification
from slaptarget.kit.verify.sitting import Sitting
from slaptarget.table.target_status import TargetStatus
from tests.support.kit import InProcessTarget, ScriptedBuilder

SPARE = tuple(range(8, 16))


def test_doctor_finds_no_fault():
    probe = Probe(InProcessTarget(SOUND.build()).damage("shorted", *SPARE))
    findings = check_wiring(probe.hello, probe.meters())
    assert {finding.code: finding.pads for finding in findings} == {"unbuilt": SPARE}


def test_calibrate_warns_of_nothing():
    probe = Probe(InProcessTarget(SOUND.build()).damage("shorted", *SPARE))
    view = Calibration(probe.hello, probe.meters()).view()
    assert [meter.state for meter in view.meters] == ["ok"] * 8 + ["unbuilt"] * 8
    assert [finding.level for finding in view.findings] == ["note"]


def test_the_lobby_has_four_sound_seats():
    probe = Probe(InProcessTarget(SOUND.build()).damage("shorted", *SPARE))
    status = TargetStatus()
    for report in (probe.hello, *probe.watch(lambda _, seconds: seconds > 0.5).beats):
        status.update(report)
    assert (status.seats, status.faulty_pads) == (4, [])


def test_verify_takes_no_spare_terminal_for_a_seat_or_for_crosstalk():
    target = InProcessTarget(SOUND.build()).damage("shorted", *SPARE)
    with pytest.raises(UserError, match="seat 5 is not wired"):
        Sitting(Probe(target), None, seats=[4])
    verification = Verification(Sitting(Probe(target), ScriptedBuilder(target), seats=[3]))
    verification.run(["crosstalk"])
    assert verification.results().ok


def test_without_the_links_verify_sends_the_builder_to_the_doctor():
    with pytest.raises(CheckFailed, match="slaptarget doctor"):
        Sitting(Probe(InProcessTarget(SOUND.build()).damage("open", *SPARE)), None)
