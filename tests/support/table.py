"""A referee fed by made-up reports, with a clock that the test moves."""

from slap_protocol.reports import Heartbeat, Hello, Hit, Release
from slaptarget.games.match import Match
from slaptarget.table.referee import Referee
from tests.support.games import MS, SECOND

HELLO = Hello(1, (0, 1, 0), 2, 1, 16, 0, 250, 60)


class Hands:
    """Sends `deliver(report, host_ns)` what a target would."""

    def __init__(self, deliver):
        self.deliver = deliver
        self.device_us = 77 * SECOND
        self.host_ns = 10**12
        self.down = 0

    def wait(self, duration_us):
        while duration_us > 0:
            step_us = min(duration_us, 50 * MS)
            duration_us -= step_us
            self.device_us += step_us
            self.host_ns += step_us * 1000
            self.send(Heartbeat(self.device_us, 250, self.down, (0,) * 16))

    def send(self, report):
        self.deliver(report, self.host_ns)

    def press(self, *pads):
        for pad in pads:
            self.down |= 1 << pad
            self.send(Hit(pad, self.device_us, 100))

    def lift(self, *pads):
        for pad in pads:
            self.down &= ~(1 << pad)
            self.send(Release(pad, self.device_us))

    def hold(self, *pads, for_us=100 * MS):
        self.press(*pads)
        self.wait(for_us)
        self.lift(*pads)

    def tap(self, *pads):
        """One after another, as someone who answers questions."""
        for pad in pads:
            self.wait(SECOND)
            self.hold(pad)


class Table(Hands):
    def __init__(self, setup, has_target=True, has_centre=True):
        self.lines = []
        self.said = []
        self.match = Match(setup)
        self.referee = Referee(self.match, self._sink, has_target, has_centre)
        super().__init__(self.referee.on_report)
        if has_target:
            self.wait(2 * SECOND)

    @property
    def state(self):
        return self.match.state

    @property
    def kinds(self):
        names = [type(line).__name__ for line in self.lines]
        return [name for name in names if name not in ("Wait", "Verdict")]

    def submit(self, event):
        self.referee.submit(event, self.referee.step, self.host_ns)

    def _sink(self, lines, said):
        self.lines += lines
        self.said += said
