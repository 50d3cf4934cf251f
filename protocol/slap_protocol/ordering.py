"""Turns one boot's events, lost and repeated as they may be, into a stream with each once."""

from slap_protocol.reports import Heartbeat, Lost, Report
from slap_protocol.sender import CAPACITY
from slap_protocol.ticks import add, diff


class Ordering:
    def __init__(self, first_seq: int) -> None:
        self.next_seq = first_seq
        self.watermark_us = 0
        self._ahead: dict[int, Report] = {}
        self._beat: Heartbeat | None = None  # waits for the events that it vouches for
        self._beat_seq = first_seq

    def event(self, seq: int, event: Report) -> list[Report]:
        # Further ahead than the board's queue means an overflow, which a heartbeat will report.
        if 0 <= diff(seq, self.next_seq) < CAPACITY:
            self._ahead[seq] = event
        return self._drain()

    def heartbeat(self, oldest_seq: int, next_seq: int, beat: Heartbeat) -> list[Report]:
        reports: list[Report] = []
        lost = diff(oldest_seq, self.next_seq)
        if lost > 0:
            reports.append(Lost(lost))
            self.next_seq = oldest_seq
            self._ahead = {
                seq: event for seq, event in self._ahead.items() if diff(seq, oldest_seq) >= 0
            }
        if diff(next_seq, self.next_seq) >= 0 and beat.device_us >= self.watermark_us:
            self._beat = beat
            self._beat_seq = next_seq
        return reports + self._drain()

    def _drain(self) -> list[Report]:
        reports: list[Report] = []
        while True:
            if self._beat is not None and self._beat_seq == self.next_seq:
                self.watermark_us = self._beat.device_us
                reports.append(self._beat)
                self._beat = None
            if self.next_seq not in self._ahead:
                return reports
            reports.append(self._ahead.pop(self.next_seq))
            self.next_seq = add(self.next_seq, 1)
