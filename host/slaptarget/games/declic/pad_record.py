"""What the pads did since the last verdict. It is only written down here: `race` judges it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from slaptarget.games.events import Hit

NEVER_RESTED_US = 0
FOREVER_US = 2**62
_MOST_KEPT = 64  # of one hand's touches, and of everyone's landings


@dataclass(slots=True)
class Span:
    """A hand's time on its pad, or off it. Hand 2s is the left one of the player in seat s."""

    hand: int
    from_us: int
    until_us: int = FOREVER_US

    @property
    def is_over(self) -> bool:
        return self.until_us != FOREVER_US

    @property
    def length_us(self) -> int:
        return self.until_us - self.from_us


class PadRecord:
    def __init__(self) -> None:
        self.since_us = 0  # the last verdict
        self.ready_us = 0  # a hand that lands sooner belongs to the race before
        self.doubt_until_us = 0  # a race that starts sooner may have hands that are not here
        self.blind_us = -1  # a hold that began before this may be for a sentence with lost hands
        self.landings: deque[Hit] = deque(maxlen=_MOST_KEPT)  # the answers that were felt
        self._touches: dict[int, deque[Span]] = defaultdict(lambda: deque(maxlen=_MOST_KEPT))

    def begin_again(self, t_us: int, ready_us: int, doubt_until_us: int) -> None:
        self.since_us, self.ready_us, self.doubt_until_us = t_us, ready_us, doubt_until_us
        if self.blind_us != t_us:
            self.blind_us = -1
        self.landings.clear()
        for touches in self._touches.values():
            while len(touches) > 1:
                touches.popleft()

    def find_down(self, hands: Iterable[int], t_us: int) -> None:
        """After a time unwatched. Nothing is known of when the others left."""
        self._touches.clear()
        for hand in hands:
            self.press(hand, t_us)

    def press(self, hand: int, t_us: int) -> None:
        self.lift(hand, t_us)
        self._touches[hand].append(Span(hand, t_us))

    def lift(self, hand: int, t_us: int) -> Span | None:
        if touch := self.down(hand):
            touch.until_us = t_us
        return touch

    def down(self, hand: int) -> Span | None:
        touches = self._touches[hand]
        return touches[-1] if touches and not touches[-1].is_over else None

    def touches(self, seat: int | None) -> list[Span]:
        return [] if seat is None else [*self._touches[2 * seat], *self._touches[2 * seat + 1]]

    def left_us(self, hand: int) -> int:
        lifts_us = (touch.until_us for touch in reversed(self._touches[hand]) if touch.is_over)
        return next(lifts_us, NEVER_RESTED_US)

    def absences(self, hand: int) -> Iterator[Span]:
        touches = [Span(hand, 0, NEVER_RESTED_US), *self._touches[hand], Span(hand, FOREVER_US)]
        for before, after in pairwise(touches):
            if before.is_over:
                yield Span(hand, before.until_us, after.from_us)
