"""The unmodified firmware, under the real MicroPython, through a pty and into the daemon."""

import asyncio
import json
import os

from slaptarget.recordings.lines import encode_line
from tests.support.daemon import play
from tests.support.fake_board import FakeBoard
from tests.support.games import MS, SECOND, cards, declic

WRAP_US = 2**30


def start_file(folder):
    path = folder / "start.jsonl"
    path.write_bytes(encode_line(declic(3, cards=cards(True))))
    return path


async def board_time(board, uptime_us):
    while board.uptime_us() < uptime_us:
        await asyncio.sleep(0.02)


async def test_in_a_winter_room_two_hands_either_side_of_the_clock_wrap(tmp_path):
    wrap_us = 7 * SECOND
    hands = [
        (0, wrap_us - 1500 * MS, 1200 * MS),
        (5, wrap_us - 2 * MS, 90 * MS),
        (3, wrap_us + 2 * MS, 90 * MS),
    ]
    with (
        FakeBoard(
            tmp_path, start_us=WRAP_US - wrap_us, hands=hands, winter=True, read_ns=146
        ) as board,
        play(tmp_path / "data", "--port", board.port, "--start", start_file(tmp_path)) as daemon,
    ):
        async with daemon.page() as page:
            await page.until(lambda: page.game and page.game["reading"])
            await page.until(lambda: page.view["photo_finish"])
        daemon.wait_for_line(r"True! C by 4 ms\. C reads")
        assert board.stalls() == 0
    assert page.game["reading"]["winner"] == 2
    (journal,) = (tmp_path / "data" / "games").glob("*.jsonl")
    lines = [json.loads(line) for line in journal.read_text("utf-8").splitlines()]
    assert [line["type"] for line in lines] == [
        *("start", "read", "open", "hit", "hit", "wait", "verdict")
    ]
    assert abs(lines[4]["t_us"] - lines[3]["t_us"] - 4 * MS) < 300


async def test_a_reset_and_a_stray_ctrl_c_each_void_the_reading_and_the_game_goes_on(tmp_path):
    def ctrl_c():
        line = os.open(board.port, os.O_WRONLY | os.O_NOCTTY)
        os.write(line, b"\x03")
        os.close(line)

    with (
        FakeBoard(tmp_path) as board,
        play(tmp_path / "data", "--port", board.port, "--start", start_file(tmp_path)) as daemon,
    ):
        for mishap in (board.reset, ctrl_c):
            daemon.wait_for_line("Target on")
            await board_time(board, board.uptime_us() + 1500 * MS)
            async with daemon.page() as page:  # only now: the daemon drops a page that is not read
                board.slap({0: 0}, hold_us=800 * MS)
                await page.until(lambda: page.game and page.game["phase"] == "slapping")
                mishap()
                await page.until(lambda: page.game["phase"] == "waiting")
                assert page.game["reading"] is None
                assert "missed a hand" in page.view["captions"][0]["text"]
        daemon.wait_for_line("Let's go on")
        await board_time(board, board.uptime_us() + 3200 * MS)  # a race any sooner may lack a hand
        async with daemon.page() as page:
            board.slap({3: 0, 5: 20 * MS})
            await page.until(lambda: page.game["reading"])
    assert page.game["reading"]["winner"] == 1
    assert sum("I may have missed a hand" in line for line in daemon.printed) == 2
