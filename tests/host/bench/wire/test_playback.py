import json
import queue
import re
import threading
from collections import deque
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slaptarget.bench.suite import STARTER
from slaptarget.bench.wire import script as script_module
from slaptarget.bench.wire.playback import serve_recording
from slaptarget.bench.wire.script import write_script
from slaptarget.cards import COLOURS
from slaptarget.errors import BadInput
from slaptarget.games.declic.gestures import NARRATE_US
from slaptarget.games.events import Verdict
from slaptarget.games.match import Match
from slaptarget.link.connection import connect
from slaptarget.link.errors import LinkLost
from slaptarget.recordings import pad_log
from slaptarget.recordings.lines import Recording
from slaptarget.recordings.replay import Replay
from slaptarget.table.referee import Referee

S = 1_000_000
FIXTURES = Path(__file__).parents[3] / "fixtures"
DECLIC = {"type": "start", "format": 1, "game": "declic", "players": ["A", "B", "C"], "first": 0}
PILE = {**DECLIC, "style": "pile"}
TIMES_UP = {
    **DECLIC,
    "game": "times_up",
    "players": [*"ABCD"],
    "teams": [[0, 2], [1, 3]],
    "deck_size": 30,
}


def lines(start, *rows):
    rows = [{"type": kind, "t_us": t_us, **dict(*more)} for kind, t_us, *more in rows]
    return "".join(json.dumps(row) + "\n" for row in [start, *rows]).encode()


def hit(t_us, seat, hand="right"):
    return "hit", t_us, {"seat": seat, "hand": hand, "uncertainty_us": 300}


def opened(data):
    return Recording(data, "game.jsonl", pytest.fail)


def replayed(data):
    return Replay(opened(data), lambda warning: None).run().summary()


def over_the_wire(data, transport="socket"):
    """The daemon's summary and journal, and what its user was told. It obeys each cue."""
    told, journal = queue.SimpleQueue(), []
    arguments = (opened(data), transport, 1000, pytest.fail, told.put, told.put)
    server = threading.Thread(target=serve_recording, args=arguments, daemon=True)
    server.start()
    opening = told.get(timeout=60)
    match = Match(opened(data).setup)
    referee = Referee(match, lambda new, said: journal.extend(new), has_target=True)
    cues = deque(write_script(opened(data)).cues)
    with connect(opening.port, timeout_s=60) as connection, pytest.raises(LinkLost):  # noqa: PT012
        while True:
            for report in connection.read():
                referee.on_report(report, host_ns=0)
                if cues and cues[0].from_us < referee.clock.t_us:
                    line = int(re.match(r"line (\d+)", cues.popleft().text)[1])
                    referee.submit(dict(iter(opened(data)))[line], None, host_ns=0)
    server.join()
    return match.summary(), journal, [opening, *(told.get() for _ in range(told.qsize()))]


@pytest.mark.parametrize(("game", "transport"), [("declic", "pty"), ("times_up", "socket")])
def test_a_demo_recording_gives_the_daemon_the_same_game(game, transport):
    data = (STARTER / f"simulated_{game}.jsonl").read_bytes()
    summary, journal, told = over_the_wire(data, transport)
    assert summary == replayed(data)
    assert summary["finished"]
    assert journal == [event for _, event in opened(data)]  # to the microsecond
    assert "--start game.jsonl" in told[0].command


def test_what_pads_cannot_do_is_listed_and_then_asked_for(monkeypatch):
    monkeypatch.setattr(script_module, "CUE_US", 300_000)
    data = lines(
        DECLIC,
        *(hit(2 * S, 1), hit(2 * S + 5000, 2), ("truth", 4 * S, {"answers": [None, False, True]})),
        *(hit(8 * S, 0), hit(8 * S + 100, 1), ("truth", 9 * S, {"answer": True})),
        ("pick", 10 * S, {"seat": 1}),
    )
    summary, _, told = over_the_wire(data)
    assert summary == replayed(data)
    assert summary["points"] == (0, 1, 1)
    opening, *cues = told
    assert opening.cues == [
        "line 4: on a controller, give the truth B FALSE, C TRUE",
        "line 8: on a controller, pick B",
    ]
    assert [(cue.text, cue.to_us - cue.from_us) for cue in cues] == [
        (text, 300_000) for text in opening.cues
    ]


def astray(script):
    return [note for note in script.notes if note.startswith("Pads cannot play")]


@pytest.mark.parametrize(
    "rows",
    [
        [hit(0, 1), ("truth", 1, {"answer": True}), hit(2, 0, "left"), ("void", 3)],
        [("truth", 0, {"answer": False})] * 4,
        [hit(S, 1), ("open", 2 * S), hit(2 * S + 9, 2), ("truth", 3 * S, {"answer": True})],
        [("read", S), hit(2 * S, 1), hit(2 * S, 1, "left"), ("truth", 3 * S, {"answer": True})],
        [("read", S), ("void", 2 * S), hit(3 * S, 2), ("truth", 4 * S, {"answer": False})],
        [("read", S), hit(2 * S, 1, "left"), hit(9 * S, 2), ("truth", 9 * S, {"answer": True})],
        [hit(2**52, 2), ("truth", 2**53, {"answers": [None, False, True]})],
    ],
)
@pytest.mark.parametrize("start", [DECLIC, PILE], ids=["pads", "pile"])
def test_a_typed_recording_is_played_by_pads_alone(rows, start):
    data = lines(start, *rows)
    script = write_script(opened(data))
    assert (script.cues, astray(script)) == ([], [])
    assert over_the_wire(data)[0] == replayed(data) != replayed(lines(DECLIC))


