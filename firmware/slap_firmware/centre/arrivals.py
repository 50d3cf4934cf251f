"""Decides which steps are hands arriving. One that is in doubt is not reported.

No fixed level would do: each new hand dims those below it, and lifts the players who are still in
the air. A hand has arrived when its seat steps from where it was to the level of the pile.
"""

from array import array

from slap_firmware.centre.couplings import Couplings
from slap_firmware.centre.gains import Gains
from slap_firmware.centre.steps import Steps
from slap_firmware.detector.events import Events
from slap_firmware.detector.history import History
from slap_protocol.portable import const, micropython, ptr16, ptr32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_ARRIVAL = const(2)  # its kind in the detector's queue
_SEATS = const(8)
_ALL_SEATS = const(0xFF)
_TICKS_MASK = const(0x3FFFFFFF)

_LEAST_FIRST_SHARE = const(80)  # three hands at once on a thick film; a feint gives less
_MOST_LIFTED_SHARE = const(320)  # more than one hand lifts a player in the air, even on battery
_ABOVE_ALL = const(0x1000000)
_GONE_LEVEL = const(4)  # in 1/4 count: a seat this faint has no hand on the pile
_FLIGHT_US = const(600_000)  # twice a slow hand's
_HOLD_US = const(24_000)  # as long as the queue's delay allows

# A step beside the others'.
_LIFTED = const(0)
_DOUBTFUL = const(1)  # every seat stepped alike, so nothing shows what a mere lift is
_CLEAR = const(2)

# The rules' proportions, in percent.
_ALIKE = const(66)  # of the highest jump: bodies in the air are lifted within this of each other
_AS_STRONG = const(80)  # of the strongest step: more than any lift
_GAP_CLOSED = const(40)  # dry skin passes this much on, and a feint does not
_FELL_TO = const(66)  # of its share: a hand that is only dimmed keeps more
_LOSS_TO_GAIN = const(50)  # a hand that leaves loses at least this much of what it uncovers
_LEAST_GROWTH = const(14)  # a sixth or seventh hand gives back no more when it leaves
_SECOND_GROWTH = const(20)  # a hand that has really landed only dims
_MOST_TOGETHER = const(2)  # hands that may well land in one scan
_APPROACH_WEIGHT = const(3)  # as a strength weighs a sharp step


