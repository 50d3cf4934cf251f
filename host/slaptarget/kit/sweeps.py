"""Gathers meters, which arrive one by one, into sweeps of every pad."""

from slap_protocol.reports import Meter


class Sweeps:
    def __init__(self, pad_count: int) -> None:
        self.spoilt = 0  # sweeps that lost a meter, and with it perhaps a peak
        self._pad_count = pad_count
        self._meters: list[Meter] = []

    def add(self, meter: Meter) -> list[Meter] | None:
        """Returns the sweep that this meter completes."""
        if meter.pad != len(self._meters):
            self.spoilt += 1
            self._meters = []
        if meter.pad == len(self._meters):
            self._meters.append(meter)
        if len(self._meters) < self._pad_count:
            return None
        sweep, self._meters = self._meters, []
        return sweep


def rise(meter: Meter) -> int:
    """How far the pad has been above its baseline since its last meter."""
    return max(0, meter.peak - meter.baseline)