@pytest.mark.parametrize("name", ["pile_format_1.jsonl", "pile_no_centre_format_1.jsonl"])
def test_a_pile_from_before_pad_logs_is_acted_out_to_the_same_verdicts(name):
    data = (FIXTURES / name).read_bytes()
    script = write_script(opened(data))
    assert (script.cues, astray(script)) == ([], [])
    summary, journal, _ = over_the_wire(data)
    assert (summary, verdicts(journal)) == (replayed(data), verdicts(e for _, e in opened(data)))
    assert summary["finished"]


def verdicts(journal):
    return [(line.winner, line.payer) for line in journal if isinstance(line, Verdict)]


def test_marked_sentences_need_no_truth_and_the_hosts_voice_is_given_time():
    card = {"back": COLOURS[0], "sentences": [{"text": "Snow is white.", "answer": True}] * 4}
    start = {**DECLIC, "cards": [card] * 16, "read_for": [2]}
    rows = [("read", 2 * S), ("open", 3 * S), hit(4 * S, 1)]
    rows += [("read", 10 * S), ("open", 11 * S), hit(12 * S, 2)]
    host_us = 15 * S + NARRATE_US  # slapping closes 3 s after that hand
    rows += [("read", host_us, {"by_host": True}), ("open", host_us + S), hit(host_us + 2 * S, 0)]
    rows += [("wait", host_us + 9 * S)]
    data = lines(start, *rows)
    script = write_script(opened(data))
    assert (replayed(data)["points"], script.notes) == ((1, 1, 1), [])
    assert [(cue.from_us, cue.to_us) for cue in script.cues] == [(host_us, host_us + 7_500_000)]


def test_a_tie_that_is_left_standing_needs_a_controller():
    data = lines(DECLIC, hit(2 * S, 1), hit(2 * S, 2), ("truth", 3 * S, {"answer": True}))
    data += b'{"type": "void", "t_us": 20000000}\n'
    assert write_script(opened(data)).notes[-1].startswith("Keep a controller open")


def test_hands_keep_their_gaps_their_uncertainty_and_their_place_on_the_disc():
    data = lines({**DECLIC, "target_seats": [7, 2, 4]}, hit(10, 1), hit(1244, 2, "left"))
    entries = write_script(opened(data)).entries
    reader, first, second = [entry for entry in entries if isinstance(entry, pad_log.Press)]
    assert (reader.pad, first.pad, second.pad) == (15, 5, 8)
    assert (second.t_us - first.t_us, second.uncertainty_us) == (1234, 300)


def test_nothing_is_left_out_or_changed_in_silence():
    data = lines(TIMES_UP, ("found", 0), ("go", S), ("fault", 2 * S), ("found", 2 * S + 1))
    assert write_script(opened(data)).notes == [
        "Line 2: left out, as the rules refuse it",
        "Line 4: a fault is sent as a pass, which moves the same card",
        "Line 5: moved in time, to make room for the gestures",
    ]


def test_a_game_that_pads_cannot_play_is_said_to_be_one():
    data = lines({**TIMES_UP, "deck_size": 99}, ("go", S), *[("found", 2 * S)] * 80)
    (note,) = astray(write_script(opened(data)))
    assert '"points":[58,0,58,0]' in note
    assert '"points":[80,0,80,0]' in note


def test_a_bad_recording_is_refused_before_a_port_is_opened():
    for data in (lines(DECLIC, hit(0, 9)), lines({**DECLIC, "target_seats": [0, 1, 8]})):
        with pytest.raises(BadInput):
            serve_recording(opened(data), "socket", 1, *[pytest.fail] * 3)


SEATS = st.integers(0, 2)
GAPS_US = st.sampled_from([0, 200, 5000, 300_000, 2 * S, 9 * S, 45 * S])
BARE = ("read", "open", "void", "go", "found", "pass", "fault", "undo", "pause", "resume", "end")
ANY_EVENT = st.one_of(
    st.builds(lambda *hand: hit(0, *hand)[::2], SEATS, st.sampled_from(["left", "right"])),
    st.tuples(st.just("truth"), st.fixed_dictionaries({"answer": st.booleans()})),
    st.tuples(st.just("pick"), st.fixed_dictionaries({"seat": SEATS})),
    st.tuples(st.sampled_from(BARE), st.just({})),
)


@given(
    st.sampled_from([DECLIC, PILE, TIMES_UP]), st.lists(st.tuples(GAPS_US, ANY_EVENT), max_size=40)
)
def test_any_recording_gives_hands_that_a_target_could_send(start, timed):
    t_us = 0
    rows = [(kind, t_us := t_us + gap_us, fields) for gap_us, (kind, fields) in timed]
    script = write_script(opened(lines(start, *rows)))
    times_us = [entry.t_us for entry in script.entries]
    assert times_us == sorted(times_us)
    assert max(times_us, default=0) <= script.end_us
    down = set()
    for entry in script.entries:
        if isinstance(entry, pad_log.Press | pad_log.Release):
            assert (entry.pad in down) != isinstance(entry, pad_log.Press)
            down ^= {entry.pad}
