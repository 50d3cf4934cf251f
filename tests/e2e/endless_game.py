"""The victim of test_kill.py: forks a session that plays flat out, for each line of input.

Each child resumes the last game, prints its process id, then prints every score that it announces.
"""

import os
import sys
from pathlib import Path

from slaptarget.games.times_up.announcements import TurnOver
from slaptarget.table import commands
from slaptarget.table.data_folder import Storage
from slaptarget.table.lobby import Lobby
from slaptarget.table.session import Session
from tests.support.games import SECOND, times_up
from tests.support.table import HELLO, Hands


def play(folder):
    def announce(said, players):
        if any(isinstance(one, TurnOver) for one in said):
            os.write(1, b"%d\n" % session.referee.match.state.turns_played)

    session = Session(Storage(folder), Lobby(), announce)
    hands = Hands(session.on_link)
    hands.send(HELLO)
    if session.saved:
        session.obey(commands.ResumeGame(session.step), hands.host_ns)
        session.obey(commands.Decide(session.step, {"type": "resume"}), hands.host_ns)
    else:
        session.start_as_in(times_up(deck_size=3))
    os.write(1, b"pid %d\n" % os.getpid())
    while True:  # every card is passed, so the game never ends
        hands.hold(0, 1, for_us=SECOND)
        hands.wait(SECOND)


for _ in sys.stdin:
    if os.fork() == 0:
        play(Path(sys.argv[1]))
    os.wait()
    os.write(1, b"dead\n")
