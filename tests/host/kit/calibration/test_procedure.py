"""The state machine, fed scripted meters: what careless hands and a poor link can teach it."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slap_firmware.detector import Detector
from slap_firmware.pins import S3_BALANCED
from slap_protocol import codes, requests
from slap_protocol.reports import Stored
from slaptarget.kit.calibration import wording
from slaptarget.kit.calibration.procedure import Calibration
from slaptarget.kit.calibration.view import Hint, LearntPad, PadWarning
from slaptarget.kit.pad_states import DEFAULT_HAND_COUNTS
from tests.support.meters import hello, meter

HAND = 30
SECOND_NS = 10**9


class ScriptedWires:
    """A calibration, and a board whose wires rise as the test says."""

    def __init__(self, pads=4, idle=2, begin=True, has_centre=False, **odd_wires):
        self.sent = []
        self.pads = [(pin, 0) for pin in S3_BALANCED[:pads]]
        self.idle = idle
        self.odd = {int(name[4:]): fields for name, fields in odd_wires.items()}
        self.calibration = Calibration(
            hello(pad_count=pads, has_centre=has_centre), self.sent.append
        )
        self.act = self.calibration.act
        self.sweep(times=6)
        if begin:
            self.act("begin")

    @property
    def view(self):
        return self.calibration.view()

    def sweep(self, rises=None, times=1, lose=None):
        for _ in range(times):
            for wire, (pin, hand_counts) in enumerate(self.pads):
                rise = (rises or {}).get(wire, self.idle)
                fields = {"pin": pin, "hand_counts": hand_counts} | self.odd.get(wire, {})
                if wire != lose:
                    self.calibration.on_report(meter(wire, rise, **fields))

    def touch(self, rises, rest=6):
        self.sweep(rises, times=2)
        self.sweep(times=rest)

    def slap(self, *wires, signal=HAND):
        for wire in wires:
            self.touch({wire: signal})

    def wires(self):
        return [learnt.wire for learnt in self.view.learnt]

    def stores(self):
        return [frame for frame in self.sent if frame != requests.read_meters()]

    def assert_saves(self, wires, hand_counts):
        self.act("save")
        self.calibration.tick(0)
        pads = [
            (S3_BALANCED[wire], counts) for wire, counts in zip(wires, hand_counts, strict=True)
        ]
        assert self.stores() == [requests.store_pads(1, pads)]
        return pads

    def restart(self, pads=None):
        self.pads = pads or self.pads
        self.calibration.on_report(hello(boot_id=2, pad_count=len(self.pads)))
        self.sweep()


def reviewed():
    board = ScriptedWires()
    board.slap(0, 1, 2, 3)
    return board


def test_a_sound_disc_takes_one_slap_a_pad():
    board = reviewed()
    assert (board.view.phase, board.view.asked, board.view.warnings) == ("review", None, ())
    assert board.view.learnt == tuple(LearntPad(pad, pad, HAND) for pad in range(4))
    assert msgspec.json.decode(msgspec.json.encode(board.view))["meters"][3]["level"] == 2


@given(st.permutations(range(6)))
def test_any_wiring_is_learnt(wires):
    board = ScriptedWires(pads=6)
    for pad, wire in enumerate(wires):
        board.slap(*[wire] * (1 if wire == pad else 2))
    board.assert_saves(wires, [HAND] * 6)


def test_the_wrong_pad_slapped_once_teaches_nothing():
    board = ScriptedWires()
    board.slap(1)
    assert board.view.hint == Hint("again", 0, 1)
    board.slap(0, 1)
    assert board.wires() == [0, 1]


def test_the_hint_about_another_meter_names_the_pad_and_never_calls_it_right():
    board = ScriptedWires()
    board.slap(1)
    assert "it must be seat 1's left pad" in wording.hint(board.view)
    assert "right" not in wording.hint(board.view)


@pytest.mark.parametrize(("coupling", "state"), [(0, "dead"), (12, "weak"), (50, "works")])
def test_the_centre_is_judged_while_a_hand_rests(coupling, state):
    board = ScriptedWires(begin=False, has_centre=True, wire1={"coupling": coupling})
    board.sweep({1: 50}, times=20)
    board.sweep(times=6)
    assert board.view.centre == state
    assert "centre" in wording.notes(board.view)[0]


def test_a_passing_slap_or_a_pad_being_learnt_says_nothing_of_the_centre():
    board = ScriptedWires(begin=False, has_centre=True)
    board.slap(0)
    board.act("begin")
    board.sweep({0: 50}, times=20)
    assert (board.view.centre, wording.notes(board.view)) == ("no_hand", [])
    assert ScriptedWires().view.centre is None


def test_a_quick_double_slap_on_the_wrong_pad_does_not_confirm_itself():
    board = ScriptedWires()
    board.touch({2: HAND}, rest=1)
    board.slap(2)
    assert board.wires() == []


def test_a_pad_slapped_again_is_not_taken_for_the_next():
    board = ScriptedWires()
    board.slap(0, 0, 0)
    assert (board.wires(), board.view.hint) == ([0], Hint("already_learnt", 0))


def test_two_pads_at_once_teach_nothing():
    board = ScriptedWires()
    for _ in range(2):
        board.touch({0: 40, 1: 60})
    assert (board.wires(), board.view.hint) == ([], Hint("two_pads", 1, 0))


@pytest.mark.parametrize("left_down", [0, 3])
def test_nothing_is_learnt_while_a_hand_is_left_down(left_down):
    board = ScriptedWires()
    board.slap(0)
    board.sweep({left_down: 60}, times=20)
    assert board.view.hint == Hint("lift", left_down)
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
    assert (board.view.learnt, board.view.warnings) == ((LearntPad(0, 0, HAND),), ())


def test_a_dead_pads_faint_echo_on_its_neighbour_is_not_a_swap():
    board = ScriptedWires()
    board.slap(1, 1, 1, signal=8)
    assert board.wires() == []


def test_a_touch_that_lost_a_meter_is_not_believed():
    board = ScriptedWires()
    board.sweep({0: HAND})
    board.sweep({0: HAND, 1: 90}, lose=1)
    board.sweep(times=6)
    assert board.wires() == []


def test_noisy_pads_are_not_taken_for_hands():
    board = ScriptedWires(idle=7)
    board.sweep({0: 9}, times=3)
    board.sweep(times=6)
    assert board.view.hint is None
    board.slap(0)
    assert board.wires() == [0]


@pytest.mark.parametrize(("signal", "stored"), [(14, 14), (7, 10)])
def test_a_weak_pad_is_made_sensitive_but_kept_above_its_noise(signal, stored):
    board = ScriptedWires()
    board.slap(0, 1, 2)
    board.slap(3, 3, signal=signal)
    assert board.view.warnings == (PadWarning("weak", 3),)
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
    assert board.view.warnings == (PadWarning("crosstalk", 0, 2, 30),)


def test_a_skipped_seat_keeps_its_settings():
    board = ScriptedWires(wire2={"hand_counts": 12})
    board.slap(0, 1)
    board.act("skip")
    assert board.view.skipped == (2, 3)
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
    assert (board.view.phase, board.view.skipped, board.view.warnings) == ("review", (2, 3), ())


def test_skipping_a_broken_left_pad_still_asks_for_the_right():
    board = ScriptedWires(wire0={"baseline": 30})
    assert board.view.warnings == (PadWarning("low", 0),)
    board.act("skip")
    assert board.view.asked == 1


def test_nothing_is_stored_before_save_or_with_nothing_learnt():
    board = ScriptedWires(begin=False)
    for action in ("save", "skip", "begin", "save", "skip", "skip", "save"):
        board.act(action)
        board.calibration.tick(0)
    assert (board.view.phase, board.stores()) == ("review", [])


def test_begin_starts_over_and_may_come_before_the_first_meter():
    board = reviewed()
    board.act("begin")
    assert (board.view.asked, board.view.learnt) == (0, ())
    early = Calibration(hello(pad_count=1), print)
    early.act("begin")
    early.on_report(meter(0))
    assert early.view().asked == 0


def test_saved_means_read_back_from_the_restarted_board():
    board = reviewed()
    pads = board.assert_saves(range(4), [HAND] * 4)
    board.act("begin")
    board.sweep()
    assert board.view.phase == "saving"
    board.restart(pads)  # its Stored was lost
    assert board.view.phase == "saved"


def test_a_board_that_restarts_with_its_old_settings_can_be_asked_again():
    board = reviewed()
    pads = board.assert_saves(range(4), [HAND] * 4)
    board.restart()
    assert board.view.phase == "failed"
    board.act("save")
    board.calibration.tick(1)
    assert board.stores()[-1] == requests.store_pads(2, pads)


def test_a_lost_request_is_repeated_and_then_given_up():
    board = reviewed()
    board.act("save")
    for tenth in range(200):
        board.calibration.tick(tenth * SECOND_NS // 10)
    assert (len(board.stores()), board.view.phase) == (10, "failed")


def test_a_refusal_is_a_failure():
    board = reviewed()
    board.act("save")
    board.calibration.on_report(Stored(False))
    assert board.view.phase == "failed"


def test_a_restart_half_way_forgets_what_was_learnt():
    board = ScriptedWires()
    board.slap(0)
    board.restart()
    assert (board.view.phase, board.view.hint, board.wires()) == ("meters", Hint("restarted"), [])
