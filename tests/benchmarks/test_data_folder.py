"""The history's speed beside reading the same files, and the memory of the largest inputs."""

import asyncio
import re
import subprocess
import sys
import time
from itertools import count, cycle, islice

import pytest

from slaptarget.bench.suite import STARTER
from slaptarget.recordings.lines import MAX_BYTES, encode_line
from tests.support import events
from tests.support.daemon import play
from tests.support.games import SECOND, declic, times_up

GAMES = 2000
MOST_MEGABYTES = 700


async def test_listing_the_history(tmp_path, figures):
    async def listing_s(daemon):
        began_s = time.perf_counter()
        assert len((await daemon.ask("GET", "/api/games")).body["games"]) == GAMES
        return time.perf_counter() - began_s

    (tmp_path / "games").mkdir()
    recordings = cycle([path.read_bytes() for path in STARTER.glob("*.jsonl")])
    for number, recording in enumerate(islice(recordings, GAMES)):
        (tmp_path / "games" / f"{number}.jsonl").write_bytes(recording)
    with play(tmp_path, "--virtual") as daemon:
        cold_s, warm_s = await listing_s(daemon), await listing_s(daemon)
    with play(tmp_path, "--virtual") as daemon:
        await asyncio.sleep(2)
        restarted_s = await listing_s(daemon)
    began_s = time.perf_counter()
    for path in (tmp_path / "games").iterdir():
        path.read_bytes()
    reading = f"reading the files {time.perf_counter() - began_s:.2f} s"
    figures(f"History of {GAMES:,} games, the first time", f"{cold_s:.1f} s", reading, "")
    figures("The same, warm", f"{warm_s:.2f} s", reading, "< 1 s")
    figures("The same, after a restart", f"{restarted_s:.2f} s", reading, "< 1 s")
    assert max(warm_s, restarted_s) < 1


def passes():
    yield times_up(deck_size=500)
    for t_us in count(0, 41 * SECOND):
        yield from [events.Go(t_us), *[events.Pass(t_us)] * 400]


def wrong_verdicts():
    yield declic()
    yield from cycle([events.Verdict(0, points=(9,), turn=9)])


def peak_megabytes(*arguments):
    """As Linux reports it. The figure from `wait4` would include this process's own."""
    program = (
        "import atexit, runpy; atexit.register(lambda: print(open('/proc/self/status').read()));"
        "runpy.run_module('slaptarget', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, *arguments]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert printed.startswith('{"finished"')
    return int(re.search(r"VmHWM:\s+(\d+)", printed)[1]) * 1024 / 1e6


@pytest.mark.parametrize("lines", [passes, wrong_verdicts])
def test_the_memory_of_a_recording_at_the_limit(tmp_path, figures, lines):
    path = tmp_path / "game.jsonl"
    with path.open("wb") as file:
        for line in map(encode_line, lines()):
            if file.tell() + len(line) > MAX_BYTES:
                break
            file.write(line)
        file.write(b" " * (MAX_BYTES - file.tell()))
    small = peak_megabytes("replay", STARTER / "simulated_declic.jsonl", "--json")
    peak = peak_megabytes("replay", path, "--json")
    figures(
        f"Replay of 50 MB of {lines.__name__.replace('_', ' ')}",
        f"{peak:.0f} MB",
        f"a short game {small:.0f} MB",
        f"< {MOST_MEGABYTES} MB",
    )
    assert peak < MOST_MEGABYTES
