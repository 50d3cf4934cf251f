import pytest

from slap_protocol.reports import Heartbeat, Hello
from slaptarget.decks import parse_deck
from slaptarget.errors import Rejected, UserError
from slaptarget.table import commands
from slaptarget.table.data_folder import Storage
from slaptarget.views.secret import current_secret
from tests.support.evening import Evening, refusal
from tests.support.full_disk import full_disk
from tests.support.games import SECOND
from tests.support.table import HELLO


def test_seats_are_claimed_by_slapping_and_the_rest_are_filled(tmp_path):
    evening = Evening(tmp_path)
    for pad in (11, 10, 4):
        evening.hold(pad)
    assert evening.view.lobby.claiming == "Chloé"
    assert [slap.seat for slap in evening.view.lobby.practice] == [5, 5, 2]
    evening.step("start")
    seated = [(player.name, player.target_seat) for player in evening.view.game.players]
    assert seated == [("Chloé", 0), ("Ben", 2), ("Ana", 5)]


def test_seats_that_were_never_built_are_no_fault_but_one_that_fails_is(tmp_path):
    evening = Evening(tmp_path, target=False)
    evening.send(HELLO)
    evening.send(Heartbeat(1, 250, 0, (0,) * 8 + (1,) * 8))
    assert (evening.view.target.seats, evening.view.target.faulty_pads) == (4, ())
    evening.send(Heartbeat(2, 250, 0, (0,) * 6 + (1,) * 10))
    assert [faulty.pad for faulty in evening.view.target.faulty_pads] == [6, 7]


def test_names_are_tidied_checked_and_remembered(tmp_path):
    evening = Evening(tmp_path, names=["  Chloe\u0301  Ann ", "\x1b[2JBen"])
    assert refusal(evening.ask, "add_player", name="CHLOÉ ann") == "name_taken"
    assert refusal(evening.ask, "add_player", name=" ") == "bad_name"
    assert refusal(evening.ask, "add_player", name="\u200b\u3164") == "bad_name"
    assert refusal(evening.ask, "add_player", name="x" * 25) == "bad_name"
    names = [player.name for player in evening.storage.load_lobby().players]
    assert names == ["Chloé Ann", "\ufffd[2JBen"]


@pytest.mark.parametrize(
    ("table", "code"),
    [
        ({"names": "A"}, "too_few_players"),
        ({"names": "ABCDEFGHI"}, "too_many_players"),
        ({"target": False}, "no_target"),
        ({"game": "times_up"}, "too_few_players"),
    ],
)
def test_the_lobby_says_why_a_game_cannot_start(tmp_path, table, code):
    evening = Evening(tmp_path, **table)
    assert evening.view.lobby.problem.code == refusal(evening.step, "start") == code


def test_a_deck_too_small_says_how_many_more_it_needs(tmp_path):
    evening = Evening(tmp_path, names="ABCD")
    evening.ask("options", only_ours=True)
    evening.session.use_deck("a", parse_deck(b"cat\ndog\nhorse\n", "pets.txt"))
    with pytest.raises(Rejected, match="needs 35 more words"):
        evening.step("start")


def test_a_stale_command_and_a_double_tap_do_nothing(tmp_path):
    evening = Evening(tmp_path, names="ABCD", game="times_up", target=False)
    evening.step("start")
    stale = commands.Decide(evening.session.step, {"type": "end"})
    evening.step("event", event={"type": "go"})
    assert refusal(evening.session.obey, stale, 0) == "stale"
    for _ in range(2):
        evening.step("event", event={"type": "found"})
    assert evening.view.game.found == 1


@pytest.mark.parametrize(
    "event",
    [
        {"type": "hit", "seat": 1, "hand": "left", "uncertainty_us": 0},
        {"type": "pick", "seat": 3},
        {"type": "truth", "answers": [True]},
        {"type": "dance"},
    ],
)
def test_a_page_cannot_forge_a_hand_or_name_a_missing_seat(tmp_path, event):
    evening = Evening(tmp_path)
    evening.step("start")
    assert refusal(evening.step, "event", event=event) == "malformed"


def test_one_slap_after_the_podium_is_a_rematch_with_another_first_player(tmp_path):
    evening = Evening(tmp_path)
    evening.step("start")
    first = evening.view.game.reader
    evening.decide("end")
    evening.hold(0)
    assert evening.view.game.phase == "finished"
    evening.wait(6 * SECOND)
    evening.hold(0)
    assert evening.view.game.reader == (first + 1) % 3
    assert len(list(tmp_path.glob("games/*.jsonl"))) == 2


