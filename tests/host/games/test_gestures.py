import pytest

from tests.support import announcements as said
from tests.support import events
from tests.support.games import MS, SECOND, cards, declic, times_up, words
from tests.support.table import Table


@pytest.fixture
def table():
    return Table(declic(3))


def read_and_slap(table, *pads):
    table.hold(0, for_us=2 * SECOND)
    for pad in pads:
        table.wait(10 * MS)
        table.hold(pad)
    table.wait(100 * MS)


def test_an_ordinary_reading_needs_only_the_pads(table):
    read_and_slap(table, 2, 5)
    table.hold(1)
    assert table.kinds == ["Read", "Open", "Hit", "Hit", "Truth"]
    assert (table.state.last.winner, table.state.last.payer) == (2, 1)


@pytest.mark.parametrize(("hold_us", "kinds"), [(599 * MS, []), (600 * MS, ["Read", "Open"])])
def test_read_is_a_hold_of_600_ms(table, hold_us, kinds):
    table.hold(1, for_us=hold_us)
    assert table.kinds == kinds


def test_the_winners_hand_left_down_starts_no_reading_unless_a_race_follows(table):
    read_and_slap(table, 2)
    table.press(5)
    table.wait(100 * MS)
    table.hold(1)
    table.wait(5 * SECOND)
    table.lift(5)
    table.wait(500 * MS)
    assert table.state.reading is None
    table.hold(1)
    table.hold(3)
    assert table.kinds[-4:] == ["Read", "Open", "Hit", "Hit"]


def test_the_screen_asks_for_clear_pads_but_not_for_ever(table):
    table.hold(0, for_us=SECOND)
    table.press(2, 5)
    table.tap(1)
    assert table.referee.gestures.waiting_for_clear_pads
    table.wait(6 * SECOND)
    assert not table.referee.gestures.waiting_for_clear_pads


@pytest.mark.parametrize("for_us", [30 * MS, 600 * MS, SECOND - 1])
def test_the_truth_is_one_pad_tapped_after_slapping_has_closed(table, for_us):
    read_and_slap(table, 2)
    table.hold(1)
    table.wait(3 * SECOND)
    table.hold(0, 1)
    table.wait(SECOND)
    assert "Truth" not in table.kinds
    table.hold(0, for_us=for_us)
    assert table.state.last.truth is False


def test_a_double_tap_does_not_answer_the_question_that_its_first_half_brings():
    table = Table(declic(3, cards=cards("each")))
    read_and_slap(table, 2, 5)
    table.tap(1)
    table.wait(200 * MS)
    table.hold(1)
    assert table.kinds.count("Reply") == 1


@pytest.mark.parametrize(("deck", "truth"), [((), False), (cards(True), True)])
def test_when_nobody_slaps_a_tap_goes_on_and_a_marked_card_keeps_its_truth(deck, truth):
    table = Table(declic(3, cards=deck))
    read_and_slap(table)
    table.wait(3 * SECOND)
    table.hold(0)
    table.wait(SECOND)
    assert (table.said[-2].nobody_slapped, table.said[-2].truth) == (True, truth)


def test_drumming_fingers_do_not_go_on(table):
    read_and_slap(table)
    table.wait(3 * SECOND)
    for _ in range(3):
        table.hold(0)
        table.wait(400 * MS)
    table.wait(5 * SECOND)
    assert table.state.last is None


def test_a_second_hold_reads_again_if_nobody_has_answered_the_first(table):
    read_and_slap(table)
    table.press(1)
    table.wait(2 * SECOND)
    table.hold(3, for_us=SECOND)
    table.lift(1)
    table.hold(5)
    table.tap(1)
    assert table.state.last.winner == 2


@pytest.mark.parametrize("answer", ["table", "each"])
def test_the_host_goes_on_from_an_unmarked_sentence_that_nobody_slaps(answer):
    table = Table(declic(3, cards=cards(answer), read_for=(0,)))
    table.wait(5 * SECOND)
    table.submit(events.Open(0))
    table.wait(9 * SECOND)
    assert (table.said[1].nobody_slapped, table.said[1].truth) == (True, None)


def test_the_host_does_not_read_while_a_sheet_is_open():
    table = Table(declic(3, cards=cards(True), read_for=(0,)))
    table.referee.is_deciding = True
    table.wait(60 * SECOND)
    table.referee.is_deciding = False
    table.wait(SECOND)
    assert table.kinds == []
    table.wait(SECOND)
    assert table.kinds == ["Read"]


def test_anyone_gives_the_truth_for_a_robot():
    table = Table(declic(3, cards=cards("table"), read_for=(0,), simulated_seats=(0,)))
    table.wait(5 * SECOND)
    table.submit(events.Open(0))
    table.tap(2, 5, 3)
    assert (table.state.last.winner, table.state.last.payer) == (2, 1)


def test_both_of_the_readers_pads_held_void_the_reading(table):
    read_and_slap(table, 2)
    table.hold(0, 1, for_us=SECOND)
    assert table.kinds[-1] == "Void"


def test_one_stray_hand_is_dropped_and_two_players_are_forgiven(table):
    table.hold(2)
    table.hold(3)
    table.wait(4 * SECOND)
    assert table.kinds == []
    table.hold(5)
    table.hold(3)
    assert [hand.seat for hand in table.state.reading.hands] == [2, 1]
    assert table.lines[1].t_us - table.lines[0].t_us == 100 * MS


