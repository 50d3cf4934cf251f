"""Moving between the lobby, a game and the podium loses nothing that was typed or played."""

from typing import get_args

import pytest

from slaptarget.recordings.saved_games import last_journal, load_game
from slaptarget.table.states import MOVES, Mode
from slaptarget.views.secret import current_secret
from tests.support.evening import Evening, refusal
from tests.support.games import SECOND


def times_up(folder, **options):
    evening = Evening(folder, names="ABCD", game="times_up", **options)
    evening.step("start")
    evening.wait(SECOND)
    return evening


def play_a_card(evening, and_end=False):
    evening.decide("go")
    evening.decide("found")
    if and_end:
        evening.decide("end")
    return evening.journal.path


def an_earlier_game(folder, finished):
    evening = times_up(folder)
    path = play_a_card(evening, and_end=finished)
    evening.quit()
    return path


def typed(evening):
    return "".join(player.name for player in evening.view.lobby.options.players)


def journals(folder):
    return set(folder.glob("games/*.jsonl"))


def test_every_mode_has_its_moves_and_a_way_to_the_lobby():
    assert set(MOVES) == set(get_args(Mode))
    assert all(moves["leave"] == {"lobby"} for mode, moves in MOVES.items() if mode != "show")


def test_a_move_that_the_table_does_not_list_is_refused(tmp_path):
    an_earlier_game(tmp_path, finished=False)
    evening = times_up(tmp_path, digital=True)
    for mode in ("removal", "game"):
        assert evening.session.state.mode == mode
        assert refusal(evening.ask, "add_player", name="E") == "stale"
        assert refusal(evening.step, "start") == refusal(evening.step, "resume_game") == "stale"
        if mode == "removal":
            evening.step("skip_removal")


def test_undo_goes_back_through_the_removal_to_the_names_just_typed(tmp_path):
    earlier = an_earlier_game(tmp_path, finished=True)
    evening, hands = Evening(tmp_path, names="WXYZ", game="times_up", digital=True), []
    evening.step("start")
    for _ in "WXYZ":
        hands.append(current_secret(evening.session)[1].words)
        evening.step("remove_words", positions=[0, 1])
    for hand in reversed(hands):
        evening.decide("undo")
        assert current_secret(evening.session)[1].words == hand
    evening.decide("undo")
    assert (typed(evening), journals(tmp_path)) == ("WXYZ", {earlier})


def test_a_mistaken_skip_is_taken_back(tmp_path):
    evening = times_up(tmp_path, digital=True)
    evening.step("remove_words", positions=[0, 1])
    evening.step("skip_removal")
    assert evening.view.can_undo
    evening.decide("undo")
    assert evening.view.removal.seat == 1


def test_one_undo_too_many_in_a_first_turn_stays_in_the_game(tmp_path):
    evening = times_up(tmp_path)
    play_a_card(evening, and_end=True)
    evening.step("start")
    path = play_a_card(evening)
    for _ in range(4):
        evening.decide("undo")
    assert (evening.journal.path, evening.view.game.phase) == (path, "waiting")
    assert not evening.view.can_undo


@pytest.mark.parametrize(("digital", "undos"), [(False, 1), (True, 2)])
def test_an_undone_rematch_leaves_no_game_behind(tmp_path, digital, undos):
    evening = times_up(tmp_path, digital=digital)
    for is_rematch in (False, True):
        if digital:
            evening.step("skip_removal")
        if not is_rematch:
            path = play_a_card(evening, and_end=True)
            evening.step("start")
    for _ in range(undos):
        evening.decide("undo")
    assert (evening.view.game.phase, evening.journal.path) == ("finished", path)
    assert (journals(tmp_path), last_journal(tmp_path)) == ({path}, path)


def test_a_start_over_an_unfinished_game_is_taken_back_and_that_game_is_still_on_offer(tmp_path):
    path = an_earlier_game(tmp_path, finished=False)
    evening = times_up(tmp_path)
    evening.decide("undo")
    evening.step("resume_game")
    assert (evening.view.game.found, journals(tmp_path)) == (1, {path})


@pytest.mark.parametrize("finished", [False, True])
def test_a_resumed_game_is_left_as_it_is_and_the_lobby_as_it_was_typed(tmp_path, finished):
    path = an_earlier_game(tmp_path, finished)
    evening = Evening(tmp_path, names="YZ", style="pile")
    evening.ask("edit_player", name="Z", head_start_ms=300)
    before = evening.session.lobby.flat()
    evening.step("resume_game")
    assert evening.view.game.players == tuple("ABCD")
    evening.step("lobby")
    assert evening.view.lobby.options == before == evening.storage.load_lobby().flat()
    assert evening.view.lobby.saved_game.finished == finished
    assert load_game(path, []).match.state.finished == finished


def test_a_rematch_of_a_resumed_game_is_for_its_own_table(tmp_path):
    evening = times_up(tmp_path, no_pass=True)
    play_a_card(evening, and_end=True)
    evening.quit()
    evening = Evening(tmp_path, names="YZ")
    evening.step("resume_game")
    evening.step("start")
    assert (evening.view.game.players, evening.view.game.may_pass) == (tuple("ABCD"), False)


@pytest.mark.parametrize("names", ["", "AB"])
def test_a_resumed_game_fills_in_the_names_and_seats_that_the_lobby_lacks(tmp_path, names):
    evening = Evening(tmp_path, names="AB")
    evening.hold(4)
    evening.hold(10)
    evening.step("start")
    evening.quit()
    evening = Evening(tmp_path, names=names)
    evening.step("resume_game")
    evening.step("lobby")
    seats = {player.name: player.seat for player in evening.view.lobby.options.players}
    assert seats == {"A": 2, "B": 5}


def test_looking_at_an_old_result_keeps_the_unfinished_game_on_offer(tmp_path):
    old = an_earlier_game(tmp_path, finished=True)
    unfinished = an_earlier_game(tmp_path, finished=False)
    evening = Evening(tmp_path)
    evening.session.resume(load_game(old, []))
    evening.wait(SECOND)
    assert last_journal(tmp_path) == unfinished
    evening.step("lobby")
    assert evening.session.saved.path == unfinished
    evening.session.resume(load_game(old, []))
    evening.decide("undo")  # now it is being played
    evening.step("lobby")
    assert evening.session.saved.path == last_journal(tmp_path) == old
