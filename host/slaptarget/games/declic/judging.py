"""Who was right first, and who was wrong first. No seat or pad number ever breaks a tie."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slaptarget.cards import Sentence
from slaptarget.games.declic.reading import (
    FLIGHT_US,
    ONE_BODY_US,
    Hand,
    Reading,
    Truths,
    is_early,
    tied,
)

# Who may have been first. More than one is for the table to settle, and None is nobody.
Contenders = tuple[int | None, ...]


class Judgement(Struct, frozen=True, gc=False):
    reading: Reading
    truths: Truths
    sentence: Sentence | None
    fastest_right: Contenders
    fastest_wrong: Contenders
    for_card: Contenders  # those that the table has not ruled out
    for_penalty: Contenders
    lead_us: int | None
    winner: int | None = None  # set when the cards move
    payer: int | None = None
    by_lot: bool = False
    paid_with: Literal["point", "pile"] | None = None
    uncorrected: "Judgement | None" = None  # as it was before the table changed its winner

    @property
    def landed(self) -> tuple[Hand, ...]:
        """The hands that the verdict leaves in the pile."""

        def is_there(hand: Hand) -> bool:
            first = self.winner if is_right(hand, self.truths) else self.payer
            return hand.seat == first or (hand.in_pile == "likely" and first is not None)

        return tuple(hand for hand in self.reading.hands if not hand.in_pile or is_there(hand))

    @property
    def truth(self) -> bool | None:
        """The truth, if it is the same for everyone."""
        given = {truth for truth in self.truths if truth is not None}
        return given.pop() if len(given) == 1 else None


def is_right(hand: Hand, truths: Truths) -> bool | None:
    """None for a player who was given no truth."""
    if hand.both_hands:
        return False
    truth = truths[hand.seat]
    return None if truth is None else truth == (hand.side == "right")


def fastest(hands: Sequence[Hand]) -> tuple[int, ...]:
    """The seat of the fastest hand, with those of the hands tied with it."""
    earliest_us = min((hand.t_us for hand in hands), default=0)
    earliest = [hand for hand in hands if hand.t_us == earliest_us]
    level = [hand for hand in hands if any(tied(hand, first) for first in earliest)]
    # If the first may have hovered past a later hand, so may the untimed ones between them.
    between = [h for h in hands if h.untimed and any(h.t_us < other.t_us for other in level)]
    return tuple(sorted({hand.seat for hand in level + between}))


def contenders(hands: Sequence[Hand]) -> Contenders:
    """A hand in doubt may have landed at any time after it left, or not at all."""
    landed = [hand for hand in hands if not hand.in_pile]
    by_us = [hand.t_us + hand.uncertainty_us for hand in landed if not hand.may_be_later]
    in_time = [h.seat for h in hands if h.in_pile and all(h.t_us - FLIGHT_US <= t for t in by_us)]
    seats = tuple(sorted({*fastest(landed), *in_time}))
    return seats if landed else (*seats, None)


def judge(
    reading: Reading, truths: Truths, sentence: Sentence | None, head_starts_ms: Sequence[int]
) -> Judgement:
    timely, early, wrong = _ranked(reading, truths, head_starts_ms)
    for_card, for_penalty = contenders(timely), contenders(wrong)
    if None in for_card:
        for_card = (*for_card[:-1], *contenders(early))
    ahead = (timely or early)[:2]
    has_lead = len(for_card) == 1 and sum(not hand.untimed for hand in ahead) == 2
    return Judgement(
        reading=replace(reading, held=False, closed=True, truths=None),
        truths=truths,
        sentence=sentence,
        fastest_right=for_card,
        fastest_wrong=for_penalty,
        for_card=for_card,
        for_penalty=for_penalty,
        lead_us=ahead[1].t_us - ahead[0].t_us if has_lead else None,
    )


def likeliest(judgement: Judgement, head_starts_ms: Sequence[int]) -> tuple[int | None, int | None]:
    """The winner and the payer, if each likely hand took an ordinary time to land."""
    timely, early, wrong = _ranked(judgement.reading, judgement.truths, head_starts_ms)
    winner, payer = (
        next((hand.seat for hand in hands if hand.in_pile != "unlikely"), None)
        for hands in (timely + early, wrong)
    )
    return winner, payer


def _ranked(
    reading: Reading, truths: Truths, head_starts_ms: Sequence[int]
) -> tuple[list[Hand], list[Hand], list[Hand]]:
    """The right hands that were in time, those that were early, and the wrong ones."""
    right = [hand for hand in reading.hands if is_right(hand, truths)]
    wrong = [hand for hand in reading.hands if is_right(hand, truths) is False]
    right, wrong = _unless_one_body(right, wrong), _unless_one_body(wrong, right)
    return (
        with_head_starts([hand for hand in right if not is_early(reading, hand)], head_starts_ms),
        with_head_starts([hand for hand in right if is_early(reading, hand)], head_starts_ms),
        with_head_starts(wrong, head_starts_ms),
    )


def _unless_one_body(hands: Sequence[Hand], others: Sequence[Hand]) -> list[Hand]:
    """A dead heat on the centre may be a child on a lap, and only one of the two landed then."""

    def was_felt(hand: Hand) -> bool:
        return hand.left_us is not None and not hand.untimed

    felt_us = [other.t_us for other in others if was_felt(other)]
    return [
        replace(hand, may_be_later=True)
        if was_felt(hand) and any(abs(hand.t_us - t_us) <= ONE_BODY_US for t_us in felt_us)
        else hand
        for hand in hands
    ]


def with_head_starts(hands: Sequence[Hand], head_starts_ms: Sequence[int]) -> list[Hand]:
    """The hands as they are ranked, fastest first. A head start never makes a hand early."""
    if head_starts_ms:
        hands = [replace(h, t_us=h.t_us - head_starts_ms[h.seat] * 1000) for h in hands]
    return sorted(hands, key=lambda hand: hand.t_us)
