"""kill -9: the game that is offered afterwards is never behind what was announced."""

import os
import random
import signal
import subprocess
import sys
import time

from slaptarget.table.data_folder import Storage
from tests.support.daemon import play
from tests.support.tools import ROOT

KILLS = 100
KILLS_A_GAME = 10


def offered_turns(folder):
    storage = Storage(folder)
    try:
        return storage.last_game([]).match.state.turns_played
    finally:
        storage.close()


def test_a_hundred_kills_of_a_session_playing_flat_out(tmp_path):
    moments, announced_in_all = random.Random(1), 0
    command = [sys.executable, "-m", "tests.e2e.endless_game", tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as parent:
        for kill in range(KILLS):
            if kill % KILLS_A_GAME == 0:
                for journal in tmp_path.glob("games/*.jsonl"):
                    journal.unlink()
            print(file=parent.stdin, flush=True)
            pid = int(parent.stdout.readline().removeprefix("pid "))
            announced = [int(parent.stdout.readline())]
            time.sleep(moments.uniform(0, 0.02))
            os.kill(pid, signal.SIGKILL)
            announced += map(int, iter(parent.stdout.readline, "dead\n"))
            assert announced[-1] <= offered_turns(tmp_path) <= announced[-1] + 1
            announced_in_all += len(announced)
    assert announced_in_all >= KILLS


async def test_the_killed_daemon_offers_its_game_and_its_virtual_target_goes_too(tmp_path):
    with play(tmp_path, "--virtual") as daemon:
        async with daemon.page() as page:
            await page.connected()
            await page.start("ABCD", game="times_up")
            await page.decide("go")
            await page.decide("found")
        daemon.process.kill()
    # Leaving that block waited for the output pipe, which the virtual target held too.
    with play(tmp_path, "--virtual") as daemon:
        async with daemon.page() as page:
            await page.connected()
            assert sorted(page.view["lobby"]["saved_game"]["points"]) == [0, 0, 1, 1]
            await page.step("resume_game")
            assert (page.view["paused"], page.game["found"]) == ("table", 1)
        daemon.process.kill()
    with play(tmp_path, "--virtual", "--resume") as daemon:
        async with daemon.page() as page:
            assert (page.view["paused"], page.game["found"]) == ("table", 1)
