"""Plays a recording to a daemon: its hands as they were recorded, or else acted out."""

import shlex
from collections.abc import Callable
from contextlib import closing

from msgspec import Struct, json

from slaptarget.bench.served_port import ServedPort, Transport
from slaptarget.bench.wire.script import write_script
from slaptarget.bench.wire.sender import Cue, Script, WireSender
from slaptarget.games.match import Match
from slaptarget.recordings import pad_log
from slaptarget.recordings.lines import Recording
from slaptarget.recordings.replay import Replay
from slaptarget.table.replaying_referee import judge_again, replay_boot_id

_APPLAUSE_US = 5_000_000  # a slap any later on the podium would start a rematch


class Opening(Struct):
    """The first line of `replay --wire --json`."""

    port: str
    from_pads: bool
    command: str
    notes: list[str]
    cues: list[str]


def serve_recording(
    recording: Recording,
    transport: Transport,
    speed: float,
    warn: Callable[[str], None],
    on_open: Callable[[Opening], None],
    on_cue: Callable[[Cue], None],
) -> None:
    """Waits for a daemon, and returns when it has acknowledged every hand. Raises BadInput."""
    entries = pad_log.read_pad_log(recording, warn)
    script = write_script(recording) if entries is None else _as_recorded(recording, entries)
    with closing(ServedPort(transport)) as port:
        command = f"slaptarget play --port {port.name} --start {shlex.quote(str(recording.name))}"
        cues = [cue.text for cue in script.cues]
        on_open(Opening(port.name, entries is not None, command, script.notes, cues))
        WireSender(script, port, replay_boot_id(recording.setup), speed, on_cue).send()


def _as_recorded(recording: Recording, entries: list[pad_log.Entry]) -> Script:
    recorded, judged = Replay(recording, lambda warning: None).run(), Match(recording.setup)
    judge_again(judged, entries, lambda lines, said: None)
    script = Script(entries.copy())
    while judged.state.finished and script.entries[-1].t_us > judged.t_us + _APPLAUSE_US:
        script.entries.pop()
    if count := sum(isinstance(entry, pad_log.Command) for entry in entries):
        script.notes.append(
            f"Commands from a phone or the voice: {count}. With --start, the daemon takes them "
            "from the pad log."
        )
    if judged.summary() != recorded.summary():
        now, then = (json.encode(match.summary()).decode() for match in (judged, recorded))
        script.notes.append(f"With today's gestures the daemon will end on {now}, not on {then}")
    return script