def test_a_rematch_started_by_a_stray_slap_can_be_undone(tmp_path):
    evening, path, points = play_one_verdict(tmp_path)
    evening.decide("end")
    evening.wait(6 * SECOND)
    evening.hold(0)
    assert (evening.view.game.phase, evening.view.can_undo) == ("waiting", True)
    evening.decide("undo")
    assert evening.view.game.phase == "finished"
    evening.decide("undo")
    assert evening.journal.path == path
    assert evening.storage.last_game([]).match.state.points == points


def test_a_game_is_not_resumed_on_a_target_that_is_too_small(tmp_path):
    play_one_verdict(tmp_path)[0].quit()
    evening = Evening(tmp_path, names=(), target=False)
    evening.send(Hello(1, (0, 1, 0), 2, 1, 4, 0, 250, 60))
    assert refusal(evening.step, "resume_game") == "too_few_seats"


def test_the_secret_removal_then_a_game_with_none_of_the_last_games_words(tmp_path):
    evening, dealt = Evening(tmp_path, names="ABCD", game="times_up", digital=True, first="C"), []
    for _ in range(2):
        evening.step("start")
        for name in "ABCD":
            offer, secret = current_secret(evening.session)
            assert (offer.holder, len(secret.words) >= 9) == (name, True)
            evening.step("remove_words", positions=[0, 1])
        dealt.append(evening.session.referee.match.setup)
        evening.decide("go")
        evening.session.tick(evening.host_ns)
        evening.decide("end")
    assert [setup.first for setup in dealt] == [2, 3]
    assert len(set(dealt[0].words + dealt[1].words)) == 60


def play_one_verdict(folder):
    evening = Evening(folder)
    evening.step("start")
    evening.wait(2 * SECOND)
    reader = evening.view.game.reader
    for seat in (reader + 1, reader + 2):
        evening.hold(2 * (seat % 3) + 1)
    evening.decide("truth", answer=True)
    points = evening.session.referee.match.state.points
    assert sum(points) == 1
    return evening, evening.journal.path, points


@pytest.mark.parametrize("tail", [b"", b'{"type": "rea', b'{"type": "wait", "t_us": 99000000}'])
def test_a_game_resumes_and_goes_on_in_the_same_journal(tmp_path, tail):
    evening, path, points = play_one_verdict(tmp_path)
    evening.quit()
    path.write_bytes(path.read_bytes() + tail)
    evening = Evening(tmp_path, names=())
    assert evening.view.lobby.saved_game.points == points
    evening.step("resume_game")
    evening.decide("end")
    evening.quit()
    warnings = []
    assert Storage(tmp_path).last_game(warnings).match.state.finished
    assert warnings == []


def test_a_reading_cut_short_by_a_crash_is_voided_on_resuming(tmp_path):
    evening, _, _ = play_one_verdict(tmp_path)
    evening.wait(2 * SECOND)
    evening.hold(2 * evening.view.game.reader, for_us=SECOND)
    evening.quit()
    evening = Evening(tmp_path, names=(), target=False)
    evening.step("resume_game")
    assert (evening.view.game.phase, evening.view.paused) == ("waiting", "target_lost")
    evening.send(HELLO)
    evening.wait(SECOND)
    assert evening.view.paused is None


def test_damage_in_a_journal_names_its_line_and_leaves_the_file(tmp_path):
    evening, path, _ = play_one_verdict(tmp_path)
    evening.quit()
    damaged = path.read_bytes().replace(b'"hit"', b'"h\0\0\0', 1)
    path.write_bytes(damaged)
    evening = Evening(tmp_path)
    assert evening.view.lobby.saved_game is None
    assert f"{path.name}, line 2" in evening.view.warnings[0].text
    evening.step("start")
    assert path.read_bytes() == damaged


def test_a_full_disk_warns_and_nothing_is_lost_once_there_is_room(tmp_path):
    evening, path, _ = play_one_verdict(tmp_path)
    with full_disk(path.stat().st_size + 10):
        evening.decide("undo")
        evening.decide("truth", answer=False)
    assert evening.view.warnings[0].code == "not_saved"
    assert evening.view.game.reading.truth is False
    evening.decide("end")
    assert evening.view.warnings == ()
    assert evening.storage.last_game([]).match.state == evening.session.referee.match.state
    assert path.read_bytes().count(b'"undo"') == 1


def test_two_daemons_cannot_share_a_data_folder(tmp_path):
    first = Storage(tmp_path)
    with pytest.raises(UserError, match="in use by another slaptarget"):
        Storage(tmp_path)
    first.close()
    Storage(tmp_path).close()
