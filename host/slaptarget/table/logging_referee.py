"""A referee that notes all that it is given for a pad log, in the order in which it acts on it."""

from collections.abc import Callable

from msgspec.structs import replace

from slap_protocol import codes, reports
from slaptarget.games.announcements import Announcement
from slaptarget.games.events import Event
from slaptarget.games.match import Match
from slaptarget.recordings import pad_log
from slaptarget.table.referee import Referee, Sink, _Command

Note = Callable[[pad_log.Entry], None]


class LoggingReferee(Referee):
    """Heartbeats are left out, since no verdict depends on when they come."""

    _gap_cause: pad_log.Cause

    def __init__(
        self, match: Match, sink: Sink, has_target: bool, note: Note, has_centre: bool = False
    ) -> None:
        self._to_journal, self._to_log = sink, note
        self._open(match, has_target, has_centre)

    def on_report(self, report: reports.Report, host_ns: int) -> None:
        was_following = self.clock.follows_target
        self._gap_cause = "reset" if isinstance(report, reports.Hello) else "lost"
        super().on_report(report, host_ns)
        if self.clock.follows_target and (entry := _entry(report, self.clock.t_us, was_following)):
            self._note(entry)
        self._keep_up_with_journal()

    def on_target_lost(self) -> None:
        self._gap_cause = "unplugged"
        super().on_target_lost()

    def interrupt(self) -> None:
        self._note(pad_log.Gap(self.clock.t_us, self._gap_cause, self.gestures.has_centre))
        self._is_in_gap = True
        super().interrupt()
        self._is_in_gap = False

    def tick(self, host_ns: int) -> None:
        super().tick(host_ns)
        self._keep_up_with_journal()

    def _open(self, match: Match, has_target: bool, has_centre: bool) -> None:
        Referee.__init__(self, match, self._journal, has_target, has_centre)
        self._gap_cause = "resumed"
        self._screens = (False, False, False)
        self._journal_is_ahead = self._is_in_gap = False
        self._noted_us = 0
        self._note(pad_log.Open(self.clock.t_us, has_target, has_centre))

    def _obey(self, command: _Command) -> None:
        if command.step in (None, self.step):
            t_us = command.event.t_us if self.clock.follows_target else self.clock.t_us
            self._note(pad_log.Command(t_us, replace(command.event, t_us=t_us), self._is_in_gap))
        super()._obey(command)

    def _journal(self, lines: list[Event], said: list[Announcement]) -> None:
        self._journal_is_ahead |= bool(lines)
        self._to_journal(lines, said)

    def _note(self, entry: pad_log.Entry) -> None:
        """A command's time is an estimate, which may fall before that of the command ahead."""
        self._noted_us = max(self._noted_us, entry.t_us)
        self._to_log(replace(entry, t_us=self._noted_us))

    def _heed_screens(self) -> None:
        super()._heed_screens()
        screens = self.has_controller, self.is_deciding, self.secret_watch.is_unopened
        if screens != self._screens:
            self._screens = screens
            self._note(pad_log.Screens(self.clock.t_us, *screens))

    def _keep_up_with_journal(self) -> None:
        """So a killed daemon leaves a log that reaches as far as its journal."""
        if self._journal_is_ahead and self.clock.t_us > self._noted_us:
            self._note(pad_log.Wait(self.clock.t_us))
        self._journal_is_ahead = False


def _entry(report: reports.Report, t_us: int, was_following: bool) -> pad_log.Entry | None:
    match report:
        case reports.Heartbeat() if not was_following:
            pads = range(codes.MAX_PADS)
            return pad_log.Watch(t_us, tuple(pad for pad in pads if report.pads_down >> pad & 1))
        case reports.Hit():
            return pad_log.Press(t_us, report.pad, report.uncertainty_us)
        case reports.Release():
            return pad_log.Release(t_us, report.pad)
        case reports.Arrival():
            return pad_log.Arrival(t_us, report.pad, report.uncertainty_us)
    return None


def report_of(
    hand: pad_log.Hand, device_us: int
) -> reports.Hit | reports.Release | reports.Arrival:
    if isinstance(hand, pad_log.Release):
        return reports.Release(hand.pad, device_us)
    kind = reports.Hit if isinstance(hand, pad_log.Press) else reports.Arrival
    return kind(hand.pad, device_us, hand.uncertainty_us)
