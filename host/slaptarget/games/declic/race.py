"""From what the pads did, which hands raced and when the last word was. All of it is pure.

A reader who lays one palm down to read has announced the reading, and it is followed live. Any
other is recognised afterwards, from its hands. Either way a race is taken whole, or it is void.
"""

from collections.abc import Sequence
from typing import NamedTuple

from slaptarget.games.declic import events
from slaptarget.games.declic.pad_record import PadRecord, Span
from slaptarget.games.declic.reading import EARLY_US, FLIGHT_UNCERTAINTY_US, PATIENCE_US
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Event, Hit, Odds, Wait

READ_HOLD_US = 600_000
LONGEST_READ_US = 30_000_000  # a longer hold is a spill, not a sentence
GIVE_UP_US = 8_000_000  # on a sentence that nobody answers
REACTION_US = 1_500_000  # from the last word to the slowest hand, and so from first hand to last
HOVER_US = 1_000_000  # a hand that is back on its pad sooner was a feint, unless it was felt
_ROUND_TRIP_US = 250_000  # no hand gets to the pile and back sooner
_SLAP_AND_BACK_US = 550_000  # nor does one that lies there for a moment
_ORDINARY_FLIGHT_US = 400_000  # at most
_SLOWEST_FLIGHT_US = 1_000_000


class Race(NamedTuple):
    """A reading that the game has yet to be told of."""

    due: Event  # when it is certain enough, and what follows its lines then
    lines: Sequence[Event]


def recognise(
    record: PadRecord, state: DeclicState, has_centre: bool, vouched_us: int | None = None
) -> Race | None:
    """At `vouched_us` the reader gave a truth, so fewer hands will do."""
    if state.reading or state.finished or state.host_reads:
        return None
    race = _felt_race(record, state, vouched_us)
    if state.setup.style == "pile" and (vouched_us or not has_centre):
        race = race or _unfelt_race(record, state, vouched_us)
    return race or (None if vouched_us else _announced(record, state))


def is_whole(record: PadRecord, first_us: int, holds: Sequence[Span] = ()) -> bool:
    """Whether no hand that is missing or left out can belong to a race that starts then.

    `holds` are those under which the sentence may have begun at any time.
    """
    left_out_us = max((hit.t_us for hit in record.landings if hit.t_us < first_us), default=None)
    if left_out_us is not None and first_us < left_out_us + REACTION_US:
        return False
    unseen_us = record.blind_us
    if left_out_us is not None and left_out_us >= record.ready_us:
        unseen_us = max(unseen_us, left_out_us)
    reading_us = [hold.from_us for hold in holds if hold.until_us > first_us - PATIENCE_US]
    return first_us >= record.doubt_until_us and all(t_us > unseen_us for t_us in reading_us)


