"""The family's past games, from the lobby."""

import json
import os
import shutil
from urllib.parse import quote

import pytest

from slaptarget.daemon import history
from slaptarget.daemon.history import History
from tests.support.daemon import serving
from tests.support.in_process import slaptarget_here
from tests.support.tools import ROOT


def save(folder, name, *events, **start):
    """A game of Déclic!? that its first player reads."""
    start = {"type": "start", "format": 1, "game": "declic", "first": 0, **start}
    path = folder / "games" / f"{name}.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in (start, *events)))
    return path


def won_by(seat, reaction_us):
    return [
        {"type": "read", "t_us": 0},
        {"type": "open", "t_us": 1000},
        {"type": "hit", "t_us": 1000 + reaction_us, "seat": seat, "hand": "right"}
        | {"uncertainty_us": 100},
        {"type": "truth", "t_us": 1_000_000, "answer": True},
    ]


END = {"type": "end", "t_us": 1_000_000}
NAMES = ["Ana", "Ben", "Zoé"]


async def test_games_are_listed_latest_first_with_each_players_record(tmp_path):
    save(tmp_path, "2026-01-01_100000_1_declic", *won_by(1, 400_000), END, players=NAMES)
    save(
        tmp_path, "2026-01-02_100000_1_declic", *won_by(2, 350_000), END, players=["A", "B", "ben"]
    )
    save(tmp_path, "2026-01-03_203015_1_declic", *won_by(2, 300_000), players=NAMES)
    save(tmp_path, "2025-01-01_000000", *won_by(1, 1000), END, players=NAMES, simulated=True)
    save(tmp_path, "2025-01-02_000000", *won_by(1, 1000), players=NAMES, simulated_seats=[1, 2])
    save(tmp_path, "2024-01-01_000000", {"type": "dance"}, players=NAMES)
    async with serving(tmp_path) as daemon:
        listing = (await daemon.ask("GET", "/api/games")).body
    assert listing["games"][0] == {
        "id": "2026-01-03_203015_1_declic",
        "started": "2026-01-03T20:30:15",
        "game": "declic",
        "players": NAMES,
        "points": [0, 0, 1],
        "winners": [],
        "best_reactions_us": [None, None, 300_000],
        "finished": False,
        "simulated_seats": [],
    }
    assert [game["game"] for game in listing["games"]] == ["declic"] * 5 + [None]
    records = {player.pop("name"): list(player.values()) for player in listing["players"]}
    assert next(iter(records.items())) == ("Ben", [2, 2, 350_000])
    assert (records["Zoé"], records["Ana"]) == ([1, 0, 300_000], [1, 0, None])


@pytest.mark.parametrize(
    "start", [{}, {"game": "times_up", "deck_size": 30, "teams": [[0, 2], [1, 3]]}]
)
async def test_a_game_ended_before_anyone_scored_is_nobodys_win(tmp_path, start):
    as_0_2_wrote = {**END, "type": "verdict", "points": [0] * 4, "winners": [0, 1, 2, 3]}
    path = save(tmp_path, "one", END, as_0_2_wrote, players=[*NAMES, "Dan"], **start)
    [game] = await History(tmp_path).games()
    assert (game.finished, game.winners) == (True, ())
    assert [(record.games, record.wins) for record in history.records([game])] == [(0, 0)] * 4
    replayed = slaptarget_here("replay", path, "--lang", "en")
    assert (replayed.returncode, "nobody wins" in replayed.stdout) == (0, True)


@pytest.mark.parametrize("event", [{"type": "wait", "t_us": 1}, {"type": "dance"}])
async def test_a_journal_whose_name_is_not_utf_8_is_like_any_other(tmp_path, event):
    path = save(tmp_path, os.fsdecode("Noël".encode("latin-1")), event, players=NAMES)
    async with serving(tmp_path) as daemon, daemon.page() as page:
        assert page.view["lobby"]["saved_game"] or "No?l" in page.view["warnings"][0]["text"]
        [game] = (await daemon.ask("GET", "/api/games")).body["games"]
        address = f"/api/games/{quote(game['id'])}"
        watched = await daemon.ask("POST", f"{address}/watch")
        assert watched.status == (200 if game["game"] else 422)
        assert (await daemon.ask("DELETE", address)).status == 200
    assert not path.exists()


