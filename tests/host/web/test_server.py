"""The daemon's routes and guards, from this computer. A forwarded request stands for a phone."""

import asyncio
import json
import re
import socket
import subprocess
import sys
from unittest.mock import Mock

import aiohttp
import psutil
import pytest

from slaptarget.web.access import Access
from slaptarget.web.client import Client
from tests.support.daemon import Page, play
from tests.support.tools import ROOT, SLAPTARGET, slaptarget

FROM_A_PHONE = {"X-Forwarded-For": "a phone"}


@pytest.fixture
def daemon(tmp_path):
    with play(tmp_path, "--virtual", "--advertise", "games.test") as running:
        yield running


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


async def status(request):
    async with request as response:
        return response.status


async def open_to_phones(page):
    await page.send("lan", open=True)
    await page.until(lambda: page.you["join_url"])
    return "?" + page.you["join_url"].partition("#")[2]


async def test_another_site_cannot_read_or_drive_the_game(daemon, http):
    port = daemon.url.rpartition(":")[2]
    assert await status(http.get(f"{daemon.url}/api/state")) == 200
    for headers in (
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": f"rebound.test:{port}", "Origin": f"http://rebound.test:{port}"},
    ):
        assert await status(http.get(f"{daemon.url}/api/state", headers=headers)) == 403
        assert await status(http.post(f"{daemon.url}/api/deck", headers=headers)) == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(f"{daemon.url}/ws/controller", headers=headers)


@pytest.mark.parametrize(
    ("remote", "trusted"),
    [("127.0.0.1", True), ("::1", True), ("::ffff:127.0.0.1", True), ("192.0.2.7", False)],
)
def test_only_this_computer_needs_no_token(remote, trusted):
    access = Access()
    assert access.is_trusted(Mock(remote=remote, headers={}, query={"token": "é"})) == trusted
    assert access.is_trusted(Mock(remote=remote, headers={}, query={"token": access.token}))


async def test_without_the_token_a_phone_gets_no_secret_and_commands_nothing(daemon, http):
    async with daemon.page() as display:
        await display.connected()
        token = await open_to_phones(display)
        assert display.you["join_url"].startswith("http://games.test:")
        await display.start("ABC", digital=True)
        key, step = display.view["secret"]["key"], display.view["step"]
        async with (
            daemon.page("controller", "?token=guess", headers=FROM_A_PHONE) as stranger,
            daemon.page("controller", token, headers=FROM_A_PHONE) as phone,
        ):
            await stranger.send("event", step=step, event={"type": "end"})
            await stranger.send("ready", key=key)
            await display.send("ready", key=key)
            assert phone.you["secret"] is None
            await phone.send("ready", key=key)
            await phone.until(lambda: phone.you["secret"])
            await phone.decide("pause")
            for page in (stranger, display):
                await page.until(lambda page=page: page.view["paused"])
                assert phone.you["secret"]["sentence"] not in repr(page.received)
            assert token[7:] not in repr(stranger.received)
            for path, method in (("qr.svg", http.get), ("deck", http.post)):
                assert await status(method(f"{daemon.url}/api/{path}", headers=FROM_A_PHONE)) == 403
            assert (
                await status(http.get(f"{daemon.url}/api/qr.svg{token}", headers=FROM_A_PHONE))
                == 200
            )

            await display.send("lan", open=False)
            async for _ in phone.socket:
                pass
            await display.until(lambda: not display.view["lan"])


async def test_the_secret_goes_when_the_phone_changes_hands_and_undo_does_not_bring_it_back(daemon):
    async with daemon.page("controller") as phone:
        await phone.connected()
        await phone.start("ABCD", game="times_up", digital=True, removal=0)
        await phone.send("ready", key=phone.view["secret"]["key"])
        await phone.decide("go")
        assert phone.you["secret"]["word"]
        await phone.decide("end")
        await phone.decide("undo")
        assert (phone.game["phase"], phone.you["secret"]) == ("turn", None)


