"""The virtual target's clock, and the orders that move hands on its pads.

CPython cannot scan 4,000 times a second for long, so the clock jumps while no hand moves.
"""

import queue
import sys
import time

from slap_protocol import codes, ticks
from slap_protocol.sender import HEARTBEAT_US
from slaptarget.virtual.orders import Build, Crash, Damage, Lift, Order, Plug, Press, RunUntil
from slaptarget.virtual.pads import LEAD_US, PadSimulator
from slaptarget.virtual.port import SocketPort

# Shortly before the clock wraps, so that every game crosses the wrap.
START_US = ticks.MASK + 1 - 20_000_000
_SCAN_US = 250
_START_UP_US = 400_000
_FOLLOW_UP_US = 2_000  # after a frame, since the firmware may have more to send
_SHORTEST_PRESS_US = 60_000  # a key can go down and up faster than a hand can
_SHORTEST_SLEEP_US = 2_000
_LONGEST_LAG_US = 1_000_000


class World:
    """`None` among the orders means that the parent process has gone."""

    def __init__(
        self, build: Build, port: SocketPort, orders: "queue.SimpleQueue[Order | None]"
    ) -> None:
        self.pads = PadSimulator(codes.MAX_PADS, build.seed)
        for pad, gain in build.gains.items():
            self.pads.gains[pad] = gain
        self._port = port
        self._orders = orders
        self._stepped = build.stepped
        self._now_us = self._limit_us = self._started_up_us = START_US
        self._wall_offset_us = START_US - time.monotonic_ns() // 1000
        self._down: set[int] = set()
        self._last_move_us = [0] * codes.MAX_PADS

    def begin_start_up(self) -> None:
        self._started_up_us = self._now_us + _START_UP_US

    def next_scan_us(self) -> int:
        """Moves the clock to the next scan, obeying orders and waiting until that time has come."""
        while True:
            scan_us = self._plan_scan_us()
            if self._stepped:
                if scan_us <= self._limit_us:
                    break
                self._obey(self._orders.get())
                continue
            wait_us = scan_us - self._wall_us()
            if wait_us < _SHORTEST_SLEEP_US and self._orders.empty():
                break
            try:
                self._obey(self._orders.get(timeout=max(wait_us, 0) / 1e6))
            except queue.Empty:
                break
        self._port.has_written = False
        self._now_us = scan_us
        return scan_us

    def _plan_scan_us(self) -> int:
        soonest_us = self._now_us + _SCAN_US
        if soonest_us < self._started_up_us:
            return soonest_us
        # A stepped target's scans must not depend on when the host's bytes arrive.
        follow_up = self._port.has_written and not self._stepped
        latest_us = self._now_us + (_FOLLOW_UP_US if follow_up else HEARTBEAT_US)
        busy_us = self.pads.next_busy_us(soonest_us)
        return latest_us if busy_us is None else min(busy_us, latest_us)

    def _wall_us(self) -> int:
        wall_us = time.monotonic_ns() // 1000 + self._wall_offset_us
        if wall_us - self._now_us > _LONGEST_LAG_US:  # the computer slept: carry on from here
            self._wall_offset_us -= wall_us - self._now_us
            return self._now_us
        return wall_us

    def _obey(self, order: Order | None) -> None:
        match order:
            case None:
                sys.exit()
            case Press(pads, at_us):
                self._move_hands(set(pads) - self._down, at_us, down=True)
            case Lift(pads, at_us):
                self._move_hands(set(pads) & self._down, at_us, down=False)
            case RunUntil(at_us):
                self._limit_us = at_us
            case Damage(pad, None):
                self.pads.faults.pop(pad, None)
            case Damage(pad, str(fault)):
                self.pads.faults[pad] = fault
            case Plug(plugged):
                self._port.plug(plugged)
            case Crash():
                raise RuntimeError("a crash was ordered")

    def _move_hands(self, pads: set[int], at_us: int | None, down: bool) -> None:
        if at_us is None:
            at_us = max(self._now_us, 0 if self._stepped else self._wall_us()) + LEAD_US
        for pad in sorted(pads):
            move_us = max(at_us, self._last_move_us[pad] + _SHORTEST_PRESS_US)
            self._last_move_us[pad] = move_us
            if down:
                self.pads.press(pad, move_us)
            else:
                self.pads.lift(pad, move_us)
        self._down ^= pads
