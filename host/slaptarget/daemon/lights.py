"""Keeps the target's lights as the view has them."""

from collections.abc import Callable, Sequence

from slap_protocol import requests
from slaptarget.games.interface import Light

_SOONEST_NS = 200_000_000  # drawing the strip takes the firmware away from the pads
_AGAIN_NS = 1_000_000_000  # makes up for a lost frame or a replug; unrenewed, they go dark


class Lights:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.wanted: Sequence[Light] = ()  # none: leave them to go dark
        self._send = send
        self._sent: Sequence[Light] = ()
        self._sent_ns = -_AGAIN_NS

    def tick(self, host_ns: int) -> None:
        wait_ns = _AGAIN_NS if self.wanted == self._sent else _SOONEST_NS
        if self.wanted and host_ns - self._sent_ns >= wait_ns:
            self._send(requests.set_lights(list(self.wanted)))
            self._sent, self._sent_ns = self.wanted, host_ns
