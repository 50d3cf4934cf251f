"""What a flaky phone or a careless program sends leaves no trace in the log."""

import asyncio
import gzip
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from slaptarget import decks
from slaptarget.web import server
from tests.support.daemon import serving

HANDSHAKE = (
    b"GET /ws/display HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def get(path, *headers):
    return b"\r\n".join([b"GET %b HTTP/1.1" % path, b"Host: localhost", *headers, b"\r\n"])


def upload(header, body):
    return b"POST /api/deck HTTP/1.1\r\nHost: localhost\r\n%b\r\n\r\n%b" % (header, body)


ABANDONED = [HANDSHAKE, upload(b"Content-Length: 1000", b"cat\n"), get(b"/words.js")]
FAR_FUTURE = "Mon, 01 Jan 99999999999 00:00:00 GMT"
MALFORMED = [
    get(b"/", b"No colon"),
    get(b"/", b"Long: " + b"x" * 10_000),
    get(b"/static/" + b"x" * 300),
    get(b"/static/%00"),
    get(b"/static/../server.py"),
    get(b"/static/"),
    get(b"/\xff\xfe?token=\xff"),
    get(b"http://[/"),
    get(b"http://localhost:99999999/"),
    get(b"/ws"),
    b"DELETE /api/games/..%2Flobby%00%ff HTTP/1.1\r\nHost: localhost\r\n\r\n",
    upload(b"Transfer-Encoding: chunked", b"zz\r\n"),
    upload(b"Content-Encoding: gzip\r\nContent-Length: 8", b"not gzip"),
    b"\x16\x03\x01\x02\x00",  # a phone that tries HTTPS
]


@pytest.fixture
async def daemon(tmp_path):
    async with serving(tmp_path) as site:
        yield site


async def send(daemon, request):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(daemon.url).port)
    writer.write(request)
    return reader, writer


async def hang_up(writer):
    writer.transport.abort()
    with suppress(ConnectionError):
        await writer.wait_closed()


async def test_a_client_that_hangs_up_at_any_moment(daemon, caplog):
    for request in ABANDONED:
        for turns in range(8):
            _, writer = await send(daemon, request)
            for _ in range(turns):
                await asyncio.sleep(0)
            await hang_up(writer)
    async with daemon.page() as page:
        assert page.view["lobby"]["own_deck"] is None
    assert caplog.text == ""


@pytest.mark.parametrize("request_bytes", MALFORMED, ids=lambda request: repr(request[:60]))
async def test_a_malformed_request_is_refused(daemon, caplog, request_bytes):
    reader, writer = await send(daemon, request_bytes)
    assert (await reader.readline()).split()[1].startswith(b"4")
    await hang_up(writer)
    assert (await daemon.ask("GET", "/api/state")).status == 200
    assert caplog.text == ""


async def test_a_page_is_served_whatever_conditions_are_put_on_it(daemon):
    headers = {"Range": "bytes=9-1", "If-Modified-Since": FAR_FUTURE}
    assert "<html" in (await daemon.ask("GET", "/", headers=headers)).body


async def test_our_own_faults_are_still_logged(daemon, caplog, monkeypatch):
    monkeypatch.setattr(daemon.daemon, "state", lambda: 1 / 0)
    assert (await daemon.ask("GET", "/api/state")).status == 500
    assert "ZeroDivisionError" in caplog.text


async def test_an_upload_that_stalls_does_not_keep_out_the_next(daemon, monkeypatch):
    monkeypatch.setattr(server, "_STALL_S", 0.2)
    reader, writer = await send(daemon, upload(b"Content-Length: 1000", b"cat\n"))
    assert b" 422 " in await reader.readline()
    assert (await daemon.ask("POST", "/api/deck", data=b"cat\ndog\n")).status == 200
    await hang_up(writer)


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(decks, "MAX_BYTES", 1000)


@pytest.mark.parametrize("packing", ["plain", "chunked", "gzip"])
async def test_a_deck_exactly_at_the_limit_is_taken_however_it_is_sent(
    small_limit, daemon, packing
):
    for size, status in ((1000, 200), (1001, 422)):
        deck = b"cat\ndog".ljust(size, b"\n")
        options = {
            "plain": {"data": deck},
            "chunked": {"data": deck, "chunked": True},
            "gzip": {"data": gzip.compress(deck), "headers": {"Content-Encoding": "gzip"}},
        }
        assert (await daemon.ask("POST", "/api/deck", **options[packing])).status == status
