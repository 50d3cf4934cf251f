"""One sentence as the hands really play it: drawn at random, or taken from a recording."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from slaptarget.bots.bot import SECOND_US, TAP_US
from slaptarget.games.declic import events
from slaptarget.games.declic.gestures import CLEAR_US
from slaptarget.games.declic.judging import Judgement, judge, likeliest
from slaptarget.games.declic.race import READ_HOLD_US
from slaptarget.games.declic.reading import Reading, first_hand_stands
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Event, Hit
from slaptarget.virtual.orders import Back, Lift, Movement, Press, Rest, Tap, ToCentre

REACTION_US = (400_000, 1_200_000)
_FLIGHT_US = (120_000, 400_000)
_BACK_US = 250_000  # from the pile to the pad
_IS_RIGHT = 0.75


@dataclass
class Race:
    state: DeclicState
    start_us: int
    palms: tuple[int, ...] = ()  # the pads that the reader holds
    hold_us: int = 0
    word_us: int | None = None  # the last one, at which the palms lift
    truth: bool = True
    hits: list[Hit] = field(default_factory=list)
    ready_us: dict[int, int] = field(default_factory=dict)  # when each hand quits the last race
    fidgets: list[Movement] = field(default_factory=list)

    @property
    def is_pile(self) -> bool:
        return self.state.setup.style == "pile"

    def pad(self, hit: Hit) -> int:
        return pads(self.state, [hit.seat])[hit.hand == "right"]

    def get_ready(self, random: Random | None = None) -> None:
        """Everyone takes their hands back: in their own time, or else at once."""
        for pad in pads(self.state, range(len(self.state.piles))):
            self.ready_us[pad] = self.start_us + (random.randrange(800_000) if random else 0)

    def read(self, hold_us: int, word_us: int | None, right_hand: bool = True) -> None:
        self.hold_us, self.word_us = hold_us, word_us
        if self.state.reader is not None:
            self.palms = (pads(self.state, [self.state.reader])[right_hand],)

    def answer(self, seats: Iterable[int], reaction_us: tuple[int, int], random: Random) -> None:
        """In no order, so that a habit may take the first hit for anyone's."""
        mark = self.state.sentence and self.state.sentence.answer
        self.truth = mark if isinstance(mark, bool) else random.random() < 0.5
        for seat in seats:
            is_true = self.truth == (random.random() < _IS_RIGHT)
            left_us = (self.word_us or self.start_us) + random.randrange(*reaction_us)
            hit = Hit(left_us, seat, "right" if is_true else "left", 0)
            if self.is_pile:
                hit = replace(hit, t_us=left_us + random.randrange(*_FLIGHT_US), left_us=left_us)
            self.hits.append(hit)
        random.shuffle(self.hits)

    def postpone(self, by_us: int) -> None:
        self.hold_us += by_us
        self.word_us = self.word_us and self.word_us + by_us
        self.hits = [moved(hit, by_us) for hit in self.hits]

    def movements(self) -> list[Movement]:
        """In the order in which they begin."""
        return sorted(
            [*self._movements(), *self.fidgets],
            key=lambda one: (one.at_us or 0) - (one.flight_us if isinstance(one, ToCentre) else 0),
        )

    def as_seen(self) -> Judgement:
        """The verdict of people who have watched every hand."""
        setup, reading = self.state.setup, Reading(open_us=self.word_us if self.palms else None)
        for hit in sorted(self.hits, key=lambda hit: hit.t_us):
            reading = first_hand_stands(reading, hit, setup.style)
        seen = judge(reading, (self.truth,) * len(setup.players), None, setup.head_starts_ms)
        winner, payer = likeliest(seen, setup.head_starts_ms)
        return replace(seen, winner=winner, payer=None if self.state.tiebreak else payer)

    def _movements(self) -> Iterator[Movement]:
        resting = pads(self.state, self.state.answering if self.is_pile else ())
        for pad, at_us in self.ready_us.items():
            yield Back((pad,), at_us, rest=False)
            if pad in resting:
                yield Rest((pad,), at_us + _BACK_US)
            elif pad not in self.palms or at_us < self.hold_us:
                yield Lift((pad,), at_us)
        if self.palms:
            yield Press(self.palms, self.hold_us)
        if self.palms and self.word_us is not None:
            yield Lift(self.palms, self.word_us)
        for hit in self.hits:
            if self.is_pile:
                flight_us = hit.t_us - (hit.t_us if hit.left_us is None else hit.left_us)
                yield ToCentre(self.pad(hit), hit.t_us, flight_us, feint_mm=10.0 * hit.untimed)
            else:
                yield Tap((self.pad(hit),), hit.t_us, TAP_US)


def recorded_race(
    state: DeclicState, lines: Sequence[Event], shift_us: int, now_us: int, clear_us: int
) -> tuple[Race, int]:
    """With how much later than in the recording it is. The pads have been clear since then."""
    race, first_us = Race(state, now_us), min(map(_began_us, lines))
    opened_us = [line.t_us - line.ago_us for line in lines if isinstance(line, events.Open)]
    is_held = any(isinstance(line, events.Read) for line in lines)
    if state.reading is None:
        race.get_ready()
        shift_us = max(shift_us, max(clear_us + CLEAR_US, now_us) + READ_HOLD_US - first_us)
    if state.reading is None and not state.host_reads:
        # With no `open` no hand is early, and with no `read` either, slapping can close.
        word_us = opened_us[0] if opened_us else None if is_held else first_us
        race.read(
            first_us - READ_HOLD_US + shift_us, None if word_us is None else word_us + shift_us
        )
    shift_us = max(shift_us, now_us - first_us)
    for line in lines:
        if isinstance(line, Hit):
            left_us = (
                line.left_us if line.left_us is None else max(line.left_us, first_us - 500_000)
            )
            race.hits.append(moved(replace(line, left_us=left_us), shift_us))
    return race, shift_us


def pads(state: DeclicState, seats: Iterable[int]) -> tuple[int, ...]:
    return tuple(2 * state.setup.target_seat(seat) + side for seat in seats for side in (0, 1))


def moved(hit: Hit, by_us: int) -> Hit:
    left_us = None if hit.left_us is None else hit.left_us + by_us
    return replace(hit, t_us=hit.t_us + by_us, left_us=left_us)


def _began_us(line: Event) -> int:
    if isinstance(line, Hit) and line.left_us is not None:
        return max(line.left_us, line.t_us - (4 if line.untimed else 1) * SECOND_US)
    return line.t_us
