"""A data folder as release 0.2 left it, in the middle of a turn of Time's Up!."""

import json
import shutil

import pytest

from tests.support.daemon import serving
from tests.support.in_process import slaptarget_here
from tests.support.tools import ROOT

RELEASED = ROOT / "tests/fixtures/data_folder_0_2"


def stored(name):
    return json.loads((RELEASED / name).read_bytes())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "data")


async def test_its_lobby_decks_recent_cards_and_token_open_whole(folder):
    async with serving(folder) as daemon, daemon.page() as page:
        options, lobby = page.view["lobby"]["options"], stored("lobby.json")
        for now, then in zip(options["players"], lobby.pop("players"), strict=True):
            assert then.items() <= now.items()
        assert lobby.items() <= options.items()
        for game, deck in ("times_up", ["mots.txt", 40]), ("declic", ["phrases.csv", 8]):
            await page.send("options", game=game)
            await page.until(lambda deck=deck: [*(own_deck(page) or {}).values()][:2] == deck)
        assert list(daemon.storage.recent.texts) == stored("recent.json")["texts"]
        assert (RELEASED / "token").read_text().strip() in await page.open_to_phones()
        assert page.view["warnings"] == []


def own_deck(page):
    return page.view["lobby"]["own_deck"]


async def test_its_games_are_listed_and_the_unfinished_one_goes_on(folder):
    async with serving(folder) as daemon, daemon.page("controller") as phone:
        games = (await daemon.ask("GET", "/api/games")).body["games"]
        assert [(game["finished"], game["points"], game["winners"]) for game in games] == [
            (False, [1, 0, 1, 0], []),
            (True, [0, 1, 0], [1]),
            (True, [0, 0, 0], []),
        ]
        await phone.step("resume_game")
        await phone.send("ready", key=phone.view["secret"]["key"])
        await phone.decide("resume")
        assert phone.you["secret"]["word"].startswith("été")
        await phone.decide("found")
        assert phone.game["found"] == 2
    for journal in (folder / "games").iterdir():
        assert slaptarget_here("replay", journal).returncode == 0
