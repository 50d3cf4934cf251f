"""A recording being watched: where it has got to, and what comes next."""

from slaptarget.games.announcements import Announcement
from slaptarget.games.events import Event, Wait
from slaptarget.games.match import Match
from slaptarget.messages import Language, Phrase
from slaptarget.recordings.lines import Recording
from slaptarget.views.lobby import TargetView
from slaptarget.views.public import PlaybackView, PublicView, match_view
from slaptarget.web.server import NotFound

IDLE_US = 5_000_000  # long enough to hear a verdict out; a longer wait is cut short
_MOST_EVENTS_AT_ONCE = 1000  # so that no recording holds up the event loop


class Playback:
    def __init__(self, recording: Recording, language: Language, can_close: bool = False) -> None:
        """Raises `BadInput`, so that a damaged recording is refused before it starts."""
        self.language = language
        self.players = recording.setup.players
        self._recording = recording
        self._can_close = can_close
        self._event_count = sum(1 for _ in recording)
        self._takes = 0
        self.restart()

    @property
    def ended(self) -> bool:
        return self._next is None and not self._unsaid

    def control(self, action: str) -> None:
        if action == "restart":
            self.restart()
        elif action in ("pause", "play"):
            self.paused = action == "pause"
        else:
            raise NotFound(Phrase("daemon.no_such_action"))

    def restart(self) -> None:
        self.paused = False
        self._match = Match(self._recording.setup)
        self._events = (event for _, event in self._recording)
        self._next = next(self._events, None)
        self._unsaid = list(self._match.opening)
        self._t_us = self._changed_us = self._events_shown = 0
        self._takes += 1

    def advance(self, duration_us: int) -> list[Announcement]:
        """Moves on by so much game time, but stops at an announcement, so that each is seen."""
        if self.paused:
            return []
        self._t_us += duration_us
        said, self._unsaid = self._unsaid, []
        for _ in range(_MOST_EVENTS_AT_ONCE):
            if said or (event := self._due()) is None:
                break
            before = self._match.state
            said = self._match.apply(event).announcements
            if said or self._match.state is not before:
                self._changed_us = event.t_us
            if event is self._next:
                self._next = next(self._events, None)
                self._events_shown += 1
        if self._next is None:
            self._t_us = self._match.t_us
        return said

    def view(self, target: TargetView) -> PublicView:
        step = f"replay.{self._takes}"
        view = match_view(self._match, self._t_us, step, self.language, target)
        view.replay, view.can_undo = True, False
        if (self.paused or self.ended) and self._match.deadline_us() is not None:
            view.paused = "table"  # or the pages would go on counting down
        view.playback = PlaybackView(
            "ended" if self.ended else "paused" if self.paused else "playing",
            100 * self._events_shown // self._event_count if self._next else 100,
            self._can_close,
        )
        return view

    def _due(self) -> Event | None:
        event, deadline_us = self._next, self._match.deadline_us()
        if event is None:
            return None
        if deadline_us is None and self._t_us - self._changed_us >= IDLE_US:
            self._t_us = max(self._t_us, event.t_us)
        elif deadline_us is not None and deadline_us < event.t_us:
            event = Wait(deadline_us)
        return event if event.t_us <= self._t_us else None
