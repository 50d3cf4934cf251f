"""A virtual target on a real link, stepped so that the same hands always give the same game."""

import time
from collections import deque

from slap_protocol.reports import Arrival, Heartbeat, Hit, Release
from slaptarget.link.connection import Connection
from slaptarget.table.referee import Referee
from slaptarget.virtual.orders import RunUntil
from slaptarget.virtual.process import VirtualTarget
from slaptarget.virtual.world import START_US

# The target runs this far past the referee, so that its watermark is sure to have caught up.
_AHEAD_US = 400_000
REACH_US = _AHEAD_US + 100_000  # the soonest that a new hand can land
START_UP_US = START_US + 1_000_000
_Timed = Heartbeat | Hit | Release | Arrival


class Rig:
    """Times here are the virtual target's. The target must have been run to `START_UP_US`."""

    def __init__(
        self, target: VirtualTarget, connection: Connection, referee: Referee, paced: bool
    ) -> None:
        self.now_us = START_UP_US
        self._target = target
        self._connection = connection
        self._referee = referee
        self._wall_offset_s = time.monotonic() - self.now_us / 1e6 if paced else None
        self._reports: deque[_Timed] = deque()
        self.run_until(self.now_us, listen=False)

    def run_until(self, device_us: int, listen: bool = True) -> None:
        self._target.order(RunUntil(device_us + _AHEAD_US))
        while not self._reports or self._reports[0].device_us <= device_us:
            if not self._reports:
                reports = self._connection.read()
                self._reports += [r for r in reports if isinstance(r, _Timed)]
            elif listen:
                self._deliver(self._reports.popleft())
            else:
                self._reports.popleft()
        # When the heartbeats come depends on the link's timing. This one always comes now.
        self._deliver(Heartbeat(device_us, 0, 0, ()))
        self.now_us = device_us

    def _deliver(self, report: _Timed) -> None:
        if self._wall_offset_s is not None:
            time.sleep(max(report.device_us / 1e6 + self._wall_offset_s - time.monotonic(), 0))
        self._referee.on_report(report, host_ns=0)
