"""A referee that is given a pad log again, with today's gestures.

On the bench, the whole log is enacted. In a daemon, the hands come over a wire from
`slaptarget replay --wire`, and only what no target could send is taken from the log.
"""

import zlib
from collections import deque
from collections.abc import Iterable
from functools import partial

from slap_protocol import reports, ticks
from slaptarget.games.announcements import Announcement
from slaptarget.games.events import Event, Start
from slaptarget.games.match import Match
from slaptarget.recordings import pad_log
from slaptarget.table.referee import Referee, Sink, _Command
from slaptarget.table.secret_watch import SecretWatch

_STRIDE_US = 500_000  # a much longer silence would be taken for an outage
_Hand = reports.Hit | reports.Release | reports.Arrival


def replay_boot_id(setup: Start) -> int:
    """By this a daemon tells the replay of a game from a board on which to play it afresh."""
    return zlib.crc32(f"replay {setup.seed}".encode()) & ticks.MASK


def judge_again(match: Match, entries: Iterable[pad_log.Entry], sink: Sink) -> None:
    """Plays a new match from a whole pad log."""
    ReplayingReferee(match, sink, entries, note=lambda entry: None).enact_all()


class _RecordedWatch(SecretWatch):
    is_unopened = False

    def pause_or_resume(self) -> None:
        """The log has those that were made."""


class ReplayingReferee(Referee):
    def __init__(
        self, match: Match, sink: Sink, entries: Iterable[pad_log.Entry], note: pad_log.Note
    ) -> None:
        self._entries = deque(entries)
        opening = self._entries.popleft()
        assert isinstance(opening, pad_log.Open)
        self._recorded_screens: pad_log.Screens | None = pad_log.Screens(0)
        self._pads_mask = self._host_ns = self._journalled_us = 0
        self._awaits_restart = False

        def journal(lines: list[Event], said: list[Announcement]) -> None:
            self._journalled_us = lines[-1].t_us if lines else self._journalled_us
            sink(lines, said)

        self._open = partial(super().__init__, match, journal, note=note)
        self._open(opening.has_target, opening.has_centre)

    def enact_all(self) -> None:
        while self._entries:
            self._enact(self._entries.popleft())

    def on_report(self, report: reports.Report, host_ns: int) -> None:
        """Wherever the log has a `watch`, the wire restarts, or loses events."""
        self._host_ns = host_ns
        if not (self._entries or self._awaits_restart):
            self._recorded_screens, self.secret_watch = None, _RecordedWatch(self.match)
            super().on_report(report, host_ns)
        elif isinstance(report, reports.Hello | reports.Lost):
            self._enact_before(None)
            self._awaits_restart = False
        elif isinstance(report, reports.Heartbeat | _Hand) and not self._awaits_restart:
            self._follow_wire(report)

    def on_target_lost(self) -> None:
        """The replay is over, and the game is the table's."""
        self._entries.clear()
        self._awaits_restart = False
        super().on_target_lost()

    def tick(self, host_ns: int) -> None:
        if not self._entries:
            super().tick(host_ns)

    def end_narration(self, host_ns: int, ago_us: int = 0) -> None:
        """The log says when the voice finished."""
        if not self._entries:
            super().end_narration(host_ns, ago_us)

    def _follow_wire(self, report: reports.Heartbeat | _Hand) -> None:
        was_following = self.clock.follows_target
        self._enact_before(report.device_us)
        if was_following and not self.clock.follows_target:
            self._awaits_restart = True
            return
        is_next = (
            isinstance(report, _Hand) if was_following else isinstance(report, reports.Heartbeat)
        )
        if self._entries and is_next:
            self._entries.popleft()
        self._give(report)

    def _enact_before(self, device_us: int | None) -> None:
        """What the wire cannot bring, up to this time, or as far as the next thing that it can."""
        while self._entries and not isinstance(self._entries[0], pad_log.Hand | pad_log.Watch):
            due_us = self.clock.device_us(self._entries[0].t_us)
            if due_us is not None and device_us is not None and due_us > device_us:
                return
            self._enact(self._entries.popleft())

    def _enact(self, entry: pad_log.Entry) -> None:
        self._let_time_pass(entry.t_us)
        match entry:
            case pad_log.Open():
                self._recorded_screens = pad_log.Screens(0)
                self.match.t_us = max(self._journalled_us, entry.t_us)  # as read from its file
                self._open(entry.has_target, entry.has_centre)
            case pad_log.Watch():
                down = sum(1 << pad for pad in set(entry.pads_down))
                self._give(reports.Heartbeat(self._device_us(entry.t_us), 0, down, ()))
            case pad_log.Press() | pad_log.Release() | pad_log.Arrival():
                self._give(pad_log.report_of(entry, self._device_us(entry.t_us)))
            case pad_log.Gap():
                self._enact_gap(entry)
            case pad_log.Command():
                self._obey(_Command(entry.event, None, None))
            case pad_log.Screens():
                self._recorded_screens = entry
                self._heed_screens()

    def _enact_gap(self, gap: pad_log.Gap) -> None:
        entries = self._entries
        while entries and isinstance(entry := entries[0], pad_log.Command) and entry.was_waiting:
            self._commands.append(_Command(entry.event, None, None))
            entries.popleft()
        if gap.cause == "resumed":
            self.interrupt()
        elif gap.cause == "unplugged":
            super().on_target_lost()
        elif gap.cause == "reset":
            self._give(reports.Hello(0, (0, 0, 0), 0, 0, 0, 0, 0, 0, gap.has_centre))
        else:
            self._give(reports.Lost(1))

    def _let_time_pass(self, t_us: int) -> None:
        while self.clock.follows_target and self.clock.t_us < t_us:
            device_us = self._device_us(min(t_us, self.clock.t_us + _STRIDE_US))
            self._give(reports.Heartbeat(device_us, 0, self._pads_mask, ()))
        if self.clock.t_us < t_us:  # it was played on the host's clock
            self.clock.t_us = t_us
            self._catch_up()

    def _device_us(self, t_us: int) -> int:
        device_us = self.clock.device_us(t_us)
        return t_us if device_us is None else device_us

    def _give(self, report: reports.Report) -> None:
        if isinstance(report, reports.Heartbeat):
            self._pads_mask = report.pads_down
        elif isinstance(report, reports.Hit | reports.Release):
            bit = 1 << report.pad
            self._pads_mask = self._pads_mask & ~bit | bit * isinstance(report, reports.Hit)
        super().on_report(report, self._host_ns)

    def _heed_screens(self) -> None:
        """Those of the day, and not those that watch the replay."""
        if screens := self._recorded_screens:
            self.has_controller, self.is_deciding = screens.has_controller, screens.is_deciding
            self.secret_watch = _RecordedWatch(self.match)
            self.secret_watch.is_unopened = screens.secret_is_unopened
        super()._heed_screens()
