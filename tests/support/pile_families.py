"""One reading of a pile in which someone does what families do, from the bodies to the verdict."""

from array import array
from collections import namedtuple
from dataclasses import replace
from random import Random

from slap_firmware.detector import Detector
from slap_protocol.messages import DIFFERENCE_ZERO
from slap_protocol.reports import Arrival, Heartbeat, Hit, Release
from slaptarget.bench.traces.scanning import scan_scene
from slaptarget.games.declic import events
from slaptarget.virtual.circuits import Balanced
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.players import SLEEVE_PF, Players
from tests.support.games import MS, SECOND, declic
from tests.support.table import Table

SEATS = 5  # seat 0 reads, and the right hand is the right answer
REST_US, OPEN_US, FIRST_US, END_US = 400 * MS, 600 * MS, 800 * MS, 1500 * MS
SPREAD_US = 120 * MS

Slap = namedtuple("Slap", "pad t_us flight_us")
Outcome = namedtuple("Outcome", "card penalty timed")
"""The card and the penalty are each "right", "asked" or "MISTAKE"."""


def plain(players, random, slap, other):
    players.to_centre(*slap)
    return [slap]


def sleeve(players, random, slap, other):
    players.to_centre(*slap, sleeve_pf=SLEEVE_PF)
    return [slap]


def feint(players, random, slap, other):
    """It stops just short of the foil or the pile, and goes back to its pad."""
    hand = replace(players.draw_hand(), hover_mm=random.uniform(5, 20))
    players.to_centre(*slap, hand)
    players.leave_centre(slap.pad, slap.t_us + 100 * MS)
    players.rest(slap.pad, slap.t_us + 350 * MS)
    return []


def both_hands(players, random, slap, other):
    """Which is a wrong answer, so it stands as the left hand's."""
    players.to_centre(*slap)
    players.lift(slap.pad ^ 1, slap.t_us - slap.flight_us + random.randrange(60 * MS))
    return [slap._replace(pad=slap.pad & ~1)]


def slipping_off(players, random, slap, other):
    """The resting hand comes off about when the other lands, and is put back."""
    players.to_centre(*slap._replace(flight_us=220 * MS))
    off_us = slap.t_us + random.randint(-50 * MS, 20 * MS)
    players.lift(slap.pad ^ 1, off_us)
    players.rest(slap.pad ^ 1, off_us + random.randint(100 * MS, 300 * MS))
    return [slap]


def meeting_in_the_air(players, random, slap, other):
    players.to_centre(*slap)
    met_us = min(slap.t_us, other.t_us) - random.randint(2 * MS, 40 * MS)
    players.join((slap.pad // 2, other.pad // 2), met_us, met_us + random.randint(10 * MS, 30 * MS))
    return [slap]


def on_a_lap(players, random, slap, other):
    players.to_centre(*slap)
    players.join((slap.pad // 2, other.pad // 2), 0)
    return [slap]


HABITS = plain, sleeve, feint, both_hands, slipping_off, meeting_in_the_air, on_a_lap


def play(habit, room, seed):
    random = Random(seed)
    players = Players(2 * SEATS, seed, LIVING_ROOMS[room], centre=True)
    slaps = [
        Slap(
            2 * seat + random.randrange(2),
            FIRST_US + random.randrange(SPREAD_US),
            random.randint(120 * MS, 230 * MS),
        )
        for seat in random.sample(range(1, SEATS), SEATS - 1)
    ]
    for slap in slaps:
        hand = players.draw_hand()
        players.rest(slap.pad, REST_US, hand)
        players.rest(slap.pad ^ 1, REST_US, hand)
    odd_one, *answers = slaps
    for slap in answers:
        players.to_centre(*slap)
    answers += habit(players, random, odd_one, answers[0])

    table = Table(declic(SEATS, style="pile"))
    timed = _referee(table, scan_scene(players.scenes(0, END_US), seed=seed))
    judgement = table.state.awaiting_pick or table.state.last
    card = _grade(judgement.fastest_right, [slap for slap in answers if slap.pad & 1])
    penalty = _grade(judgement.fastest_wrong, [slap for slap in answers if not slap.pad & 1])
    return Outcome(card, penalty, timed)


def _grade(seats, slaps):
    first = min(slaps, key=lambda slap: slap.t_us).pad // 2 if slaps else None
    if first not in seats:
        return "MISTAKE"
    return "right" if len(seats) == 1 else "asked"


def _referee(table, scans):
    """Returns how many arrivals were reported."""
    start_us, timed = table.device_us, 0
    commands = [(OPEN_US, events.Open(t_us=0)), (REST_US + 100 * MS, events.Read(t_us=0))]
    for report in _reports(scans, start_us):
        timed += isinstance(report, Arrival)
        if isinstance(report, Heartbeat):
            table.host_ns += (report.device_us - table.device_us) * 1000
            table.device_us, table.down = report.device_us, report.pads_down
        table.send(report)
        if commands and table.device_us - start_us >= commands[-1][0]:
            table.submit(commands.pop()[1])
    table.wait(4 * SECOND)
    table.submit(events.Truth(t_us=0, answer=True))
    table.wait(200 * MS)
    return timed


def _reports(scans, start_us):
    counts, differences = array("H", [0] * 2 * SEATS), array("H", [0] * 2 * SEATS)
    detector = Detector(len(counts), Balanced.ceiling, Balanced.floor, None, differences, True)
    event, down = array("i", [0] * 4), 0
    for number, scan in enumerate(scans):
        counts[:] = array("H", scan.counts)
        differences[:] = array("H", [DIFFERENCE_ZERO + each for each in scan.differences])
        detector.feed(counts, scan.t_us, scan.centre_sign)
        while detector.pop(event):
            kind, pad, device_us, uncertainty_us = event
            if kind == 0:
                down &= ~(1 << pad)
                yield Release(pad, start_us + device_us)
            else:
                down |= (kind == 1) << pad
                yield (Hit, Arrival)[kind - 1](pad, start_us + device_us, uncertainty_us)
        if number % 50 == 0 and detector.ready():
            watermark_us = start_us + detector.watermark_us()
            yield Heartbeat(watermark_us, Balanced.period_us, down, (0,) * len(counts))
