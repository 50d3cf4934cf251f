"""The whole loop on the simulated S3, with a host in memory. Runs the check named in argv."""

import sys

from checks_support import boot
from simulated_board_chip import Chip

from slap_firmware.pins import S3_BALANCED
from slap_protocol import codes, messages, requests
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Arrival, Heartbeat, Hit, Knock, Meter, Release, Scan, Timing

MS = 1000
PINS = S3_BALANCED[:6]


class LoopUnderTest:
    """It is also the board's port. Times are from power-up."""

    def __init__(self, has_centre=False, on_3v3=()):
        self.chip = Chip("ESP32-S3", PINS, has_centre=has_centre)
        self.chip.gpio.on_3v3.update(on_3v3)
        self.pads = self.chip.pads
        self.reports = []
        self._receiver = Receiver()
        self._to_board = b""
        board = boot(self.chip)
        board.port = self
        from slap_firmware import loop, settings

        settings.load = lambda *_: (settings.Settings("balanced", PINS, (0,) * len(PINS)), None)
        self._loop = loop.Loop(board)

    def room(self):
        return 128

    def write(self, buffer, length):
        self.reports += self._receiver.feed(bytes(buffer[:length]))
        self._to_board += self._receiver.reply()

    def read_into(self, buffer):
        data, self._to_board = self._to_board[: len(buffer)], self._to_board[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)

    def send(self, frames):
        self._to_board += frames

    def run_until(self, until_us):
        while self.chip.clock.ns < 1000 * until_us:
            self._loop.step()

    def heard(self, *kinds):
        return [report for report in self.reports if isinstance(report, kinds)]


def check_a_pad_left_on_3v3_is_reported_and_never_hit():
    table = LoopUnderTest(on_3v3=[PINS[2]])
    for pad in (1, 2):
        table.pads.add_hand(PINS[pad], 400 * MS, 100 * MS)
    table.send(requests.read_meters())
    table.run_until(550 * MS)
    assert [hit.pad for hit in table.heard(Hit)] == [1]
    faults = {meter.pad: meter.health for meter in table.heard(Meter) if meter.health}
    assert faults == {2: codes.PAD_SHORTED}, faults


def check_a_winter_pile_is_reported_in_contact_order_among_the_pads_events():
    table = LoopUnderTest(has_centre=True)
    table.pads.winter = True
    for pad, held_us in enumerate((150 * MS, 900 * MS, 900 * MS, 160 * MS)):
        table.pads.add_hand(PINS[pad], 400 * MS + 3000 * pad, held_us)
    table.pads.add_arrival(PINS[2], 750 * MS, 500 * MS)
    table.pads.add_hand(PINS[5], 754 * MS, 500 * MS)
    table.pads.add_arrival(PINS[1], 758 * MS, 500 * MS)
    table.run_until(700 * MS)
    table.send(requests.set_lights([(0, 255, 0)]))
    table.run_until(790 * MS)
    table.send(requests.read_capture(messages.CAPTURE_LAST_HIT | messages.CAPTURE_DIFFERENCES))
    table.run_until(900 * MS)
    table.send(requests.read_meters())
    table.run_until(1000 * MS)

    assert table.reports[0].has_centre
    assert sorted(report.pad for report in table.heard(Release)) == [0, 3]
    last = table.heard(Hit, Arrival)[4:]
    assert [(type(each), each.pad) for each in last] == [(Arrival, 3), (Hit, 5), (Arrival, 0)], last
    for report, contact_us in zip(last, (750 * MS, 754 * MS, 758 * MS)):
        assert abs(report.device_us - contact_us) <= report.uncertainty_us, report
    times_us = [report.device_us for report in table.heard(Hit, Release, Arrival, Heartbeat)]
    assert times_us == sorted(times_us), "no event comes after a watermark that has passed it"
    assert table.heard(Heartbeat)[-1].pads_down == 0b100110
    assert table.chip.strip.drawn_us > 758 * MS, "not while a hand is on its way to the centre"

    assert [meter.coupling > 10 for meter in table.heard(Meter)[:4]] == [False, True, True, False]
    first, second = table.heard(Scan)[:2]
    assert first.device_us < 750 * MS < first.device_us + 256 * 550
    assert (len(first.differences), first.centre_sign * second.centre_sign) == (6, -1)


def check_the_lights_wait_for_a_landing_hand_and_never_pass_for_one():
    table = LoopUnderTest()
    strip = table.chip.strip
    table.run_until(350 * MS)
    assert (strip.draws, len(set(strip.levels[:126]))) == (1, 1), "a sign of life"
    scanned = []
    femtofarads = table.pads.femtofarads
    table.pads.femtofarads = lambda gpio: (
        scanned.append(table.chip.clock.ns - table.pads.disturbed_until_ns) or femtofarads(gpio)
    )
    for turn, before_us in enumerate((15 * MS, 4 * MS)):
        contact_us = (500 + 300 * turn) * MS
        table.pads.add_hand(PINS[turn], contact_us, 900 * MS)
        table.run_until(contact_us - before_us)
        table.send(requests.set_lights([(50 + 50 * turn, 0, 0)]))
        table.run_until(contact_us + 250 * MS)
        assert strip.draws == turn + 2, "a hand that only rests holds nothing up"
        assert not -8 * MS < strip.drawn_us - contact_us < 200 * MS, strip.drawn_us
    table.pads.add_hand(PINS[2], 1100 * MS, 900 * MS)
    table.run_until(1130 * MS)
    table.send(requests.set_lights([(0, 0, 50)]))
    table.run_until(1350 * MS)
    assert strip.drawn_us > 1300 * MS, "its rivals may be on their way"
    assert [hit.pad for hit in table.heard(Hit)] == [0, 1, 2]
    assert min(scanned) > 0, "no scan before the lights have finished changing"


def check_knocks_and_timing_come_only_when_asked_for():
    table = LoopUnderTest()
    table.pads.add_hand(PINS[0], 400 * MS, 20 * MS)
    table.pads.add_hand(PINS[2], 600 * MS, 20 * MS)
    table.run_until(450 * MS)
    assert not table.heard(Knock, Timing)
    table.send(requests.watch_knocks() + requests.read_timing())
    table.run_until(550 * MS)
    table.chip.clock.ns += 5_000_000
    table.run_until(650 * MS)
    table.send(requests.read_timing())
    table.run_until(670 * MS)

    (knock,) = table.heard(Knock)
    assert abs(knock.device_us - 600 * MS) < 700
    _, timing = table.heard(Timing)
    assert (timing.late_scans, timing.worst_period_us // MS) == (1, 5), timing
    assert 340 <= timing.scans <= 360, timing


globals()[sys.argv[1]]()
