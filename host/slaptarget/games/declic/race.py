"""From what the pads did, which hands raced and when the last word was. All of it is pure.

A reader who lays one palm down to read has announced the reading, and it is followed live. Any
other is recognised afterwards, from its hands. Either way a race is taken whole, or it is void.
"""

from collections.abc import Sequence
from typing import NamedTuple

from slaptarget.games.declic import events, unfelt
from slaptarget.games.declic.pad_record import PadRecord, Span
from slaptarget.games.declic.reading import EARLY_US, PATIENCE_US
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.declic.unfelt import HOVER_US, REACTION_US, SLAP_AND_BACK_US
from slaptarget.games.events import Event, Hit, Wait

READ_HOLD_US = 600_000
LONGEST_READ_US = 30_000_000  # a longer hold is a spill, not a sentence
GIVE_UP_US = 8_000_000  # on a sentence that nobody answers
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


def next_race_us(
    record: PadRecord, state: DeclicState, has_centre: bool, closed_us: int
) -> int | None:
    """When the hands went again, if the reader has read on without settling the last sentence."""
    are_resting = all(record.down(2 * s) or record.down(2 * s + 1) for s in state.answering)
    for hold in _holds(record, state):
        if hold.is_over and hold.until_us > closed_us + READ_HOLD_US:
            hits = [hit for hit in record.landings if 0 <= hit.t_us - hold.until_us < PATIENCE_US]
            if _are_rivals(hits, state):
                return hits[-1].t_us
            may_be_unfelt = state.setup.style == "pile" and are_resting and (hits or not has_centre)
            if may_be_unfelt and (left_us := unfelt.lunge_us(record, state, hold.until_us)):
                return max(left_us, hold.until_us, *(hit.t_us for hit in hits))
    return None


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
    if not (hits := _racing_hands(record, state, vouched_us)):
        return None
    holds, first_us, landed_us = _holds(record, state), hits[0].t_us, _each_players_first_us(hits)
    open_us, answers = _last_word(holds, hits)
    palms = sum(not hold.is_over for hold in holds)
    is_everyone = len(landed_us) == len(state.answering)
    if is_everyone or (len(landed_us) > 1 and not palms):
        known_us = max([landed_us[-1], *(hold.until_us for hold in holds if hold.is_over)])
    else:  # the last word may be still to come
        known_us = first_us + PATIENCE_US - 2  # just before the untimed hands and the closing
    is_held = palms == 1 and not answers and not is_everyone
    may_be_early = state.setup.style == "pile" and (is_held or open_us is not None)
    may_be_a_stray = len(landed_us) > 1 and landed_us[1] - first_us > REACTION_US
    if (may_be_a_stray and not may_be_early) or not is_whole(record, first_us, holds):
        return _void(known_us)
    lines: list[Event] = [*hits]
    if is_held:
        lines.insert(0, events.Read(first_us))
    elif open_us is not None and (answers or not palms):
        lines[:0] = [events.Read(min(open_us, first_us)), events.Open(open_us)]
    return Race(Wait(known_us), sorted(lines, key=lambda line: line.t_us))


def _racing_hands(record: PadRecord, state: DeclicState, vouched_us: int | None) -> list[Hit]:
    """Two players' hands are a race. So is one, with two of: a hold, everyone's lunge, a truth."""
    if not record.landings:
        return []
    from_us = vouched_us - GIVE_UP_US if vouched_us else record.landings[-1].t_us - PATIENCE_US
    landings = [hit for hit in record.landings if hit.t_us >= max(from_us, record.ready_us)]
    holds = _holds(record, state)
    for at, first in enumerate(landings):
        hits = [hit for hit in landings[at:] if hit.t_us < first.t_us + PATIENCE_US]
        open_us, answers = _last_word(holds, hits)
        lunged = state.setup.style == "pile" and unfelt.lunge_us(
            record, state, open_us or first.t_us
        )
        if _are_rivals(hits, state) or sum(map(bool, (answers, lunged, vouched_us))) >= 2:
            return hits
    return []


def _are_rivals(hits: Sequence[Hit], state: DeclicState) -> bool:
    return len({hit.seat for hit in hits}) >= min(2, len(state.answering))


def _each_players_first_us(hits: Sequence[Hit]) -> list[int]:
    return sorted({hit.seat: hit.t_us for hit in reversed(hits)}.values())


def _unfelt_race(record: PadRecord, state: DeclicState, vouched_us: int | None) -> Race | None:
    """If nothing is felt, the reader starts it: by a lift that everyone follows, or by a truth."""
    from_us = (vouched_us or 0) - GIVE_UP_US
    sent = unfelt.long_absences(
        record, state, from_us, SLAP_AND_BACK_US if vouched_us else HOVER_US
    )
    hits = [unfelt.untimed(away, vouched_us or away.from_us, "likely") for away in sent]
    holds = _holds(record, state)
    open_us, answers = _last_word(holds, hits)
    lines: Sequence[Event]
    if open_us is not None and answers:
        last_left_us = vouched_us or unfelt.lunge_us(record, state, open_us)
        if last_left_us is None:
            return None
        due = events.Close(unfelt.pile_is_still_us(open_us, last_left_us))
        lines = [events.Read(open_us), events.Open(open_us)]
    elif vouched_us and _are_rivals(hits, state):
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


def _moved_us(hit: Hit) -> int:
    return hit.t_us if hit.left_us is None else hit.left_us


def _void(t_us: int) -> Race:
    """The sentence may have been heard, so it is begun in order to be voided."""
    return Race(events.Void(t_us, hand_may_be_lost=True), [events.Read(t_us)])
