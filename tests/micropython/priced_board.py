"""Runs a priced copy of the firmware on a simulated chip whose clock is what the code has spent.

tests/support/priced/chip.py starts it. Each scan reads the scene at the moment when it really
starts, so a late scan misses what a board's would. The heap is locked while the firmware runs.
"""

import builtins
import json
import random
import sys
from array import array
from math import cos, log, pi, sqrt

import micropython
from simulated_board_chip import Chip, Module

SETUP = json.loads(sys.argv[1])
builtins._spent = spent = array("i", [0, 0])

_OWN_PS, _RUNTIME_PS = (round(cycles * 1e6 / 240) for cycles in SETUP["cycles"])
# The runtime's instructions, for what the firmware asks of the system.
_TICKS, _IRQ, _POLL, _READ, _WRITE, _WRITE_A_BYTE = 30, 20, 590, 500, 1200, 25
_BYTE_NS = 86_806
_HOST_NS = 2_000_000  # from a frame to the host's answer
_LIGHTS_NS = 370_000_000  # from one change of colour to the next
_ROW_NS = 100_000
_SPARE_PAD = 2900  # a row's value for a pad that the scene lacks: 35 pF
_NOISE = array("H", range(4096))  # half a pass, in 1/256 and from 1024
random.seed(SETUP["seed"])
for _at in range(len(_NOISE)):
    _normal = sqrt(-2 * log(1 - random.random())) * cos(2 * pi * random.random())
    _NOISE[_at] = 1024 + round(128 * _normal)


class Clock:
    _ps = 0

    @property
    def ns(self):
        self._ps += spent[0] * _OWN_PS + spent[1] * _RUNTIME_PS
        spent[0] = spent[1] = 0
        return self._ps // 1000

    @ns.setter
    def ns(self, value):
        self._ps = 1000 * value

    def ticks_us(self):
        return self.ns // 1000


@micropython.viper
def fill_window(samples: ptr32, passes: int, start: int, bits: ptr32, edges: ptr32):  # noqa: F821
    for index in range(1, passes + 1):
        samples[index] = 0
    for pad in range(16):
        if edges[pad] < passes:
            samples[passes - edges[pad]] ^= bits[pad]
    while passes:
        start ^= samples[passes]
        samples[passes] = start
        passes -= 1


