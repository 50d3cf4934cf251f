"""One test or more for each ruling in docs/rules.md, by its number."""

from collections import Counter

import pytest

from slaptarget.errors import Rejected
from slaptarget.games.choices import suggested_teams
from slaptarget.games.times_up.state import speaker
from slaptarget.table.dealing import Removal
from tests.support import announcements as said
from tests.support.events import CorrectCount, Fault, Found, Go, Pass, Undo, Wait
from tests.support.games import SECOND, Game, times_up, words

BUZZER = 40 * SECOND


def turn(game, *moves):
    return game.play(Go(0), *(move(SECOND) for move in moves), Wait(BUZZER))


@pytest.mark.parametrize(
    ("players", "sizes"),
    [
        (4, [2, 2]),
        (5, [2, 3]),
        (6, [2, 2, 2]),
        (7, [2, 2, 3]),
        (8, [2, 2, 2, 2]),
        (9, [3, 3, 3]),
        (10, [2, 2, 3, 3]),
        (11, [2, 3, 3, 3]),
        (12, [3, 3, 3, 3]),
    ],
)
def test_1_suggested_teams_are_spread_round_the_table(players, sizes):
    teams = suggested_teams(players)
    assert sorted(map(len, teams)) == sizes
    side_by_side = sum((seat + 1) % players in team for team in teams for seat in team)
    assert side_by_side == (players == 5)


def test_2_with_even_teams_the_left_neighbour_speaks():
    assert [speaker(times_up(6, first=4), turns) for turns in range(7)] == [4, 5, 0, 1, 2, 3, 4]


def test_2_uneven_teams_get_as_many_turns():
    setup = times_up(5, first=1, teams=((0, 2, 4), (1, 3)))
    assert [speaker(setup, turns) for turns in range(8)] == [1, 2, 3, 4, 1, 0, 3, 2]


def test_3_neighbours_both_score_and_the_next_but_one_speaks():
    state = turn(Game(times_up(5, first=4, neighbours=True)), Found, Found)
    assert (state.points, state.turn) == ((2, 0, 0, 0, 2), 1)


@pytest.mark.parametrize(("t_us", "points"), [(BUZZER - 1, 1), (BUZZER, 0)])
def test_4_an_event_at_40_s_finds_the_turn_over(t_us, points):
    state = Game(times_up()).play(Go(0), Found(t_us))
    assert (state.points[0], state.running is None) == (points, not points)


def test_5_found_scores_for_the_team_and_pass_and_fault_do_not():
    game = Game(times_up())
    state = game.play(Go(0), Found(1), Pass(2), Fault(3))
    assert (state.points, len(state.draw)) == ((1, 0, 1, 0), 27)
    assert len(game.then(Wait(BUZZER)).draw) == 29


def test_6_an_empty_draw_pile_ends_the_turn_and_passed_cards_go_back():
    game = Game(times_up(deck_size=3, words=words(3)))
    state = game.play(Go(0), Pass(1), Found(2), Fault(3))
    assert (state.running, state.turn, state.round, len(state.draw)) == (None, 1, 1, 2)
    assert "secret" not in repr(game.said)


def test_7_the_round_ends_with_a_read_out_and_the_same_cards_come_back():
    game = Game(times_up(deck_size=3, words=words(3)))
    state = game.play(Go(0), Found(1), Found(2), Found(3))
    assert said.RoundOver(1, words(3)) in game.said
    assert said.RoundBegins(2, no_pass=False) in game.said
    assert (state.round, state.turn, state.running, sorted(state.draw)) == (2, 1, None, [0, 1, 2])


def test_8_the_highest_total_wins_and_a_tie_is_shared():
    game = Game(times_up(deck_size=2))
    for _ in range(6):
        turn(game, Found)
    assert game.summary() == {
        "finished": True,
        "winners": (0, 1, 2, 3),
        "points": (3, 3, 3, 3),
        "round": 3,
        "turn": None,
    }
    game = Game(times_up(deck_size=1))
    assert [turn(game, Found).winners for _ in range(3)] == [(), (), (0, 2)]


def test_9_no_pass_refuses_a_pass_in_round_1_only():
    game = Game(times_up(deck_size=2, no_pass=True))
    assert len(game.play(Go(0), Pass(1), Fault(2)).running.face_down) == 1
    turn(game, Found, Found)
    assert len(game.play(Go(0), Pass(1)).running.face_down) == 1
    assert game.refusals == ["there is no passing in round 1"]


@pytest.mark.parametrize("players_who_chose", [4, 1, 0])
def test_9_the_removal_leaves_the_deck_its_size_however_much_is_skipped(players_who_chose):
    removal, removed = Removal(times_up(), words(38), 2), set()
    for _ in range(players_who_chose):
        removed |= {removal.hand[0], removal.hand[3]}
        removal.remove(frozenset({0, 3}))
    left = Counter(removal.start().words)
    assert len(left) == left.total() == 30
    assert not removed & set(left)


@pytest.mark.parametrize("positions", [{0}, {0, 1, 2}, {0, 99}, {0, -1}])
def test_9_a_player_removes_exactly_as_many_as_were_added(positions):
    with pytest.raises(Rejected):
        Removal(times_up(), words(38), 2).remove(frozenset(positions))


def test_a_card_said_in_time_and_tapped_late_is_the_one_that_was_in_hand():
    game = Game(times_up(words=words(30)))
    in_hand = game.play(Go(0), Pass(1)).draw[0]
    state = game.then(Found(BUZZER + 1), CorrectCount(BUZZER + 2, 1))
    assert (state.points, state.turn, len(state.draw)) == ((1, 0, 1, 0), 1, 29)
    assert in_hand not in state.draw


def test_a_correction_can_end_a_round_or_reopen_it():
    game = Game(times_up(deck_size=2))
    turn(game, Found)
    assert game.then(CorrectCount(BUZZER, 1)).round == 2
    assert game.then(CorrectCount(BUZZER, -1)).round == 1


def test_undo_takes_back_a_card_while_the_sand_runs_on():
    game = Game(times_up())
    state = game.play(Go(0), Found(SECOND), Undo(39 * SECOND))
    assert (state.points[0], len(state.draw)) == (0, 30)
    assert game.then(Wait(BUZZER)).running is None


def test_ten_seconds_are_called_once():
    game = Game(times_up())
    game.play(Go(0), Wait(30 * SECOND - 1))
    assert said.Notice("ten_seconds") not in game.said
    game.then(Wait(30 * SECOND), Found(31 * SECOND), Wait(BUZZER))
    assert game.said.count(said.Notice("ten_seconds")) == 1
