"""The players' phones as one target: the same reports, in contact order, behind a watermark.

Its clock is the host's. Each phone is a seat, and its two buttons are that seat's pads.
"""

from collections.abc import Iterator, Mapping

from slap_protocol import codes, ticks
from slap_protocol.reports import Heartbeat, Hello, Hit, Release
from slaptarget.link.errors import NoTarget
from slaptarget.link.keeper import Disconnected, LinkNews
from slaptarget.link.phone import Phone

_LONGEST_STEP_US = 500_000  # a referee takes a long jump of the watermark for an outage
_HELLO = Hello(0, (0, 0, 0), 0, 0, codes.MAX_PADS, 0, 0, 0)


class PhoneTarget:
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
                news.append(_HELLO)
                self._is_connected, self._reported_us, self._pads_down = True, watermark_us, 0
                news.append(self._heartbeat())
            self._followed = phones
            news += self._reports(watermark_us)
        return news

    def _reports(self, watermark_us: int) -> Iterator[LinkNews]:
        while self._reported_us < watermark_us:
            until_us = min(watermark_us, self._reported_us + _LONGEST_STEP_US)
            yield from self._touches(until_us)
            self._reported_us = until_us
            yield self._heartbeat()

    def _touches(self, until_us: int) -> Iterator[Hit | Release]:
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
            self._reported_us = max(self._reported_us, touch_us)
            uncertainty_us = min(touch.uncertainty_us + self._reported_us - touch_us, ticks.MASK)
            at_us = self._reported_us
            yield Hit(pad, at_us, uncertainty_us) if touch.is_down else Release(pad, at_us)

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat(self._reported_us, 0, self._pads_down, (codes.PAD_OK,) * codes.MAX_PADS)