@micropython.viper
def time_edges(rows: ptr16, at: int, width: int, part: int, pass_ns: int, edges: ptr32):  # noqa: F821
    """Rows are in steps of 2 ns. `part` is how far it is to the next, in 1/256."""
    noise = ptr16(_NOISE)  # noqa: F821
    pad_count = int(SETUP["pads"])
    for pad in range(16):
        time = int(_SPARE_PAD) << 8
        if pad < pad_count:
            time = rows[at + pad] * (256 - part) + rows[at + width + pad] * part
        edge = (2 * time // pass_ns + noise[int(random.getrandbits(12))] - 1024) >> 8
        edges[pad] = edge if edge > 0 else 0


class PricedChip(Chip):
    def __init__(self):
        from slap_firmware import pins

        self.pins = pins.ESP32_TOUCH if SETUP["chip"] == "ESP32" else pins.S3_BALANCED
        super().__init__(SETUP["chip"], self.pins, has_centre=True, clock=Clock())
        self.touch._reading = self._touch_reading
        self._file = open(SETUP["rows"], "rb")  # noqa: SIM115 - in the heap, it would slow it down
        self._width = SETUP["tables"] * SETUP["pads"]
        self._rows = array("H", range(2 * self._width))
        self.end_ns = (self._file.seek(0, 2) // (2 * self._width) - 100) * _ROW_NS
        self._bits = array("I", [1 << pin for pin in pins.S3_BALANCED])
        self._edges = array("I", range(16))
        self.sent, self.sent_bytes = bytearray(512), 0
        self.inbox, self.taken, self.next_byte_ns = b"", 0, 0

    def _read_rows(self, at_ns):
        self._file.seek(at_ns // _ROW_NS * 2 * self._width)
        self._file.readinto(self._rows)

    def _ticks_us(self):
        spent[1] += _TICKS
        return self.clock.ticks_us()

    def _enable_irq(self, state):
        spent[1] += _IRQ

    def sample(self, registers, samples, passes, plan):
        """Stands in for the scanner's loop of equal passes."""
        spent[1] += 300
        now_ns, pass_ns = self.clock.ns, SETUP["pass_ns"]
        self.clock.ns = now_ns + pass_ns * (passes + plan[5])
        if pads := plan[0]:
            is_fall, steps_down = not plan[3] & pads, plan[1] != 2
            self._read_rows(now_ns)
            at = (is_fall + 2 * steps_down) % SETUP["tables"] * SETUP["pads"]
            part = now_ns % _ROW_NS * 256 // _ROW_NS * SETUP["smooth"]
            time_edges(self._rows, at, self._width, part, pass_ns, self._edges)
            fill_window(samples, passes, pads * is_fall, self._bits, self._edges)

    def _touch_reading(self, gpio):
        """Rows are the cycles of a whole window, in 1/256."""
        pad = self.pins.index(gpio)
        self._read_rows(self.clock.ns + _ROW_NS // 2)
        cycles = self._rows[pad] if pad < SETUP["pads"] else 8900
        window = self.touch._registers[0x3FF48858] & 0xFFFF
        return (cycles * window // 6800 + random.getrandbits(8)) >> 8

    def fifo_fill(self, registers, mask):
        spent[1] += 220
        return self.uart[0] >> 16 & mask

    def write(self, buffer, length):
        spent[1] += _WRITE + _WRITE_A_BYTE * length
        self.uart.send(length)
        for index in range(length):
            self.sent[self.sent_bytes + index] = buffer[index]
        self.sent_bytes += length

    def ipoll(self, timeout):
        spent[1] += _POLL
        has_come = self.taken < len(self.inbox) and self.clock.ns >= self.next_byte_ns
        return (True,) if has_come else ()

    def readinto(self, byte):
        spent[1] += _READ
        byte[0] = self.inbox[self.taken]
        self.taken += 1
        self.next_byte_ns += _BYTE_NS

    def post(self, frames):
        if not SETUP["has_host"]:
            return
        spent[0] = spent[1] = 0  # the host's use of the protocol is not the board's
        if self.taken == len(self.inbox):
            self.next_byte_ns = self.clock.ns + _HOST_NS
        self.inbox, self.taken = self.inbox[self.taken :] + frames, 0


chip, queued = PricedChip(), []


def note_and_push(sender, kind, pad, device_us, uncertainty_us):
    micropython.heap_unlock()
    queued.append((kind, pad, device_us, uncertainty_us, chip.clock.ticks_us()))
    micropython.heap_lock()
    sender.unnoted_push(kind, pad, device_us, uncertainty_us)


def boot():
    chip.install(real_viper=True)
    poller = Module(register=lambda *_: None, ipoll=chip.ipoll)
    sys.modules["select"] = Module(poll=lambda: poller, POLLIN=1)
    from slap_firmware import board, loop, uart
    from slap_firmware.scanners import balanced
    from slap_protocol.sender import Sender

    stream = Module(buffer=Module(write=chip.write, readinto=chip.readinto))
    uart.sys, uart._fifo_fill = Module(stdin=stream, stdout=stream), chip.fifo_fill
    balanced._sample = chip.sample
    board.Board.new_boot_id = lambda _: 0x12345678  # its escapes cost time, so a run would vary
    Sender.unnoted_push, Sender.push = Sender.push, note_and_push
    return loop.Loop(board.Board())


def play():
    """The host acknowledges, changes the lights, and asks for a photo finish of each race."""
    loop, scans, draws = boot(), [], []
    from slap_protocol import messages, reports, requests
    from slap_protocol.receiver import Receiver

    receiver, scanner = Receiver(), loop._scanner
    lights_ns = landed_us = asked_us = 0
    photo = messages.CAPTURE_LAST_HIT | messages.CAPTURE_DIFFERENCES * (SETUP["tables"] == 4)
    while chip.clock.ns < chip.end_ns:
        micropython.heap_lock()
        loop.step()
        micropython.heap_unlock()
        now_ns = chip.clock.ns
        scans.append(scanner._started_us)
        if chip.strip.draws > len(draws):
            draws.append(chip.strip.drawn_us)
        if chip.sent_bytes:
            for report in receiver.feed(bytes(chip.sent[: chip.sent_bytes])):
                if isinstance(report, (reports.Hit, reports.Arrival)):
                    if (
                        report.device_us - landed_us
                        < 10_000
                        < report.device_us - asked_us - 400_000
                    ):
                        asked_us = report.device_us
                        chip.post(requests.read_capture(photo))
                    landed_us = report.device_us
            chip.sent_bytes = 0
            chip.post(receiver.reply())
        if now_ns > lights_ns:
            lights_ns = now_ns + _LIGHTS_NS
            chip.post(requests.set_lights([(random.getrandbits(8), 0, 9)] * 16))
        spent[0] = spent[1] = 0
    assert not chip.uart.stalls
    print(json.dumps({"queued": queued, "scans_us": scans, "draws_us": draws}))


play()
