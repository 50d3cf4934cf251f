"""Time's Up!, as the rest of the host sees it."""

from slaptarget.games.interface import Game
from slaptarget.games.times_up import dealing, events, rules, view
from slaptarget.games.times_up.dealing import TimesUpOptions
from slaptarget.games.times_up.gestures import TimesUpGestures
from slaptarget.games.times_up.policy import TimesUpPolicy
from slaptarget.games.times_up.state import TimesUpState

TIMES_UP = Game[TimesUpState](
    start_line=events.TimesUpStart,
    events=events.EVENTS,
    rules=rules,
    gestures=TimesUpGestures,
    view=lambda state, t_us, last_said: view.times_up_view(state, t_us),
    lights=view.lights,
    deal=dealing.deal,
    options=TimesUpOptions,
    needs_seats=False,
    deck_kind="words",
    policy=TimesUpPolicy,
    check=dealing.check,
    adopt=dealing.adopt,
    cards_played=lambda state: (
        list(state.setup.words) if state.turns_played or state.running else []
    ),
    secret=view.secret,
)
