"""Finds the moment of contact in one hand's curve."""

from slap_firmware.detector.history import History
from slap_protocol import ticks


class Corner:
    def __init__(self, history: History, ceiling: int) -> None:
        self.contact_us = 0
        self.uncertainty_us = 0
        self._history = history

    def fit(self, pad: int, steepest: int, last: int, baseline: int, noise: int) -> bool:
        history = self._history
        counts = history.counts
        level = counts[pad * 128 + last] - baseline
        interval_us = min(history.interval_us(steepest), 100_000)
        start = (steepest - max(1, 6000 // interval_us)) % 128
        if (counts[pad * 128 + start] - baseline) * 2 > level:
            return False
        self.contact_us = history.times_us[steepest]
        if interval_us > 2000:
            self.contact_us = ticks.add(self.contact_us, -interval_us // 2)
        self.uncertainty_us = 250 + interval_us // 2
        return True
