"""What the host cannot know, and asks the table. The reader's right pad is yes, the left no."""

from typing import Literal

from msgspec import Struct

from slaptarget.games.declic.judging import Contenders, Judgement, judge, likeliest
from slaptarget.games.declic.reading import Hand, Reading, Truths, is_early
from slaptarget.games.declic.state import DeclicState

Stake = Literal["card", "penalty"]
# Is it true for this player? Is this the verdict? Did they slap with both hands? With the right
# hand? Is their hand in the pile, and below those of their rivals?
Kind = Literal["truth", "verdict", "both", "hand", "lowest"]


class Question(Struct, frozen=True):
    kind: Kind
    seat: int
    winner: int | None = None  # of the verdict that is put to the table
    payer: int | None = None
    decides: Stake | None = None
    rivals: tuple[int, ...] = ()
    head_starts_ms: tuple[tuple[int, int], ...] = ()  # with their seats, where they could matter


def open_question(state: DeclicState) -> Question | None:
    if judgement := state.awaiting_pick:
        return question_about(state, judgement)
    if state.reading and (truths := truths_so_far(state)) is not None:
        waiting = (h for h in state.reading.hands if truths[h.seat] is None and h.needs_truth)
        return next((Question("truth", hand.seat) for hand in waiting), None)
    return None


def question_about(state: DeclicState, judgement: Judgement) -> Question | None:
    """Only a real pile can be looked at. It is first offered the likeliest verdict, whole."""
    reading, ties = judgement.reading, open_ties(state, judgement)
    doubted = hand_in_doubt(state, judgement)
    if (ties or doubted) and not reading.by_hand and any(hand.in_pile for hand in reading.hands):
        winner, payer = likeliest(judgement, state.setup.head_starts_ms)
        payer = None if state.tiebreak else payer
        seat = seats_of((winner, payer, reading.hands[0].seat))[0]
        return Question("verdict", seat, winner, payer, head_starts_ms=_head_starts(state, ties))
    if doubted:
        may_be_both = sum(hand.side == doubted.side for hand in doubted.variants) > 1
        return Question("both" if may_be_both else "hand", doubted.seat)
    if not ties or state.setup.style == "pads":
        return None
    stake, tie = ties[0]
    hands = [hand for hand in reading.hands if hand.seat in tie]
    if stake == "card":  # an early hand is no rival to one that was in time
        hands = [hand for hand in hands if not is_early(reading, hand)] or hands
    seats = tuple(hand.seat for hand in hands)
    head_starts_ms = _head_starts(state, [(stake, seats)])
    return Question(
        "lowest", seats[0], decides=stake, rivals=seats[1:], head_starts_ms=head_starts_ms
    )


def truths_so_far(state: DeclicState) -> Truths | None:
    """None unless the truth is being given player by player."""
    reading, sentence = state.reading, state.sentence
    if reading is None or not reading.closed:
        return None
    if reading.truths is None and sentence and sentence.answer == "each":
        return (None,) * len(state.piles)
    return reading.truths


def open_ties(state: DeclicState, judgement: Judgement) -> list[tuple[Stake, Contenders]]:
    """The card's comes first. Only a real pile can settle the penalty's."""
    ties: list[tuple[Stake, Contenders]] = [("card", judgement.for_card)]
    if state.setup.style == "pile" and not state.tiebreak:
        ties.append(("penalty", judgement.for_penalty))
    return [(stake, tie) for stake, tie in ties if len(tie) > 1]


def tied_seats(state: DeclicState) -> tuple[int, ...]:
    """The players that the table can pick among now."""
    judgement = state.awaiting_pick
    if judgement is None or hand_in_doubt(state, judgement):
        return ()
    return seats_of(open_ties(state, judgement)[0][1])


def hand_in_doubt(state: DeclicState, judgement: Judgement) -> Hand | None:
    """That of a player whose hands both left the pads, if it matters which of them landed."""

    def outcome(reading: Reading) -> object:
        other = judge(reading, judgement.truths, judgement.sentence, state.setup.head_starts_ms)
        return other.fastest_right, () if state.tiebreak else other.fastest_wrong

    reading = judgement.reading
    for hand in reading.hands:
        if any(outcome(reading.with_hand(other)) != outcome(reading) for other in hand.or_else):
            return hand
    return None


def seats_of(contenders: Contenders) -> tuple[int, ...]:
    return tuple(seat for seat in contenders if seat is not None)


def _head_starts(
    state: DeclicState, ties: list[tuple[Stake, Contenders]]
) -> tuple[tuple[int, int], ...]:
    """The real pile does not show them. Equal ones cancel."""
    named: dict[int, int] = {}
    for _, tie in ties:
        starts_ms = {seat: state.setup.head_start_ms(seat) for seat in seats_of(tie)}
        if len(set(starts_ms.values())) > 1:
            named |= {seat: ms for seat, ms in starts_ms.items() if ms}
    return tuple(named.items())
