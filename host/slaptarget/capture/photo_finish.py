"""The photo finish: when two hands land close together, a picture of what their seats felt."""

from collections import deque
from collections.abc import Callable, Mapping
from itertools import cycle
from math import inf
from typing import NamedTuple

from slap_protocol.messages import CAPTURE_DIFFERENCES, CAPTURE_LAST_HIT, CAPTURE_NOW
from slap_protocol.reports import Arrival, Heartbeat, Hello, Hit, Report, Scan
from slaptarget.capture import trace
from slaptarget.capture.download import Download
from slaptarget.capture.picture import CLOSE_US, Lane, Mark, draw, races, zoom_to

_KEPT_PHOTOS = 4
_KEPT_HITS = 128  # those of a capture, and of all the time that it takes to arrive
_MOST_LANES = 7  # a full table's answering players
_CLEAR_US = 300_000  # longer than a hand takes to come or go
_FEWEST_IDLE_SCANS = 32
_IDLE_LASTS_US = 120_000_000  # the pads' levels drift
_IDLE_AGAIN_US = 3_000_000

_Landing = Hit | Arrival


class _Photo(NamedTuple):
    scans: list[Scan]
    hits: list[_Landing]

    def spans(self, device_us: int) -> bool:
        return self.scans[0].device_us <= device_us <= self.scans[-1].device_us

    def curve(self, hit: _Landing) -> list[tuple[int, int]]:
        if isinstance(hit, Hit):
            return [(scan.device_us, scan.counts[hit.pad]) for scan in self.scans]
        scans = (trace.scan_of(row, row.device_us, is_pile=True) for row in self.scans)
        return trace.coupling_curve(scans, hit.pad // 2)


class PhotoFinish:
    """Does no I/O: its requests to the board go through `send`.

    While the pads are clear it also fetches idle scans, without which no detector reads a trace.
    """

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._forget(has_centre=False)

    def on_report(self, report: Report) -> bool:
        """True when a new capture has come."""
        if isinstance(report, _Landing):
            self._on_hit(report)
        elif isinstance(report, Hello):
            self._forget(report.has_centre)
        elif isinstance(report, Heartbeat):
            self._on_heartbeat(report)
        scans = self._download.on_report(report)
        return bool(scans) and self._keep(scans)

    def has(self, device_us: int) -> bool:
        return self._photo_at(device_us) is not None

    def svg(self, device_us: int, labels: Mapping[int, str]) -> str | None:
        """The race at that time, among the labelled pads. None if there is no picture of it."""
        if (photo := self._photo_at(device_us)) is None:
            return None
        hits = _race_at(device_us, [hit for hit in photo.hits if hit.pad in labels])
        lanes = [
            Lane(labels[hit.pad], photo.curve(hit), [Mark(hit.device_us, hit.uncertainty_us)])
            for hit in hits[:_MOST_LANES]
        ]
        return draw(lanes, zoom_to([lane.marks[0] for lane in lanes])) if lanes else None

    def trace(self, device_us: int) -> list[trace.Scan] | None:
        """That race's scans, after a lead-in made by laying the idle scans end to end."""
        if (photo := self._photo_at(device_us)) is None or not self._idle:
            return None
        is_pile = isinstance(photo.hits[0], Arrival)
        lead_in = zip(range(0, trace.LEAD_IN_US, self._period_us), cycle(self._idle))
        shift_us = trace.LEAD_IN_US + _CLEAR_US - photo.scans[0].device_us
        rows = [*lead_in, *((scan.device_us + shift_us, scan) for scan in photo.scans)]
        return [trace.scan_of(row, t_us, is_pile) for t_us, row in rows]

    def _forget(self, has_centre: bool) -> None:
        self._has_centre = has_centre
        self._hits: deque[_Landing] = deque(maxlen=_KEPT_HITS)
        self._photos: deque[_Photo] = deque(maxlen=_KEPT_PHOTOS)
        self._download = Download(self._send)
        self._wanted: type[_Landing] | None = None  # or else idle scans
        self._idle: list[Scan] = []
        self._idle_due_us = self._period_us = 0
        self._clear_from_us = self._idle_from_us = 0  # now, and when idle scans were asked for

    def _photo_at(self, device_us: int) -> _Photo | None:
        return next((photo for photo in self._photos if photo.spans(device_us)), None)

    def _on_heartbeat(self, beat: Heartbeat) -> None:
        self._period_us = max(beat.scan_period_us, 1)
        if beat.pads_down:
            self._clear_from_us = beat.device_us + _CLEAR_US
        is_due = beat.device_us >= max(self._idle_due_us, self._clear_from_us + _CLEAR_US)
        if is_due and not self._download.is_under_way:
            self._idle_due_us = beat.device_us + _IDLE_LASTS_US
            self._idle_from_us = self._clear_from_us
            self._ask(None)

    def _on_hit(self, hit: _Landing) -> None:
        """A new request makes the board drop the capture that it is sending.

        A race is worth more than idle scans, and a pile more than hands laid on their pads.
        """
        last = next((each for each in reversed(self._hits) if type(each) is type(hit)), None)
        is_worth_more = self._wanted is None or (self._wanted, type(hit)) == (Hit, Arrival)
        is_close = last and hit.device_us - last.device_us <= CLOSE_US
        if is_close and (is_worth_more or not self._download.is_under_way):
            if self._download.is_under_way and self._wanted is None:
                self._idle_due_us = 0
            self._ask(type(hit))
        self._hits.append(hit)

    def _ask(self, wanted: type[_Landing] | None) -> None:
        self._wanted = wanted
        which = CAPTURE_LAST_HIT if wanted else CAPTURE_NOW
        which |= CAPTURE_DIFFERENCES * (wanted is Arrival if wanted else self._has_centre)
        self._download.start(which)

    def _keep(self, scans: list[Scan]) -> bool:
        if self._wanted is None:
            return self._keep_idle(scans)
        photo = _Photo(scans, [])
        wanted = (hit for hit in self._hits if isinstance(hit, self._wanted))
        photo.hits.extend(hit for hit in wanted if photo.spans(hit.device_us))
        if len(photo.hits) < 2:
            return False
        self._photos.append(photo)
        return True

    def _keep_idle(self, scans: list[Scan]) -> bool:
        from_us = self._idle_from_us
        to_us = min((h.device_us for h in self._hits if h.device_us > from_us), default=inf)
        idle = [scan for scan in scans if from_us <= scan.device_us < to_us - _CLEAR_US]
        if len(idle) < _FEWEST_IDLE_SCANS:
            self._idle_due_us = scans[-1].device_us + _IDLE_AGAIN_US
            return False
        self._idle = idle[len(idle) % 2 :]  # so that the centre's steps still alternate
        return True


def _race_at(device_us: int, hits: list[_Landing]) -> list[_Landing]:
    return min(
        races(hits, lambda hit: hit.device_us),
        key=lambda race: min(abs(hit.device_us - device_us) for hit in race),
        default=[],
    )
