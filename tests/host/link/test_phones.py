"""Phones as a target, simulated. tests/benchmarks runs many more of the same races."""

from itertools import combinations

import pytest

from slaptarget.link.phone import Phone
from tests.support import events
from tests.support.games import MS, SECOND
from tests.support.phones import NETWORKS, PhoneRoom, race_often


@pytest.mark.parametrize("network", NETWORKS)
def test_no_pair_is_called_in_the_wrong_order(network):
    calls = race_often(network, races=12)
    assert (calls.wrong, calls.wrong_cards) == (0, 0)
    assert calls.called > calls.pairs / 5


def test_on_good_wifi_a_gap_of_100_ms_is_called():
    calls = race_often("20 ms", races=12, gap_us=100 * MS)
    assert calls.wrong == 0
    assert calls.called >= 0.95 * calls.pairs


def test_a_hand_is_within_its_uncertainty_while_the_clocks_drift_and_it_stays_small():
    room = PhoneRoom(1)
    room.wait(120 * SECOND)
    room.read()
    contact_us = room.now_us + 300 * MS
    for handset in room.handsets[1:]:
        handset.tap(contact_us)
    room.wait(2 * SECOND)
    assert len(room.hits) == 7
    for one, other in combinations(room.hits.values(), 2):
        assert abs(one.t_us - other.t_us) <= one.uncertainty_us + other.uncertainty_us
    assert all(33 * MS < hit.uncertainty_us < 40 * MS for hit in room.hits.values())


def test_a_touch_that_its_page_heard_a_little_late_is_as_certain():
    for seed in range(20):
        room = PhoneRoom(seed, players=2)
        room.read()
        room.handsets[1].tap(room.now_us + 300 * MS, delivery_us=90 * MS)
        room.wait(SECOND)
        assert room.hits[1].uncertainty_us < 40 * MS


def race(room, first_tap=None):
    """Seat 1 is 200 ms ahead of seat 2, and the truth is given at once."""
    room.handsets[1].tap(room.now_us + 300 * MS, **first_tap or {})
    room.handsets[2].tap(room.now_us + 500 * MS)
    room.wait(1200 * MS)
    room.referee.submit(events.Truth(0, answer=True), room.referee.step, room.now_us * 1000)
    room.wait(4 * SECOND)


def test_a_slow_phone_is_waited_for():
    room = PhoneRoom(0, players=4)
    room.read()
    room.handsets[1].stall(2 * SECOND)
    race(room)
    assert room.match.state.points == (0, 1, 0, 0)


@pytest.mark.parametrize("trouble", ["silence", "a new connection"])
def test_a_race_that_may_lack_a_hand_is_void_and_play_goes_on(trouble):
    room = PhoneRoom(0, players=4)
    room.read()
    room.wait(250 * MS)
    if trouble == "silence":
        room.handsets[1].stall(4 * SECOND)
    else:
        room.handsets[1].phone = Phone(room.now_us)
    race(room)
    kinds = [type(line) for line in room.lines]
    assert kinds.index(events.Void) < kinds.index(events.Pause) < kinds.index(events.Resume)
    assert not any(room.match.state.points)


def test_a_touch_that_its_page_heard_late_is_too_close_to_call():
    room = PhoneRoom(0, players=4)
    room.read()
    race(room, {"delivery_us": 700 * MS, "for_us": 5 * SECOND})
    assert room.match.state.awaiting_pick


def test_a_last_word_that_its_page_heard_late_makes_nobody_early():
    room = PhoneRoom(0, players=3)
    room.handsets[0].tap(room.now_us, for_us=1500 * MS, delivery_us=900 * MS)
    room.wait(1450 * MS)
    room.handsets[1].tap(room.now_us + 100 * MS)
    room.handsets[2].tap(room.now_us + 700 * MS)
    room.wait(3 * SECOND)
    room.referee.submit(events.Truth(0, answer=True), None, room.now_us * 1000)
    room.wait(SECOND)
    assert events.Void in map(type, room.lines)
    assert not any(room.match.state.points)


def test_a_prod_of_the_readers_button_is_not_the_answer():
    room = PhoneRoom(0, players=3)
    for seat, after_ms in ((1, 0), (2, 200), (0, 300)):
        room.handsets[seat].tap(room.now_us + after_ms * MS, is_right=seat == 1)
    room.wait(3 * SECOND)
    assert room.match.state.reading.closed


def test_a_clock_that_stood_still_in_a_sleep_is_measured_again():
    room = PhoneRoom(0, players=4)
    room.handsets[2].zero_us -= 400 * MS
    room.read()
    race(room)
    assert room.match.state.points == (0, 1, 0, 0)
