"""One sentence being read, and the hands that answer it."""

from msgspec import Struct
from msgspec.structs import replace

from slaptarget.games.events import Hit, Odds, Side, Style

EARLY_US = 250_000
LAST_HAND_GRACE_US = 50_000  # time for the last player's other hand to land
PATIENCE_US = 3_000_000
BOTH_LEAVE_US = 150_000
ONE_BODY_US = 1000  # players who touch both seem to arrive when the first of them does
FLIGHT_US = 175_000  # from a pad to the pile
FLIGHT_UNCERTAINTY_US = 100_000

Truths = tuple[bool | None, ...]


class Hand(Struct, frozen=True, gc=False):
    seat: int
    side: Side
    t_us: int
    uncertainty_us: int
    both_hands: bool = False
    left_us: int | None = None  # in a pile, when it left its pad
    presumed_us: int | None = None  # if it is untimed, when it was taken as landed
    in_pile: Odds | None = None  # if only the table can tell whether it landed; up to 0.2, it had
    or_else: "tuple[Hand, ...]" = ()  # what else the player may have slapped with
    may_be_later: bool = False  # it may have been given the time of a hand that it was touching

    @property
    def untimed(self) -> bool:
        return self.presumed_us is not None

    @property
    def moved_us(self) -> int:
        return self.t_us if self.left_us is None else self.left_us

    @property
    def variants(self) -> "tuple[Hand, ...]":
        return (replace(self, or_else=()), *self.or_else)

    @property
    def needs_truth(self) -> bool:
        return not self.both_hands or bool(self.in_pile and self.or_else)


class Reading(Struct, frozen=True, gc=False):
    held: bool = False  # between `read` and `open`
    by_host: bool = False
    open_us: int | None = None
    hands: tuple[Hand, ...] = ()  # each player's first, in the order they landed
    closed: bool = False
    sealed: bool = False  # brought back by an undo: the truth is out, so no new hand counts
    truths: Truths | None = None  # those given so far, if they come player by player
    by_hand: bool = False  # the likeliest verdict was not taken, so each hand is asked about

    @property
    def takes_hands(self) -> bool:
        return not (self.closed or self.sealed)

    def hand_of(self, seat: int) -> Hand | None:
        return next((hand for hand in self.hands if hand.seat == seat), None)

    def with_hand(self, hand: Hand) -> "Reading":
        hands = [hand if down.seat == hand.seat else down for down in self.hands]
        if hand not in hands:
            hands.append(hand)
        return replace(self, hands=tuple(sorted(hands, key=lambda down: down.t_us)))


def tied(first: Hand, second: Hand) -> bool:
    """An untimed hand may have hovered, so it never beats a timed one unchallenged."""
    earlier, later = (first, second) if first.t_us <= second.t_us else (second, first)
    if earlier.may_be_later or (earlier.untimed and not later.untimed):
        return True
    return later.t_us - earlier.t_us <= first.uncertainty_us + second.uncertainty_us


def is_early(reading: Reading, hand: Hand) -> bool:
    return reading.open_us is not None and hand.moved_us < reading.open_us - EARLY_US


def unanswered_since_us(reading: Reading) -> int | None:
    """The last word, if no hand is known to have answered in time since."""
    is_unanswered = all(hand.in_pile or is_early(reading, hand) for hand in reading.hands)
    return reading.open_us if is_unanswered else None


def may_go_on(reading: Reading, t_us: int) -> bool:
    since_us = unanswered_since_us(reading)
    return since_us is not None and t_us >= since_us + PATIENCE_US


def first_hand_stands(reading: Reading, hit: Hit, style: Style = "pads") -> Reading:
    """A second hand changes nothing, unless it makes both hands, or says more of the first."""
    hand, first = _hand(hit), reading.hand_of(hit.seat)
    if first is None or (first.in_pile and not hand.in_pile):
        return reading.with_hand(hand)
    if hand.in_pile:
        return reading.with_hand(_with_a_doubt(first, hand))
    if first.both_hands:
        return reading
    if first.side == hand.side:
        has_landed = first.untimed and not hand.untimed
        return reading.with_hand(hand) if has_landed else reading
    if _together(first, hand, style):
        return reading.with_hand(replace(first, both_hands=True))
    if first.untimed and not hand.untimed:
        return reading.with_hand(replace(hand, or_else=first.variants[:1]))
    if hand.untimed and not first.or_else and hand.moved_us <= (first.presumed_us or -1):
        return reading.with_hand(replace(first, or_else=(hand,)))
    return reading


def closing_us(reading: Reading, answering_players: int) -> int | None:
    if reading.held or reading.closed:
        return None
    landed = [hand for hand in reading.hands if not hand.in_pile]
    timely = [hand for hand in landed if not is_early(reading, hand)]
    times_us = [timely[0].t_us + PATIENCE_US] if timely else []
    if len(landed) == answering_players:
        last_us = max(hand.presumed_us or hand.t_us for hand in landed)
        times_us.append(last_us + LAST_HAND_GRACE_US)
    if reading.sealed and (times_us or len(landed) < len(reading.hands)):
        return 0
    return max(min(times_us), reading.open_us or 0) if times_us else None


def _hand(hit: Hit) -> Hand:
    hand = Hand(hit.seat, hit.hand, hit.t_us, hit.uncertainty_us, left_us=hit.left_us)
    if hit.untimed:
        t_us = hand.moved_us + FLIGHT_US
        return replace(hand, t_us=t_us, presumed_us=hit.t_us, in_pile=hit.in_pile)
    return hand


def _with_a_doubt(first: Hand, other: Hand) -> Hand:
    """The player's other hand left too. It never displaces one that was felt."""
    if first.side == other.side or first.both_hands or first.or_else:
        return first
    both, together = replace(first, both_hands=True), _together(first, other, "pile")
    if not first.in_pile:
        return replace(first, or_else=(both,)) if together else first
    return replace(both, or_else=(first, other)) if together else replace(first, or_else=(other,))


def _together(first: Hand, other: Hand, style: Style) -> bool:
    if style == "pile":
        return abs(first.moved_us - other.moved_us) <= BOTH_LEAVE_US
    return tied(first, other)
