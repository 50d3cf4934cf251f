"""Whatever the table, the link and the disk do, the live game equals the replay of its journal."""

import resource
from contextlib import suppress
from random import Random

import pytest

from slap_protocol.reports import Arrival, Lost
from slaptarget.errors import Rejected
from slaptarget.recordings.lines import open_recording
from slaptarget.recordings.replay import Replay
from tests.support.evening import Evening
from tests.support.games import MS, SECOND
from tests.support.table import HELLO

DECISIONS = [
    *({"type": kind} for kind in ("undo", "void", "pause", "resume", "resume", "ask_each")),
    *({"type": kind} for kind in ("go", "go", "found", "found", "found", "pass", "open")),
    *({"type": "truth", "answer": answer} for answer in (True, False) * 2),
    *({"type": "pick", "seat": seat} for seat in (None, 0, 1, 2, 3)),
    {"type": "correct_truth", "answer": False},
    {"type": "correct_winner", "seat": 1},
    {"type": "correct_count", "change": 1},
]


class RandomPlayer(Evening):
    def __init__(self, folder, seed, **options):
        self.held_back = None
        super().__init__(folder, names="ABCD", first="A", **options)
        self.random = Random(seed)
        self.matches = {}

    def send(self, report):
        if self.held_back is None:
            super().send(report)
        else:
            self.held_back.append(report)

    def move(self):
        actions = [self.race] * 4 + [self.touch, self.use_phone] * 6 + [self.stall] * 2
        self.random.choice([*actions, self.lose_slaps, self.fill_or_free_disk, self.leave])()
        self.wait(self.random.choice((0, 30 * MS, 400 * MS, 1200 * MS) * 8 + (40 * SECOND,)))
        self.storage.retry()
        self.matches = {path: match for path, match in self.matches.items() if match.can_undo}
        if self.session.referee:
            self.matches[self.journal.path] = self.session.referee.match

    def race(self):
        referee = self.session.referee
        reader = (referee and referee.match.state.turn) or 0
        is_pile = self.session.lobby.flat().style == "pile"
        self.lift(*range(8))
        self.wait(1100 * MS)
        self.press(*(pad for pad in range(8) if is_pile and pad // 2 != reader))
        self.hold(2 * reader, for_us=700 * MS)
        for pad in self.random.sample(range(8), 5):
            self.wait(self.random.choice((0, 200 * MS)))
            self.lift(pad) if is_pile else self.hold(pad, for_us=0)
            if self.random.random() < 0.6:
                self.send(Arrival(pad, self.device_us, 500))
        self.wait(3 * SECOND)
        self.hold(2 * reader + self.random.randrange(2))

    def touch(self):
        pad = self.random.randrange(8)
        self.lift(pad) if self.down >> pad & 1 else self.press(pad)

    def use_phone(self):
        with suppress(Rejected):
            self.step("event", event=self.random.choice(DECISIONS))

    def stall(self):
        held, self.held_back = self.held_back, [] if self.held_back is None else None
        for report in held or ():
            self.send(report)

    def lose_slaps(self):
        self.send(self.random.choice((Lost(1), HELLO)))

    def fill_or_free_disk(self):
        journal = self.session.referee and self.journal
        size = journal.path.stat().st_size if journal and journal.path.exists() else 0
        limit_file_size(self.random.choice((size + 17, resource.RLIM_INFINITY)))

    def leave(self):
        with suppress(Rejected):
            if self.random.random() < 0.3:
                self.decide("end")
            self.step(self.random.choice(("start", "start", "lobby", "resume_game")))


def limit_file_size(size):
    """A write past it is cut short, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "options",
    [{}, {"digital": True}, {"style": "pile"}, {"game": "times_up", "digital": True, "removal": 0}],
    ids=["printed", "digital", "pile", "times_up"],
)
def test_every_game_of_an_evening_equals_its_journal(tmp_path, monkeypatch, seed, options):
    monkeypatch.setattr("secrets.randbits", Random(seed).getrandbits)
    player = RandomPlayer(tmp_path, seed, **options)
    player.step("start")
    try:
        for _ in range(300):
            player.move()
    finally:
        limit_file_size(resource.RLIM_INFINITY)
    player.storage.retry()
    player.quit()
    verdicts = 0
    for path, live in player.matches.items():
        replay = Replay(open_recording(path, pytest.fail), pytest.fail)
        verdicts += sum(one.is_verdict for _, said in replay for one in said)
        assert (replay.match.state, replay.match.pause) == (live.state, live.pause)
        assert replay.differences == []
    assert verdicts >= 3  # so that an evening of nothing cannot pass
