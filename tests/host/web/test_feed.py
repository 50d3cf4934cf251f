"""The public feed, as someone who builds another display meets it."""

import asyncio
import json
import re
import subprocess
import sys
from typing import get_args

import aiohttp
import jsonschema
import msgspec
import pytest

from slaptarget.cli import play
from slaptarget.daemon.playback import Playback
from slaptarget.daemon.schema import view_schema
from slaptarget.games.announcements import Announcement, Notice
from slaptarget.recordings.lines import open_recording
from slaptarget.table.commands import Command
from slaptarget.views.lobby import TargetView
from slaptarget.web.server import Address
from tests.support import daemon as support
from tests.support.daemon import serving
from tests.support.games import SECOND
from tests.support.tools import ROOT

STUDIO = "http://studio.test:3000"
MANUAL = (ROOT / "docs/api.md").read_text("utf-8")


def origins(*urls):
    arguments = [f"--allow-origin={url}" for url in urls]
    return play.command.make_context("play", arguments).params["origins"]


def test_an_origin_is_taken_as_a_browser_names_it():
    typed = ("HTTP://Studio.test:3000/score.html?a=1", "https://a.test:443/", "http://[::1]:80")
    assert origins(*typed) == (STUDIO, "https://a.test", "http://[::1]")


@pytest.mark.parametrize("url", ["*", "null", "studio.test", "file:///a.html", "http://a; b"])
def test_only_one_named_site_can_be_allowed(url):
    with pytest.raises(Exception, match="is not one site"):
        origins(url)


async def test_an_allowed_site_reads_what_is_public_and_nothing_else(tmp_path):
    headers = {"Origin": STUDIO}
    async with serving(tmp_path) as daemon, aiohttp.ClientSession() as http:
        daemon.daemon.server.access.allowed_origins = frozenset([STUDIO])
        for path in ("/api/state", "/api/schema"):
            response = await daemon.ask("GET", path, headers=headers)
            assert response.status == 200
            assert response.headers["Access-Control-Allow-Origin"] == STUDIO
        for other in ({"Origin": "http://studio.test"}, headers | support.FROM_A_PHONE):
            assert (await daemon.ask("GET", "/api/state", headers=other)).status == 403
        token = f"?token={daemon.storage.load_token()}"
        for method, path in [("GET", "/api/qr.svg"), ("GET", "/api/games"), ("POST", "/api/deck")]:
            assert (await daemon.ask(method, path + token, headers=headers)).status == 403
        for role in ("display", "controller"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.ws_connect(f"{daemon.url}/ws/{role}{token}", headers=headers)

        async with http.ws_connect(f"{daemon.url}/ws{token}", headers=headers) as feed:
            assert (await feed.receive_json())["screen"] == "lobby"
            await feed.send_json({"type": "add_player", "name": "Intruder"})
        assert daemon.daemon.session.lobby.players == []
        for path, framers in (("/overlay", STUDIO), ("/", "'none'")):
            policy = (await daemon.ask("GET", path)).headers["Content-Security-Policy"]
            assert f"frame-ancestors {framers};" in policy


async def test_real_views_fit_the_schema_and_wrong_ones_do_not(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as page:
        schema = (await daemon.ask("GET", "/api/schema")).body
        await page.start("ABCD", game="times_up", digital=True)
        await page.step("skip_removal")
        views = [message["view"] for message in page.received]
    for path in (ROOT / "tests/fixtures").glob("*_format_1.jsonl"):
        playback = Playback(open_recording(path, pytest.fail), "en")
        while not playback.ended:
            if playback.advance(SECOND):
                views.append(json.loads(msgspec.json.encode(playback.view(TargetView("lost")))))
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for view in views:
        validator.validate(view)
    games = {view["game"]["name"]: view["game"] for view in views if view["game"]}
    assert len(games) == 2
    for game in games.values():
        assert not validator.is_valid(views[-1] | {"game": game | {"phase": "dancing"}})
    assert not validator.is_valid(views[-1] | {"calibration": {}})


async def test_the_manual_names_every_field_command_and_kind_of_caption():
    types = (await view_schema())["$defs"]
    for_the_pages = {"BuilderView", "LiveMeter", "Finding"}
    public = [types[name] for name in types.keys() - for_the_pages]
    needed = {field for kind in public for field in kind["properties"]}
    needed |= {command.__struct_config__.tag for command in get_args(Command)}
    for announcement in Announcement.__subclasses__():
        if announcement.__module__.startswith("slaptarget") and announcement is not Notice:
            needed |= {re.sub("(?<=.)(?=[A-Z])", "_", announcement.__name__).lower()}
            needed |= set(announcement.__struct_fields__)
    named = {word for code in re.findall(r"`([\w.]+)`", MANUAL) for word in code.split(".")}
    assert needed - named == set()


async def test_the_client_in_the_manual_misses_nothing_when_the_daemon_restarts(
    tmp_path, monkeypatch
):
    async def first_announcement():
        async with daemon.page() as page:
            await page.send("options", game="times_up", digital=False)
            await page.start("ABCD")
            for caption in page.view["captions"]:
                assert (await client.stdout.readline()).decode() == caption["text"] + "\n"
            await page.send("lan", open=True)  # a new view, with the same captions
            await page.until(lambda: page.view["lan"])
            await page.decide("pause")
            assert await client.stdout.readline() == b"Paused.\n"
            assert (await daemon.ask("GET", "/api/state")).body["game"] == page.game
            return page.view["captions"][0]["id"]

    client = None
    try:
        async with serving(tmp_path / "one") as daemon:
            source = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]
            source = source.replace("http://127.0.0.1:8421", daemon.url)
            client = await asyncio.create_subprocess_exec(
                sys.executable, "-u", "-c", source, stdout=subprocess.PIPE
            )
            first_id = await first_announcement()
        same_port = Address("127.0.0.1", int(daemon.url.rpartition(":")[2]))
        monkeypatch.setattr(support, "Address", lambda *_: same_port)
        async with serving(tmp_path / "two") as daemon:
            assert await first_announcement() == first_id
    finally:
        if client:
            client.kill()
            await client.wait()
