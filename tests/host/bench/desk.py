"""The in-process virtual target, behind a UART of 115200 baud and perhaps a faulty line."""

from slaptarget.bench.faults.injector import Line
from slaptarget.virtual.orders import Build, Tap
from slaptarget.virtual.world import START_US
from tests.support.kit import InProcessTarget

_BYTE_US = 10 / 115200 * 1e6
_LONGEST_RUN_US = 120_000_000


class Desk(InProcessTarget):
    def __init__(self, line=None):
        self.measured = {}  # every scan, by its time
        self.heard = []  # every report, with the time it reached the host
        self._line = Line(0, share=0)
        self._idle_at_us = self.now_us = START_US
        super().__init__(Build(seed=1, every_scan=True))
        self._line = line or self._line

    def slap(self, delays_us, after_us=150_000):
        """Returns the time from which the delays count."""
        for pad, delay_us in delays_us.items():
            self.order(Tap((pad,), self.now_us + after_us + delay_us, for_us=90_000))
        return self.now_us + after_us

    def run(self, duration_us):
        until_us = self.now_us + duration_us
        while self.now_us < until_us:
            yield from self.read()

    def send(self, frames):
        self._line.to_board.put(frames, self.now_us)

    def step(self):
        assert self.now_us - START_US < _LONGEST_RUN_US, "it waits for ever"
        super().step()
        self.now_us, counts, *_ = self.disc.row
        self.measured[self.now_us] = tuple(counts)
        super().send(self._line.to_board.take(self.now_us))
        data = self._line.to_host.take(self.now_us)
        super().write(data, len(data))
        self.heard += [(self.now_us, report) for report in self._reports]

    def room(self):
        return super().room() - int(max(self._idle_at_us - self.now_us, 0) / _BYTE_US)

    def write(self, buffer, length):
        assert length <= self.room()
        self._idle_at_us = max(self._idle_at_us, self.now_us) + length * _BYTE_US
        self._line.to_host.put(bytes(buffer[:length]), int(self._idle_at_us))
