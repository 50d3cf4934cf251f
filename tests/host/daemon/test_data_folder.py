"""Nothing saved is lost: not to a full disk, a deleted folder, a wrong clock or a restart."""

import json
import os
import shutil
import time
from contextlib import closing

import msgspec
import pytest

from slaptarget.errors import UserError
from slaptarget.recordings.saved_games import last_journal, load_game
from slaptarget.table.data_folder import Storage
from tests.support.daemon import serving
from tests.support.evening import Evening
from tests.support.full_disk import full_disk
from tests.support.tools import ROOT

FIXTURES = ROOT / "tests/fixtures"


def one_card_found(folder):
    evening = Evening(folder, names="ABCD", game="times_up", digital=False)
    evening.step("start")
    evening.decide("go")
    evening.decide("found")
    return evening, evening.journal.path


def is_saved(evening, path):
    warnings = []
    return load_game(path, warnings).match.state == evening.session.referee.match.state and (
        not warnings
    )


@pytest.mark.parametrize("room_comes", ["before the undo", "after it"])
def test_going_back_to_a_game_whose_last_line_is_torn_glues_nothing(tmp_path, room_comes):
    evening, path = one_card_found(tmp_path)
    with full_disk(path.stat().st_size + 10):
        evening.decide("end")
        evening.step("start")
        if room_comes == "after it":
            evening.decide("undo")
    if room_comes == "before the undo":
        evening.decide("undo")
    evening.decide("undo")
    assert (evening.journal.path, evening.view.game.phase) == (path, "turn")
    assert is_saved(evening, path)
    assert last_journal(tmp_path) == path


def test_games_started_on_a_full_disk_are_each_written_once_there_is_room(tmp_path):
    evening = Evening(tmp_path, names="ABCD", game="times_up", digital=False)
    with full_disk():
        for _ in range(3):
            evening.step("start")
            evening.decide("end")
        assert not evening.storage.retry()
    assert evening.storage.retry()
    games = [load_game(path, []) for path in tmp_path.glob("games/*.jsonl")]
    assert [game.match.state.finished for game in games] == [True] * 3


