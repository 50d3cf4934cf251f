"""A verdict uses every hand and only fair ones, and a sentence is scored once, if it was read."""

from itertools import product

import pytest
from msgspec.structs import replace

from slap_protocol.reports import Heartbeat, Hit
from slaptarget.games.declic.seen_sentences import SeenSentences
from slaptarget.views.lobby import TargetView
from slaptarget.views.public import match_view
from tests.support import announcements as said
from tests.support import events
from tests.support.games import MS, SECOND, Game, cards, declic, left, right, times_up, words
from tests.support.table import Table


def shown(table):
    return match_view(table.match, table.referee.clock.t_us, "", "en", TargetView("lost")).game


def truth_during_a_stall(table, heartbeats):
    """The link holds its bytes for 1.8 s. Hands land at 1.2 s, and the phone answers at 1.65 s."""
    dropped, start_us = [], table.device_us
    truth = events.Truth(0, answer=True)
    table.referee.submit(truth, table.referee.step, table.host_ns + 1650 * 10**6, dropped.append)
    table.host_ns += 1800 * 10**6
    held = [Hit(5, start_us + 1200 * MS, 100), Hit(3, start_us + 1230 * MS, 100)]
    held += [Heartbeat(start_us + ms * MS, 250, 0, ()) for ms in heartbeats]
    for report in sorted(held, key=lambda report: report.device_us):
        table.send(report)
    return dropped


def test_a_truth_waits_for_hands_that_a_stalled_link_is_holding():
    table = Table(declic(3))
    table.hold(0, for_us=SECOND)
    assert truth_during_a_stall(table, range(50, 1801, 50)) == []
    assert table.state.last.winner == 2
    assert table.kinds == ["Read", "Open", "Hit", "Hit", "Truth"]


def test_a_link_that_stays_late_does_not_put_the_phone_back_in_time():
    table = Table(declic(3))
    table.hold(0, for_us=SECOND)
    table.host_ns += 900 * 10**6
    table.wait(100 * MS)
    table.submit(events.Truth(0, answer=True))
    table.wait(500 * MS)
    table.hold(3, for_us=SECOND)
    assert table.state.last.winner == 1


@pytest.mark.parametrize("was_read", [True, False])
def test_a_truth_is_not_judged_on_hands_that_were_lost(was_read):
    table = Table(declic(3))
    if was_read:
        table.hold(0, for_us=SECOND)
    dropped = truth_during_a_stall(table, [1800])
    assert (table.state.last, [rejection.code for rejection in dropped]) == (None, ["stale"])


def test_a_hand_that_comes_after_an_undone_truth_cannot_win():
    game = Game(declic(3))
    game.play(left(1, SECOND), events.Truth(1100 * MS, answer=True), events.Undo(1200 * MS))
    state = game.then(right(2, 1300 * MS), events.Truth(2 * SECOND, answer=True))
    assert (state.last.winner, state.last.payer) == (None, 1)


def test_nor_can_the_first_hand_of_a_reading_that_nobody_had_answered():
    game = Game(declic(3))
    game.play(events.Open(0), events.Truth(SECOND, answer=True), events.Undo(SECOND))
    assert game.then(right(2, 2 * SECOND)).reading.hands == ()


CORRECTIONS = [events.CorrectWinner(0, seat) for seat in (None, 1, 2, 3)]


@pytest.mark.parametrize("last", [*CORRECTIONS, events.CorrectTruth(0, answer=False)])
def test_any_chain_of_corrections_equals_its_last(last):
    def corrected(*chain):
        game = Game(declic(4))
        game.sentence(right(1, 4 * SECOND), left(2, 4100 * MS), right(3, 4200 * MS))
        return game.play(*chain)

    for chain in product(CORRECTIONS, repeat=2):
        assert corrected(*chain, last) == corrected(last)
    assert corrected(CORRECTIONS[2], CORRECTIONS[1]) == corrected()


def slap(table, *pads):
    table.hold(0, for_us=SECOND)
    for pad in pads:
        table.hold(pad)
    table.wait(3 * SECOND)


