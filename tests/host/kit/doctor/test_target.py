"""How `doctor` judges a running target, from scripted meters and on the virtual target."""

import pytest

from slap_firmware.pins import S3_RAIL
from slap_firmware.scanners.balanced_counts import RAIL_OHMS, SERIES_OHMS
from slap_protocol import codes
from slap_protocol.reports import Heartbeat, Hit
from slaptarget.kit.doctor import diagnosis
from slaptarget.kit.doctor.check_firmware import check_firmware
from slaptarget.kit.doctor.check_pads import check_stillness, check_wiring, is_conclusive
from slaptarget.kit.probe import Watch
from slaptarget.kit.verify.faults import FAULTS, SOUND, Stage
from tests.support.kit import InProcessTarget, ScriptedBuilder
from tests.support.meters import hello, meter

SHORTED = {"health": codes.PAD_SHORTED, "baseline": 0}
SMALL_KIT = {"chip": codes.CHIP_ESP32, "scanner": codes.SCANNER_TOUCH, "pad_count": 8}


def sweep(odd_pads, pad_count=16):
    return [meter(pad, **odd_pads.get(pad, {})) for pad in range(pad_count)]


def findings(odd_pads=None, hits=(), pads_down=0, **hello_fields):
    board = hello(**{"scanner": codes.SCANNER_BALANCED} | hello_fields)
    meters, period_us = sweep(odd_pads or {}, board.pad_count), board.scan_period_us
    seen = Watch(board, [meters] * 3, [Heartbeat(0, period_us, pads_down, ())], hits)
    return [*check_firmware(board, period_us), *check_wiring(board, meters), *check_stillness(seen)]


def found(*arguments, **options):
    return {finding.code: finding.pads for finding in findings(*arguments, **options)}


@pytest.fixture
def examine(monkeypatch):
    """The codes that the whole doctor finds on a virtual target, which `spoil` may change."""
    monkeypatch.setattr("slaptarget.kit.doctor.check_hands._HAND_COMES_US", 500_000)
    monkeypatch.setattr("slaptarget.kit.doctor.check_hands._HAND_STAYS_S", 1.2)
    monkeypatch.setattr("slaptarget.kit.doctor.check_hands._OTHER_HAND_COMES_S", 1)
    monkeypatch.setattr("slaptarget.kit.doctor.check_pads._FEWEST_SWEEPS", 3)

    def run(stage=SOUND, with_hands=True, spoil=lambda builder: None):
        builder = ScriptedBuilder(InProcessTarget(stage.build()))
        spoil(builder)
        monkeypatch.setattr(diagnosis, "connect", lambda *_, **__: builder.target)
        doctor = diagnosis.Doctor(builder, 0.5, with_hands)
        return [finding.code for finding in doctor.diagnose("in-process").findings]

    return run


def test_a_sound_kit_has_no_findings():
    assert found() == found(**SMALL_KIT) == {}


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        (SHORTED, "shorted"),
        ({"health": codes.PAD_OPEN}, "open"),
        ({"health": codes.PAD_FROZEN}, "frozen"),
        ({"baseline": 22}, "low"),
        ({"baseline": 29}, "low"),
        ({"baseline": 130}, "high"),
        ({"rise": 15}, "thin_margin"),
        ({"threshold": 28}, "thin_margin"),
    ],
)
def test_one_odd_pad(fields, code):
    assert found({5: fields}) == {code: (5,)}


def test_long_wires_on_every_pad():
    assert found({pad: {"baseline": 170} for pad in range(16)}) == {"high": tuple(range(16))}


@pytest.mark.parametrize("built", [1, 4, 6])
@pytest.mark.parametrize(("kit", "bare"), [({}, SHORTED), (SMALL_KIT, {"baseline": 20})])
def test_pads_that_are_not_built_yet_are_no_fault(kit, bare, built):
    codes_found = found(dict.fromkeys(range(built, 16), bare), **kit)
    assert codes_found.keys() <= {"unbuilt"}
    assert all(pads[0] == built for pads in codes_found.values())


def test_a_short_in_the_last_built_seat_is_still_a_fault():
    faults = found(dict.fromkeys(range(7, 16), SHORTED))
    assert faults == {"shorted": (7,), "unbuilt": tuple(range(8, 16))}