def lunge_us(record: PadRecord, state: DeclicState, open_us: int) -> int | None:
    """When the last hand left, if every player has sent one."""
    sent = _absences(record, state, open_us - REACTION_US, HOVER_US)
    is_everyone = {away.hand // 2 for away in sent} == set(state.answering)
    return sent[-1].from_us if is_everyone and not sat_back_us(record, state, open_us) else None


def sat_back_us(record: PadRecord, state: DeclicState, open_us: int) -> int | None:
    """When the last hand left, if both of every player's have."""
    sent = _absences(record, state, open_us - REACTION_US, HOVER_US)
    return sent[-1].from_us if {away.hand for away in sent} == set(_hands(state)) else None


def next_race_us(
    record: PadRecord, state: DeclicState, has_centre: bool, closed_us: int
) -> int | None:
    """When the hands went again, if the reader has read on without settling the last sentence."""
    are_resting = all(record.down(2 * s) or record.down(2 * s + 1) for s in state.answering)
    for hold in _holds(record, state):
        if hold.is_over and hold.until_us > closed_us + READ_HOLD_US:
            hits = [hit for hit in record.landings if 0 <= hit.t_us - hold.until_us < PATIENCE_US]
            if len({hit.seat for hit in hits}) >= min(2, len(state.answering)):
                return hits[-1].t_us
            may_be_unfelt = state.setup.style == "pile" and are_resting and (hits or not has_centre)
            if may_be_unfelt and (left_us := lunge_us(record, state, hold.until_us)):
                return max(left_us, hold.until_us, *(hit.t_us for hit in hits))
    return None


def pile_is_still_us(open_us: int, last_left_us: int) -> int:
    """When nothing is felt, this is late enough for the slowest player's real hand."""
    return max(open_us + PATIENCE_US, last_left_us + HOVER_US)


def untimed_hands(record: PadRecord, state: DeclicState, word_us: int, t_us: int) -> list[Hit]:
    """Every hand that may be in the pile unfelt, the likelier first. The last word was then."""
    landed_us = {hit.seat: hit.t_us for hit in reversed(record.landings) if hit.t_us >= word_us}
    # If nothing was felt, the centre says no more than none at all.
    bottom_us = next((h.t_us for h in record.landings if h.t_us >= word_us - PATIENCE_US), None)

    def may_have_landed(away: Span) -> bool:
        if away.from_us > landed_us.get(away.hand // 2, t_us):
            return False
        if bottom_us is None:
            is_recent = away.from_us > record.since_us or away.until_us > word_us
            return is_recent and away.length_us >= _ROUND_TRIP_US
        shortest_us = HOVER_US if away.hand // 2 in landed_us else _SLAP_AND_BACK_US
        return away.until_us > word_us and away.length_us >= shortest_us

    def odds(away: Span) -> Odds:
        if bottom_us is None:
            fits = away.from_us >= word_us - REACTION_US
        else:  # a centre seldom misses the bottom hand
            fits = away.from_us >= max(word_us - EARLY_US, bottom_us - _ORDINARY_FLIGHT_US)
        return "likely" if fits and away.length_us >= HOVER_US else "unlikely"

    def in_the_race_us(away: Span) -> int:
        return min(away.until_us, t_us) - max(away.from_us, word_us)

    hits = []
    for seat in state.answering:
        hands = (filter(may_have_landed, record.absences(2 * seat + side)) for side in (0, 1))
        sent = [away for one in hands if (away := max(one, key=in_the_race_us, default=None))]
        sent = [away for away in sent if away.until_us > word_us] or sent
        hits += [_untimed(away, t_us, odds(away)) for away in sent]
    return sorted(hits, key=lambda hit: (hit.in_pile != "likely", hit.left_us))


def _announced(record: PadRecord, state: DeclicState) -> Race | None:
    """One palm, laid down after the last race had ended."""
    touches = [t for t in record.touches(state.reader) if t.from_us >= record.ready_us]
    palm = next((touch for touch in touches if not touch.is_over), None)
    if palm is None or any(
        other.hand != palm.hand
        and other.until_us > palm.from_us > other.from_us - READ_HOLD_US
        and palm.from_us - other.from_us < LONGEST_READ_US
        for other in record.touches(state.reader)
    ):
        return None
    held_us = palm.from_us + READ_HOLD_US
    hits = [hit for hit in record.landings if hit.t_us >= palm.from_us]
    if hits and not is_whole(record, hits[0].t_us):
        return _void(held_us)
    read = events.Read(min(hits[0].t_us, held_us) if hits else held_us)
    return Race(Wait(held_us), [read, *hits])


def _felt_race(record: PadRecord, state: DeclicState, vouched_us: int | None) -> Race | None:
    """Two players' hands make one. So does one, with two of: a hold, everyone's lunge, a truth."""
    if not record.landings:
        return None
    from_us = vouched_us - GIVE_UP_US if vouched_us else record.landings[-1].t_us - PATIENCE_US
    landings = [hit for hit in record.landings if hit.t_us >= max(from_us, record.ready_us)]
    holds, is_pile = _holds(record, state), state.setup.style == "pile"
    for at, first in enumerate(landings):
        hits = [hit for hit in landings[at:] if hit.t_us < first.t_us + PATIENCE_US]
        landed_us = sorted({hit.seat: hit.t_us for hit in reversed(hits)}.values())
        open_us, answers = _last_word(holds, hits)
        has_lunged = is_pile and lunge_us(record, state, open_us or first.t_us)
        signs = sum(map(bool, (answers, has_lunged, vouched_us)))
        if len(landed_us) >= min(2, len(state.answering)) or signs >= 2:
            break
    else:
        return None

    palms = sum(not hold.is_over for hold in holds)
    is_everyone = len(landed_us) == len(state.answering)
    if is_everyone or (len(landed_us) > 1 and not palms):
        known_us = max([landed_us[-1], *(hold.until_us for hold in holds if hold.is_over)])
    else:  # the last word may be still to come
        known_us = first.t_us + PATIENCE_US - 2  # just before the untimed hands and the closing
    is_held = palms == 1 and not answers and not is_everyone
    may_be_early = is_pile and (is_held or open_us is not None)
    may_be_a_stray = len(landed_us) > 1 and landed_us[1] - first.t_us > REACTION_US
    if (may_be_a_stray and not may_be_early) or not is_whole(record, first.t_us, holds):
        return _void(known_us)
    lines: list[Event] = [*hits]
    if is_held:
        lines.insert(0, events.Read(first.t_us))
    elif open_us is not None and (answers or not palms):
        lines[:0] = [events.Read(min(open_us, first.t_us)), events.Open(open_us)]
    return Race(Wait(known_us), sorted(lines, key=lambda line: line.t_us))


def _unfelt_race(record: PadRecord, state: DeclicState, vouched_us: int | None) -> Race | None:
    """If nothing is felt, the reader starts it: by a lift that everyone follows, or by a truth."""
    from_us = (vouched_us or 0) - GIVE_UP_US
    sent = _absences(record, state, from_us, _SLAP_AND_BACK_US if vouched_us else HOVER_US)
    hits = [_untimed(away, vouched_us or away.from_us, "likely") for away in sent]
    holds = _holds(record, state)
    open_us, answers = _last_word(holds, hits)
    lines: Sequence[Event]
    if open_us is not None and answers:
        last_left_us = vouched_us or lunge_us(record, state, open_us)
        if last_left_us is None:
            return None
        due = events.Close(pile_is_still_us(open_us, last_left_us))
        lines = [events.Read(open_us), events.Open(open_us)]
    elif vouched_us and len({hit.seat for hit in hits}) >= min(2, len(state.answering)):
        due, lines = events.Close(vouched_us), hits[-1:]
    else:
        return None
    return Race(due, lines) if is_whole(record, _moved_us(hits[0]), holds) else _void(due.t_us)


def _last_word(holds: Sequence[Span], hits: Sequence[Hit]) -> tuple[int | None, int]:
    """The end of a hold that most hands follow, or else the latest, and how many follow it."""

    def answers(lift_us: int) -> int:
        return sum(-EARLY_US <= _moved_us(hit) - lift_us <= REACTION_US for hit in hits)

    set_off_us = [
        _moved_us(hit) if hit.untimed else max(_moved_us(hit), hit.t_us - _SLOWEST_FLIGHT_US)
        for hit in hits
    ]
    lifts_us = [
        hold.until_us
        for hold in holds
        if hold.is_over and any(hold.until_us >= t_us - REACTION_US for t_us in set_off_us)
    ]
    open_us = max(lifts_us, key=lambda t_us: (answers(t_us), t_us), default=None)
    return open_us, 0 if open_us is None else answers(open_us)


def _holds(record: PadRecord, state: DeclicState) -> list[Span]:
    """The reader's touches that are long enough for a sentence, or may yet be."""
    return [
        touch
        for touch in record.touches(state.reader)
        if touch.until_us - max(touch.from_us, record.since_us) >= READ_HOLD_US
    ]


def _hands(state: DeclicState) -> list[int]:
    return [2 * seat + side for seat in state.answering for side in (0, 1)]


def _absences(record: PadRecord, state: DeclicState, from_us: int, for_us: int) -> list[Span]:
    """Of the answering hands, those that began since then and were that long, in order."""
    from_us = max(from_us, record.ready_us)
    absences = (away for hand in _hands(state) for away in record.absences(hand))
    long_enough = (a for a in absences if a.from_us >= from_us and a.length_us >= for_us)
    return sorted(long_enough, key=lambda away: away.from_us)


def _untimed(away: Span, t_us: int, odds: Odds) -> Hit:
    seat, is_right = divmod(away.hand, 2)
    return Hit(
        t_us, seat, "right" if is_right else "left", FLIGHT_UNCERTAINTY_US, away.from_us, True, odds
    )


def _moved_us(hit: Hit) -> int:
    return hit.t_us if hit.left_us is None else hit.left_us


def _void(t_us: int) -> Race:
    """The sentence may have been heard, so it is begun in order to be voided."""
    return Race(events.Void(t_us, hand_may_be_lost=True), [events.Read(t_us)])
