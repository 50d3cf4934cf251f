"""The real firmware loop on simulated pads, in this process, behind a UART of 115200 baud."""

from array import array

from slap_firmware.loop import Loop
from slap_protocol import codes, ticks
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Hello
from slaptarget.bench.faults.injector import Line
from slaptarget.virtual import pads

SCAN_US = 250
_BYTE_US = 10 / 115200 * 1e6
_FIFO_BYTES = 128
_LONGEST_RUN_US = 120_000_000


class Desk:
    """Its own board, scanner and port, and the host's link to them. Its clock soon wraps."""

    chip, kind = codes.CHIP_VIRTUAL, codes.SCANNER_SIMULATED
    ceiling, floor, self_test_passed = pads.CEILING, pads.FLOOR, True

    def __init__(self, folder, line=None, seed=1):
        self.settings_path = str(folder / "settings.json")
        self.port = self
        self.counts = array("H", [0] * codes.MAX_PADS)
        self.pads = pads.PadSimulator(codes.MAX_PADS, seed)
        self.now_us = self._start_us = ticks.MASK - 700_000
        self.measured = {}  # every scan, by its time
        self.heard = []  # every report, with the time it reached the host
        self._line = line or Line(0, share=0)
        self._receiver = Receiver()
        self._to_board = bytearray()
        self._idle_at_us = 0
        self._loop = Loop(self)
        self.hello = Hello(77, (0, 0, 0), 0, 0, codes.MAX_PADS, 0, SCAN_US, 0)

    def slap(self, delays_us, after_us=150_000):
        """Returns the time from which the delays count."""
        for pad, delay_us in delays_us.items():
            self.pads.press(pad, self.now_us + after_us + delay_us)
            self.pads.lift(pad, self.now_us + after_us + delay_us + 90_000)
        return self.now_us + after_us

    def run(self, duration_us):
        until_us = self.now_us + duration_us
        while self.now_us < until_us:
            yield from self.read()

    def send(self, frames):
        self._line.to_board.put(frames, self.now_us)

    def read(self):
        assert self.now_us - self._start_us < _LONGEST_RUN_US, "it waits for ever"
        self._loop.step()
        data = self._line.to_host.take(self.now_us)
        reports = self._receiver.feed(data) if data else []
        self.send(self._receiver.reply())
        self.heard += [(self.now_us, report) for report in reports]
        return reports

    def new_boot_id(self):
        return 77

    def open_scanner(self, settings):
        return self

    def scan(self):
        self.now_us += SCAN_US
        self.pads.counts(self.now_us, self.counts)
        self.measured[self.now_us] = tuple(self.counts)
        return self.now_us & ticks.MASK

    def room(self):
        return _FIFO_BYTES - int(max(self._idle_at_us - self.now_us, 0) / _BYTE_US)

    def write(self, buffer, length):
        assert length <= self.room()
        self._idle_at_us = max(self._idle_at_us, self.now_us) + length * _BYTE_US
        self._line.to_host.put(bytes(buffer[:length]), int(self._idle_at_us))

    def read_into(self, buffer):
        self._to_board += self._line.to_board.take(self.now_us)
        count = min(len(buffer), len(self._to_board))
        buffer[:count] = self._to_board[:count]
        del self._to_board[:count]
        return count
