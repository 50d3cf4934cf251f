"""The daemon's routes and guards, from this computer. A forwarded request stands for a phone."""

import asyncio
import re
import socket
from unittest.mock import Mock

import aiohttp
import psutil
import pytest

from slaptarget.table.commands import MAX_BYTES
from slaptarget.web import server, sockets
from slaptarget.web.access import Access
from slaptarget.web.sockets import Client
from tests.support.daemon import FROM_A_PHONE, play, serving
from tests.support.tools import slaptarget


@pytest.fixture
async def daemon(tmp_path):
    async with serving(tmp_path) as site:
        yield site


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


async def status(request):
    async with request as response:
        return response.status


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
    access = Access("127.0.0.1", "a token")
    headers = {"Host": "localhost:8421"}
    request = Mock(remote=remote, headers=headers, path="/api/state", query={"token": "é"})
    assert (access.objection(request, lan=True) is None) == trusted
    assert access.is_trusted(Mock(remote=remote, headers={}, query={"token": access.token}))


async def test_another_machine_reads_nothing_without_a_link(daemon, http):
    async with daemon.page() as display:
        token = await display.open_to_phones()
    watch = f"?token={daemon.daemon.server.access.watch_token}"
    routers_name = {"Host": "quizbox.fritz.box", "Origin": "http://quizbox.fritz.box"}
    for headers in (FROM_A_PHONE, routers_name):
        assert await status(http.get(f"{daemon.url}/controller", headers=headers)) == 200
        for query, expected in (("", 403), ("?token=guess", 403), (watch, 200), (token, 200)):
            for path in ("state", "schema", "games"):
                request = http.get(f"{daemon.url}/api/{path}{query}", headers=headers)
                assert await status(request) == expected
        for path in ("/ws", "/ws/display", "/ws/controller"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.ws_connect(daemon.url + path, headers=headers)
    assert (await daemon.ask("GET", "/api/photo.svg", headers=FROM_A_PHONE)).status == 403


async def test_ages_reach_only_those_who_may_play(daemon):
    async with daemon.page() as display:
        await display.open_to_phones()
        await display.send("add_player", name="Ana", age=117)
        await display.until(lambda: display.you["ages"] == {"Ana": 117})
    watch = f"?token={daemon.daemon.server.access.watch_token}"
    async with daemon.page("display", watch, headers=FROM_A_PHONE) as watcher:
        public = repr([watcher.received, (await daemon.ask("GET", "/api/state")).body])
    assert "Ana" in public
    assert not re.search(r"\b117\b", public)


async def test_a_watcher_gets_no_secret_and_commands_nothing(daemon, http):
    async with daemon.page() as display:
        token = await display.open_to_phones()
        assert display.you["join_url"].startswith("http://games.test:")
        deck = "".join(f"Hidden {number}\n" for number in range(40))
        await daemon.ask("POST", "/api/deck", data=deck)
        await display.start("ABCD", only_ours=True, removal=0)
        await display.decide("go")
        key, step = display.view["secret"]["key"], display.view["step"]
        watch = f"?token={daemon.daemon.server.access.watch_token}"
        async with (
            daemon.page("controller", watch, headers=FROM_A_PHONE) as stranger,
            daemon.page("controller", token, headers=FROM_A_PHONE) as phone,
        ):
            await stranger.send("event", step=step, event={"type": "end"})
            await stranger.send("ready", key=key)
            await display.send("ready", key=key)
            assert phone.you["secret"] is None
            await phone.send("ready", key=key)
            await phone.until(lambda: phone.you["secret"])
            assert "Hidden" in phone.you["secret"]["word"]
            await phone.decide("pause")
            for page in (stranger, display):
                await page.until(lambda page=page: page.view["paused"])
                assert "Hidden" not in repr(page.received)
            assert token[7:] not in repr(stranger.received)
            for path, method in (
                ("qr.svg", http.get),
                ("deck", http.post),
                ("token", http.post),
                ("links", http.get),
                ("games/any", http.delete),
                ("games/any/resume", http.post),
                ("games/any/watch", http.post),
                ("replay/close", http.post),
            ):
                request = method(f"{daemon.url}/api/{path}{watch}", headers=FROM_A_PHONE)
                assert await status(request) == 403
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
        await page.socket.send_str('{"type": "add_player", "name": "Ana"}'.ljust(MAX_BYTES))
        await page.until(lambda: page.view["lobby"]["options"]["players"])
        await page.socket.send_str(" " * (MAX_BYTES + 2))
        async for _ in page.socket:
            pass
        assert page.socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    async with daemon.page() as page:
        assert page.view["screen"] == "lobby"


async def test_the_token_outlasts_the_daemon_until_it_is_renewed(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as display:
        token = await display.open_to_phones()
        watch = f"?token={daemon.daemon.server.access.watch_token}"
    async with serving(tmp_path) as daemon, daemon.page() as display:
        assert await display.open_to_phones() == token
        assert (await daemon.ask("GET", f"/api/state{watch}", headers=FROM_A_PHONE)).status == 200
        async with daemon.page("controller", token, headers=FROM_A_PHONE) as phone:
            assert phone.you["trusted"]
            assert (await daemon.ask("POST", "/api/token")).status == 200
            async for message in phone.socket:
                assert daemon.storage.load_token() not in message.data
        await display.until(lambda: token[1:] not in display.you["join_url"])
        renewed = await display.open_to_phones()
        for old in (token, watch):
            assert (await daemon.ask("GET", f"/api/state{old}", headers=FROM_A_PHONE)).status == 403
        assert "token" not in "".join(daemon.printed)
    assert (tmp_path / "token").stat().st_mode & 0o777 == 0o600
    async with serving(tmp_path) as daemon, daemon.page() as display:
        assert await display.open_to_phones() == renewed


async def test_the_qr_code_appears_when_the_network_comes_up_after_the_daemon(daemon, monkeypatch):
    monkeypatch.setattr(daemon.daemon.server, "_advertise", None)
    monkeypatch.setattr(server, "lan_addresses", list)
    async with daemon.page() as display:
        await display.send("lan", open=True)
        await display.until(lambda: display.view["lan"])
        assert display.you["join_url"] is None
        monkeypatch.setattr(server, "lan_addresses", lambda: ["192.0.2.7", "198.51.100.1"])
        await display.until(lambda: "//192.0.2.7:" in (display.you["join_url"] or ""))
    first, second = (await daemon.ask("GET", "/api/links")).body["links"]
    assert (first["join"], second["address"][:13]) == (display.you["join_url"], "198.51.100.1:")
    codes = [
        await daemon.ask("GET", f"/api/qr.svg?address={it['address']}") for it in (first, second)
    ]
    assert codes[0].body != codes[1].body


async def test_a_controller_that_stops_answering_pings_is_dropped(daemon, monkeypatch):
    monkeypatch.setattr(sockets, "_SILENCE_S", 0.05)
    async with daemon.page("controller") as program, daemon.page("controller", "?ping=1") as page:
        async for _ in page.socket:
            pass
        await program.send("add_player", name="Ana")
        await program.until(lambda: program.view["lobby"]["options"]["players"])
        assert program.view["controllers"] == 1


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


async def test_a_virtual_target_that_dies_can_be_started_again(tmp_path):
    with play(tmp_path, "--virtual") as daemon:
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
