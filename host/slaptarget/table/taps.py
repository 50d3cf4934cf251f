"""Makes a tap on a page mean what was on that page's screen, and mean it once."""

from slaptarget.errors import Rejected
from slaptarget.games.events import Event
from slaptarget.messages import Phrase
from slaptarget.table.commands import Decide, DrawLots
from slaptarget.table.referee import Referee

_DOUBLE_TAP_NS = 350_000_000


class Taps:
    def __init__(self) -> None:
        self._last: tuple[Event | None, int] = (None, 0)

    def meaning(
        self, command: Decide | DrawLots, referee: Referee, scene: str, host_ns: int
    ) -> tuple[Event, int] | None:
        """The event, and the step that it is meant for. None for the echo of a double tap."""
        after = command.after if isinstance(command, Decide) else None
        its_scene, _, seen = command.step.partition(".")
        step = int(seen) + (after or 0) if seen.isdecimal() else -1
        if its_scene != scene or step < referee.step or (not after and step != referee.step):
            raise Rejected("stale", Phrase("table.moved_on"))
        if isinstance(command, Decide):
            event = command.as_event(len(referee.match.setup.players))
        elif lots := referee.policy.draw_lots():
            event = lots
        else:
            raise Rejected("stale", Phrase("table.not_now"))
        if referee.policy.plays_the_card(event):
            _check_card(referee, bool(after), host_ns)
        # The second tap of a double tap can come from a screen that is already up to date.
        last_event, last_ns = self._last
        if after is None and event == last_event and host_ns - last_ns <= _DOUBLE_TAP_NS:
            return None
        self._last = (event, host_ns)
        return event, step


def _check_card(referee: Referee, is_ahead_of_its_view: bool, host_ns: int) -> None:
    """A printed card is in its player's hand however late the screen is. A digital one is not."""
    if referee.gestures.has_just_played_a_card(referee.clock.estimate_us(host_ns)):
        raise Rejected("stale", Phrase("table.card_counted"))
    if referee.match.secret and (is_ahead_of_its_view or referee.secret_watch.is_unopened):
        raise Rejected("stale", Phrase("table.card_not_seen"))
