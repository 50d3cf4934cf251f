"""Simulated phones, each with its own clock, screen and Wi-Fi, before a real referee."""

import heapq
from dataclasses import dataclass
from itertools import combinations, count, pairwise
from random import Random

from slap_protocol.reports import Report
from slaptarget.games.match import Match
from slaptarget.link.phone import Phone, PhoneTarget
from slaptarget.table.referee import Referee
from tests.support import events
from tests.support.games import MS, SECOND, declic

# For each phone, the range of delays in ms towards it, and the range of those back.
NETWORKS = {
    "20 ms": lambda random: ((20, 25), (20, 25)),
    "20 ms, one message in ten 300 ms late": lambda random: ((20, 25, 300), (20, 25, 300)),
    "0 to 300 ms of jitter": lambda random: ((0, 300), (0, 300)),
    "a steady 0 to 300 ms each way": lambda random: [
        (least := random.uniform(0, 270), least + 30) for _ in range(2)
    ],
    "300 ms one way and none back": lambda random: random.sample([(0, 1), (299, 300)], 2),
    "power saving": lambda random: ((2, 310), (2, 4)),
}


class Handset:
    """What a page does. Its stamps lag a contact by 5 to 35 ms, and reach it up to 60 ms later."""

    def __init__(self, room, delays):
        self.room, self.delays, random = room, delays, room.random
        self.phone = Phone(room.now_us)
        self.zero_us, self.rate = random.randrange(10**12), 1 + random.uniform(-200e-6, 200e-6)
        self.screen_us = random.uniform(5, 18) * MS
        self.touches, self._last_us = [], [0, 0, 0]
        room.at(room.now_us + random.randrange(100 * MS), self._ping)

    def clock(self, host_us):
        return round(self.zero_us + host_us * self.rate)

    def tap(self, at_us, is_right=True, for_us=80 * MS, delivery_us=None):
        random = self.room.random
        for edge_us, is_down in ((at_us, True), (at_us + for_us, False)):
            stamp_us = edge_us + self.screen_us + random.uniform(0, 17 * MS)
            heard_us = stamp_us + (delivery_us or random.uniform(0, 60 * MS))
            self.room.at(heard_us, self._note, (self.clock(stamp_us), is_right, is_down))

    def stall(self, for_us):
        self._last_us[1] = self.room.now_us + for_us

    def _note(self, touch):
        self.touches.append(touch)

    def _ping(self):
        self._send(0, self._answer, self.room.now_us)
        self.room.at(self.room.now_us + 100 * MS, self._ping)

    def _answer(self, ping_us):
        touches, self.touches = self.touches, []
        self._send(1, self._arrive, ping_us, self.clock(self.room.now_us), touches)

    def _arrive(self, *answer):
        self.phone.hear(*answer, self.room.now_us)

    def _send(self, way, *work):
        """As over TCP, nothing overtakes."""
        least, most, *late = self.delays[way]
        random = self.room.random
        delay_ms = late[0] if late and random.random() < 0.1 else random.uniform(least, most)
        self._last_us[way] = max(self._last_us[way], self.room.now_us + delay_ms * MS)
        self.room.at(self._last_us[way], *work)


class PhoneRoom:
    """Seat 0 reads first."""

    def __init__(self, seed, network="20 ms", players=8):
        self.random, self.now_us = Random(seed), 10**9
        self._due, self._order = [], count()
        self.handsets = [Handset(self, NETWORKS[network](self.random)) for _ in range(players)]
        self.lines, self._target = [], PhoneTarget()
        self.match = Match(declic(players, phones=True))
        self.referee = Referee(self.match, lambda lines, _: self.lines.extend(lines), True)
        self._tick()
        self.wait(2500 * MS)

    @property
    def hits(self):
        return {line.seat: line for line in self.lines if isinstance(line, events.Hit)}

    def at(self, host_us, *work):
        heapq.heappush(self._due, (round(host_us), next(self._order), work))

    def wait(self, duration_us):
        until_us = self.now_us + duration_us
        while self._due[0][0] <= until_us:
            self.now_us, _, (action, *arguments) = heapq.heappop(self._due)
            action(*arguments)

    def read(self):
        """Returns as the reader lifts."""
        self.handsets[0].tap(self.now_us, for_us=SECOND)
        self.wait(SECOND)

    def _tick(self):
        phones = {seat: handset.phone for seat, handset in enumerate(self.handsets)}
        live = {seat: phone for seat, phone in phones.items() if not phone.is_silent(self.now_us)}
        for news in self._target.news(live, live == phones, self.now_us):
            if isinstance(news, Report):
                self.referee.on_report(news, getattr(news, "device_us", self.now_us) * 1000)
            else:
                self.referee.on_target_lost()
        self.at(self.now_us + 100 * MS, self._tick)


@dataclass
class Calls:
    pairs: int = 0
    called: int = 0
    wrong: int = 0
    wrong_cards: int = 0


def race_often(network, races, gap_us=None):
    """Seven right hands, at random over 700 ms. With `gap_us`, only neighbours that far apart."""
    calls = Calls()
    for seed in range(races):
        room = PhoneRoom(seed, network)
        room.read()
        seats = room.random.sample(range(1, 8), 7)
        gaps_us = sorted(room.random.uniform(0, 700 * MS) for _ in seats)
        for place, seat in enumerate(seats):
            after_us = place * gap_us if gap_us else gaps_us[place]
            room.handsets[seat].tap(room.now_us + 300 * MS + after_us)
        room.wait(2500 * MS)
        room.referee.submit(events.Truth(0, answer=True), None, room.now_us * 1000)
        room.wait(SECOND)
        hits = [room.hits[seat] for seat in seats]
        for first, second in pairwise(hits) if gap_us else combinations(hits, 2):
            lead_us = second.t_us - first.t_us
            doubt_us = first.uncertainty_us + second.uncertainty_us
            calls.pairs += 1
            calls.called += abs(lead_us) > doubt_us
            calls.wrong += lead_us < -doubt_us
        state = room.match.state
        calls.wrong_cards += not (state.awaiting_pick or state.points[seats[0]])
    return calls
