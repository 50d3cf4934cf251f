"""The readers of untrusted bytes. Each must refuse cleanly or succeed, and raise nothing else."""

import json
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from slap_protocol import framing, messages, requests
from slap_protocol.receiver import Receiver
from slaptarget.errors import BadInput, Rejected
from slaptarget.games.announcements import Phrasebook
from slaptarget.recordings.lines import Recording
from slaptarget.recordings.replay import Replay
from slaptarget.table import commands
from slaptarget.table.data_folder import Storage
from slaptarget.table.lobby import Lobby, Player
from slaptarget.table.session import Session
from slaptarget.views.lobby import TargetView
from slaptarget.views.public import match_view, session_view
from slaptarget.views.secret import current_secret
from tests.micropython.protocol_checks import Pair, hello, read_on_board, read_on_host
from tests.support.table import HELLO, Hands
from tests.support.tools import ROOT


def frames(data):
    """As they come, and again with every checksum made good, to reach the message parser."""
    assert read_on_board(data, 50) == read_on_host(data, 50) or b"}}" in data
    receiver = Receiver()
    receiver.feed(hello() + data)
    for body in data.split(b"~"):
        if body[:-2]:
            receiver.feed(framing.encode(body[:-2][: framing.MAX_PAYLOAD]))
    receiver.reply()


def recording(data):
    with suppress(BadInput):
        replay = Replay(Recording(data, "fuzz", lambda _: None), lambda _: None)
        phrasebook = Phrasebook("fr", replay.match.setup.players)
        for _, said in replay:
            list(map(phrasebook.phrase, said))
        view = match_view(replay.match, replay.match.t_us, "", "en", TargetView("lost"))
        msgspec.json.encode([view, replay.match.summary()])


def command_lines(data):
    with tempfile.TemporaryDirectory() as folder, closing(Storage(Path(folder))) as storage:
        lobby = Lobby(players=[Player(name, team=seat % 2) for seat, name in enumerate("ABCD")])
        with closing(Session(storage, lobby, lambda *_: None)) as session:
            hands = Hands(session.on_link)
            hands.send(HELLO)
            for line in data.splitlines():
                with suppress(Rejected):
                    command = commands.parse(line.replace(b"STEP", session.step.encode()))
                    if isinstance(command, commands.Stepped):
                        session.obey(command, hands.host_ns)
                    elif isinstance(command, commands.LobbyCommand):
                        session.edit_lobby(command)
                hands.wait(100_000)
                msgspec.json.encode([session_view(session), current_secret(session)])


def _frame_samples():
    pair = Pair()
    for pad in range(4):
        pair.hit(pad)
    fault = framing.encode(bytes([messages.FAULT, 0, 1]) + b"Error")
    return [b"".join([hello(), *pair.unsent(), pair.beat(), fault, requests.probe()])]


def _command_samples():
    def decide(kind, **fields):
        return {"type": "event", "step": "STEP", "event": {"type": kind, **fields}}

    start = {"type": "start", "step": "STEP"}
    edits = [
        {"type": "add_player", "name": "Zoé"},
        {"type": "edit_player", "name": "A", "seat": 3, "position": 2, "head_start_ms": 20},
        {"type": "edit_player", "name": "B", "rename": "Bo", "team": 1, "read_for": True},
        {"type": "remove_player", "name": "C"},
    ]
    ending = [decide("undo"), decide("pause"), decide("resume"), decide("end"), start]
    declic = [
        *({"type": "options", "digital": True, "first": "B"}, start, decide("read", by_host=True)),
        *(decide("truth", answers=[True, None, False, True]), decide("correct_winner", seat=1)),
        *(decide("correct_truth", answer=False), {"type": "draw_lots", "step": "STEP"}),
    ]
    times_up = [
        *({"type": "options", "game": "times_up", "digital": True, "removal": 2}, start),
        {"type": "remove_words", "step": "STEP", "positions": [0, 1]},
        *({"type": "skip_removal", "step": "STEP"}, decide("go"), decide("found")),
        *(decide("pass"), decide("correct_count", change=1)),
    ]
    return [
        "\n".join(map(json.dumps, edits + game + ending)).encode() for game in (declic, times_up)
    ]


SAMPLES = {
    frames: _frame_samples(),
    recording: [path.read_bytes() for path in sorted(ROOT.glob("tests/fixtures/*.jsonl"))],
    command_lines: _command_samples(),
}
