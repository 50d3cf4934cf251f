"""Sends a pad log to a daemon as a target would: through the real sender, on a port."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from slap_protocol import ticks
from slap_protocol.sender import CAPACITY, HEARTBEAT_US
from slaptarget.bench.padless_board import PadlessBoard
from slaptarget.bench.served_port import ServedPort
from slaptarget.recordings import pad_log

_POLL_S = 0.002
_LAST_WORD_US = 500_000  # for the daemon to read the last heartbeat, before the port closes
_LONGEST_LAG_US = 100_000  # of the wall clock; the replay does not rush to make up for more


@dataclass(frozen=True, slots=True)
class Cue:
    """Something that pads cannot do. It is asked for at `from_us`, and must be done by `to_us`."""

    from_us: int
    to_us: int
    text: str


@dataclass(slots=True)
class Script:
    """What to send, what to ask of a person meanwhile, and what to tell them first."""

    entries: list[pad_log.Entry] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    end_us: int = 0  # if the clock must run on after the last entry


class WireSender:
    """Its clock is the log's, and waits for a daemon that is slow or has gone."""

    def __init__(
        self,
        script: Script,
        port: ServedPort,
        boot_id: int,
        speed: float,
        on_cue: Callable[[Cue], None],
    ) -> None:
        self._script = script
        self._port = port
        self._speed = speed
        self._on_cue = on_cue
        self._cues = deque(script.cues)
        self._board = PadlessBoard(boot_id)
        self._started_ns = time.monotonic_ns()
        self._t_us = self._boot_us = 0  # game time: now, and where the board's clock began
        self._paid_us = 0.0  # the wall time that the game's clock has used up
        self._real_time_until_us = 0

    def send(self) -> None:
        """Waits for a daemon, and returns when it has acknowledged every hand."""
        was_lost = False
        for entry in self._script.entries:
            if isinstance(entry, pad_log.Open | pad_log.Gap):
                self._board.has_centre = entry.has_centre
            if isinstance(entry, pad_log.Watch):
                self._watch(entry, was_lost)
                was_lost = False
            elif self._board.has_greeted:
                self._run_until(entry.t_us)
                was_lost |= isinstance(entry, pad_log.Gap) and entry.cause == "lost"
            if isinstance(entry, pad_log.Hand) and self._board.has_greeted:
                while self._board.unacknowledged == CAPACITY:
                    self._exchange()
                self._board.push(pad_log.report_of(entry, self._t_us - self._boot_us))
        self._run_until(self._script.end_us)
        self._flush()
        until_us = self._timer_us() + _LAST_WORD_US
        while self._timer_us() < until_us:
            self._exchange()

    def _watch(self, watch: pad_log.Watch, was_lost: bool) -> None:
        """The daemon's game time starts again from the next heartbeat, with these hands down."""
        if self._board.has_greeted:
            self._flush()
            if not was_lost:
                boot_id = ticks.add(self._board.boot_id, 1)
                self._board = PadlessBoard(boot_id, has_centre=self._board.has_centre)
                self._board.owes_hello = True
        self._t_us, self._boot_us = watch.t_us, watch.t_us - self._board.watermark_us
        self._board.move_unseen(watch.pads_down, self._timer_us())
        while not self._board.owes_hello and not self._board.has_greeted:
            self._board.receive(self._port.read(_POLL_S * 50), self._timer_us())
        self._port.write(self._board.transmit(self._timer_us(), self._board.watermark_us))

    def _run_until(self, t_us: int) -> None:
        """Ends with no heartbeat at that time, as hands of the same instant may be to come."""
        while self._cues and self._cues[0].from_us < t_us:
            cue = self._cues.popleft()
            self._run_clock(cue.from_us)
            self._flush()
            self._real_time_until_us = cue.to_us
            self._on_cue(cue)
        self._run_clock(t_us)

    def _run_clock(self, t_us: int) -> None:
        while self._t_us < t_us:
            speed = 1.0 if self._t_us < self._real_time_until_us else self._speed
            timer_us = self._timer_us()
            self._paid_us = max(self._paid_us, timer_us - _LONGEST_LAG_US)
            due_us = min(int((timer_us - self._paid_us) * speed), HEARTBEAT_US)
            step_us = min(due_us, t_us - self._t_us) if self._port.keeping_up else 0
            self._t_us += step_us
            self._paid_us += step_us / speed
            if self._t_us < t_us:
                self._exchange(0 if step_us == HEARTBEAT_US else _POLL_S)

    def _flush(self) -> None:
        """Until every hand is acknowledged, and a heartbeat has told the time."""
        board = self._board
        while (
            board.unacknowledged
            or board.watermark_us < self._t_us - self._boot_us
            or not self._port.keeping_up
        ):
            self._exchange()

    def _exchange(self, wait_s: float = _POLL_S) -> None:
        device_us, is_ready = self._t_us - self._boot_us, self._port.keeping_up
        self._port.write(self._board.transmit(self._timer_us(), device_us) if is_ready else b"")
        self._board.receive(self._port.read(wait_s), self._timer_us())

    def _timer_us(self) -> int:
        return (time.monotonic_ns() - self._started_ns) // 1000
