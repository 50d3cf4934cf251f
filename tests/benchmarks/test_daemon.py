"""The daemon beside a bare pyserial-to-aiohttp relay: latency, start, memory and idle CPU."""

import asyncio
import os
import select
import statistics
import sys
import threading
import time
import tty
import urllib.request
from contextlib import AsyncExitStack, contextmanager, suppress
from pathlib import Path

import aiohttp
import psutil

from slap_protocol.reports import Hit, Release
from slaptarget.bench.padless_board import PadlessBoard
from slaptarget.recordings.lines import encode_line
from tests.support.daemon import Running, play
from tests.support.games import MS, SECOND, declic

RELAY = Path(__file__).with_name("bare_relay.py")
READINGS = 60
IDLE_S = 20


class PtyTarget:
    """Sends the frames that a board would, when the benchmark says."""

    def __init__(self):
        self.line, self._other_end = os.openpty()
        tty.setraw(self._other_end)
        self.port = os.ttyname(self._other_end)
        self._board, self._now_us = PadlessBoard(boot_id=1), 0

    def greet(self):
        while not self._board.owes_hello:
            self._board.receive(os.read(self.line, 999), 0)
        os.write(self.line, self._board.transmit(0, 0))

    def event(self, pad, is_down=True):
        self._now_us += 20 * MS
        self._board.push(Hit(pad, self._now_us, 200) if is_down else Release(pad, self._now_us))
        frames = self._board.transmit(0, self._now_us)
        return frames[: frames.index(b"~", 1) + 1]  # without the heartbeat that follows

    def wait(self, duration_us):
        while select.select([self.line], [], [], 0)[0]:
            self._board.receive(os.read(self.line, 9999), 0)
        for _ in range(duration_us // (50 * MS)):
            self._now_us += 50 * MS
            os.write(self.line, self._board.transmit(0, self._now_us))


@contextmanager
def daemon_with_a_game(target, folder):
    start = folder / "start.jsonl"
    start.write_bytes(encode_line(declic(8)))
    threading.Thread(target=target.greet, daemon=True).start()
    with play(folder, "--port", target.port, "--start", start) as daemon:
        yield daemon


async def catch_up_with_the_reading(socket):
    while ((await socket.receive_json())["game"] or {}).get("phase") != "reading":
        pass
    with suppress(TimeoutError):
        while True:
            await socket.receive(timeout=0.02)


async def latency_us(line, frame, socket):
    await asyncio.sleep(0.003)
    started = time.perf_counter_ns()
    os.write(line, frame)
    message = await socket.receive()
    return (time.perf_counter_ns() - started) / 1000, message


async def race(target, daemon, bare, relay):
    ours_us, bare_us = [], []
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession())
        feed = await stack.enter_async_context(http.ws_connect(f"{daemon.url}/ws"))
        relayed = await stack.enter_async_context(
            http.ws_connect(f"{relay.url}/ws", timeout=aiohttp.ClientWSTimeout(ws_close=0.1))
        )
        for _ in range(READINGS):
            target.wait(1500 * MS)
            os.write(target.line, target.event(0))
            target.wait(SECOND)
            await catch_up_with_the_reading(feed)
            for seat in range(1, 8):
                frame = target.event(2 * seat)
                took_us, message = await latency_us(target.line, frame, feed)
                assert message.json()["game"]["players"][seat]["hand_down"]
                ours_us.append(took_us)
                bare_us.append((await latency_us(bare.line, frame, relayed))[0])
            os.write(target.line, target.event(1))
            target.wait(1200 * MS)  # both of the reader's pads: void
            for pad in (1, *range(0, 16, 2)):
                os.write(target.line, target.event(pad, is_down=False))
    return statistics.median(ours_us), statistics.median(bare_us)


def test_from_a_hit_frame_to_the_websocket(tmp_path, benchmark, figures):
    target, bare = PtyTarget(), PtyTarget()
    with (
        Running(sys.executable, RELAY, bare.port) as relay,
        daemon_with_a_game(target, tmp_path) as daemon,
    ):
        ours_us, bare_us = benchmark.pedantic(
            lambda: asyncio.run(race(target, daemon, bare, relay))
        )
    figures(
        f"Hit frame to WebSocket, median of {7 * READINGS}",
        f"{ours_us:.0f} µs, {ours_us / bare_us:.1f}x",
        f"bare relay {bare_us:.0f} µs",
        "<= 3x",
    )


def test_start_to_first_page(tmp_path, benchmark, figures):
    def first_page():
        started = time.perf_counter()
        with play(tmp_path, "--virtual") as daemon, urllib.request.urlopen(daemon.url) as page:
            assert b"<html" in page.read()
            return time.perf_counter() - started

    def bare_start():
        started = time.perf_counter()
        with Running(sys.executable, RELAY, "unused"):
            return time.perf_counter() - started

    ours_s = benchmark.pedantic(lambda: statistics.median(first_page() for _ in range(5)))
    bare_s = statistics.median(bare_start() for _ in range(5))
    figures("Start to first page", f"{ours_s:.2f} s", f"bare relay {bare_s:.2f} s", "< 2 s")


def test_memory_and_idle_cpu_with_a_board_attached(tmp_path, benchmark, figures):
    async def idle(processes):
        async with aiohttp.ClientSession() as http, daemon.page() as display:
            relayed = await http.ws_connect(f"{relay.url}/ws")
            readers = [asyncio.create_task(read_all(one)) for one in (relayed, display.socket)]
            for process in processes:
                process.cpu_percent()
            for _ in range(IDLE_S * 20):
                target.wait(50 * MS)
                bare.wait(50 * MS)
                await asyncio.sleep(0.05)
            used = [(one.cpu_percent(), one.memory_info().rss / 1e6) for one in processes]
            for reader in readers:
                reader.cancel()
            return used

    async def read_all(socket):
        async for _ in socket:
            pass

    target, bare = PtyTarget(), PtyTarget()
    with (
        Running(sys.executable, RELAY, bare.port) as relay,
        daemon_with_a_game(target, tmp_path) as daemon,
    ):
        processes = [psutil.Process(one.process.pid) for one in (daemon, relay)]
        (cpu, memory), (bare_cpu, bare_memory) = benchmark.pedantic(
            lambda: asyncio.run(idle(processes))
        )
    figures("Idle CPU, target attached", f"{cpu:.1f}%", f"bare relay {bare_cpu:.1f}%", "< 2%")
    figures("Memory", f"{memory:.0f} MB", f"bare relay {bare_memory:.0f} MB", "< 100 MB")
    assert memory < 100