def test_the_reader_gives_each_player_a_truth_with_the_pads():
    table = Table(declic(4, cards=cards("each")))
    table.hold(0, for_us=SECOND)
    table.hold(6, 7)
    slap(table, 3, 5)
    asked = []
    for pad in (0, 1):
        asked.append(shown(table).question.seat)
        table.tap(pad)
    assert asked == [one.seat for one in table.said if isinstance(one, said.Asked)] == [1, 2]
    assert (table.state.last.winner, table.state.last.payer) == (2, 3)


def test_with_printed_cards_one_pad_held_asks_for_each():
    table = Table(declic(3))
    slap(table, 3, 5)
    table.hold(0, for_us=SECOND)
    table.tap(0, 1)
    assert table.kinds[-3:] == ["AskEach", "Reply", "Reply"]
    assert (table.state.last.winner, table.state.last.payer) == (2, 1)


@pytest.mark.parametrize("truth", [{"answer": True}, {"answers": (None, None, None)}])
def test_a_phone_cannot_judge_a_you_sentence_with_one_truth_or_none(truth):
    table, dropped = Table(declic(3, cards=cards("each"))), []
    slap(table, 3, 5)
    table.referee.submit(events.Truth(0, **truth), None, table.host_ns, dropped.append)
    table.wait(SECOND)
    assert (table.state.last, dropped[0].code) == (None, "refused")


def tie(table):
    table.hold(0, for_us=SECOND)
    table.hold(3, 5)
    table.wait(SECOND)


def test_a_phone_that_reloads_does_not_hand_a_tie_to_the_lots():
    table = Table(declic(3, cards=cards(True)))
    table.referee.has_controller = True
    tie(table)
    table.wait(20 * SECOND)
    table.referee.has_controller = False
    table.wait(4 * SECOND)
    assert table.state.awaiting_pick
    table.wait(SECOND)
    assert table.state.last.by_lot


def test_a_pause_gives_a_tie_its_whole_wait_again():
    table = Table(declic(3, cards=cards(True)))
    tie(table)
    table.wait(3 * SECOND)
    for event in (events.Pause(0), events.Resume(0)):
        table.submit(event)
        table.wait(3 * SECOND)
    assert table.state.awaiting_pick


def test_a_voided_sentence_is_not_read_again_and_no_crown_stays():
    table = Table(declic(3, cards=cards(True)))
    slap(table, 5, 3)
    table.hold(4, for_us=SECOND)
    heard, before = table.state.sentence, table.state
    table.hold(1, 3)
    table.submit(events.Void(0))
    table.wait(2 * SECOND)
    assert table.state.sentence != heard
    assert (table.state.piles, table.state.points) == (before.piles, before.points)
    assert (shown(table).voided, shown(table).reading) == (True, None)
    assert (shown(table).can_correct, shown(table).last.winner) == (True, 2)


def test_one_undo_after_a_void_takes_back_the_verdict_before_it():
    table = Table(declic(3, cards=cards(True)))
    slap(table, 5, 3)
    table.hold(4, for_us=SECOND)
    for event in (events.Void(0), events.Undo(0)):
        table.submit(event)
        table.wait(SECOND)
    assert table.state.points == (0, 0, 0)


def test_undoing_for_ever_brings_no_sentence_back_and_ends_in_the_open():
    table, judged = Table(declic(3, cards=cards(True, count=16))), []
    while not table.state.finished:
        table.wait(2 * SECOND)
        table.hold(3)
        table.hold(5)
        judged.append(table.state.last.sentence)
        table.submit(events.Undo(0))
        table.wait(100 * MS)
    assert len(set(judged)) == len(judged) == 63  # and the first winner was shown one more
    assert said.Notice("out_of_cards") in table.said


@pytest.mark.parametrize("gesture", [lambda t: t.hold(3, 4), lambda t: t.hold(0, for_us=SECOND)])
def test_pads_cannot_play_a_sentence_that_nobody_has_opened(gesture):
    table = Table(declic(3, cards=cards(True)))
    table.referee.secret_watch.note(is_held=False, is_shown=False)
    gesture(table)
    table.wait(20 * SECOND)
    assert (table.kinds, table.said) == ([], [said.Notice("open_the_secret")])
    for is_on_a_phone in (True, False):  # read in silence, and put away
        table.referee.secret_watch.note(is_on_a_phone, is_on_a_phone)
    gesture(table)
    assert table.kinds


