"""Sends hits across a faulty line, in memory and on a simulated clock, and checks what arrives."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

from slap_protocol import codes, requests, ticks
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Heartbeat, Hello, Hit, Release, Report
from slaptarget.bench.faults.injector import Line
from slaptarget.bench.padless_board import PadlessBoard

# Both counters start just short of their wrap.
_START_US = ticks.MASK - 3_000_000
_FIRST_SEQ = ticks.MASK - 100
_STEP_US = 10_000
_PROBE_EVERY_US = 500_000
_DRAIN_US = 30_000_000  # after the last hand, for resends to get through
_MOST_HANDS = 7
_READING_US = 400_000
_SPREAD_US = 20_000
_HOLD_US = (60_000, 120_000)

_Key = tuple[int, int, int | None]  # time, pad, and a hit's uncertainty


@dataclass(slots=True)
class Wrongs:
    """Counts of hits and releases, but for the last. On a sound link, all are 0."""

    missing: int = 0
    repeated: int = 0
    out_of_order: int = 0
    forged: int = 0
    false_watermarks: int = 0
    """Heartbeats that vouched for an event still on its way, or for a time yet to come."""


@dataclass(slots=True)
class Soak:
    hits_sent: int = 0
    hits_arrived: int = 0
    simulated_s: int = 0
    wrongs: Wrongs = field(default_factory=Wrongs)

    @property
    def passed(self) -> bool:
        return self.hits_arrived == self.hits_sent and self.wrongs == Wrongs()


def soak(
    hits: int, seed: int, line: Line, progress: Callable[[int], None] = lambda sent: None
) -> Soak:
    """The hands do not wait for the line: one bad enough overflows the board's queue, and fails."""
    random = Random(f"soak {seed}")
    board, host = PadlessBoard(random.getrandbits(ticks.BITS), _START_US, _FIRST_SEQ), Receiver()
    events = deque(_readings(hits, random))
    ledger = _Ledger()
    now_us, end_us = _START_US, events[-1].device_us + _DRAIN_US
    while (events or ledger.result.wrongs.missing) and now_us < end_us:
        if host.hello is None and (now_us - _START_US) % _PROBE_EVERY_US == 0:
            line.to_board.put(requests.probe(), now_us)
        now_us += _STEP_US
        while events and events[0].device_us <= now_us:
            ledger.note_sent(events[0])
            board.push(events.popleft())
        board.receive(line.to_board.take(now_us), now_us)
        line.to_host.put(board.transmit(now_us, now_us), now_us)
        if data := line.to_host.take(now_us):
            for report in host.feed(data):
                ledger.note_arrived(report, now_us)
            line.to_board.put(host.reply(), now_us)
            progress(ledger.result.hits_sent)
    ledger.result.simulated_s = (now_us - _START_US) // 1_000_000
    return ledger.result


def _readings(hits: int, random: Random) -> Iterator[Hit | Release]:
    start_us = _START_US
    while hits:
        start_us += _READING_US
        pads = random.sample(range(codes.MAX_PADS), min(random.randint(1, _MOST_HANDS), hits))
        hits -= len(pads)
        events: list[Hit | Release] = []
        for pad in pads:
            contact_us = start_us + random.randrange(_SPREAD_US)
            events.append(Hit(pad, contact_us, random.randint(100, 2000)))
            events.append(Release(pad, contact_us + random.randint(*_HOLD_US)))
        yield from sorted(events, key=lambda event: event.device_us)


class _Ledger:
    """Knows nothing of the protocol: it compares what was queued with what was delivered."""

    def __init__(self) -> None:
        self.result = Soak()
        self._places: dict[_Key, int] = {}
        self._times_us: list[int] = []
        self._arrived: set[int] = set()
        self._latest_place = -1
        self._hellos = 0

    def note_sent(self, event: Hit | Release) -> None:
        self._places[_key(event)] = len(self._places)
        self._times_us.append(event.device_us)
        self.result.wrongs.missing += 1  # until it comes
        self.result.hits_sent += isinstance(event, Hit)

    def note_arrived(self, report: Report, now_us: int) -> None:
        wrongs = self.result.wrongs
        if isinstance(report, Hit | Release):
            self._note_event(report)
        elif isinstance(report, Heartbeat):
            overtook = bisect_left(self._times_us, report.device_us) > self._latest_place + 1
            wrongs.false_watermarks += overtook or report.device_us > now_us
        elif isinstance(report, Hello):
            self._hellos += 1
            wrongs.forged += self._hellos > 1

    def _note_event(self, event: Hit | Release) -> None:
        wrongs = self.result.wrongs
        place = self._places.get(_key(event))
        if place is None:
            wrongs.forged += 1
        elif place in self._arrived:
            wrongs.repeated += 1
        else:
            self._arrived.add(place)
            wrongs.missing -= 1
            self.result.hits_arrived += isinstance(event, Hit)
            wrongs.out_of_order += place < self._latest_place
            self._latest_place = max(place, self._latest_place)


def _key(event: Hit | Release) -> _Key:
    return event.device_us, event.pad, event.uncertainty_us if isinstance(event, Hit) else None
