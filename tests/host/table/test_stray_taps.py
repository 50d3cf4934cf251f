"""A stray tap destroys nothing, and a wanted one is never dropped in silence."""

import re
from contextlib import suppress

import pytest

from slaptarget.decks import parse_deck
from slaptarget.errors import Rejected
from slaptarget.table import commands
from slaptarget.table.lobby import Lobby
from tests.support.evening import Evening, refusal
from tests.support.games import MS, SECOND, cards, declic


def times_up(folder, **options):
    evening = Evening(folder, names="ABCD", game="times_up", **options)
    evening.step("start")
    evening.wait(SECOND)
    return evening


def tap(evening, step, after, dropped, **event):
    evening.session.obey(commands.Decide(step, event, after), evening.host_ns, dropped.append)


@pytest.mark.parametrize("gap_us", [0, 450 * MS])
def test_taps_sent_ahead_of_the_view_all_count(tmp_path, gap_us):
    evening, dropped = times_up(tmp_path), []
    evening.decide("go")
    step = evening.session.step
    for after in range(6):
        tap(evening, step, after, dropped, type="found")
        evening.wait(gap_us)
    evening.wait(40 * SECOND)
    step = evening.session.step
    for after in range(4):
        tap(evening, step, after, dropped, type="correct_count", change=1)
    evening.wait(SECOND)
    assert (evening.view.game.last_turn.found, dropped) == (10, [])


def show_on_a_phone(evening, shown=True):
    evening.session.note_screens(True, held=True, shown=shown, host_ns=evening.host_ns)


def test_a_second_tap_during_a_stall_scores_no_digital_word(tmp_path):
    evening, dropped = times_up(tmp_path, digital=True, removal=0), []
    evening.decide("go")
    show_on_a_phone(evening)
    step = evening.session.step
    tap(evening, step, 0, dropped, type="found")
    assert refusal(tap, evening, step, 1, dropped, type="found") == "stale"
    evening.wait(SECOND)
    assert evening.view.game.found == 1


def test_a_slap_scores_no_word_that_a_stalled_phone_has_yet_to_show(tmp_path):
    evening, found = times_up(tmp_path, digital=True, removal=0), []
    evening.decide("go")
    for shown in (True, False, True):
        show_on_a_phone(evening, shown)
        evening.hold(1)
        evening.wait(SECOND)
        found.append(evening.view.game.found)
    assert found == [1, 1, 2]


def test_a_tap_scores_no_word_that_a_stalled_phone_has_yet_to_show(tmp_path):
    evening = times_up(tmp_path, digital=True, removal=0)
    evening.decide("go")
    show_on_a_phone(evening)
    evening.decide("found")
    show_on_a_phone(evening, shown=False)
    assert refusal(evening.decide, "found") == "stale"


def test_a_tap_from_another_scene_is_stale_though_its_step_is_the_same(tmp_path):
    evening = times_up(tmp_path)
    assert refusal(tap, evening, f"9{evening.session.step}", None, [], type="go") == "stale"


@pytest.mark.parametrize(("gap_us", "found"), [(500 * MS, 1), (750 * MS, 2)])
def test_a_slap_and_a_tap_for_the_same_card_count_once(tmp_path, gap_us, found):
    evening = times_up(tmp_path)
    evening.decide("go")
    evening.hold(1, for_us=gap_us)
    with suppress(Rejected):
        evening.decide("found")
    assert evening.view.game.found == found


def test_a_tap_that_comes_to_nothing_is_reported(tmp_path):
    evening, dropped = times_up(tmp_path), []
    tap(evening, evening.session.step, 0, dropped, type="found")
    tap(evening, evening.session.step, 1, dropped, type="go")
    evening.wait(SECOND)
    assert [rejection.code for rejection in dropped] == ["refused", "stale"]


def test_teams_made_by_hand_outlast_a_new_player_and_a_move(tmp_path):
    evening = Evening(tmp_path, names="ABCDE", game="times_up")

    def teams():
        return {player.name: player.team for player in evening.view.lobby.options.players}

    evening.ask("edit_player", name="B", team=0)
    evening.ask("edit_player", name="C", team=1)
    made = teams()
    evening.ask("add_player", name="F")
    evening.ask("edit_player", name="A", position=3)
    assert teams() == made | {"F": 1}
    evening.ask("suggest_teams")
    assert set(teams().values()) == {0, 1, 2}


def test_a_resumed_tie_waits_for_the_table(tmp_path):
    evening = Evening(tmp_path, first="Ana")
    evening.step("start")
    evening.wait(2 * SECOND)
    evening.hold(3, 5)
    evening.decide("truth", answer=True)
    evening.quit()
    evening = Evening(tmp_path, names=())
    evening.step("resume_game")
    evening.wait(60 * SECOND)
    assert (evening.view.game.phase, evening.view.game.reader) == ("pick", 0)


