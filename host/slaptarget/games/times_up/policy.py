"""What a live game of Time's Up! needs from the referee."""

from slaptarget.games.announcements import Announcement, Notice
from slaptarget.games.events import Event
from slaptarget.games.policy import Policy
from slaptarget.games.times_up.events import Fault, Found, Go, Pass
from slaptarget.games.times_up.state import TimesUpState


class TimesUpPolicy(Policy[TimesUpState]):
    @property
    def clock_is_running(self) -> bool:
        return self.state.running is not None

    def needs_the_secret(self, event: Event) -> bool:
        return isinstance(event, Go) or self.plays_the_card(event)

    def plays_the_card(self, event: Event) -> bool:
        return isinstance(event, Found | Pass | Fault)

    def explain_refusal(self, event: Event) -> list[Announcement]:
        return [Notice("no_pass")] if isinstance(event, Pass) and self.state.running else []