def test_a_rail_without_power_is_one_fault():
    assert found(dict.fromkeys(range(16), SHORTED)) == {"no_pad_charges": ()}
    assert found(notices=codes.NOTICE_SELF_TEST_FAILED) == {"no_pad_charges": ()}


def test_the_spread_of_a_balanced_boards_pins_is_no_fault():
    assert found({2: {"baseline": 33}, 5: {"baseline": 124}}) == {}
    odd = {2: {"baseline": 28}, 5: {"baseline": 135}}
    assert found(odd) == {"low": (2,), "high": (5,)}


def test_a_board_wired_for_charge_is_told_what_to_rewire_and_nothing_else():
    notices = codes.NOTICE_WIRED_FOR_CHARGE | codes.NOTICE_SELF_TEST_FAILED
    (finding,) = findings(dict.fromkeys(range(16), SHORTED), notices=notices)
    assert (finding.code, finding.level) == ("wired_for_charge", "failure")
    for ohms in (RAIL_OHMS, SERIES_OHMS):
        assert f"with a {ohms // 1000} kΩ" in finding.cure
    assert f"from 3V3 to pin {S3_RAIL}" in finding.cure


def test_settings_that_name_the_charge_scanner_are_a_warning():
    (finding,) = findings(notices=codes.NOTICE_WIRED_FOR_CHARGE, **SMALL_KIT)
    assert (finding.code, finding.level) == ("set_for_charge", "warning")


def test_a_touch_kit_is_not_told_about_resistors():
    for fault in (SHORTED, {"health": codes.PAD_OPEN}):
        assert "resistor" in findings({1: fault})[0].cure
        assert "resistor" not in findings({1: fault}, **SMALL_KIT)[0].cure


def test_the_centre_is_judged_under_a_hand(examine):
    assert examine(FAULTS["broken-centre"]) == ["centre_dead"]
    assert examine(FAULTS["thick-film"]) == ["centre_weak"]


def test_noise_that_comes_only_with_a_hand_is_not_taken_for_hum(examine):
    assert "hum" in examine(FAULTS["old-wiring"])
    assert examine(Stage({"room": "switching", "centre": False})) == ["noisy_under_hands"]


def test_a_centre_that_nobody_tried_is_not_called_sound(examine):
    def keep_away(builder):
        builder.move = lambda *orders: None

    assert examine(with_hands=False) == ["centre_unchecked"]
    assert examine(spoil=keep_away) == ["no_hand", "centre_unchecked"]


def test_a_board_that_restarts_and_one_that_is_deaf(examine):
    def restart(builder):
        builder.on_told = lambda line: "one hand" in line and builder.target.restart()

    def deafen(builder):
        builder.target.send = lambda frames: None

    assert examine(spoil=restart) == ["restarting"]
    assert examine(FAULTS["slow-scan"], spoil=deafen) == ["no_meters", "slow_scan"]


def test_a_slap_that_was_waiting_on_the_board_is_no_ghost(examine):
    def slap_first(builder):
        builder.target._reports.append(Hit(2, 0, 0))

    assert "ghost" not in examine(with_hands=False, spoil=slap_first)


def test_a_failed_touch_self_test_and_a_chosen_slow_scanner():
    slow = SMALL_KIT | {"scanner": codes.SCANNER_STOCK, "scan_period_us": 31_000}
    assert found(notices=codes.NOTICE_SELF_TEST_FAILED, **slow) == {"touch_self_test": ()}
    assert found(**slow) == {"slow_scan": ()}


def test_a_slap_a_hand_and_another_version():
    assert found(hits=[Hit(9, 0, 0)]) == {"ghost": (9,)}
    assert found({4: {"rise": 50}}, pads_down=1 << 4) == {"held": (4,)}
    assert found(firmware=(0, 0, 1)) == {"other_firmware": ()}


def test_the_watch_goes_on_while_a_pad_may_be_frozen():
    still = {"count": 67, "peak": 67}
    assert is_conclusive([sweep({})] * 10)
    assert not is_conclusive([sweep({3: still})] * 10)
    assert is_conclusive([sweep({3: still | {"health": codes.PAD_FROZEN}})] * 10)