async def test_bad_and_oversized_messages_harm_nothing(daemon):
    async with daemon.page() as page:
        for number, text in enumerate(["{", "[]", '{"type": "pads", "pads": [16], "down": true}']):
            await page.socket.send_str(text)
            await page.until(lambda number=number: page.you["error_id"] > number)
            assert page.you["error"]["code"] == "malformed"
        await page.socket.send_str(" " * 5000)
        async for _ in page.socket:
            pass
        assert page.socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    async with daemon.page() as page:
        assert page.view["screen"] == "lobby"


async def test_a_deck_is_uploaded_or_refused_with_the_cause(daemon, http):
    async def upload(data):
        async with http.post(f"{daemon.url}/api/deck?name=pets.csv", data=data) as response:
            return (await response.json())["error"]

    assert "line 3" in await upload(b"sentence;answer\nCats purr;true\nDogs fly;maybe\n")
    assert await upload(b"cat\ndog\n") is None
    async with daemon.page() as page:
        assert page.view["lobby"]["own_deck"]["items"] == 2
        assert page.view["lobby"]["options"]["game"] == "times_up"


async def test_a_stalled_client_is_kept_only_the_newest_view():
    sent, unstall = [], asyncio.Event()

    async def send_frame(message, _):
        sent.append(message)
        await unstall.wait()

    client = Client(Mock(send_frame=send_frame), "feed", trusted=False, local=True)
    delivery = asyncio.create_task(client.deliver())
    for number in range(1000):
        client.post(b"%d" % number)
        await asyncio.sleep(0)
    unstall.set()
    while len(sent) < 2:
        await asyncio.sleep(0)
    delivery.cancel()
    assert sent == [b"0", b"999"]


async def test_the_client_in_the_docs_follows_the_feed(daemon, http):
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)[1]
    source = source.replace("http://127.0.0.1:8421", daemon.url)
    client = await asyncio.create_subprocess_exec(
        sys.executable, "-u", "-c", source, stdout=subprocess.PIPE
    )
    try:
        async with daemon.page() as page:
            await page.connected()
            await page.start("ABC")
            assert re.fullmatch(rb"[ABC] reads\.\n", await client.stdout.readline())
            async with http.get(f"{daemon.url}/api/state") as response:
                assert json.loads(await response.text())["game"] == page.game
    finally:
        client.kill()
        await client.wait()


def test_a_taken_http_port_and_a_missing_serial_port_get_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        common = ("play", "--no-browser", "--data", tmp_path, "--http", address)
        for arguments, cause in [
            (("--virtual",), "is already in use"),
            (("--http", "a..b:0"), "not a host name"),
            (("--port", tmp_path / "ttyUSB0"), "no such port"),
        ]:
            done = slaptarget(*common, *arguments)
            assert (done.returncode, done.stderr.count("\n")) == (2, 1)
            assert cause in done.stderr


async def test_a_virtual_target_that_dies_can_be_started_again(daemon):
    async with daemon.page() as page:
        await page.connected()
        (child,) = psutil.Process(daemon.process.pid).children()
        child.kill()
        await page.until(lambda: page.view["target"]["state"] == "lost")
        await page.until(lambda: not page.view["target"]["virtual"])
        await page.until(lambda: page.view["target"]["problem"] is None)
        await page.send("virtual")
        await page.connected()
        assert page.view["target"]["virtual"]


async def test_the_game_goes_on_when_the_terminal_is_closed(tmp_path, http):
    options = ("--virtual", "--no-browser", "--mute", "--http", "0", "--data", tmp_path)
    with subprocess.Popen([*SLAPTARGET, "play", *options], stdout=subprocess.PIPE) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline().decode())[0]
            process.stdout.close()
            page = Page(await http.ws_connect(f"{url}ws/display"))
            await page.receive()
            await page.connected()
            await page.start("ABC")
            await page.decide("end")
            assert page.game["phase"] == "finished"
        finally:
            process.terminate()
