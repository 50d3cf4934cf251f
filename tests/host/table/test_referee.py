"""Ordering by the watermark, and every way of losing the target."""

import pytest

from slap_protocol.reports import Heartbeat, Hit, Lost
from tests.support import announcements as said
from tests.support import events
from tests.support.games import MS, SECOND, cards, declic, times_up
from tests.support.table import HELLO, Table

HALF_AN_HOUR_US = 30 * 60 * SECOND


def unplug_and_replug(table):
    table.referee.on_target_lost()
    assert table.match.pause.target_lost
    table.host_ns += 60 * 10**9
    table.referee.tick(table.host_ns)
    reset(table)


def reset(table):
    table.device_us = 300 * MS
    table.send(HELLO)


def overflow(table):
    table.send(Lost(3))


def sleep(table):
    """The host's own clock stands still in a sleep, on Linux and macOS."""
    table.device_us += HALF_AN_HOUR_US


def sleep_with_a_backlog(table):
    table.host_ns += HALF_AN_HOUR_US * 1000
    for _ in range(400):
        table.device_us += 50 * MS
        table.send(Heartbeat(table.device_us, 250, 0, ()))
    table.send(Hit(5, table.device_us, 100))
    table.device_us += HALF_AN_HOUR_US


OUTAGES = [unplug_and_replug, reset, overflow, sleep, sleep_with_a_backlog]


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_reading_that_may_have_lost_a_hand_is_voided_aloud(outage):
    table = Table(declic(3, cards=cards(True)))
    table.hold(0, for_us=SECOND)
    table.hold(3)
    outage(table)
    table.wait(10 * SECOND)
    assert said.Voided(hand_may_be_lost=True) in table.said
    assert (table.state.last, table.match.pause) == (None, None)
    table.hold(5, 3, for_us=SECOND)
    assert table.state.awaiting_pick


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_reading_that_had_closed_is_kept(outage):
    table = Table(declic(3))
    table.hold(3)
    table.hold(5)
    outage(table)
    table.wait(SECOND)
    table.hold(1)
    assert table.state.last.winner == 1


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_turn_keeps_its_remaining_time(outage):
    table = Table(times_up())
    table.hold(0, 1, for_us=500 * MS)
    table.wait(15 * SECOND)
    outage(table)
    table.wait(25 * SECOND - MS)
    assert table.state.running
    assert table.state.points[0] == 0
    table.wait(200 * MS)
    assert not table.state.running


def test_a_hand_still_down_after_an_outage_holds_up_the_next_reading():
    table = Table(declic(3))
    table.down = 1 << 4
    overflow(table)
    table.wait(2 * SECOND)
    assert table.referee.gestures.waiting_for_clear_pads


def test_a_race_that_starts_just_after_an_outage_is_void():
    table = Table(declic(3))
    overflow(table)
    table.wait(1200 * MS)
    table.hold(3, 5)
    assert table.kinds == ["Read", "Void"]


def test_a_target_that_first_says_hello_has_lost_no_hands():
    table = Table(declic(3), has_target=False)
    table.send(HELLO)
    table.wait(2 * SECOND)
    table.hold(3, 5)
    assert table.kinds == ["Hit", "Hit"]


def test_a_phones_truth_waits_for_a_hand_that_landed_before_it():
    table = Table(declic(3))
    table.hold(0, for_us=SECOND)
    table.host_ns += 300 * MS * 1000
    table.submit(events.Truth(0, answer=True))
    table.send(Hit(3, table.device_us + 200 * MS, 100))
    table.send(Hit(5, table.device_us + 301 * MS, 100))
    assert [hand.seat for hand in table.state.last.reading.hands] == [1]


def test_a_slap_in_time_counts_however_late_it_arrives():
    table = Table(times_up())
    table.hold(0, 1, for_us=500 * MS)
    table.wait(40 * SECOND - 10 * MS)
    table.host_ns += 900 * MS * 1000
    table.referee.tick(table.host_ns)
    table.send(Hit(1, table.device_us + 10 * MS - 1, 100))
    assert table.state.points[0] == 1


def test_two_commands_from_one_screen_do_nothing_twice():
    table = Table(times_up())
    table.hold(0, 1, for_us=SECOND)
    table.submit(events.Found(0))
    table.submit(events.Found(0))
    table.wait(SECOND)
    assert table.state.points[0] == 1


def test_a_pause_stops_the_sand_and_outlasts_a_replug():
    table = Table(times_up())
    table.hold(0, 1, for_us=500 * MS)
    table.submit(events.Pause(0))
    table.wait(60 * SECOND)
    table.referee.on_target_lost()
    reset(table)
    table.hold(1, for_us=60 * SECOND)
    assert table.match.pause
    table.submit(events.Resume(0))
    table.wait(40 * SECOND)
    assert (bool(table.state.running), table.state.points[0]) == (True, 0)
    table.wait(100 * MS)
    assert not table.state.running


def test_times_up_runs_on_the_hosts_clock_with_no_target():
    table = Table(times_up(), has_target=False)
    table.submit(events.Go(0))
    table.submit(events.Found(0))
    for tenths in range(1, 401):
        assert table.state.running
        table.referee.tick(table.host_ns + tenths * 10**8)
    assert (table.state.running, table.state.points[0]) == (None, 1)


def test_the_journals_time_never_goes_back():
    table = Table(declic(3))
    for outage in OUTAGES:
        table.wait(2 * SECOND)
        table.hold(0, for_us=SECOND)
        table.submit(events.Undo(0))
        outage(table)
    times_us = [line.t_us for line in table.lines]
    assert len(times_us) > 10
    assert times_us == sorted(times_us)


def test_a_gap_in_a_turn_is_owned_up_to():
    table = Table(times_up())
    table.hold(0, 1, for_us=SECOND)
    table.device_us += 1200 * MS
    table.hold(1)
    assert (table.state.points[0], table.said[-1]) == (0, said.Notice("slaps_lost"))


def test_the_journal_of_a_silent_turn_is_never_a_second_behind():
    table = Table(times_up())
    table.hold(0, 1, for_us=500 * MS)
    table.wait(28_500 * MS)
    assert table.lines[-1].t_us - table.lines[0].t_us == 28 * SECOND


def decide(table, event):
    table.submit(event)
    table.wait(2 * SECOND)


def test_undo_gets_past_a_sentence_that_lapsed_and_deals_a_fresh_one():
    table = Table(declic(3, cards=cards(True)))
    first = table.state.sentence
    table.hold(0, for_us=SECOND)
    table.wait(9 * SECOND)
    assert table.state.last
    decide(table, events.Undo(0))
    table.wait(20 * SECOND)
    assert (table.state.last, table.state.reading, table.state.piles) == (None, None, (6, 5, 5))
    assert table.state.sentence != first


def test_a_corrected_winner_does_not_read_what_the_first_winner_was_shown():
    table = Table(declic(3, cards=cards(True)))
    table.hold(3)
    table.hold(5)
    shown = table.state.sentence
    decide(table, events.CorrectWinner(0, 2))
    assert table.state.reader == 2
    assert table.state.sentence != shown


def test_undo_revives_no_narration_and_no_game_without_a_target():
    table = Table(declic(3, cards=cards(True)))
    decide(table, events.Read(0, by_host=True))
    decide(table, events.End(0))
    table.referee.on_target_lost()
    table.submit(events.Undo(0))
    assert (table.state.finished, table.state.reading) == (False, None)
    assert table.match.pause.target_lost
