"""One player's phone: its clock measured against the host's, and its touches on the host's clock.

The host sends a ping with its own time. The phone answers with its own time and its latest touches.
The phone read its clock after the ping left and before the answer came, so each answer bounds the
gap between the clocks, however lopsided the delay. The tightest bounds so far are kept.
"""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

TOUCH_US = 15_000  # estimated: how far a screen's stamp is from the usual delay after a contact
SILENT_US = 2_500_000  # a phone that is further behind than this is no longer waited for
_DRIFT = 500e-6  # the most that two clocks part in a second; a quartz is ten times better
_RESOLUTION_US = 1000  # browsers blur their clocks
_DELIVERY_US = 100_000  # a page hears of a touch some time after its stamp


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
