"""`slaptarget play` in a process of its own, and a page's-eye view of it."""

import asyncio
import queue
import re
import subprocess
import threading
from contextlib import asynccontextmanager

import aiohttp

from tests.support.tools import SLAPTARGET

PATIENCE_S = 60


class Running:
    """Any command that prints the display's address."""

    def __init__(self, *command, **options):
        self.process = subprocess.Popen(
            [*map(str, command), "--http", "127.0.0.1:0", "--no-browser", "--lang", "en"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        self.printed = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self.url = self.wait_for_line(r"display is at (\S+)/")[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(PATIENCE_S)
        while (line := self._lines.get(timeout=PATIENCE_S)) is not None:
            self.printed.append(line)
        assert "Traceback (most recent call last):\n" not in self.printed, "".join(self.printed)

    def wait_for_line(self, pattern):
        while (line := self._lines.get(timeout=PATIENCE_S)) is not None:
            self.printed.append(line)
            if found := re.search(pattern, line):
                return found
        self._lines.put(None)
        raise AssertionError(f"ended without printing {pattern!r}:\n{''.join(self.printed)}")

    @asynccontextmanager
    async def page(self, role="display", query="", **options):
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(f"{self.url}/ws/{role}{query}", **options) as socket,
        ):
            page = Page(socket)
            await page.receive()
            yield page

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
