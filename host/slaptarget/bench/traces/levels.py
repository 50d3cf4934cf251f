"""Notices a trace that starts under a hand, or whose counts fall on touch as `TouchPad`'s do."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low

from slaptarget.capture.trace import Scan

_START_UP_US = 300_000  # in which the detector measures the pads
_HAND_COUNTS = 20
_LEAST_MOVE_COUNTS = 15  # under the smallest hand
_LEAST_MOVE_SHARE = 0.04  # of a pad's level, since large counts drift further
_SCANS_IN_A_ROW = 3  # more than a spike


class Levels:
    """Counts the times that a pad falls and comes back, until any pad rises."""

    def __init__(self, opening: Sequence[Scan]) -> None:
        self.has_risen = False
        idle = [scan.counts for scan in opening if scan.t_us - opening[0].t_us < _START_UP_US]
        pads = [sorted(counts) for counts in zip(*idle, strict=True)]
        spikes = min(len(idle) // 50 + 1, len(idle) // 2)
        self.touched_at_start = [
            pad for pad, at in enumerate(pads) if at[-1 - spikes] - at[spikes] > _HAND_COUNTS
        ]
        self._levels = [median_low(counts) for counts in pads]
        self._margins = [
            max(_LEAST_MOVE_COUNTS, _LEAST_MOVE_SHARE * level, 10 * _deviation(counts, level))
            for counts, level in zip(pads, self._levels, strict=True)
        ]
        self._runs = [0] * len(pads)  # scans in a row above the level, or minus those below it
        self._falls = [0] * len(pads)

    @property
    def falls(self) -> int:
        """0 once a pad has risen. A pad that stays low had a hand on it at the start."""
        back = (n for n, run in zip(self._falls, self._runs, strict=True) if run > -_SCANS_IN_A_ROW)
        return 0 if self.has_risen else sum(back)

    def watch(self, scans: Iterable[Scan]) -> Iterator[Scan]:
        for scan in scans:
            if not self.has_risen:
                self._note(scan.counts)
            yield scan

    def _note(self, counts: Sequence[int]) -> None:
        for pad, count in enumerate(counts):
            move, run = count - self._levels[pad], self._runs[pad]
            if move > self._margins[pad]:
                self._runs[pad] = max(run, 0) + 1
                self.has_risen |= self._runs[pad] == _SCANS_IN_A_ROW
            elif move < -self._margins[pad]:
                self._runs[pad] = min(run, 0) - 1
            elif run > -_SCANS_IN_A_ROW or move > -self._margins[pad] / 2:
                self._falls[pad] += run <= -_SCANS_IN_A_ROW
                self._runs[pad] = 0


def _deviation(counts: Sequence[int], level: int) -> int:
    return median_low(abs(count - level) for count in counts)
