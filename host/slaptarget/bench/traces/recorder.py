"""Records a trace from a target: its idle scans first, and then the scans round each slap.

The wire is too slow to stream scans, so the trace is a string of the board's captures, with gaps.
Every row is one that the board measured.
"""

from collections.abc import Callable

from slap_protocol import reports
from slaptarget.bench.traces.truth import Contact
from slaptarget.capture.trace import LEAD_IN_US, Scan, scan_of
from slaptarget.kit.probe import Deaf, Probe

_AWAY_US = 100_000  # by then a hand has left the pad's field, or has yet to enter it
_SETTLED_US = 1_000_000
_LEFT_PADS = 0x5555
_FOR_EVER_US = 2**62


class Capturing:
    """What it holds is a sound trace whenever a call ends, however it ends.

    In a `pile`, which needs a centre, a slap is the hands' arrival there.
    """

    def __init__(self, probe: Probe, pile: bool = False) -> None:
        self.slaps = 0
        self.contacts: list[Contact] = []  # the board's own hits that are in the trace
        self._probe = probe
        self._pile = pile
        self._scans: list[reports.Scan] = []
        self._began_us = probe.beat.device_us  # what came before is unknown
        self._hits = probe.heard(reports.Arrival) if pile else probe.heard(reports.Hit)

    def trace(self) -> list[Scan]:
        """Its clock starts at 0."""
        return [scan_of(s, s.device_us - self._scans[0].device_us, self._pile) for s in self._scans]

    @property
    def hits_left_out(self) -> int:
        """Those that landed between two captures."""
        start_us = self._scans[0].device_us
        return sum(hit.device_us > start_us for hit in self._hits) - len(self.contacts)

    def take_lead_in(self, progress: Callable[[float], None] = lambda share: None) -> None:
        """Waits for clear pads, and starts again if a hand comes."""
        idle: list[reports.Scan] = []
        while (share := len(idle[1:]) * self._probe.beat.scan_period_us / LEAD_IN_US) < 1:
            progress(share)
            idle = self._with_more_idle(idle)
        self._scans = idle

    def take_resting_hands(self) -> None:
        """Before each pile: once a seat has both hands down, and no hand has moved for a while."""

        def are_resting() -> bool:
            down, now_us = self._probe.beat.pads_down, self._probe.beat.device_us
            return bool(down & down >> 1 & _LEFT_PADS) and now_us > self._moved_us() + _SETTLED_US

        self._probe.until(are_resting, _FOR_EVER_US)
        self._scans += self._probe.capture_now(self._pile)

    def take_slap(self) -> int:
        """Waits for one, adds the board's capture of it, and says how many hands are in that."""
        probe, start_us, after_us = self._probe, self._scans[0].device_us, self._scans[-1].device_us
        probe.until(lambda: self._hits and self._hits[-1].device_us > after_us, _FOR_EVER_US)
        try:
            scans = [s for s in probe.capture_last_hit(self._pile) if s.device_us > after_us]
        except Deaf:  # a board gives it only once. If the link is dead, the next capture says so
            scans = []
        if not scans:
            return 0
        probe.wait(_AWAY_US)
        hits = [h for h in self._hits if scans[0].device_us <= h.device_us <= scans[-1].device_us]
        self._scans += scans
        self.contacts += [Contact(self.slaps, hit.pad, hit.device_us - start_us) for hit in hits]
        self.slaps += 1
        return len(hits)

    def take_lifted_hands(self) -> None:
        """A slap's capture ends with the hands down. A detector must also see them gone."""
        while not (idle := self._with_more_idle([])):
            pass
        self._scans += idle

    def _with_more_idle(self, idle: list[reports.Scan]) -> list[reports.Scan]:
        """Without any scan from before the last hand."""
        probe = self._probe
        probe.until(lambda: probe.beat.device_us > self._clear_from_us(), _FOR_EVER_US)
        idle = idle + probe.capture_now(self._pile)
        probe.wait(_AWAY_US)
        clear_from_us = self._clear_from_us()
        return [scan for scan in idle if scan.device_us > clear_from_us]

    def _clear_from_us(self) -> int:
        beat = self._probe.beat
        return (beat.device_us if beat.pads_down else self._moved_us()) + _AWAY_US

    def _moved_us(self) -> int:
        moves = (self._probe.heard(reports.Hit), self._probe.heard(reports.Release), self._hits)
        return max([self._began_us, *(kind[-1].device_us for kind in moves if kind)])
