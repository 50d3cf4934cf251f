"""What hands that left their pads, and were not felt to land, may have done in a pile."""

from slaptarget.games.declic.pad_record import PadRecord, Span
from slaptarget.games.declic.reading import EARLY_US, FLIGHT_UNCERTAINTY_US, PATIENCE_US
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Hit, Odds

REACTION_US = 1_500_000  # from the last word to the slowest hand, and so from first hand to last
HOVER_US = 1_000_000  # a hand that is back on its pad sooner was a feint, unless it was felt
SLAP_AND_BACK_US = 550_000  # no hand lies on the pile and is back sooner
_ROUND_TRIP_US = 250_000  # nor does any touch it and come back
_ORDINARY_FLIGHT_US = 400_000  # at most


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
        shortest_us = HOVER_US if away.hand // 2 in landed_us else SLAP_AND_BACK_US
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
        hits += [untimed(away, t_us, odds(away)) for away in sent]
    return sorted(hits, key=lambda hit: (hit.in_pile != "likely", hit.left_us))


def lunge_us(record: PadRecord, state: DeclicState, open_us: int) -> int | None:
    """When the last hand left, if every player has sent one."""
    sent = long_absences(record, state, open_us - REACTION_US, HOVER_US)
    is_everyone = {away.hand // 2 for away in sent} == set(state.answering)
    return sent[-1].from_us if is_everyone and not sat_back_us(record, state, open_us) else None


def sat_back_us(record: PadRecord, state: DeclicState, open_us: int) -> int | None:
    """When the last hand left, if both of every player's have."""
    sent = long_absences(record, state, open_us - REACTION_US, HOVER_US)
    return sent[-1].from_us if {away.hand for away in sent} == set(_hands(state)) else None


def pile_is_still_us(open_us: int, last_left_us: int) -> int:
    """When nothing is felt, this is late enough for the slowest player's real hand."""
    return max(open_us + PATIENCE_US, last_left_us + HOVER_US)


def long_absences(record: PadRecord, state: DeclicState, from_us: int, for_us: int) -> list[Span]:
    """Of the answering hands, those that began since then and were that long, in order."""
    from_us = max(from_us, record.ready_us)
    absences = (away for hand in _hands(state) for away in record.absences(hand))
    long_enough = (a for a in absences if a.from_us >= from_us and a.length_us >= for_us)
    return sorted(long_enough, key=lambda away: away.from_us)


def untimed(away: Span, t_us: int, odds: Odds) -> Hit:
    seat, is_right = divmod(away.hand, 2)
    return Hit(
        t_us, seat, "right" if is_right else "left", FLIGHT_UNCERTAINTY_US, away.from_us, True, odds
    )


def _hands(state: DeclicState) -> list[int]:
    return [2 * seat + side for seat in state.answering for side in (0, 1)]
