"""The players' phones as one target, whose clock is the host's.

The host sends a ping with its own time. The phone answers with its own time and its latest touches.
The phone read its clock after the ping left and before the answer came, so each answer bounds the
gap between the clocks, however lopsided the delay. The tightest bounds so far are kept.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from slap_protocol import codes, ticks
from slap_protocol.reports import Heartbeat, Hello, Hit, Lost, Release
from slaptarget.link.errors import NoTarget
from slaptarget.link.keeper import Disconnected, LinkNews

TOUCH_US = 15_000  # estimated: how far a screen's stamp is from the usual delay after a contact
SILENT_US = 2_500_000  # a phone that is further behind than this is no longer waited for
_DRIFT = 500e-6  # the most that two clocks part in a second; a quartz is ten times better
_RESOLUTION_US = 1000  # browsers blur their clocks
_DELIVERY_US = 100_000  # a page hears of a touch some time after its stamp
_LONGEST_STEP_US = 500_000  # a referee takes a long jump of the watermark for an outage
_HELLO = Hello(0, (0, 0, 0), 0, 0, codes.MAX_PADS, 0, 0, 0)


class Touch(NamedTuple):
    host_us: int
    is_right: bool
    is_down: bool
    uncertainty_us: int


class Phone:
    def __init__(self, host_us: int) -> None:
        self.touches: deque[Touch] = deque()
        self.watermark_us = host_us - _DELIVERY_US  # every earlier touch has been heard
        self._heard_us = host_us
        self._least_us, self._most_us = -float("inf"), float("inf")  # the host's less the phone's

    def is_silent(self, host_us: int) -> bool:
        return host_us - self.watermark_us > SILENT_US

    def hear(
        self, ping_us: int, phone_us: int, touches: Iterable[tuple[int, bool, bool]], host_us: int
    ) -> None:
        """Each touch has the phone's time, whether it is the right button, and whether it lands."""
        self._bound_offset(min(ping_us, host_us) - phone_us, host_us - phone_us, host_us)
        offset_us = round((self._least_us + self._most_us) / 2)
        for touch_us, is_right, is_down in touches:
            age_us = max(phone_us - touch_us, 0)
            doubt_us = round((self._most_us - self._least_us) / 2 + age_us * _DRIFT) + TOUCH_US
            self.touches.append(Touch(phone_us - age_us + offset_us, is_right, is_down, doubt_us))
        self.watermark_us = max(self.watermark_us, phone_us + offset_us - _DELIVERY_US)

    def _bound_offset(self, least_us: int, most_us: int, host_us: int) -> None:
        drift_us, self._heard_us = (host_us - self._heard_us) * _DRIFT, host_us
        least_us, most_us = least_us - _RESOLUTION_US, most_us + _RESOLUTION_US
        self._least_us = max(self._least_us - drift_us, least_us)
        self._most_us = min(self._most_us + drift_us, most_us)
        if self._least_us > self._most_us:  # its clock has jumped, as it does when a phone sleeps
            self._least_us, self._most_us = least_us, most_us


class PhoneTarget:
    """Each phone is a seat, and its buttons are pads. It reports as the firmware does."""

    def __init__(self) -> None:
        self._followed: Mapping[int, Phone] = {}
        self._is_connected = False
        self._reported_us = 0
        self._pads_down = 0

    def news(self, phones: Mapping[int, Phone], is_whole: bool, host_us: int) -> list[LinkNews]:
        """Call often, with the phones that are not silent, by seat, and whether they are enough."""
        news: list[LinkNews] = []
        # A phone that has gone may have taken a hand with it, even if it is already back.
        has_lost_one = any(phones.get(seat) is not phone for seat, phone in self._followed.items())
        if self._is_connected and (has_lost_one or not is_whole):
            news.append(Disconnected(NoTarget()))
            self._is_connected, self._followed = False, {}
        for seat, phone in phones.items():
            if seat not in self._followed:
                phone.touches.clear()
        if is_whole:
            watermark_us = min((phone.watermark_us for phone in phones.values()), default=host_us)
            if not self._is_connected:
                self._is_connected, self._reported_us, self._pads_down = True, watermark_us, 0
                news += [_HELLO, self._heartbeat()]
            self._followed = phones
            news += self._reports(watermark_us)
        return news

    def _reports(self, watermark_us: int) -> Iterator[LinkNews]:
        while self._reported_us < watermark_us:
            until_us = min(watermark_us, self._reported_us + _LONGEST_STEP_US)
            yield from self._touches(until_us)
            self._reported_us = until_us
            yield self._heartbeat()

    def _touches(self, until_us: int) -> Iterator[Hit | Release | Lost]:
        phones = self._followed
        while next_ones := [(p.touches[0].host_us, s) for s, p in phones.items() if p.touches]:
            touch_us, seat = min(next_ones)
            if touch_us > until_us:
                return
            touch = phones[seat].touches.popleft()
            pad = 2 * seat + touch.is_right
            if touch.is_down == bool(self._pads_down >> pad & 1):
                continue
            self._pads_down ^= 1 << pad
            # One that comes behind the watermark is put on it, and is that much less certain.
            at_us = self._reported_us = max(self._reported_us, touch_us)
            if touch.is_down:
                yield Hit(pad, at_us, min(touch.uncertainty_us + at_us - touch_us, ticks.MASK))
            else:  # a reader's lift that was moved far would make prompt hands seem early
                yield Release(pad, at_us) if at_us - touch_us <= _DELIVERY_US else Lost(1)

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat(self._reported_us, 0, self._pads_down, (codes.PAD_OK,) * codes.MAX_PADS)
