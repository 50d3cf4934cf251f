"""A game judged again from its pad log, on the bench or over a wire, is the same game."""

import json
import os
import queue
import threading
from random import Random

import pytest

from slap_protocol.reports import Arrival, Hello, Lost
from slaptarget.bench.wire.playback import serve_recording
from slaptarget.errors import BadInput
from slaptarget.games.declic.race import READ_HOLD_US
from slaptarget.games.match import Match
from slaptarget.link.connection import connect
from slaptarget.link.errors import LinkLost
from slaptarget.recordings import pad_log
from slaptarget.recordings.journal import Journal
from slaptarget.recordings.lines import open_recording
from slaptarget.recordings.pad_log import PadLog, read_pad_log
from slaptarget.recordings.replay import Replay
from slaptarget.table.referee import Referee
from slaptarget.table.replaying_referee import ReplayingReferee, judge_again
from tests.host.bench.command import bench, json_lines
from tests.support import events
from tests.support.games import MS, SECOND, cards, declic, times_up
from tests.support.table import HELLO, Hands
from tests.support.tools import ROOT

SETUPS = {
    "pads": declic(3),
    "pile": declic(3, style="pile"),
    "deck": declic(3, cards=cards(True, False)),
    "times_up": times_up(),
}


class UntidyGame(Hands):
    """Plays into a journal and a pad log, as a daemon does."""

    def __init__(self, path, setup):
        super().__init__(lambda report, host_ns: self.referee.on_report(report, host_ns))
        self.path = path
        self.journal = Journal(path)
        self.journal.append([setup])
        self._open(Match(setup))

    def play(self, seed, moves=40):
        random = Random(seed)
        usual = [self.race] * 5 + [self.fidget] * 3 + [self.command] * 3 + [self.phone]
        for _ in range(moves):
            random.choice([*usual, self.outage])(random)
            self.wait(random.choice([0, 7, 30 * MS, 400 * MS, 1500 * MS]))
        self.close()
        return self

    def race(self, random):
        state = self.referee.match.state
        reader = 2 * (state.turn or 0)
        others = [pad for pad in range(6) if pad // 2 != reader // 2]
        is_pile = getattr(state.setup, "style", None) == "pile"
        self.lift(*(pad for pad in range(6) if self.down >> pad & 1))
        self.press(*others * is_pile)
        self.wait(1200 * MS)
        self.hold(*([reader] if hasattr(state, "piles") else [0, 1]), for_us=SECOND)
        self.wait(400 * MS)
        for pad in (random.choice(others[:2]), random.choice(others[2:])):
            (self.lift if is_pile else self.press)(pad)
            self.wait(random.choice([0, 100, 150 * MS]))
            if is_pile and random.random() < 0.8:
                self.send(Arrival(pad, self.device_us, 500))
        self.wait(random.choice([0, 2 * SECOND]))
        self.hold(reader + random.randrange(2))

    def fidget(self, random):
        pad = random.randrange(6)
        (self.lift if self.down >> pad & 1 else self.press)(pad)

    def command(self, random):
        choices = [events.Undo(0), events.Void(0), events.Truth(0, answer=True), events.Found(0)]
        event = random.choice([*choices, events.Pause(0)])
        if self.referee.match.pause:
            event = random.choice([events.Resume(0), events.Resume(0), events.Undo(0)])
        self.referee.submit(event, self.referee.step, self.host_ns + random.randrange(80) * 10**6)

    def phone(self, random):
        self.referee.has_controller = random.random() < 0.5
        self.referee.is_deciding = random.random() < 0.2
        self.referee.secret_watch.note(*[random.random() < 0.7] * 2)

    def outage(self, random):
        match random.choice(["lost", "reset", "jump", "unplugged", "killed"]):
            case "lost":
                self.send(Lost(3))
            case "jump":
                self.device_us += 3 * SECOND
            case "reset":
                self.send(Hello(1, (0, 1, 0), 0, 0, 16, 0, 250, 0, random.random() < 0.7))
            case "unplugged":
                self.referee.on_target_lost()
                self.send(HELLO)
            case "killed":
                self.log.close()
                self._open(Replay(opened(self.path), pytest.fail).run())
                self.referee.interrupt()
        self.down = random.getrandbits(6) & random.getrandbits(6)
        self.wait(50 * MS)

    def close(self):
        self.journal.close()
        self.log.close()

    def _open(self, match):
        self.log = PadLog(self.path)
        self.referee = Referee(
            match, lambda lines, said: self.journal.append(lines), True, True, self.log.note
        )
        self.wait(50 * MS)


def opened(path):
    return open_recording(path, pytest.fail)


def journal_of(path):
    return [event for _, event in opened(path)]


def judged_again(path):
    recording, lines = opened(path), []
    entries = read_pad_log(recording, pytest.fail)
    judge_again(Match(recording.setup), entries, lambda new, said: lines.extend(new))
    return lines


def sent_over_a_wire(path, transport):
    """The journal and the pad log of a referee at the far end."""
    recording, told, lines, noted = opened(path), queue.SimpleQueue(), [], []
    arguments = (recording, transport, 1000, pytest.fail, told.put, pytest.fail)
    server = threading.Thread(target=serve_recording, args=arguments, daemon=True)
    server.start()
    entries = read_pad_log(recording, pytest.fail)
    match = Match(recording.setup)
    referee = ReplayingReferee(match, lambda new, said: lines.extend(new), entries, noted.append)
    with connect(told.get(timeout=60).port, timeout_s=60) as connection:
        reports = []
        with pytest.raises(LinkLost):  # noqa: PT012
            while True:
                for report in connection.read():
                    reports.append(report)
                    referee.on_report(report, host_ns=0)
    server.join()
    return lines, reports


@pytest.fixture
def game(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.mark.parametrize("name", SETUPS)
def test_whatever_happened_the_log_gives_the_same_journal(tmp_path, name):
    kinds = set()
    for seed in range(3):
        path = UntidyGame(tmp_path / f"{seed}.jsonl", SETUPS[name]).play(seed, moves=100).path
        assert judged_again(path) == journal_of(path), seed
        kinds |= {type(line) for line in journal_of(path)}
    assert {events.Verdict, events.Pause, events.Resume, events.Undo} <= kinds


def test_a_hold_that_an_unopened_secret_stops_does_not_depend_on_the_heartbeats(game):
    played = UntidyGame(game, SETUPS["deck"])
    played.referee.secret_watch.note(is_held=False, is_shown=False)
    played.wait(2 * SECOND)
    played.press(0)
    held_us = played.referee.clock.t_us + READ_HOLD_US
    played.device_us += READ_HOLD_US + 300 * MS
    played.wait(50 * MS)
    assert played.referee.gestures._record.since_us == held_us


@pytest.mark.parametrize(("name", "transport"), [("pile", "socket"), ("times_up", "pty")])
def test_so_does_a_wire_through_losses_resets_and_commands(game, name, transport):
    UntidyGame(game, SETUPS[name]).play(seed=3, moves=150)
    lines, reports = sent_over_a_wire(game, transport)
    assert lines == journal_of(game)
    kinds = [type(report) for report in reports]
    assert (Lost in kinds, kinds.count(Hello) > 1, Arrival in kinds) == (True, True, name == "pile")


def tidy_game(path):
    played, random = UntidyGame(path, SETUPS["pads"]), Random(1)
    for _ in range(4):
        played.race(random)
        played.wait(4 * SECOND)
    played.close()
    return path.with_suffix(".pads")


def test_bench_run_judges_the_pads_and_lists_the_verdicts_that_changed(game, tmp_path):
    pads, saved = tidy_game(game), tmp_path / "run.json"
    (result,) = json_lines(bench("run", tmp_path, "--save", saved, "--json"))
    assert (result["status"], result["checked"].endswith("and the pads")) == ("passed", True)

    lines = list(map(json.loads, pads.read_text().splitlines()))
    for line in [line for line in lines if line["type"] in ("press", "release")][2:]:
        line["pad"] ^= line["pad"] > 1  # as other gestures might see it
    pads.write_text("".join(json.dumps(line) + "\n" for line in lines))
    done = bench("run", tmp_path)
    assert (done.returncode, "game.jsonl: from its pads, " in done.stdout) == (1, True)
    done = bench("run", tmp_path, "--against", saved, "--save", saved)
    assert (done.returncode, "since the saved run:\n  " in done.stdout) == (1, True)
    assert bench("run", tmp_path, "--against", saved).returncode == 0  # now accepted


def test_a_log_stops_at_its_limit_and_is_then_not_trusted(game, monkeypatch):
    monkeypatch.setattr(pad_log, "MAX_BYTES", 1000)
    assert 900 < tidy_game(game).stat().st_size <= 1000
    warnings = []
    assert read_pad_log(opened(game), warnings.append) is None
    assert "lacks part of the game" in warnings[0]


def test_a_log_with_a_hole_before_a_resume_is_not_trusted(game):
    played = UntidyGame(game, SETUPS["pads"])
    played.log.close()  # as a full disk does
    played.race(Random(1))
    played._open(played.referee.match)
    played.play(seed=1, moves=3)
    assert read_pad_log(opened(game), [].append) is None


def test_no_log_is_begun_without_a_target_or_in_the_middle_of_a_game(game):
    PadLog(game).note(pad_log.Open(0, has_target=False))
    late = PadLog(game)
    for entry in (pad_log.Open(SECOND, has_target=True), pad_log.Watch(SECOND)):
        late.note(entry)
    assert list(game.parent.iterdir()) == []


def test_a_log_that_an_editor_saved_or_a_crash_tore_is_read(game):
    pads = tidy_game(game)
    pads.write_bytes(
        b"\xef\xbb\xbf" + pads.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"type": "p'
    )
    assert judged_again(game) == journal_of(game)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"type": "press", "t_us": 99000000, "pad": 16, "uncertainty_us": 1}', "pad"),
        ('{"type": "wait", "t_us": 5}', "goes back"),
        ('{"type": "wait", "t_us": 9007199254740992}', "more than 7 days"),
        ('{"type": "open", "t_us": 0, "has_target": true, "format": 2}', "format"),
        ('{"type": "command", "t_us": 99000000, "event": {"type": "pick", "t_us": 0, "seat": 3}}',
         "no such seat"),
        ("[" * 5000, "not a line"),
    ],
)  # fmt: skip
def test_a_bad_line_is_named(game, line, cause):
    pads = tidy_game(game)
    text = f"{pads.read_text()}{line}\n"
    pads.write_text(text)
    with pytest.raises(BadInput, match=cause) as error:
        read_pad_log(opened(game), pytest.fail)
    assert error.value.line == text.count("\n")


def test_a_stored_log_of_format_1_gives_the_winner_of_its_day():
    path = ROOT / "tests" / "fixtures" / "pad_log_format_1.jsonl"
    assert judged_again(path)[-1].winners == journal_of(path)[-1].winners == (0,)


def test_a_game_left_on_the_table_for_a_week_keeps_a_log_that_can_be_read(game):
    tidy_game(game)
    before, log = read_pad_log(opened(game), pytest.fail), PadLog(game)
    resumed = pad_log.Open(before[-1].t_us, has_target=True)
    for entry in (resumed, pad_log.Press(8 * 86_400 * SECOND, 0, 100)):
        log.note(entry)
    assert read_pad_log(opened(game), pytest.fail) == [*before, resumed]


def test_a_recording_that_goes_down_a_pipe_has_no_log(game):
    os.mkfifo(game)
    log = PadLog(game)
    for entry in (pad_log.Open(0, has_target=True), pad_log.Watch(0)):
        log.note(entry)
    assert list(game.parent.iterdir()) == [game]
