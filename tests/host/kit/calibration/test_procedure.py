"""The state machine, fed scripted meters: what careless hands and a poor link can teach it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slap_firmware.detector import Detector
from slap_firmware.pins import S3_BALANCED
from slap_protocol import codes, requests
from slap_protocol.reports import Meter
from slaptarget.kit.calibration.lesson import hint
from slaptarget.kit.calibration.procedure import Calibration
from slaptarget.kit.pad_states import DEFAULT_HAND_COUNTS
from slaptarget.kit.probe import Probe
from slaptarget.virtual.orders import Build, Tap
from tests.support.kit import InProcessTarget
from tests.support.meters import hello, meter

HAND = 30


class ScriptedWires:
    """A calibration, and a board whose wires rise as the test says."""

    def __init__(self, pads=4, idle=2, begin=True, has_centre=False, **odd_wires):
        self.pads, self.idle = range(pads), idle
        self.odd = {int(name[4:]): fields for name, fields in odd_wires.items()}
        self.calibration = Calibration(
            hello(pad_count=pads, has_centre=has_centre), self.meters({})
        )
        self.sweep(times=6)
        if begin:
            self.act("begin")

    @property
    def view(self):
        return self.calibration.view()

    def act(self, action):
        self.calibration.act(action)
        self.sweep(self.rises)

    def meters(self, rises):
        return [meter(n, rises.get(n, self.idle), **self.odd.get(n, {})) for n in self.pads]

    def sweep(self, rises=None, times=1):
        self.rises = rises or {}
        for _ in range(times):
            self.calibration.on_sweep(self.meters(self.rises))

    def touch(self, rises, rest=6):
        self.sweep(rises, times=2)
        self.sweep(times=rest)

    def slap(self, *wires, signal=HAND):
        for wire in wires:
            self.touch({wire: signal})

    def wires(self):
        return [self.calibration.lesson.wires()[pad] for pad in self.view.learnt]

    def assert_saves(self, wires, hand_counts):
        pins = [S3_BALANCED[wire] for wire in wires]
        assert self.view.actions[0] == "save"
        assert self.calibration.lesson.settings() == list(zip(pins, hand_counts, strict=True))


def reviewed():
    board = ScriptedWires()
    board.slap(0, 1, 2, 3)
    return board


def test_a_sound_disc_takes_one_slap_a_pad():
    board = reviewed()
    assert (board.calibration.phase, board.view.asked, board.view.notes) == ("review", None, ())
    assert board.calibration.lesson.signals == dict.fromkeys(range(4), HAND)


@given(st.permutations(range(6)))
def test_any_wiring_is_learnt(wires):
    board = ScriptedWires(pads=6)
    for pad, wire in enumerate(wires):
        board.slap(*[wire] * (1 if wire == pad else 2))
    board.assert_saves(wires, [HAND] * 6)


def test_the_wrong_pad_slapped_once_teaches_nothing():
    board = ScriptedWires()
    board.slap(1)
    assert board.view.hint == hint("hint_swap", 0, 1)
    board.slap(0, 1)
    assert board.wires() == [0, 1]


def test_the_hint_about_another_meter_names_the_pad_and_never_calls_it_right():
    board = ScriptedWires()
    board.slap(1)
    assert "it must be seat 1's left pad" in board.view.hint
    assert "right" not in board.view.hint


@pytest.mark.parametrize(("coupling", "state"), [(0, "dead"), (12, "weak"), (50, "works")])
def test_the_centre_is_judged_while_a_hand_rests(coupling, state):
    board = ScriptedWires(begin=False, has_centre=True, wire1={"coupling": coupling})
    board.sweep({1: 50}, times=20)
    board.sweep(times=6)
    assert board.calibration.centre == state
    assert "centre" in board.view.notes[0]


def test_a_passing_slap_or_a_pad_being_learnt_says_nothing_of_the_centre():
    board = ScriptedWires(begin=False, has_centre=True)
    board.slap(0)
    board.act("begin")
    board.sweep({0: 50}, times=20)
    assert (board.calibration.centre, board.view.notes) == ("no_hand", ())
    assert ScriptedWires().calibration.centre is None


def test_a_quick_double_slap_on_the_wrong_pad_does_not_confirm_itself():
    board = ScriptedWires()
    board.touch({2: HAND}, rest=1)
    board.slap(2)
    assert board.wires() == []


def test_a_pad_slapped_again_is_not_taken_for_the_next():
    board = ScriptedWires()
    board.slap(0, 0, 0)
    assert (board.wires(), board.view.hint) == ([0], hint("hint_already_learnt", 0))


def test_two_pads_at_once_teach_nothing():
    board = ScriptedWires()
    for _ in range(2):
        board.touch({0: 40, 1: 60})
    assert (board.wires(), board.view.hint) == ([], hint("hint_two_pads", 1, 0))


@pytest.mark.parametrize("left_down", [0, 3])
def test_nothing_is_learnt_while_a_hand_is_left_down(left_down):
    board = ScriptedWires()
    board.slap(0)
    board.sweep({left_down: 60}, times=20)
    assert board.view.hint == hint("hint_lift", left_down)
    board.sweep({left_down: 60, 1: 40}, times=2)
    board.sweep({left_down: 60}, times=20)
    board.sweep(times=6)
    assert board.wires() == [0]
    board.slap(1)
    assert board.wires() == [0, 1]


@pytest.mark.parametrize(("action", "wire"), [("begin", 0), ("skip", 2)])
def test_a_hand_already_down_does_not_answer_the_next_question(action, wire):
    board = ScriptedWires()
    board.sweep({wire: HAND})
    board.act(action)
    board.slap(wire)
    assert (board.wires(), board.view.asked) == ([], wire)


def test_a_brush_does_not_make_a_pad_weak():
    board = ScriptedWires()
    board.slap(0, signal=9)
    board.slap(0)
    assert (board.calibration.lesson.signals, board.view.notes) == ({0: HAND}, ())


def test_a_dead_pads_faint_echo_on_its_neighbour_is_not_a_swap():
    board = ScriptedWires()
    board.slap(1, 1, 1, signal=8)
    assert board.wires() == []


def test_noisy_pads_are_not_taken_for_hands():
    board = ScriptedWires(idle=7)
    board.sweep({0: 9}, times=3)
    board.sweep(times=6)
    assert board.view.hint == ""
    board.slap(0)
    assert board.wires() == [0]


@pytest.mark.parametrize(("signal", "stored"), [(14, 14), (7, 10)])
def test_a_weak_pad_is_made_sensitive_but_kept_above_its_noise(signal, stored):
    board = ScriptedWires()
    board.slap(0, 1, 2)
    board.slap(3, 3, signal=signal)
    assert board.view.notes == (hint("finding_weak", 3),)
    board.assert_saves(range(4), [HAND, HAND, HAND, stored])


def test_an_adults_hand_does_not_lock_out_a_childs():
    board = ScriptedWires()
    for wire, signal in enumerate([99, 99, 120, 66]):
        board.slap(wire, signal=signal)
    board.assert_saves(range(4), [33, 33, 33, 22])


def test_the_default_hand_is_the_detectors():
    detector = Detector(2, hand_counts=[0, DEFAULT_HAND_COUNTS])
    for scan in range(400):
        detector.feed(memoryview(bytearray(b"\x40\x00" * 2)).cast("H"), scan * 1000)
    assert detector.threshold(0) == detector.threshold(1) == 18


def test_crosstalk_is_reported_only_if_it_repeats():
    board = ScriptedWires()
    board.touch({0: 60, 2: 20})
    board.touch({0: 60, 2: 20})
    board.touch({1: 60, 3: 20})  # a stray finger
    board.touch({1: 60, 3: 4})
    assert board.view.notes == (hint("finding_crosstalk", 0, 2, percent=30),)


def test_a_skipped_seat_keeps_its_settings():
    board = ScriptedWires(wire2={"hand_counts": 12})
    board.slap(0, 1)
    board.act("skip")
    board.assert_saves(range(4), [HAND, HAND, 12, 0])


def test_a_skipped_pad_whose_wire_was_taken_gets_the_one_left_over():
    board = ScriptedWires()
    board.slap(3, 3, 1)
    board.act("skip")
    board.assert_saves([3, 1, 2, 0], [HAND, HAND, 0, 0])


def test_seats_that_are_not_wired_are_neither_asked_for_nor_warned_of():
    bare = {"health": codes.PAD_SHORTED, "peak": 400}
    board = ScriptedWires(wire2=bare, wire3=bare)
    board.slap(0, 1)
    assert (board.calibration.phase, board.view.findings) == ("review", ())


def test_skipping_a_broken_left_pad_still_asks_for_the_right():
    board = ScriptedWires(wire0={"baseline": 30})
    assert [(each.code, each.pads) for each in board.view.findings] == [("low", (0,))]
    board.act("skip")
    assert board.view.asked == 1


def test_nothing_is_stored_before_the_review_or_with_nothing_learnt():
    board = ScriptedWires(begin=False)
    for action in ("save", "skip", "begin", "save", "skip", "skip", "save"):
        board.act(action)
    assert (board.calibration.phase, board.calibration.tried_to_save) == ("nothing", False)


def test_again_starts_over():
    board = reviewed()
    board.act("again")
    assert (board.view.asked, board.view.learnt) == (0, ())


@pytest.fixture
def target(tmp_path):
    return InProcessTarget(Build(every_scan=True), settings_path=str(tmp_path / "settings.json"))


def calibrate_one_pad(target, on_view=lambda calibration: None):
    """Until it is saved, has failed, or `on_view` gives an answer. It gives up after 40 views."""
    probe, ages = Probe(target), iter(range(40))
    calibration = Calibration(probe.hello, probe.meters())

    def ask(view):
        if (age := next(ages, None)) is None or calibration.phase == "failed":
            return "quit"
        if age == 3:
            target.order(Tap((0,)))
        return on_view(calibration) or (None if view.asked == 0 else (*view.actions, None)[0])

    calibration.run(probe, ask, None)
    return calibration


def meddle_with_stores(target, meddle):
    send, length = target.send, len(requests.store_pads(0, [(1, 0)] * 4))  # no other is so long
    target.send = lambda frames: (meddle if len(frames) > length else send)(frames)


def test_saved_means_read_back_from_the_restarted_board(target, tmp_path):
    assert calibrate_one_pad(target).phase == "saved"
    assert json.loads((tmp_path / "settings.json").read_text())["hand_counts"][0] > 0


def test_a_board_that_restarts_with_its_old_settings_has_not_saved(target):
    meddle_with_stores(target, lambda frames: target.restart())
    calibration = calibrate_one_pad(target)
    assert (calibration.phase, calibration.view().actions) == ("failed", ("save",))


def test_a_lost_request_is_repeated_and_then_given_up(target):
    lost = []
    meddle_with_stores(target, lost.append)
    assert calibrate_one_pad(target).phase == "failed"
    assert len(lost) > 2


def test_a_touch_that_lost_a_meter_is_not_believed(target):
    read, lost = target.read, []

    def is_lost(report):
        is_up = isinstance(report, Meter) and report.peak - report.baseline > HAND
        return is_up and not lost and not lost.append(report)

    target.read = lambda: [report for report in read() if not is_lost(report)]
    calibration = calibrate_one_pad(target)
    assert (len(lost), calibration.view().asked) == (1, 0)


def test_a_restart_half_way_forgets_what_was_learnt(target):
    def restart_once_it_has_learnt(calibration):
        if calibration.view().learnt:
            target.restart()
        return "quit" if "restarted" in calibration.view().hint else None

    calibration = calibrate_one_pad(target, restart_once_it_has_learnt)
    assert (calibration.phase, calibration.view().learnt) == ("meters", ())
