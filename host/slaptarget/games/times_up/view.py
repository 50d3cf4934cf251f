"""Time's Up! as everyone may see it. Words appear only in the read-out between rounds."""

import math
from typing import Literal

from msgspec import Struct

from slap_protocol.codes import MAX_COLOURS
from slaptarget.games.interface import AMBER, DARK, DIM, GREEN, RED, Light, Secret
from slaptarget.games.times_up.state import TURN_US, WARNING_US, TimesUpState


class ScoreRow(Struct):
    """A team, or one player in the neighbours variant."""

    seats: tuple[int, ...]
    rounds: tuple[int, ...]
    total: int


class LastTurn(Struct):
    speaker: int
    found: int
    can_add: bool


class TimesUpView(Struct, tag="times_up", tag_field="name"):
    phase: Literal["waiting", "turn", "finished"]
    players: tuple[str, ...]
    digital: bool
    neighbours: bool
    round: int
    may_pass: bool
    speaker: int | None
    guessers: tuple[int, ...]
    remaining_ms: int  # when this view was made; a page counts down from it
    cards_left: int  # not yet found in this round
    deck_size: int
    found: int  # in this turn
    face_down: int
    scores: list[ScoreRow]
    read_out: tuple[str, ...]
    last_turn: LastTurn | None  # while its count can be corrected
    winners: tuple[int, ...]


def times_up_view(state: TimesUpState, t_us: int) -> TimesUpView:
    setup, turn, points = state.setup, state.running, state.points
    face_down = len(turn.face_down) if turn else 0
    return TimesUpView(
        phase="finished" if state.finished else "turn" if turn else "waiting",
        players=setup.players,
        digital=bool(setup.words),
        neighbours=setup.neighbours,
        round=state.round,
        may_pass=state.may_pass,
        speaker=state.turn,
        guessers=() if state.finished else state.guessers,
        remaining_ms=max(turn.ends_us - t_us if turn else TURN_US, 0) // 1000,
        cards_left=len(state.draw) + face_down,
        deck_size=setup.deck_size,
        found=len(turn.found) if turn else 0,
        face_down=face_down,
        scores=[
            ScoreRow(seats, tuple(scores[seats[0]] for scores in state.scores), points[seats[0]])
            for seats in setup.teams or [(seat,) for seat in range(len(setup.players))]
        ],
        read_out=state.read_out,
        last_turn=None if turn else _last_turn(state.last_turn),
        winners=state.winners,
    )


def lights(view: TimesUpView, seats: int, hands_up: tuple[int, ...]) -> list[Light]:
    """The sand running out, round the disc."""
    if view.phase != "turn":
        return [GREEN if view.winners else DIM]
    remaining_us = view.remaining_ms * 1000
    lit = math.ceil(MAX_COLOURS * remaining_us / TURN_US)
    return [AMBER if remaining_us > WARNING_US else RED] * lit + [DARK] * (MAX_COLOURS - lit)


def secret(state: TimesUpState, paused: bool) -> tuple[int, Secret] | None:
    word = None if paused else state.word
    return (state.turns_played, Secret(word=word)) if state.setup.words else None


def _last_turn(ended: TimesUpState | None) -> LastTurn | None:
    if ended is None or ended.running is None:
        return None
    can_add = bool(ended.draw or ended.running.face_down)
    return LastTurn(ended.speaker, len(ended.running.found), can_add)
