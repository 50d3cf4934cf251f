"""Whether the player in turn has seen their digital card, without which nothing can be played."""

from slaptarget.games.events import Pause, Resume
from slaptarget.games.interface import Secret
from slaptarget.games.match import Match


class SecretWatch:
    """It holds nothing up until it is told about the phones."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._is_watching = False
        self._is_held = True
        self._opened: tuple[object, Secret] | None = None

    def note(self, is_held: bool, is_shown: bool) -> None:
        """A phone that holds the secret has not shown it yet if its link has stalled."""
        self._is_watching, self._is_held = True, is_held
        if is_shown:
            self._opened = self._match.secret
        elif not is_held and self._opened and self._opened[1] == Secret():
            self._opened = None  # it was put away before it had anything to show

    @property
    def is_unopened(self) -> bool:
        return self._is_watching and self._match.secret not in (None, self._opened)

    def pause_or_resume(self) -> Pause | Resume | None:
        """A clock must not run against a player who cannot see their card."""
        match = self._match
        must_wait = match.policy.clock_is_running and match.secret and not self._is_held
        if match.pause is None:
            return Pause(0, for_phone=True) if must_wait else None
        return Resume(0) if match.pause.for_phone and not must_wait else None