async def test_the_lobby_keeps_the_warning_until_the_game_that_was_left_is_written(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as page:
        await page.start("ABCD", game="times_up", digital=False, language="fr")
        (path,) = tmp_path.glob("games/*.jsonl")
        with full_disk(path.stat().st_size + 10):
            await page.decide("end")
            await page.step("lobby")
            (warning,) = page.view["warnings"]
            refused = await daemon.ask("POST", f"/api/games/{path.stem}/resume")
        assert (warning["code"], refused.status) == ("not_saved", 422)
        assert "n’est pas enregistrée" in warning["text"]
        await page.until(lambda: not page.view["warnings"])
        assert load_game(path, []).match.state.finished


async def test_stopping_with_lines_unwritten_is_logged(tmp_path):
    with full_disk():
        async with serving(tmp_path) as daemon, daemon.page() as page:
            await page.start("ABCD", game="times_up", digital=False)
    assert daemon.printed[-1] == "Stopping before everything could be saved."


@pytest.mark.parametrize("deleted", ["data", "data/games", "the journal", "the journal, replaced"])
def test_a_game_whose_file_is_deleted_is_written_again_with_a_warning(tmp_path, deleted):
    evening, path = one_card_found(tmp_path / "data")
    if deleted == "the journal":
        path.unlink()
    elif deleted == "the journal, replaced":
        os.replace(shutil.copy(path, tmp_path), path)
    else:
        shutil.rmtree(tmp_path / deleted)
    evening.decide("found")
    evening.storage.retry()
    evening.decide("end")
    assert list(evening.storage.warnings) == ["deleted"]
    assert is_saved(evening, path)
    with pytest.raises(UserError, match="in use"):
        Storage(tmp_path / "data")
    evening.step("start")
    evening.storage.retry()
    assert evening.storage.warnings == {}


def test_a_folder_deleted_between_games_is_warned_of_and_made_again(tmp_path):
    with closing(Storage(tmp_path)) as storage:
        (tmp_path / "games").rmdir()
        storage.retry()
        assert (list(storage.warnings), (tmp_path / "games").is_dir()) == (["deleted"], True)


def test_strays_among_the_games_hide_nothing(tmp_path):
    evening, path = one_card_found(tmp_path)
    evening.quit()
    (tmp_path / "last_game").unlink()  # as the first release left its folder
    games = path.parent
    (games / "dangling.jsonl").symlink_to("nowhere")
    (games / "loop.jsonl").symlink_to("loop.jsonl")
    (games / "folder.jsonl").mkdir()
    (games / "._from_a_mac.jsonl").write_bytes(b"\0\5\26\7")
    os.mkfifo(games / "pipe.jsonl")
    future = shutil.copy(FIXTURES / "declic_format_1.jsonl", games)
    os.utime(future, (time.time() + 86_400,) * 2)
    assert Evening(tmp_path, names=()).session.saved.path == path


@pytest.mark.parametrize("shift_s", [-86_400, 86_400])
def test_the_last_game_is_found_whatever_the_clock_did(tmp_path, shift_s):
    evening, path = one_card_found(tmp_path)
    evening.quit()
    shutil.copy(FIXTURES / "declic_format_1.jsonl", path.parent)
    os.utime(path, (time.time() + shift_s,) * 2)
    assert Evening(tmp_path, names=()).session.saved.path == path


def test_a_games_folder_on_a_missing_disk_warns_and_stops_nothing(tmp_path):
    (tmp_path / "games").symlink_to(tmp_path / "stick")
    evening, path = one_card_found(tmp_path)
    evening.decide("end")
    evening.step("start")  # within the same second, so it would have the same name
    assert list(evening.storage.warnings) == ["not_saved"]
    (tmp_path / "stick").mkdir()
    assert evening.storage.retry()
    assert load_game(path, []).match.state.finished
    assert is_saved(evening, evening.journal.path)


def test_a_journal_full_of_refused_events_gives_a_few_warnings(tmp_path):
    evening, path = one_card_found(tmp_path)
    evening.quit()
    path.write_bytes(path.read_bytes() + b'{"type": "resume", "t_us": 9000000}\n' * 100)
    assert len(Evening(tmp_path, names=()).session.warnings) == 3


def test_a_token_renewed_on_a_full_disk_never_brings_back_the_old_one(tmp_path):
    with closing(Storage(tmp_path)) as storage:
        storage.load_token()
        with full_disk():
            renewed = storage.renew_token()
        assert not (tmp_path / "token").exists()
        storage.retry()
        assert storage.load_token() == renewed


@pytest.mark.parametrize("damaged", [b"", b"\n", b"short", b"\0" * 23])
def test_a_damaged_token_is_replaced(tmp_path, damaged):
    (tmp_path / "token").write_bytes(damaged)
    with closing(Storage(tmp_path)) as storage:
        assert len(storage.load_token()) == 22
        assert (tmp_path / "token").read_text().strip() == storage.load_token()


def test_a_write_that_fails_leaves_the_deck_that_was_kept(tmp_path):
    with closing(Storage(tmp_path)) as storage:
        storage.keep("deck_words.json", b"the old deck")
        with full_disk(3):
            storage.keep("deck_words.json", b"the new deck")
        assert (tmp_path / "deck_words.json").read_bytes() == b"the old deck"
        assert list(storage.warnings) == ["not_saved"]
        storage.retry()
        assert (tmp_path / "deck_words.json").read_bytes() == b"the new deck"


def holds(now, stored):
    """Fields may have been added since."""
    if isinstance(stored, dict):
        return all(holds(now[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(now, stored, strict=True))
    return now == stored


def test_the_lobby_and_recent_cards_of_format_1_open_whole(tmp_path):
    stored = {}
    for name in ("lobby", "recent"):
        shutil.copy(FIXTURES / f"{name}_format_1.json", tmp_path / f"{name}.json")
        stored[name] = json.loads((tmp_path / f"{name}.json").read_bytes())
    with closing(Storage(tmp_path)) as storage:
        assert holds(msgspec.to_builtins(storage.load_lobby().flat()), stored["lobby"])
        assert list(storage.recent.texts) == stored["recent"]["texts"]
