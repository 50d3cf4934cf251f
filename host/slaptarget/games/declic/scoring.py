"""What a judgement does to the cards, and who reads what next."""

from typing import Literal

from msgspec.structs import replace

from slaptarget.cards import COLOURS
from slaptarget.games.announcements import Announcement, GameOver
from slaptarget.games.declic.announcements import Judged, NextReader, Tiebreak
from slaptarget.games.declic.judging import Judgement, is_right
from slaptarget.games.declic.reading import is_early
from slaptarget.games.declic.state import DeclicState, Reactions
from slaptarget.games.interface import Outcome, leaders, shuffled


def settle(before: DeclicState, judgement: Judgement) -> Outcome[DeclicState]:
    before = replace(before, reading=None, awaiting_pick=None, last=None, before_last=None)
    winner, paid_with = judgement.winner, None
    if before.tiebreak:
        judgement = replace(judgement, payer=None)
        state = _next_sentence(before) if winner is None else replace(before, winners=(winner,))
    else:
        state, paid_with = fastest_wrong_hand_pays(before, judgement.payer)
        state = nobody_is_right(state) if winner is None else fastest_right_hand_wins(state, winner)
        state = end_on_an_empty_pile(state)
    judgement = replace(judgement, paid_with=paid_with)
    state = replace(
        state,
        substitute=None,
        last=judgement,
        before_last=before,
        reactions=_timed(before.reactions, judgement),
    )
    said: list[Announcement] = [
        Judged(
            truth=judgement.truth,
            winner=winner,
            lead_us=judgement.lead_us,
            by_lot=judgement.by_lot,
            payer=judgement.payer,
            paid_with=paid_with,
            nobody_slapped=not judgement.landed,
            card_discarded=winner is None and not before.tiebreak and state.card != before.card,
        )
    ]
    if state.tiebreak and not before.tiebreak:
        said.append(Tiebreak(state.tiebreak))
    return state, [*said, GameOver(state.winners) if state.finished else next_reader(state)]


def next_reader(state: DeclicState) -> NextReader:
    by_host = state.host_reads and state.reader is not None
    return NextReader(state.reader, state.sentence_colour, bool(state.colours_read), by_host)


def fastest_right_hand_wins(state: DeclicState, winner: int) -> DeclicState:
    assert state.reader is not None
    cards = state.setup.cards
    return replace(
        state,
        piles=_add(state.piles, state.reader, -1),
        points=_add(state.points, winner, 1),
        reader=winner,
        card=state.card + 1,
        colours_read=(),
        colour=COLOURS.index(cards[state.card % len(cards)].back) if cards else 0,
    )


def fastest_wrong_hand_pays(
    state: DeclicState, payer: int | None
) -> tuple[DeclicState, Literal["point", "pile"] | None]:
    if payer is None:
        return state, None
    if state.points[payer]:
        return replace(state, points=_add(state.points, payer, -1)), "point"
    return replace(state, piles=_add(state.piles, payer, -1)), "pile"


def nobody_is_right(state: DeclicState) -> DeclicState:
    """Another sentence of the same card, which is discarded after its fourth."""
    assert state.reader is not None
    after = _next_sentence(state)
    if after.card == state.card:
        return after
    return replace(after, piles=_add(state.piles, state.reader, -1))


def end_on_an_empty_pile(state: DeclicState) -> DeclicState:
    if all(state.piles):
        return state
    on_top = leaders(state.points)
    return replace(state, winners=on_top) if len(on_top) == 1 else begin_tiebreak(state, on_top)


def begin_tiebreak(state: DeclicState, level: tuple[int, ...]) -> DeclicState:
    assert state.reader is not None
    seats = len(state.piles)
    leftwards = [(state.reader + step) % seats for step in range(seats)]
    reader = next((seat for seat in leftwards if seat not in level), None)
    return replace(state, tiebreak=level, reader=reader)


def with_an_unread_sentence(state: DeclicState) -> DeclicState:
    unread = [colour for colour in range(len(COLOURS)) if colour not in state.colours_read]
    return replace(state, colour=shuffled(unread, state.setup.seed, state.card)[0])


def _next_sentence(state: DeclicState) -> DeclicState:
    state = replace(state, colours_read=(*state.colours_read, state.colour))
    if len(state.colours_read) == len(COLOURS):
        state = replace(state, card=state.card + 1, colours_read=())
    return with_an_unread_sentence(state)


def _timed(reactions: tuple[Reactions, ...], judgement: Judgement) -> tuple[Reactions, ...]:
    reading, timed = judgement.reading, list(reactions)
    open_us = reading.open_us
    for hand in reading.hands:
        if open_us is None or hand.untimed or hand.t_us < open_us or is_early(reading, hand):
            continue
        if is_right(hand, judgement.truths):
            old, reaction_us = timed[hand.seat], hand.t_us - open_us
            best_us = reaction_us if old.best_us is None else min(old.best_us, reaction_us)
            timed[hand.seat] = Reactions(old.count + 1, old.total_us + reaction_us, best_us)
    return tuple(timed)


def _add(values: tuple[int, ...], seat: int, change: int) -> tuple[int, ...]:
    return (*values[:seat], values[seat] + change, *values[seat + 1 :])
