"""Runs the whole main loop with the heap locked: detecting, sending, obeying and drawing.

The clock wraps on the way and the boot id is the largest there is, since on a 32-bit build any
value past 31 bits allocates. `run(True)` is the control, with a port that slices its buffer.
"""

from array import array

import micropython

from slap_firmware.loop import Loop
from slap_firmware.scanners import Scanner
from slap_protocol import codes, messages, requests, ticks
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Arrival, Hit, Knock, Meter, Release, Scan, Timing

BOOT_ID = ticks.MASK
SCANS = 7300
CONTACT_SCAN = 2000
HELD_SCANS = 400
HANDS = 8
RESTING_PAD = 14  # from scan 1500. The same player's other hand lands on the centre
ARRIVAL_SCAN = 2800
KNOCK_SCAN = 2900
EVENTS = 2 * HANDS + 3
REQUESTS = {
    2100: requests.read_meters() + requests.watch_knocks(),
    2200: requests.read_capture(messages.CAPTURE_LAST_HIT | messages.CAPTURE_DIFFERENCES),
    3000: b"noise~}" + requests.probe() + requests.read_timing(),
    3200: requests.set_lights([(255, 255, 255), (255, 0, 0)] * 8),
    3600: requests.acknowledge(BOOT_ID, EVENTS),
}


class ScriptedScanner(Scanner):
    def __init__(self):
        super().__init__(codes.SCANNER_BALANCED, codes.MAX_PADS, 20, 600)
        self.self_test_passed = self.has_centre = True
        self.differences = array("H", [messages.DIFFERENCE_ZERO] * codes.MAX_PADS)
        self.centre_sign = 1
        self.scans = 0
        self._now_us = ticks.add(0, -250 * (CONTACT_SCAN + 10))
        self._noise = 1

    def scan(self):
        self.scans += 1
        for pad in range(codes.MAX_PADS):
            self._noise = (self._noise * 75 + 74) % 65537
            self.counts[pad] = 60 + self._noise % 3 + (self._hand(pad) if pad < HANDS else 0)
        self.counts[RESTING_PAD] += 400 // (4 + max(1500 - self.scans, 0))
        self.centre_sign = -self.centre_sign
        coupling = 80 * self.centre_sign if self.scans > ARRIVAL_SCAN else 0
        self.differences[RESTING_PAD] = messages.DIFFERENCE_ZERO + coupling
        self._now_us = ticks.add(self._now_us, 250)
        return self._now_us

    def _hand(self, pad):
        landed = self.scans - CONTACT_SCAN - 3 * pad
        away = max(-landed, landed - HELD_SCANS, 0)
        return 400 // (4 + away)


class Port:
    def __init__(self, scanner, allocate):
        self.sent = bytearray(60_000)
        self.length = 0
        self._scanner = scanner
        self._allocate = allocate
        self._due = sorted(REQUESTS)
        self._next = self._taken = 0

    def room(self):
        return 128

    def write(self, buffer, length):
        if self._allocate:
            buffer = buffer[:length]
        for index in range(length):
            self.sent[self.length + index] = buffer[index]
        self.length += length

    def read_into(self, buffer):
        if self._next == len(self._due) or self._scanner.scans < self._due[self._next]:
            return 0
        request = REQUESTS[self._due[self._next]]
        count = min(len(buffer), len(request) - self._taken)
        for index in range(count):
            buffer[index] = request[self._taken + index]
        self._taken += count
        if self._taken == len(request):
            self._next += 1
            self._taken = 0
        return count


class Board:
    chip = codes.CHIP_ESP32_S3
    settings_path = "no such file"

    def __init__(self, allocate):
        self.scanner = ScriptedScanner()
        self.port = Port(self.scanner, allocate)
        self.draws = 0

    def new_boot_id(self):
        return BOOT_ID

    def open_scanner(self, settings):
        return self.scanner

    def open_strip(self, settings):
        return self

    def write(self, levels):
        self.draws += 1

    def open_reference(self, settings):
        return lambda: self.scanner.scans == KNOCK_SCAN


def run(allocate):
    board = Board(allocate)
    loop = Loop(board)
    micropython.heap_lock()
    try:
        while board.scanner.scans < SCANS:
            loop.step()
    except MemoryError:
        micropython.heap_unlock()
        print("allocated")
        return
    micropython.heap_unlock()

    sent = bytes(board.port.sent[: board.port.length])
    reports = Receiver().feed(sent)
    for kind in (Hit, Release, Arrival, Knock, Meter, Scan, Timing):
        print(kind.__name__, sum(isinstance(report, kind) for report in reports), end=" ")
    print("draws", board.draws, "resent", sent.count(bytes([0x7E, messages.HIT])) > HANDS + 1)
    print("acknowledged", loop._talk._sender.oldest_seq)
