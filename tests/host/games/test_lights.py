from slaptarget.games.interface import AMBER, BLUE, DARK, DIM, GREEN, RED, WHITE
from tests.support.evening import Evening
from tests.support.games import SECOND


def test_the_lights_show_the_reader_the_hands_and_the_verdict_but_no_answer(tmp_path):
    shown = []
    for pad in (2, 3):
        evening = Evening(tmp_path / str(pad), first="Ana")
        evening.step("start")
        evening.wait(2 * SECOND)
        evening.hold(0, for_us=SECOND)
        evening.hold(pad)
        shown.append(evening.view.lights)
    assert shown == [(BLUE, WHITE, DIM, *[DARK] * 5)] * 2
    evening.hold(4)
    evening.decide("truth", answer=True)
    assert evening.view.lights[:3] == (DIM, GREEN, RED)


def test_in_a_pile_a_seat_lights_up_when_both_hands_rest(tmp_path):
    evening = Evening(tmp_path, first="Ana", style="pile")
    evening.step("start")
    evening.wait(SECOND)
    evening.press(2, 3, 4)
    assert evening.view.lights[:3] == (BLUE, DIM, DARK)


def test_the_sand_runs_out_round_the_disc(tmp_path):
    evening = Evening(tmp_path, names="ABCD", game="times_up")
    evening.step("start")
    evening.decide("go")
    evening.wait(20 * SECOND)
    assert evening.view.lights == (AMBER,) * 8 + (DARK,) * 8
    evening.wait(15 * SECOND)
    assert evening.view.lights == (RED,) * 2 + (DARK,) * 14
