import json
import shutil
import socket
from contextlib import ExitStack, suppress

import pytest
from click.testing import CliRunner

from slaptarget.cli.replay import command
from slaptarget.daemon.playback import IDLE_US, Playback
from slaptarget.errors import UserError
from slaptarget.recordings.lines import Recording, encode_line, open_recording
from slaptarget.recordings.replay import Replay
from slaptarget.recordings.saved_games import default_folder
from slaptarget.views.lobby import TargetView
from tests.support import events
from tests.support.daemon import Running
from tests.support.games import MS, SECOND, declic, times_up
from tests.support.tools import ROOT, SLAPTARGET

FIXTURES = ROOT / "tests/fixtures"
HOUR = 3600 * SECOND
FRAME = 100 * MS


def playing(*lines):
    return Playback(Recording(b"".join(map(encode_line, lines)), "game", pytest.fail), "en")


def to_the_end(playback):
    """How long it took, and what was said."""
    taken_us, said = 0, []
    while not playback.ended:
        said += playback.advance(FRAME)
        taken_us += FRAME
    return taken_us, said


def view(playback):
    return playback.view(TargetView("searching"))


@pytest.mark.parametrize("game", ["declic", "times_up"])
def test_it_says_all_that_a_replay_does_and_says_it_again_after_a_restart(game):
    recording = open_recording(FIXTURES / f"{game}_format_1.jsonl", pytest.fail)
    replay = Replay(recording, pytest.fail)
    expected = [*replay.match.opening, *(one for _, said in replay for one in said)]
    playback = Playback(recording, "en")
    for _ in range(2):
        assert view(playback).playback.percent == 0
        assert to_the_end(playback)[1] == expected
        assert (view(playback).playback.state, view(playback).playback.percent) == ("ended", 100)
        playback.restart()


def test_idle_time_is_skipped_even_if_it_is_full_of_lines_that_do_nothing():
    idling = [events.Wait(minute * 60 * SECOND) for minute in range(60)]
    taken_us, _ = to_the_end(
        playing(declic(), *idling, events.Truth(HOUR, True), events.End(2 * HOUR))
    )
    assert taken_us == pytest.approx(2 * IDLE_US, abs=3 * FRAME)


def test_a_turn_in_which_nothing_is_found_still_takes_its_forty_seconds():
    taken_us, _ = to_the_end(playing(times_up(), events.Go(HOUR), events.End(2 * HOUR)))
    assert taken_us == pytest.approx(40 * SECOND + 2 * IDLE_US, abs=3 * FRAME)


def test_a_pause_stops_the_sand_on_the_page_too():
    playback = playing(times_up(), events.Go(0), events.End(HOUR))
    for _ in range(5):
        playback.advance(SECOND)
    playback.control("pause")
    paused = view(playback)
    playback.advance(HOUR)
    assert (view(playback), paused.paused, paused.playback.state) == (paused, "table", "paused")
    playback.control("play")
    playback.advance(SECOND)
    assert view(playback).game.remaining_ms == paused.game.remaining_ms - 1000


def test_with_no_file_or_with_a_folder_the_last_game_is_replayed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(UserError, match="no game is saved"):
        CliRunner().invoke(command, catch_exceptions=False)
    games = default_folder() / "games"
    games.mkdir(parents=True)
    shutil.copy(FIXTURES / "declic_format_1.jsonl", games)
    summary = json.loads((FIXTURES / "declic_format_1.summary.json").read_text())
    for given in ([], [games.parent], [games]):
        assert (
            json.loads(CliRunner().invoke(command, [*map(str, given), "--json"]).stdout) == summary
        )


async def test_a_replay_finds_a_free_port_keeps_its_language_and_restarts(tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_bytes(encode_line(declic(language="fr")) + encode_line(events.End(SECOND)))
    with ExitStack() as stack:
        with suppress(OSError):  # or something else has it, which does as well
            stack.enter_context(socket.create_server(("127.0.0.1", 8421)))
        replay = stack.enter_context(Running(*SLAPTARGET, "replay", path, "--speed", 9, usual=()))
        assert not replay.url.endswith(":8421")
        async with replay.page() as page:
            for _ in range(2):
                await page.until(lambda: page.view["playback"]["state"] == "ended")
                replay.wait_for_line("fin de l’enregistrement")
                await replay.ask("POST", "/api/replay/restart")
                await page.until(lambda: page.view["playback"]["state"] == "playing")
        assert page.view["language"] == "fr"
        assert (await replay.ask("POST", "/api/replay/close")).status == 422
        assert (await replay.ask("POST", "/api/deck", data=b"cat\ndog\n")).status == 422
        assert (await replay.ask("GET", "/api/state")).body["replay"]
