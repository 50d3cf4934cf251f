"""Gets captures from a board, asking again for the rows that the link loses. No I/O."""

from collections.abc import Callable

from slap_protocol import messages, requests
from slap_protocol.reports import Heartbeat, Report, Scan

_MOST_REQUESTS = 8
_PATIENCE_US = 300_000
_PATIENCE_SCANS = 100  # the board records on after a hit, and a slow scanner takes long over it


class Download:
    """One for each start of a board. Its heartbeats are the only clock."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.is_under_way = False
        self._send = send
        self._quiet_since_us: int | None = None
        self._capture_id: int | None = None
        self._previous_id: int | None = None  # its rows may still be on their way

    def start(self, which: int) -> None:
        """The board drops any capture that it is sending."""
        if self._capture_id is not None:
            self._previous_id, self._capture_id = self._capture_id, None
        self.is_under_way, self._which = True, which
        self._rows: dict[int, Scan] = {}
        self._row_count = self._requests = 0
        self._ask()

    def on_report(self, report: Report) -> list[Scan]:
        """The whole capture, if this completes it."""
        if self.is_under_way and isinstance(report, Heartbeat):
            self._on_heartbeat(report)
        elif self.is_under_way and isinstance(report, Scan):
            return self._on_scan(report) if report.capture_id != self._previous_id else []
        return []

    def _on_scan(self, scan: Scan) -> list[Scan]:
        if scan.capture_id != self._capture_id:  # the board has dropped any earlier one
            self._capture_id, self._row_count, self._rows = scan.capture_id, scan.rows, {}
        self._quiet_since_us = None
        if scan.row < self._row_count:
            self._rows[scan.row] = scan
        if len(self._rows) == self._row_count:
            self.is_under_way = False
            return [self._rows[row] for row in range(self._row_count)]
        if scan.row == self._row_count - 1:
            self._ask()
        return []

    def _on_heartbeat(self, beat: Heartbeat) -> None:
        if self._quiet_since_us is None:
            self._quiet_since_us = beat.device_us
        patience_us = _PATIENCE_US + _PATIENCE_SCANS * beat.scan_period_us
        if beat.device_us - self._quiet_since_us > patience_us:
            self._ask()

    def _ask(self) -> None:
        self._quiet_since_us = None
        self._requests += 1
        if self._requests > _MOST_REQUESTS:
            self.is_under_way = False
        elif self._capture_id is None:
            self._send(requests.read_capture(self._which))
        else:
            lost = next(row for row in range(self._row_count) if row not in self._rows)
            again = messages.CAPTURE_AGAIN | self._which & messages.CAPTURE_DIFFERENCES
            self._send(requests.read_capture(again, lost))