def test_a_deck_too_small_for_any_table_is_said_at_once(tmp_path):
    evening = Evening(tmp_path, names=())
    evening.ask("options", only_ours=True)
    evening.session.use_deck("a", parse_deck(b"cat\ndog\nhorse\n", "pets.txt"))
    assert "35 more words" in evening.view.lobby.own_deck.problem
    for name in "ABCD":
        evening.ask("add_player", name=name)
    assert evening.view.lobby.problem.code == "deck_too_small"


def test_a_game_whose_deck_is_gone_says_so_before_a_rematch(tmp_path):
    evening = Evening(tmp_path, names="ABCD", removal=0)
    evening.session.use_deck(
        "a", parse_deck("".join(f"w{n}x\n" for n in range(40)).encode(), "our.txt")
    )
    evening.step("start")
    evening.quit()
    evening = Evening(tmp_path, names=())
    evening.step("resume_game")
    assert "our.txt" in evening.view.warnings[0].text


def test_a_refusal_is_in_the_tables_language(tmp_path):
    evening = Evening(tmp_path, names="A", language="fr")
    assert evening.view.lobby.problem.text == "ce jeu demande au moins 2 joueurs"
    assert refusal(evening.step, "start") == "too_few_players"


def test_a_pad_that_stays_down_is_named_within_5_s_but_not_the_readers(tmp_path):
    evening = Evening(tmp_path, first="Ana")
    evening.step("start")
    evening.wait(2 * SECOND)
    evening.press(5)
    evening.wait(4 * SECOND)
    evening.press(0)
    evening.wait(SECOND - MS)
    assert evening.view.target.held_pads == (5,)
    evening.lift(5)
    evening.wait(100 * MS)
    assert evening.view.target.held_pads == ()


def test_someone_alone_gets_opponents(tmp_path):
    evening = Evening(tmp_path, names=["Robot 1"])
    assert not evening.view.lobby.offers_opponents
    evening.session.target.virtual = True
    evening.ask("add_opponents")
    evening.step("start")
    setup = evening.session.referee.match.setup
    assert setup.players == ("Robot 1", "Robot 2", "Robot 3")
    assert (setup.simulated_seats, setup.read_for, setup.first) == ((1, 2), (0, 1, 2), 2)


@pytest.mark.parametrize("target", ["real", "virtual", "phones"])
def test_who_sits_beside_whom_is_known_only_round_a_real_target(tmp_path, target):
    evening = Evening(tmp_path, names="ABCDEFGH", digital=True)
    evening.session.target.virtual = target == "virtual"
    evening.session.lobby.phones, evening.session.phones = target == "phones", evening.session.board
    evening.step("start")
    cards = evening.session.referee.match.setup.cards
    texts = " ".join(one.pattern for card in cards for one in card.sentences)
    assert bool(re.search(r"(your|'s|the) (left|right)\b", texts)) == (target == "real")


@pytest.mark.parametrize(
    ("virtual", "options", "cure"),
    [
        (True, {"digital": False}, "Choose Digital"),
        (False, {}, "real target"),
        (True, {"game": "times_up"}, "cannot play this game"),
    ],
)
def test_opponents_left_in_the_lobby_start_no_game_that_they_cannot_play(
    tmp_path, virtual, options, cure
):
    evening = Evening(tmp_path, names=["Ana"])
    evening.session.target.virtual = True
    evening.ask("add_opponents")
    evening.session.target.virtual = virtual
    evening.session.lobby.add("Ben")
    evening.ask("options", **options)
    assert cure in evening.view.lobby.problem.text
    assert "Robot 1 and Robot 2" in evening.view.lobby.problem.text
    assert refusal(evening.step, "start") == "opponents"


def test_a_recordings_game_is_played_by_pads_with_no_phone(tmp_path):
    evening = Evening(tmp_path)
    evening.session.start_as_in(declic(3, cards=cards(True)))
    evening.session.note_screens(has_controller=False, held=False, shown=False, host_ns=0)
    assert evening.view.secret.opened


@pytest.mark.parametrize(("teams", "by_hand"), [((0, 0, 1, 1), True), ((0, 1, 0, 1), False)])
def test_teams_in_a_lobby_saved_by_an_older_version_are_known_as_made_by_hand(teams, by_hand):
    players = [{"name": str(seat), "team": team} for seat, team in enumerate(teams)]
    assert Lobby.from_flat({"players": players}).teams_by_hand == by_hand


def test_the_familys_deck_is_not_dealt_again_for_each_view(tmp_path, monkeypatch):
    evening = Evening(tmp_path)
    evening.ask("options", only_ours=True)
    evening.session.use_deck("a", parse_deck(b"cat\ndog\nhorse\n", "pets.txt"))
    problem = evening.view.lobby.own_deck.problem
    monkeypatch.setattr(evening.session.dealer, "deal", pytest.fail)
    evening.hold(0)
    assert evening.view.lobby.own_deck.problem == problem
