"""`slaptarget play` in a process of its own or in the test's, and a page's-eye view of it."""

import asyncio
import queue
import re
import subprocess
import threading
from contextlib import asynccontextmanager, closing, suppress
from types import SimpleNamespace

import aiohttp

from slaptarget.daemon.wiring import Daemon
from slaptarget.table.data_folder import Storage
from slaptarget.table.lobby import Lobby
from slaptarget.web.server import Address
from tests.support.tools import SLAPTARGET

PATIENCE_S = 60
FROM_A_PHONE = {"X-Forwarded-For": "a phone"}  # a forwarded request is never taken for a local one


class _Site:
    @asynccontextmanager
    async def page(self, role="display", query="", **options):
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(f"{self.url}/ws/{role}{query}", **options) as socket,
        ):
            page = Page(socket)
            await page.receive()
            yield page

    async def ask(self, method, path, **options):
        """The response, with its `body` read."""
        async with aiohttp.request(method, self.url + path, **options) as response:
            is_json = response.content_type == "application/json"
            response.body = await (response.json() if is_json else response.text())
            return response


class InProcess(_Site):
    def __init__(self, storage, options):
        self.storage, self.printed = storage, []
        lobby = storage.load_lobby() or Lobby.from_flat(options)
        address = Address("127.0.0.1", 0, "games.test")
        log = SimpleNamespace(info=self.printed.append, warning=self.printed.append)
        self.daemon = Daemon(storage, lobby, address, None, log)

    @property
    def url(self):
        return self.daemon.server.url.removesuffix("/")


@asynccontextmanager
async def serving(data, **options):
    """A daemon with no target, on the test's own event loop."""
    with closing(Storage(data)) as storage:
        site = InProcess(storage, options)
        await site.daemon.server.start(lan=False)
        running = asyncio.create_task(site.daemon.run())
        try:
            yield site
        finally:
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running
            await site.daemon.server.stop()
            site.daemon.link.close()


class Running(_Site):
    """Any command that prints the display's address."""

    def __init__(self, *command, usual=("--http", "127.0.0.1:0", "--lang", "en"), **options):
        self.process = subprocess.Popen(
            [*map(str, command), "--no-browser", *usual],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        self.printed = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self.url = self.wait_for_line(r" (http://\S+)/ ")[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(PATIENCE_S)
        while (line := self._lines.get(timeout=PATIENCE_S)) is not None:
            self.printed.append(line)
        log = "".join(self.printed)
        assert "Traceback (most recent call last):" not in log.replace("  Traceback", ""), log

    def wait_for_line(self, pattern):
        while (line := self._lines.get(timeout=PATIENCE_S)) is not None:
            self.printed.append(line)
            if found := re.search(pattern, line):
                return found
        self._lines.put(None)
        raise AssertionError(f"ended without printing {pattern!r}:\n{''.join(self.printed)}")

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put(None)


def play(data, *arguments, launcher=SLAPTARGET, **options):
    return Running(*launcher, "play", "--data", data, "--mute", *arguments, **options)


class Page:
    def __init__(self, socket):
        self.socket = socket
        self.received = []

    @property
    def game(self):
        return self.view["game"]

    async def receive(self):
        message = await self.socket.receive_json()
        self.received.append(message)
        self.view, self.you = message["view"], message["you"]

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE_S):
                while not condition():
                    await self.receive()
        except TimeoutError:
            raise AssertionError(f"still waiting, at {self.received[-1]}") from None

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def step(self, kind, **fields):
        """Sends a command for the screen on show, and waits for the next screen."""
        step = self.view["step"]
        await self.send(kind, step=step, **fields)
        await self.until(lambda: self.view["step"] != step)

    async def decide(self, kind, **fields):
        await self.step("event", event={"type": kind, **fields})

    async def connected(self):
        await self.until(lambda: self.view["target"]["state"] == "connected")

    async def start(self, names, **options):
        await self.send("options", **options)
        for name in names:
            await self.send("add_player", name=name)
        await self.step("start")

    async def open_to_phones(self):
        """Gives the query that carries the token."""
        await self.send("lan", open=True)
        await self.until(lambda: self.you["join_url"])
        return "?" + self.you["join_url"].partition("#")[2]