def test_players_sit_where_they_claimed_and_empty_seats_are_dead():
    table = Table(declic(3, target_seats=(1, 4, 7)))
    table.press(0)
    table.hold(2, for_us=SECOND)
    table.hold(15)
    assert [(hand.seat, hand.side) for hand in table.state.reading.hands] == [(2, "right")]


@pytest.mark.parametrize("has_controller", [False, True])
def test_lots_are_drawn_after_5_s_unless_a_controller_can_pick(table, has_controller):
    table.referee.has_controller = has_controller
    read_and_slap(table)
    table.hold(3, 5)
    table.hold(1)
    table.wait(5 * SECOND - 1)
    assert table.state.awaiting_pick
    table.wait(1)
    assert bool(table.state.awaiting_pick) == has_controller


def test_the_host_reads_for_a_child_and_the_end_of_speech_opens():
    table = Table(declic(3, cards=cards(True), read_for=(0,)))
    table.wait(5 * SECOND)
    assert table.said == [said.Narration(table.state.sentence.text)]
    table.hold(0, for_us=SECOND)
    assert table.state.reading.held
    table.submit(events.Open(0))
    table.wait(9 * SECOND)
    assert table.said[1].nobody_slapped


def test_hands_that_land_just_after_a_verdict_start_no_race(table):
    read_and_slap(table, 2, 5)
    table.hold(1)
    table.wait(500 * MS)
    table.hold(0, 2)
    table.wait(5 * SECOND)
    assert table.kinds[-1] == "Truth"


def test_a_touch_of_the_readers_other_pad_is_not_the_last_word(table):
    table.press(0)
    table.wait(SECOND)
    table.hold(1)
    assert table.kinds == ["Read"]


def test_a_tap_is_no_truth_for_a_hand_that_lands_after_it(table):
    table.hold(0, 1, for_us=2 * SECOND)
    table.wait(700 * MS)
    table.hold(1)
    table.wait(100 * MS)
    table.hold(3)
    table.wait(5 * SECOND)
    assert table.kinds == []


@pytest.mark.parametrize("after_ms", [300, 900])
def test_a_race_is_void_if_a_hand_landed_just_before_the_readers_hold(table, after_ms):
    table.hold(3)
    table.press(0)
    table.wait(after_ms * MS)
    table.hold(2, for_us=SECOND)
    assert table.kinds == ["Read", "Void"]


def test_a_race_is_void_if_a_hand_was_dropped_under_the_same_hold(table):
    table.press(0, 1)
    table.tap(3)
    table.wait(4 * SECOND)
    table.lift(0, 1)
    table.hold(3, 5)
    assert table.kinds == ["Read", "Void"]


@pytest.mark.parametrize(("gap_ms", "kinds"), [(1500, ["Hit", "Hit"]), (1501, ["Read", "Void"])])
def test_an_unannounced_race_is_void_if_its_first_hand_may_be_a_stray(table, gap_ms, kinds):
    table.hold(3, for_us=gap_ms * MS)
    table.hold(5)
    assert table.kinds == kinds


def test_hands_that_rested_before_a_phone_began_the_reading_do_not_void_it(table):
    table.press(0, 1)
    table.wait(300 * MS)
    table.submit(events.Read(0))
    table.wait(2 * SECOND)
    assert table.kinds == ["Read"]


def test_a_winning_hand_that_lifts_with_the_verdict_is_no_last_word(table):
    read_and_slap(table, 2)
    table.press(5)
    table.tap(1)
    table.wait(300 * MS)
    table.lift(5)
    table.wait(SECOND)
    table.hold(0, 2)
    assert table.kinds[-3:] == ["Truth", "Hit", "Hit"]


def test_a_hold_asks_for_no_truths_when_everyone_slapped_with_both_hands(table):
    read_and_slap(table)
    table.hold(2, 3, 4, 5)
    table.press(0)
    table.wait(2 * SECOND)
    table.submit(events.Truth(0, answer=True))
    table.wait(SECOND)
    assert table.kinds[-2:] == ["Hit", "Truth"]


def test_times_up_starts_on_both_pads_of_any_one_seat():
    table = Table(times_up(12))
    table.hold(13, 14, for_us=SECOND)
    table.hold(14, 15, for_us=499 * MS)
    assert table.kinds == []
    table.hold(14, 15, for_us=500 * MS)
    assert table.kinds == ["Go"]


def test_times_up_slaps_within_700_ms_count_once():
    table = Table(times_up(words=words(30)))
    table.hold(0, 1, for_us=SECOND)
    table.hold(1, for_us=699 * MS)
    table.hold(5, for_us=MS)
    table.hold(8)
    assert table.kinds == ["Go", "Found", "Pass"]


def test_times_up_pads_are_dead_for_3_s_after_a_turn():
    table = Table(times_up())
    table.hold(0, 1, for_us=500 * MS)
    table.wait(40 * SECOND)
    table.hold(0, 1, for_us=3 * SECOND)
    assert table.kinds == ["Go"]
    table.hold(0, 1, for_us=500 * MS)
    assert table.kinds == ["Go", "Go"]


def test_a_refused_pass_is_said_aloud_and_not_journalled():
    table = Table(times_up(no_pass=True))
    table.hold(0, 1, for_us=SECOND)
    table.hold(0)
    assert (table.kinds, table.said[-1]) == (["Go"], said.Notice("no_pass"))
