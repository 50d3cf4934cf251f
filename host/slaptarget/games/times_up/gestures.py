"""Time's Up! on any seat: both pads held start the turn, right is "found", left is "pass"."""

from collections.abc import Iterable

from slaptarget.games.events import Event
from slaptarget.games.gestures import Gestures
from slaptarget.games.times_up import events
from slaptarget.games.times_up.state import TimesUpState

GO_HOLD_US = 500_000
COUNT_ONCE_US = 700_000  # two team-mates slap for the same card
DEAD_US = 3_000_000  # hands are still flying when the turn ends


class TimesUpGestures(Gestures[TimesUpState]):
    def __init__(self, state: TimesUpState) -> None:
        self.state = state
        self._alive_us = 0
        self._slap_us: int | None = None  # the last one that was taken for a card
        self._since_us: dict[int, int] = {}

    def observe(self, state: TimesUpState, t_us: int) -> None:
        before, self.state = self.state, state
        if before.running and not state.running:
            self._alive_us = t_us + DEAD_US
        elif state.running and not before.running:
            self._alive_us = t_us
            self._since_us = {}
        elif state.draw != before.draw and state.running:  # by a pad or by a phone
            self._alive_us = t_us + COUNT_ONCE_US

    def restart(self, pads_down: Iterable[int], t_us: int) -> None:
        self._since_us = {}

    def press(self, pad: int, t_us: int, uncertainty_us: int) -> list[Event]:
        if not self.state.running:
            self._since_us[pad] = max(t_us, self._alive_us)
        elif t_us >= self._alive_us:
            self._slap_us = t_us
            return [events.Found(t_us) if pad % 2 else events.Pass(t_us)]
        return []

    def lift(self, pad: int, t_us: int) -> list[Event]:
        self._since_us.pop(pad, None)
        return []

    def has_just_played_a_card(self, t_us: int) -> bool:
        return t_us < self._alive_us and self._slap_us == self._alive_us - COUNT_ONCE_US

    def next_event(self, has_controller: bool) -> Event | None:
        held_since_us = [
            max(since_us, self._since_us[pad + 1])
            for pad, since_us in self._since_us.items()
            if pad % 2 == 0 and pad + 1 in self._since_us
        ]
        if self.state.finished or not held_since_us:
            return None
        return events.Go(min(held_since_us) + GO_HOLD_US)