async def test_a_journal_is_replayed_again_only_when_it_has_changed(tmp_path, monkeypatch):
    save(tmp_path, "one", players=NAMES)
    two = save(tmp_path, "two", players=NAMES)
    await History(tmp_path).games()
    opened, open_journal = [], history.open_journal
    monkeypatch.setattr(
        history, "open_journal", lambda *given: opened.append(given[0]) or open_journal(*given)
    )
    save(tmp_path, "two", *won_by(1, 400_000), END, players=NAMES)
    games = await History(tmp_path).games()
    assert (opened, {game.id: game.finished for game in games}) == ([two], {"one": 0, "two": 1})


async def test_an_older_game_is_resumed_and_becomes_the_last(tmp_path):
    older = save(tmp_path, "an {old} one é", *won_by(1, 400_000), players=NAMES)
    shutil.copy(ROOT / "tests/fixtures/times_up_format_1.jsonl", older.parent)
    async with serving(tmp_path) as daemon, daemon.page() as page:
        assert page.view["lobby"]["saved_game"]["game"] == "times_up"
        assert (await daemon.ask("POST", f"/api/games/{older.stem}/resume")).status == 200
        await page.until(lambda: page.game)
        assert [player["points"] for player in page.game["players"]] == [0, 1, 0]
        for method, action in (("DELETE", ""), ("POST", "/watch"), ("POST", "/resume")):
            assert (await daemon.ask(method, f"/api/games/{older.stem}{action}")).status == 422
        assert daemon.storage.last_game([]).path == older


@pytest.mark.parametrize("event", [{"type": "wait", "t_us": 1}, {"type": "dance"}])
async def test_deleting_the_last_game_takes_its_offer_or_its_warning_away(tmp_path, event):
    path = save(tmp_path, "one", event, players=NAMES)
    (tmp_path / "outside.jsonl").write_text("{}")
    async with serving(tmp_path) as daemon, daemon.page() as page:
        assert page.view["lobby"]["saved_game"] or page.view["warnings"]
        assert (await daemon.ask("DELETE", "/api/games/..%2Foutside")).status == 404
        assert (await daemon.ask("DELETE", "/api/games/one")).status == 200
        await page.until(lambda: not (page.view["lobby"]["saved_game"] or page.view["warnings"]))
        assert (await daemon.ask("GET", "/api/games")).body == {"games": [], "players": []}
    assert (path.exists(), (tmp_path / "outside.jsonl").exists()) == (False, True)


async def test_a_game_is_watched_again_in_its_language_and_the_lobby_comes_back(tmp_path):
    quick = [{"type": "truth", "t_us": 0, "answer": True}, {"type": "end", "t_us": 200_000}]
    path = save(tmp_path, "one", *quick, players=NAMES, language="fr")
    saved = path.read_bytes()

    async def control(action, state):
        assert (await daemon.ask("POST", f"/api/replay/{action}")).status == 200
        await page.until(lambda: (page.view["playback"] or {}).get("state") == state)

    async with serving(tmp_path) as daemon, daemon.page() as page:
        lobby = page.view["lobby"]
        await daemon.ask("POST", "/api/games/one/watch")
        await page.until(lambda: page.view["replay"] and page.view["playback"]["state"] == "ended")
        assert (page.view["language"], page.game["phase"]) == ("fr", "finished")
        assert any("Vrai" in line for line in daemon.printed)
        await control("restart", "playing")
        await page.until(lambda: page.view["playback"]["state"] == "ended")
        await control("close", None)
        assert (page.view["lobby"], page.view["captions"]) == (lobby, [])
        assert (await daemon.ask("POST", "/api/replay/pause")).status == 404
    assert path.read_bytes() == saved


async def test_a_game_that_starts_takes_the_screens_from_a_replay(tmp_path):
    save(tmp_path, "one", *won_by(1, 400_000), players=NAMES)
    async with serving(tmp_path) as daemon, daemon.page() as page:
        await daemon.ask("POST", "/api/games/one/watch")
        await page.until(lambda: page.view["replay"])
        await daemon.ask("POST", "/api/games/one/resume")
        await page.until(lambda: not page.view["replay"])
        assert page.view["screen"] == "game"
