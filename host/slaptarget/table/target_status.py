"""What is known of the target, from the link's news."""

from collections.abc import Iterable

from slap_protocol import codes, reports
from slaptarget.link.errors import LinkError, NoTarget
from slaptarget.link.keeper import Connected, Disconnected, LinkNews

_PRACTICE_US = 1_000_000  # slaps this close together are one race
_HELD_US = 4_000_000  # longer than anyone holds a pad, unless they are reading
TOUCH_SCANNERS = (codes.SCANNER_TOUCH, codes.SCANNER_STOCK)
BARE_TOUCH_COUNTS = 26  # an estimate: a pin with no wire reads about 20, and a pad 34 or more


def wired_seats(is_unused: Iterable[bool]) -> int:
    """The firmware scans every pin, but a smaller disc leaves out the last seats.

    On the full kit an unused pin reads as shorted: the breadboard gives it no resistor to charge
    through, and the carrier's guide links its terminal to ground. An empty terminal would not do,
    since it can read nearly as high as a sound pad.
    """
    return max((pad // 2 + 1 for pad, unused in enumerate(is_unused) if not unused), default=0)


class TargetStatus:
    def __init__(self) -> None:
        self.port: str | None = None
        self.hello: reports.Hello | None = None
        self.virtual = False
        self.missing: tuple[str, ...] = ()  # where phones are the target, who lacks one
        self.ever_connected = False
        self.problem: LinkError | None = None
        self.health: tuple[int, ...] = ()
        self.last_slaps: list[reports.Hit] = []
        self.held_pads: tuple[int, ...] = ()
        self.noisy_under_hands = False
        self._down_since_us: dict[int, int] = {}
        self._seats_wired = 0
        self._is_bare: dict[int, bool] = {}  # a touch pin with no wire is healthy, but reads low
        self._live = False  # events from before the first heartbeat are old ones

    @property
    def seats(self) -> int:
        """The most that have read as wired, so that a seat which shorts in play is a fault."""
        pads = self.hello.pad_count if self.hello else 0
        built = wired_seats(self._is_bare.get(pad, False) for pad in range(pads))
        return min(pads // 2, built or pads, self._seats_wired or pads)

    @property
    def has_centre(self) -> bool:
        return self.hello is not None and self.hello.has_centre

    @property
    def faulty_pads(self) -> list[tuple[int, str]]:
        return [
            (pad, codes.PAD_HEALTH_NAMES[health])
            for pad, health in enumerate(self.health[: 2 * self.seats])
            if health != codes.PAD_OK
        ]

    def is_new_slap(self, news: LinkNews) -> bool:
        return self._live and isinstance(news, reports.Hit)

    def update(self, news: LinkNews) -> bool:
        """Whether anything on view has changed."""
        match news:
            case reports.Heartbeat():
                self._live = True
                changed, self.health = self.health != news.health, news.health
                seats = wired_seats(code == codes.PAD_SHORTED for code in news.health)
                self._seats_wired = max(self._seats_wired, seats)
                return self._note_hands(news) or changed
            case reports.Release():
                self._down_since_us.pop(news.pad, None)
                return False
            case reports.Hit() if self._live:
                self._note_slap(news)
                self._is_bare[news.pad] = False
            case reports.Meter() if self.hello and self.hello.scanner in TOUCH_SCANNERS:
                before = self.seats
                self._is_bare[news.pad] = news.baseline < BARE_TOUCH_COUNTS
                return self.seats != before
            case reports.Hello():
                self.hello, self.problem, self.ever_connected = news, None, True
                self._forget_hands()
                self._is_bare.clear()
                self._live, self.last_slaps, self.health, self._seats_wired = False, [], (), 0
            case Connected():
                self.port = news.port
            case Disconnected():
                self._forget_hands()
                self.hello, self.health, self._live = None, (), False
                self.problem = None if isinstance(news.problem, NoTarget) else news.problem
            case _:
                return False
        return True

    def _forget_hands(self) -> None:
        self.held_pads, self.noisy_under_hands, self._down_since_us = (), False, {}

    def _note_hands(self, beat: reports.Heartbeat) -> bool:
        before = (self.held_pads, self.noisy_under_hands)
        down = (pad for pad in range(codes.MAX_PADS) if beat.pads_down >> pad & 1)
        since_us = self._down_since_us = {
            p: self._down_since_us.get(p, beat.device_us) for p in down
        }
        self.held_pads = tuple(p for p in since_us if beat.device_us - since_us[p] >= _HELD_US)
        self.noisy_under_hands = beat.noisy_under_hands
        return before != (self.held_pads, self.noisy_under_hands)

    def _note_slap(self, hit: reports.Hit) -> None:
        race = self.last_slaps
        again = any(slap.pad == hit.pad for slap in race)
        if again or (race and hit.device_us - race[0].device_us > _PRACTICE_US):
            race = []
        self.last_slaps = [*race, hit]
