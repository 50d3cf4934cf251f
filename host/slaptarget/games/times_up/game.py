"""Time's Up!, as the rest of the host sees it."""

from slaptarget.games.announcements import Announcement, Notice
from slaptarget.games.events import Event
from slaptarget.games.interface import Game
from slaptarget.games.policy import Policy
from slaptarget.games.times_up import dealing, events, rules, view
from slaptarget.games.times_up.events import Fault, Found, Go, Pass
from slaptarget.games.times_up.gestures import TimesUpGestures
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


TIMES_UP = Game[TimesUpState](
    start_line=events.TimesUpStart,
    events=events.EVENTS,
    rules=rules,
    gestures=TimesUpGestures,
    view=lambda state, t_us, last_said: view.times_up_view(state, t_us),
    lights=view.lights,
    deal=dealing.deal,
    options=dealing.TimesUpOptions,
    needs_seats=False,
    deck_kind="words",
    items_needed=dealing.TimesUpOptions.words_needed,
    policy=TimesUpPolicy,
    check=dealing.check,
    adopt=dealing.adopt,
    cards_played=lambda state: (
        list(state.setup.words) if state.turns_played or state.running else []
    ),
    secret=view.secret,
)
