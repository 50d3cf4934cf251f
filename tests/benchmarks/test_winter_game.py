"""Whole games through the firmware, under the real MicroPython with its heap locked, in winter.

Every hand carries up to 500 V of static and the hum of a two-pin charger. Everybody answers
rightly, 4 ms apart, so each card must go to the first of them. Static can widen a hand's
uncertainty past that gap, and the table then picks.
"""

from random import Random

import pytest

from slap_protocol.reports import Fault
from slaptarget.games.declic.events import Pick
from slaptarget.games.declic.questions import tied_seats
from slaptarget.games.match import Match
from slaptarget.link.connection import connect
from slaptarget.table.referee import Referee
from tests.support.fake_board import FakeBoard
from tests.support.games import MS, SECOND, cards, declic

# Added to app.py. The simulated serial port allocates, so the heap is open while it is called.
LOCKED_LOOP = """
from micropython import heap_lock, heap_unlock

def _run_loop(board):
    write, read_into = board.port.write, board.port.read_into

    def unlocked_write(buffer, length):
        heap_unlock()
        write(buffer, length)
        heap_lock()

    def unlocked_read_into(buffer):
        heap_unlock()
        count = read_into(buffer)
        heap_lock()
        return count

    board.port.write, board.port.read_into = unlocked_write, unlocked_read_into
    step = Loop(board).step
    heap_lock()
    try:
        while step():
            pass
    finally:
        heap_unlock()
        board.port.write, board.port.read_into = write, read_into
"""


def pass_time(board, link, referee, duration_us):
    until_us = board.uptime_us() + duration_us
    while board.uptime_us() < until_us:
        for report in link.read():
            assert not isinstance(report, Fault), report.traceback
            referee.on_report(report, host_ns=0)


@pytest.mark.timeout(1200)  # 45 s of play, at the speed of a register model in bytecode
@pytest.mark.parametrize("style", ["pads", "pile"])
def test_a_game_is_played_to_a_winner(tmp_path, capsys, style):
    random = Random(1)
    match = Match(declic(3, cards=cards(True), style=style))
    referee = Referee(match, lambda *_: None, has_target=True)
    readings = ties = 0
    board = FakeBoard(tmp_path, has_centre=style == "pile", winter=True)
    with (board.folder / "slap_firmware" / "app.py").open("a") as app:
        app.write(LOCKED_LOOP)
    with board, connect(board.port, timeout_s=120) as link:
        pass_time(board, link, referee, 1200 * MS)
        while not match.state.finished:
            before = match.state
            seats = random.sample(before.answering, len(before.answering))
            delays_us = {2 * seat + 1: 4 * MS * place for place, seat in enumerate(seats)}
            if before.reader is not None:
                board.slap({2 * before.reader: 0}, hold_us=800 * MS)
            if style == "pile":
                board.pile(delays_us, rest_us=SECOND)
            else:
                board.slap({pad: SECOND + delay_us for pad, delay_us in delays_us.items()})
            pass_time(board, link, referee, 3 * SECOND)
            readings += 1
            if tied_seats(match.state):
                ties += 1
                referee.submit(Pick(0, seats[0]), step=None, host_ns=0)  # refused unless tied
                pass_time(board, link, referee, 500 * MS)
            assert match.state.last is not before.last, f"reading {readings} has no verdict"
            assert match.state.last.winner == seats[0]
    with capsys.disabled():
        print(f"\n{style}: {readings} readings, each won by its first hand; {ties} ties")
    assert ties <= readings / 3