class Centre:
    """Queues arrivals among the pads' events. An arrival's pad is the one that the hand left.

    After a `follow` that returns True, call `decide` until it returns False.
    """

    def __init__(self, history: History, baselines: "array[int]", events: Events) -> None:
        self.hands = 0  # not 0 while any is down, and then every glance must be followed
        # Sets of seats.
        self.flying = 0  # two-handed until lately, and not landed
        self._landed = 0  # and still on the pile
        self._held_back = 0  # landed so lately that a second step would replace the first
        self._doubtful = 0  # held back, and they stepped as much as another with none to compare
        self._stepped = self._due = 0
        self.decide = self._decisions().__next__
        self._slot = 0
        self._moved_us = array("i", [0] * _SEATS)  # when the hand left its pad, or landed
        self._uncertainties_us = array("i", [0] * _SEATS)
        self._times_us = history.times_us
        self._events = events
        self._couplings = Couplings(history, baselines)
        self._gains = Gains()
        self._steps = Steps(history, self._couplings, self._gains.by_pad)

    @micropython.viper
    def follow(self, slot: int) -> bool:
        """Takes the scans up to one glance."""
        couplings, earlier_hands = self._couplings, int(self.hands)
        hands = int(couplings.find_resting_hands(slot))
        if earlier_hands:
            couplings.add_scans(self._slot, slot)
        self.hands, self._slot = hands, slot
        due = int(self._follow_hands(hands & _ALL_SEATS, earlier_hands >> _SEATS, slot))
        waiting = hands & (_ALL_SEATS ^ int(self._landed) ^ int(self._held_back))
        self._stepped = stepped = int(self._steps.find_next(waiting if earlier_hands else 0, slot))
        return stepped | due != 0

    def coupling(self, pad: int) -> int:
        """In counts, smoothed over 0.1 s. It is read on one resting pad a seat, and 0 elsewhere."""
        couplings = self._couplings
        return couplings.smoothed[pad >> 1] >> 2 if couplings.resting_pads[pad >> 1] == pad else 0

    @micropython.viper
    def _follow_hands(self, one_handed: int, were_two_handed: int, slot: int) -> int:
        """Returns the seats that have been held back for long enough."""
        had_landed, held_back = int(self._landed), int(self._held_back)
        landed, due = had_landed & (one_handed | held_back), 0
        flying = (int(self.flying) | were_two_handed) & one_handed & (_ALL_SEATS ^ landed)
        if landed | flying:
            smoothed, moved_us = ptr16(self._couplings.smoothed), ptr32(self._moved_us)
            now_us = ptr32(self._times_us)[slot]
            for seat in range(_SEATS):
                bit, since_us = 1 << seat, (now_us - moved_us[seat]) & _TICKS_MASK
                if held_back & bit:
                    # With no hand down, this glance may be the last.
                    due |= bit if since_us > _HOLD_US or not one_handed else 0
                elif landed & bit and smoothed[seat] < _GONE_LEVEL:
                    landed ^= bit
                elif were_two_handed & bit:
                    moved_us[seat] = now_us
                elif flying & bit and since_us > _FLIGHT_US:
                    flying ^= bit
        if had_landed and not landed:
            self._gains.learn()
        self._landed, self.flying, self._due = landed, flying, due
        return due

    def _decisions(self) -> "Iterator[bool]":
        steps, pads = self._steps, self._couplings.resting_pads
        while True:
            while self._stepped:
                stepped = self._stepped & steps.measure()
                if self._lifted_by_an_unseen_hand(stepped):
                    stepped = 0
                yield True
                if arrived := self._arrivals(stepped):
                    for seat in range(_SEATS):
                        if arrived >> seat & 1:
                            yield True
                            self._moved_us[seat] = steps.time_us(seat)
                            self._uncertainties_us[seat] = steps.uncertainty_us
                    self._gains.note_pile(self._landed, pads, steps.afters)
                yield True
                waiting = self.hands & (_ALL_SEATS ^ self._landed ^ self._held_back)
                self._stepped = steps.find_next(waiting, self._slot)
            while self._due:
                self._report_one()
                yield True
            yield False

    @micropython.viper
    def _report_one(self) -> int:
        """Of two doubtful seats, either may only have been lifted. Both go back to waiting."""
        due, doubtful, seat = int(self._due), int(self._doubtful), 0
        while not (due >> seat) & 1:
            seat += 1
        done = 1 << seat
        if doubtful & done and doubtful != done:
            done = doubtful
            self._landed = int(self._landed) ^ done
        else:
            left_pad = ptr16(self._couplings.resting_pads)[seat] ^ 1
            self._events.add(_ARRIVAL, left_pad, self._moved_us[seat], self._uncertainties_us[seat])
        others = _ALL_SEATS ^ done
        self._due, self._doubtful = due & others, doubtful & others
        self._held_back = int(self._held_back) & others
        return 0

    @micropython.viper
    def _arrivals(self, stepped: int) -> int:
        """Holds back those of the seats that have landed, and returns them."""
        arrived, doubtful = 0, int(self._doubtful)
        for seat in range(_SEATS):
            if not stepped & (1 << seat):
                continue
            standing = int(self._standing(seat))
            if standing != _LIFTED and self._reached_the_pile(seat) and not self._uncovered(seat):
                arrived |= 1 << seat
                doubtful = (
                    doubtful | 1 << seat
                    if standing == _DOUBTFUL
                    else doubtful & (_ALL_SEATS ^ 1 << seat)
                )
        self._landed, self._doubtful = int(self._landed) | arrived, doubtful
        self._held_back = int(self._held_back) | arrived
        self._due = int(self._due) & (_ALL_SEATS ^ arrived)
        return arrived

    @micropython.viper
    def _lifted_by_an_unseen_hand(self, stepped: int) -> bool:
        """Every waiting seat stepped alike, for a player who has no hand resting."""
        afters = ptr32(self._steps.afters)
        jumps = ptr32(self._steps.jumps)
        waiting = int(self._steps.readable) & (_ALL_SEATS ^ int(self._landed) | stepped)
        count = 0
        least = _ABOVE_ALL
        most = 0
        for seat in range(_SEATS):
            if waiting & (1 << seat):
                if afters[seat] > _MOST_LIFTED_SHARE:
                    return False
                count += 1
                if jumps[seat] < least:
                    least = jumps[seat]
                if jumps[seat] > most:
                    most = jumps[seat]
        return count > _MOST_TOGETHER and 100 * least > _ALIKE * most

    @micropython.viper
    def _standing(self, seat: int) -> int:
        """Lifted, if its step is well short of the strongest and nearer to those in the air."""
        steps = self._steps
        strengths, befores = ptr32(steps.strengths), ptr32(steps.befores)
        readable = int(steps.readable)
        landed = int(self._landed) & readable & (_ALL_SEATS ^ 1 << seat)
        # Until there is a pile, what a seat had is its hand's approach, and so part of its step.
        approach = _APPROACH_WEIGHT
        for other in range(_SEATS):
            if landed & (1 << other) and befores[other] >= befores[seat]:
                approach = 0
        own = strengths[seat] + approach * befores[seat]
        most = least = own
        weaker = weaker_total = 0
        for other in range(_SEATS):
            if readable & (1 << other):
                strength = strengths[other] + approach * befores[other]
                least = strength if strength < least else least
                if strength > most:
                    most = strength
                elif strength < own and not landed & (1 << other):
                    weaker += 1
                    weaker_total += strength
        air = weaker_total // weaker if weaker else own
        if 100 * own < _AS_STRONG * most and own - air < most - own:
            return _LIFTED
        return _DOUBTFUL if 100 * least > _ALIKE * most else _CLEAR

    @micropython.viper
    def _reached_the_pile(self, seat: int) -> bool:
        """It closed a good part of its gap to the top hand, or is too bright to be off the foil."""
        afters = ptr32(self._steps.afters)
        before = ptr32(self._steps.befores)[seat]
        landed = int(self._landed) & int(self._steps.readable) & (_ALL_SEATS ^ 1 << seat)
        if not landed:
            return afters[seat] >= _LEAST_FIRST_SHARE
        top = _ABOVE_ALL
        for other in range(_SEATS):
            if landed & (1 << other) and afters[other] < top:
                top = afters[other]
        return 100 * (afters[seat] - before) >= _GAP_CLOSED * (top - before)

    @micropython.viper
    def _uncovered(self, seat: int) -> bool:
        """It was on the pile already, untimed, and brightened because a hand above it left."""
        befores = ptr32(self._steps.befores)
        afters = ptr32(self._steps.afters)
        readable = int(self._steps.readable)
        gain = afters[seat] - befores[seat]
        for other in range(_SEATS):
            if not readable & (1 << other) or afters[other] >= befores[seat]:
                continue
            lost_enough = 100 * (befores[other] - afters[other]) > _LOSS_TO_GAIN * gain
            if lost_enough and 100 * afters[other] < _FELL_TO * befores[other]:
                return True
        growth = _SECOND_GROWTH if (int(self._held_back) >> seat) & 1 else _LEAST_GROWTH
        return 100 * gain < growth * afters[seat]  # the hand that left may be unseen