def test_the_sand_waits_until_the_speaker_holds_the_phone():
    table = Table(times_up(words=words(30)))
    for is_on_a_phone in (True, False):
        table.referee.secret_watch.note(is_on_a_phone, is_on_a_phone)
    table.hold(0, 1, for_us=SECOND)
    assert table.kinds == []
    table.referee.secret_watch.note(is_held=True, is_shown=True)
    table.hold(0, 1, for_us=SECOND)
    assert table.kinds == ["Go"]


def test_the_view_says_when_the_reader_may_go_on():
    table = Table(declic(3))
    table.hold(0, for_us=SECOND)
    table.wait(3 * SECOND - MS)
    assert not shown(table).may_go_on
    table.wait(MS)
    assert shown(table).may_go_on


def test_play_goes_on_without_a_pad_that_stays_down():
    table = Table(declic(3))
    table.press(2)
    table.wait(6 * SECOND)
    slap(table, 3, 5)
    table.hold(1)
    table.wait(SECOND)
    table.hold(3, for_us=SECOND)
    table.hold(1, 5)
    assert table.state.reading.open_us


def test_a_spill_on_the_readers_pad_is_not_a_reading_for_ever():
    table = Table(declic(3))
    table.press(0)
    table.wait(37 * SECOND)
    table.hold(1, for_us=SECOND)
    assert table.kinds == ["Read", "Void", "Read", "Open"]


def test_an_undone_truth_goes_straight_back_to_asking_for_it():
    game = Game(declic(3))
    state = game.play(left(1, 0), events.Truth(MS, answer=True), events.Undo(2 * MS))
    assert state.reading.closed


def test_a_target_whose_clock_is_slow_does_not_keep_a_phone_waiting_for_ever():
    table = Table(declic(3))
    for _ in range(60):
        table.host_ns += 100 * 10**6
        table.wait(SECOND)
    table.submit(events.End(0))
    table.wait(SECOND)
    assert table.state.finished


def test_the_host_reads_without_a_phone():
    table = Table(declic(3, cards=cards(True), read_for=(0,)))
    table.referee.secret_watch.note(is_held=False, is_shown=False)
    table.wait(5 * SECOND)
    assert table.kinds == ["Read"]
    assert said.Phrasebook("en", "ABC").phrase(table.match.opening[0]) == "I will read for A."


def test_the_host_swaps_its_own_sentence_for_one_that_judges_itself():
    state = replace(Game(declic(2, cards=cards("table", "each", False))).state, reader=None)
    assert SeenSentences(state).fresh(state).answer is False


def test_early_hands_on_a_you_sentence_get_a_truth_each_and_a_correction_does_too():
    table = Table(declic(4, cards=cards("each")))
    table.press(0)
    table.wait(SECOND)
    table.hold(3, 5, for_us=SECOND)
    table.lift(0)
    table.wait(3 * SECOND)
    table.tap(1, 0, 1)
    table.submit(events.CorrectTruth(0, answer=False))
    table.wait(SECOND)
    assert table.state.last.truths == (None, False, True, None)


def test_a_hand_left_down_is_named_only_if_it_stays_into_the_next_sentence():
    table = Table(declic(3))
    table.hold(0, for_us=SECOND)
    table.press(3)
    assert table.referee.gestures.may_stay_down(3)
    table.wait(60 * SECOND)
    assert table.referee.gestures.may_stay_down(3)
    table.tap(0)
    table.wait(60 * SECOND)
    assert table.referee.gestures.may_stay_down(3)
    table.hold(0, for_us=SECOND)
    assert not table.referee.gestures.may_stay_down(3)


def test_the_host_reads_on_past_a_hand_that_its_reader_leaves_down():
    table = Table(declic(3, cards=cards(True), read_for=(0,)))
    table.press(0)
    table.wait(7 * SECOND)
    assert table.kinds == ["Read"]


def test_a_verdict_that_an_undo_brings_on_is_announced():
    game = Game(declic(3, cards=cards(True)))
    game.play(left(1, 0), events.End(MS), events.Undo(2 * MS))
    assert game.said[-2].payer == 1


def test_a_correction_says_that_it_voids_the_reading_under_way():
    game = Game(declic(3))
    game.sentence(right(1, 4 * SECOND))
    game.play(events.Read(0), events.CorrectWinner(0, 2))
    assert said.Voided(False) in game.said
