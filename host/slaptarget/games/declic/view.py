"""Déclic!? as everyone may see it. The sentence and the answers appear when slapping closes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slaptarget.cards import Colour, Sentence
from slaptarget.games.announcements import Announcement
from slaptarget.games.declic.announcements import Voided
from slaptarget.games.declic.judging import Contenders, Judgement, is_right, with_head_starts
from slaptarget.games.declic.questions import (
    Question,
    Stake,
    open_question,
    open_ties,
    seats_of,
    tied_seats,
    truths_so_far,
)
from slaptarget.games.declic.reading import Hand, Reading, Truths, is_early, may_go_on, tied
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Style
from slaptarget.games.interface import Secret

PHOTO_FINISH_US = 10_000

Phase = Literal["waiting", "reading", "slapping", "truth", "pick", "finished"]


class PlayerView(Struct):
    name: str
    target_seat: int
    points: int
    pile: int
    answering: bool
    hand_down: bool
    head_start_ms: int
    read_for: bool
    best_reaction_us: int | None
    mean_reaction_us: int | None
    simulated: bool = False


class HandView(Struct):
    seat: int
    answer: bool
    after_first_us: int  # behind the first hand, head starts included
    reaction_us: int | None  # since the last word
    uncertainty_us: int
    tied_with_previous: bool
    early: bool
    both_hands: bool
    right: bool | None
    untimed: bool = False


class ReadingView(Struct):
    """`hands` is fastest first."""

    hands: list[HandView]
    sentence: str | None
    needs: Literal["table", "each"] | None  # how the truth is to be given, if the deck says
    judged: bool = False
    truth: bool | None = None
    tied: tuple[int, ...] = ()
    winner: int | None = None
    payer: int | None = None
    lead_us: int | None = None
    by_lot: bool = False
    paid_with: Literal["point", "pile"] | None = None
    tie_decides: Stake | None = None  # while the table is asked
    may_be_nobody: bool = False  # none of the tied hands is sure to have landed


class DeclicView(Struct, tag="declic", tag_field="name"):
    phase: Phase
    players: list[PlayerView]
    digital: bool
    reader: int | None
    host_reads: bool
    colour: Colour | None
    sentence_number: int  # of this card, from 1 to 4
    tiebreak: tuple[int, ...]
    winners: tuple[int, ...]
    reading: ReadingView | None  # the one that has just closed, else the last one judged
    can_correct: bool
    could_have_won: tuple[int, ...]  # to whom a correction may give the last card
    style: Style = "pads"
    question: Question | None = None
    voided: bool = False
    last: ReadingView | None = None  # the verdict that can be corrected, even once play goes on
    may_go_on: bool = False  # nobody has slapped, and the reader need wait no longer


def declic_view(state: DeclicState) -> DeclicView:
    return DeclicView(
        phase=_phase(state),
        players=[_player(state, seat) for seat in range(len(state.piles))],
        digital=bool(state.setup.cards),
        reader=state.turn,
        host_reads=state.host_reads or bool(state.reading and state.reading.by_host),
        colour=None if state.finished else state.sentence_colour,
        sentence_number=len(state.colours_read) + 1,
        tiebreak=state.tiebreak,
        winners=state.winners,
        reading=_shown_reading(state),
        can_correct=bool(state.before_last or state.awaiting_pick),
        could_have_won=state.before_last.answering if state.before_last else (),
        style=state.setup.style,
        question=open_question(state),
        last=_judged(state, judgement)
        if (judgement := state.awaiting_pick or state.last)
        else None,
    )


def live_view(state: DeclicState, t_us: int, last_said: Sequence[Announcement]) -> DeclicView:
    view, reading = declic_view(state), state.reading
    view.may_go_on = bool(reading and not reading.closed and may_go_on(reading, t_us))
    if reading is None and last_said and isinstance(last_said[-1], Voided):
        view.voided, view.reading = True, None
    return view


def secret(state: DeclicState, paused: bool) -> tuple[str, Secret] | None:
    if (sentence := state.sentence) is None:
        return None
    return f"{state.card}.{state.turn}", Secret(sentence.text, sentence.answer)


def photo_finish_us(state: DeclicState) -> int | None:
    """When two hands of the reading on show landed close enough for a picture."""
    reading = state.reading or (state.last.reading if state.last else None)
    hands = [h for h in reading.hands if not h.untimed] if reading and reading.closed else []
    close = (a.t_us for a, b in pairwise(hands) if b.t_us - a.t_us <= PHOTO_FINISH_US)
    return next(close, None)


def _phase(state: DeclicState) -> Phase:
    if state.finished:
        return "finished"
    if state.reading is None:
        return "waiting"
    if state.awaiting_pick:
        return "pick"
    if state.reading.closed:
        return "truth"
    return "reading" if state.reading.held else "slapping"


def _player(state: DeclicState, seat: int) -> PlayerView:
    setup, reactions = state.setup, state.reactions[seat]
    return PlayerView(
        name=setup.players[seat],
        target_seat=setup.target_seat(seat),
        points=state.points[seat],
        pile=state.piles[seat],
        answering=seat in state.answering,
        hand_down=bool(state.reading and any(hand.seat == seat for hand in state.reading.hands)),
        head_start_ms=setup.head_start_ms(seat),
        read_for=seat in setup.read_for,
        best_reaction_us=reactions.best_us,
        mean_reaction_us=reactions.total_us // reactions.count if reactions.count else None,
        simulated=seat in setup.simulated_seats,
    )


def _shown_reading(state: DeclicState) -> ReadingView | None:
    if state.awaiting_pick:
        return _judged(state, state.awaiting_pick)
    if state.reading is None:
        return _judged(state, state.last) if state.last else None
    if not state.reading.closed:
        return None
    return _closed(state, state.reading, state.sentence, truths_so_far(state))


def _judged(state: DeclicState, judgement: Judgement) -> ReadingView:
    is_settled = judgement is not state.awaiting_pick
    reading = (
        replace(judgement.reading, hands=judgement.landed) if is_settled else judgement.reading
    )
    view = _closed(state, reading, judgement.sentence, judgement.truths)
    view.judged = True
    view.truth = judgement.truth
    view.lead_us = judgement.lead_us
    if is_settled:
        for_card = seats_of(judgement.fastest_right)
        view.tied = for_card if len(for_card) > 1 else ()
        view.winner, view.by_lot = judgement.winner, judgement.by_lot
        view.payer, view.paid_with = judgement.payer, judgement.paid_with
        if state.setup.style == "pile":
            _put_first(view.hands, judgement.winner, judgement.fastest_right)
            _put_first(view.hands, judgement.payer, judgement.fastest_wrong)
    elif tied := tied_seats(state):
        stake, tie = open_ties(state, judgement)[0]
        view.tied, view.tie_decides, view.may_be_nobody = tied, stake, None in tie
    return view


def _put_first(hands: list[HandView], seat: int | None, contenders: Contenders) -> None:
    """Of hands that the target could not tell apart, the table's choice is the lowest."""
    places = [place for place, hand in enumerate(hands) if hand.seat in contenders]
    for place in places:
        if hands[place].seat == seat:
            hands.insert(places[0], hands.pop(place))
            break


def _closed(
    state: DeclicState, reading: Reading, sentence: Sentence | None, truths: Truths | None
) -> ReadingView:
    landed = {hand.seat: hand for hand in reading.hands}
    ranked = with_head_starts(reading.hands, state.setup.head_starts_ms)

    def hand_view(previous: Hand | None, hand: Hand) -> HandView:
        open_us = reading.open_us
        return HandView(
            seat=hand.seat,
            answer=hand.side == "right",
            after_first_us=hand.t_us - ranked[0].t_us,
            reaction_us=None if open_us is None else landed[hand.seat].t_us - open_us,
            uncertainty_us=hand.uncertainty_us,
            tied_with_previous=previous is not None and tied(previous, hand),
            early=is_early(reading, landed[hand.seat]),
            both_hands=hand.both_hands,
            right=None if truths is None else is_right(hand, truths),
            untimed=hand.untimed,
        )

    return ReadingView(
        hands=list(map(hand_view, [None, *ranked], ranked)),
        sentence=sentence.text if sentence else None,
        needs=sentence.answer if sentence and isinstance(sentence.answer, str) else None,
    )
