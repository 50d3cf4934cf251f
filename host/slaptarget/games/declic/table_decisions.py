"""From the truth to the verdict: the table's answers on the way, and its corrections after."""

from msgspec.structs import replace

from slaptarget.games.announcements import Announcement
from slaptarget.games.declic import events
from slaptarget.games.declic.announcements import Asked, TooClose
from slaptarget.games.declic.judging import Contenders, Judgement, judge
from slaptarget.games.declic.questions import (
    Question,
    hand_in_doubt,
    open_question,
    open_ties,
    tied_seats,
    truths_so_far,
)
from slaptarget.games.declic.reading import Reading, Truths
from slaptarget.games.declic.scoring import settle
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.interface import Outcome, Refused


def give_truth(state: DeclicState, truths: Truths) -> Outcome[DeclicState]:
    reading = state.reading or Reading()
    return _decide(state, judge(reading, truths, state.sentence, state.setup.head_starts_ms))


def pick(state: DeclicState, chosen: events.Pick) -> Outcome[DeclicState]:
    judgement = state.awaiting_pick
    if judgement is None or not tied_seats(state):
        raise Refused("no hands are tied")
    stake, tie = open_ties(state, judgement)[0]
    if chosen.seat not in tie and (stake == "card" or chosen.seat is not None):
        raise Refused(f"seat {chosen.seat} is not among the tied hands")
    if stake == "card":
        judgement = replace(judgement, by_lot=chosen.by_lot)
    return _narrow(state, judgement, (chosen.seat,))


def ask_each(state: DeclicState) -> Outcome[DeclicState]:
    """Like a truth, it closes the slapping."""
    if state.reading and not (state.awaiting_pick or open_question(state)):
        reading = replace(state.reading, held=False, closed=True, truths=(None,) * len(state.piles))
        state = replace(state, reading=reading)
        if question := asked(state):
            return state, question
    raise Refused("no hand is waiting for its truth")


def reply(state: DeclicState, answer: events.Reply) -> Outcome[DeclicState]:
    question, seat = open_question(state), answer.seat
    if question is None or question.seat != seat:
        raise Refused(f"nothing is being asked about seat {seat}")
    if (judgement := state.awaiting_pick) is None:
        return _truth_for_one(state, seat, answer.yes)
    if question.kind == "lowest":
        others = tuple(other for other in open_ties(state, judgement)[0][1] if other != seat)
        return _narrow(state, judgement, (seat,) if answer.yes else others)
    if question.kind != "verdict":
        return _name_the_hand(state, judgement, question, answer.yes)
    if answer.yes:
        return settle(state, replace(judgement, winner=question.winner, payer=question.payer))
    return _decide(state, _by_hand(judgement))


def asked(state: DeclicState) -> list[Announcement]:
    """What the verdict is waiting for, if it is more than one truth."""
    tie = tied_seats(state)
    if question := open_question(state):
        return [Asked.of(question, tie)]
    return [TooClose(tie)] if tie else []


def correct_truth(state: DeclicState, truths: Truths) -> Outcome[DeclicState]:
    if state.awaiting_pick:
        return give_truth(state, truths)
    if state.last is None or state.before_last is None:
        raise Refused("there is no verdict to correct")
    return give_truth(replace(state.before_last, reading=state.last.reading), truths)


def correct_winner(state: DeclicState, winner: int | None) -> Outcome[DeclicState]:
    """Always from the verdict as first given, so that a chain of corrections equals its last."""
    if state.last is None or state.before_last is None or state.awaiting_pick:
        raise Refused("there is no verdict to correct")
    if winner is not None and winner not in state.before_last.answering:
        raise Refused(f"seat {winner} was not answering")
    judgement = first = state.last.uncorrected or state.last
    if winner != first.winner:
        payer = None if first.payer == winner else first.payer
        judgement = replace(
            first, winner=winner, payer=payer, lead_us=None, by_lot=False, uncorrected=first
        )
    return settle(state.before_last, judgement)


def _truth_for_one(state: DeclicState, seat: int, truth: bool) -> Outcome[DeclicState]:
    given = truths_so_far(state)
    assert state.reading is not None
    assert given is not None
    truths = (*given[:seat], truth, *given[seat + 1 :])
    state = replace(state, reading=replace(state.reading, truths=truths))
    return (state, question) if (question := asked(state)) else give_truth(state, truths)


def _name_the_hand(
    state: DeclicState, judgement: Judgement, question: Question, yes: bool
) -> Outcome[DeclicState]:
    doubted = judgement.reading.hand_of(question.seat)
    assert doubted is not None
    hand, *others = (
        hand
        for hand in doubted.variants
        if (hand.both_hands if question.kind == "both" else hand.side == "right") == yes
    )
    reading = judgement.reading.with_hand(replace(hand, or_else=tuple(others)))
    return give_truth(replace(state, reading=reading), judgement.truths)


def _narrow(state: DeclicState, judgement: Judgement, left: Contenders) -> Outcome[DeclicState]:
    """Leaves only these contenders in the tie that is open."""
    if open_ties(state, judgement)[0][0] == "card":
        return _decide(state, replace(_by_hand(judgement), for_card=left))
    return _decide(state, replace(_by_hand(judgement), for_penalty=left))


def _by_hand(judgement: Judgement) -> Judgement:
    return replace(judgement, reading=replace(judgement.reading, by_hand=True))


def _decide(state: DeclicState, judgement: Judgement) -> Outcome[DeclicState]:
    if open_ties(state, judgement) or hand_in_doubt(state, judgement):
        state = replace(state, reading=judgement.reading, awaiting_pick=judgement)
        return state, asked(state)
    (winner,), (payer, *tied) = judgement.for_card, judgement.for_penalty
    return settle(state, replace(judgement, winner=winner, payer=None if tied else payer))
