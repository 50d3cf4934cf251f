"""What each event does to a game of Time's Up!."""

from msgspec.structs import replace

from slaptarget.games.announcements import Announcement, GameOver, Notice
from slaptarget.games.events import Event
from slaptarget.games.interface import Outcome, Refused, early_winners, leaders, shuffled
from slaptarget.games.times_up import events
from slaptarget.games.times_up.announcements import (
    NextSpeaker,
    RoundBegins,
    RoundOver,
    TurnBegins,
    TurnOver,
)
from slaptarget.games.times_up.state import ROUNDS, TURN_US, WARNING_US, TimesUpState, Turn


def start(setup: events.TimesUpStart) -> Outcome[TimesUpState]:
    scores = ((0,) * len(setup.players),) * ROUNDS
    return _begin_round(TimesUpState(setup, draw=(), scores=scores))


def deadline_us(state: TimesUpState) -> int | None:
    turn = state.running
    return None if turn is None else turn.ends_us - (0 if turn.warned else WARNING_US)


def reach_deadline(state: TimesUpState) -> Outcome[TimesUpState]:
    if state.running and not state.running.warned:
        return replace(state, running=replace(state.running, warned=True)), [Notice("ten_seconds")]
    return _end_turn(state, time_is_up=True)


def apply(state: TimesUpState, event: Event) -> Outcome[TimesUpState]:
    match event, state.running:
        case events.CorrectCount(change=change), _:
            return _correct_count(state, change)
        case _ if state.finished:
            raise Refused("the game is over")
        case events.Go(t_us=t_us), None:
            return replace(state, running=Turn(t_us + TURN_US), read_out=()), [TurnBegins()]
        case events.Go(), _:
            raise Refused("a turn is already running")
        case events.Found() | events.Pass() | events.Fault(), None:
            raise Refused("no turn is running")
        case events.Pass(), _ if not state.may_pass:
            raise Refused("there is no passing in round 1")
        case events.Found(), Turn() as turn:
            return _next_card(_found(state, turn))
        case events.Pass() | events.Fault(), Turn() as turn:
            return _next_card(_lay_face_down(state, turn))
    raise Refused("it is not part of Time's Up!")


def is_step(state: TimesUpState, event: Event) -> bool:
    return True


def whose_turn(state: TimesUpState) -> list[Announcement]:
    return [] if state.finished or state.running else [_next_speaker(state)]


def end(state: TimesUpState) -> Outcome[TimesUpState]:
    state = replace(state, ended_early=True, winners=early_winners(state.points))
    return replace(state, running=None, last_turn=None), [GameOver(state.winners)]


def summary(state: TimesUpState) -> dict[str, object]:
    return {
        "finished": state.finished,
        "winners": state.winners,
        "points": state.points,
        "round": state.round,
        "turn": state.turn,
    }


def _found(state: TimesUpState, turn: Turn) -> TimesUpState:
    turn = replace(turn, found=(*turn.found, state.draw[0]))
    return _score(replace(state, draw=state.draw[1:], running=turn), 1)


def _lay_face_down(state: TimesUpState, turn: Turn) -> TimesUpState:
    turn = replace(turn, face_down=(*turn.face_down, state.draw[0]))
    return replace(state, draw=state.draw[1:], running=turn)


def _score(state: TimesUpState, change: int) -> TimesUpState:
    scorers = (state.speaker, *state.guessers)
    scores = list(state.scores)
    scores[state.round - 1] = tuple(
        score + change * (seat in scorers) for seat, score in enumerate(scores[state.round - 1])
    )
    return replace(state, scores=tuple(scores))


def _next_card(state: TimesUpState) -> Outcome[TimesUpState]:
    return (state, []) if state.draw else _end_turn(state, time_is_up=False)


def _end_turn(ended: TimesUpState, time_is_up: bool) -> Outcome[TimesUpState]:
    turn = ended.running
    assert turn is not None
    state = replace(
        ended,
        draw=shuffled(ended.draw + turn.face_down, ended.setup.seed, ended.turns_played + 1),
        turns_played=ended.turns_played + 1,
        running=None,
        last_turn=replace(ended, last_turn=None),
    )
    state, said = (state, [_next_speaker(state)]) if state.draw else _end_round(state)
    return state, [TurnOver(ended.speaker, len(turn.found), time_is_up), *said]


def _end_round(state: TimesUpState) -> Outcome[TimesUpState]:
    if state.round == ROUNDS:
        winners = leaders(state.points)
        return replace(state, winners=winners), [GameOver(winners)]
    # In alphabetical order, which says nothing of the order in which they will be drawn.
    words = tuple(sorted(state.setup.words, key=str.casefold))
    after, said = _begin_round(replace(state, round=state.round + 1, read_out=words))
    return after, [RoundOver(state.round, words), *said]


def _begin_round(state: TimesUpState) -> Outcome[TimesUpState]:
    draw = shuffled(range(state.setup.deck_size), state.setup.seed, state.turns_played)
    state = replace(state, draw=draw)
    return state, [RoundBegins(state.round, not state.may_pass), _next_speaker(state)]


def _next_speaker(state: TimesUpState) -> Announcement:
    return NextSpeaker(state.speaker, state.guessers)


def _correct_count(state: TimesUpState, change: int) -> Outcome[TimesUpState]:
    """One more is the card in hand at the buzzer, else the last one passed."""
    ended = state.last_turn
    if state.running or ended is None or ended.running is None:
        raise Refused("a count is corrected between turns")
    turn = ended.running
    found, unfound = turn.found, (*ended.draw, *reversed(turn.face_down))
    if not (unfound if change > 0 else found):
        raise Refused("that turn has no such card")
    if change > 0:
        found, unfound = (*found, unfound[0]), unfound[1:]
    else:
        found, unfound = found[:-1], (found[-1], *unfound)
    ended = replace(ended, draw=unfound, running=Turn(turn.ends_us, found))
    state, said = _end_turn(_score(ended, change), time_is_up=False)
    return state, [Notice("corrected"), *said]
