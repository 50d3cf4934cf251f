"""Déclic!?, as the rest of the host sees it."""

from slaptarget.cards import COLOURS
from slaptarget.games.declic import dealing, events, lights, rules, view
from slaptarget.games.declic.gestures import DeclicGestures
from slaptarget.games.declic.policy import DeclicPolicy
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.interface import Game

DECLIC = Game[DeclicState](
    start_line=events.DeclicStart,
    events=events.EVENTS,
    rules=rules,
    gestures=DeclicGestures,
    revive=rules.revive,
    lights=lights.declic_lights,
    view=view.live_view,
    deal=dealing.deal,
    options=dealing.DeclicOptions,
    deck_kind="sentences",
    items_needed=lambda options, players: rules.cards_needed(players) * len(COLOURS),
    policy=DeclicPolicy,
    adopt=dealing.adopt,
    welcome_opponents=dealing.welcome_opponents,
    history_line=dealing.history_line,
    cards_played=dealing.cards_played,
    secret=view.secret,
    verdict=lambda s: {"winner": s.last.winner, "payer": s.last.payer} if s.last else {},
    photo_finish_us=view.photo_finish_us,
)
