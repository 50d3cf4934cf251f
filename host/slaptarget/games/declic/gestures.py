"""Déclic!? by pads alone: the reader holds to read, lifts on the last word, and taps the truth.

Every hand goes into a `PadRecord`, and nothing is dropped from it until a verdict. `race` says
what the answering hands add up to. This module follows the reader, and keeps the time.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slaptarget.games.declic import events, race, unfelt
from slaptarget.games.declic.pad_record import FOREVER_US, PadRecord, Span
from slaptarget.games.declic.questions import open_question
from slaptarget.games.declic.race import GIVE_UP_US, LONGEST_READ_US, READ_HOLD_US
from slaptarget.games.declic.reading import PATIENCE_US, Reading, first_hand_stands, may_go_on
from slaptarget.games.declic.rules import deadline_us, draw_lots
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.declic.unfelt import HOVER_US, REACTION_US
from slaptarget.games.events import Event, Hit, Wait
from slaptarget.games.gestures import LOTS_US, Gestures

CLEAR_US = 1_000_000  # after a verdict, late hands are still landing
LONG_PRESS_US = 1_000_000  # anything shorter is a tap
DOUBLE_TAP_US = 250_000
DRUM_US = 600_000  # taps closer than this are idle fingers
NOTICE_US = 400_000  # nobody answers a question sooner
NARRATE_US = 6_000_000  # time to hear the verdict before the host reads on
_FIRST_LANDING_US = 2_000_000  # until then, a palm that is back does not begin the sentence again
_HANDS_OFF_US = 5_000_000  # how long the screen asks for the pads to be cleared


class _Tap(NamedTuple):
    t_us: int
    yes: bool


class DeclicGestures(Gestures[DeclicState]):
    def __init__(self, state: DeclicState) -> None:
        self.state = state
        self._seats = {state.setup.target_seat(seat): seat for seat in range(len(state.piles))}
        self._is_pile = state.setup.style == "pile"
        self._record = PadRecord()
        self._is_watching = False
        self._now_us = self._changed_us = self._began_us = self._closed_us = 0
        self._tap: _Tap | None = None  # which counts at its time, unless more follow

    @property
    def waiting_for_clear_pads(self) -> bool:
        if self._is_pile or self.state.reading or self._now_us > self._changed_us + _HANDS_OFF_US:
            return False
        return any(map(self._down, self.state.answering))

    @property
    def hands_up(self) -> tuple[int, ...]:
        """During a reading, both pads of the seat: one alone would give the answer away."""
        state = self.state
        if not self._is_pile or state.finished or (state.reading and not state.reading.held):
            return ()
        return tuple(
            2 * state.setup.target_seat(seat) + side
            for seat in state.answering
            for side in (0, 1)
            if not self._record.down(2 * seat + side)
            or (state.reading and len(self._down(seat)) < 2)
        )

    def may_stay_down(self, pad: int) -> bool:
        """People leave their hands down while they talk, but not into the next sentence."""
        hand, state = self._hand(pad), self.state
        touch = None if hand is None or self._is_pile else self._record.down(hand)
        if touch is None or (state.reading and touch.hand // 2 == state.reader):
            return True
        is_from_a_race = bool(state.reading) or touch.from_us <= self._record.since_us
        return touch.from_us >= self._began_us and (
            is_from_a_race or touch.hand // 2 == state.reader
        )

    def observe(self, state: DeclicState, t_us: int) -> None:
        before, self.state = self.state, state
        if state is before:
            return
        self._changed_us, self._tap = t_us, None
        if not (before.reading and before.reading.closed):
            self._closed_us = t_us
        if state.reading is None:
            was_judged = state.last is not before.last and state.before_last is not None
            self._begin_again(t_us, doubt_us=0 if was_judged else REACTION_US)
            if state.sentence and before.reading and not was_judged and self._began_us < t_us:
                self._record.blind_us = t_us  # the reader may go on with the one that was swapped
        elif before.reading is None or (state.reading.held and not before.reading.held):
            self._began_us = t_us

    def restart(self, pads_down: Iterable[int], t_us: int) -> None:
        if self._record.blind_us != t_us:
            self._begin_again(t_us, doubt_us=REACTION_US)
        hands = (self._hand(pad) for pad in pads_down)
        self._record.find_down((hand for hand in hands if hand is not None), t_us)
        self._is_watching, self._changed_us, self._tap = True, t_us, None

    def lose_sight(self, t_us: int) -> None:
        if self._is_watching:
            self._record.blind_us, self._record.doubt_until_us = t_us, t_us + PATIENCE_US

    def advance(self, t_us: int) -> None:
        self._now_us = t_us
        if self._tap and self._tap.t_us <= t_us:
            self._tap = None

    def press(self, pad: int, t_us: int, uncertainty_us: int) -> list[Event]:
        if (hand := self._hand(pad)) is None:
            return []
        self._record.press(hand, t_us)
        if hand // 2 == self.state.reader:
            self._tap = None
        return [] if self._is_pile else self._land(hand, t_us, uncertainty_us, None)

    def arrive(self, pad: int, t_us: int, uncertainty_us: int) -> list[Event]:
        if (hand := self._hand(pad)) is None or not self._is_pile:
            return []
        return self._land(hand, t_us, uncertainty_us, self._record.left_us(hand))

    def lift(self, pad: int, t_us: int) -> list[Event]:
        hand, reading = self._hand(pad), self.state.reading
        touch = None if hand is None else self._record.lift(hand, t_us)
        if touch is None or not self._speaks_for_the_table(seat := touch.hand // 2):
            if touch and self._is_pile and not reading:
                self._tap = None  # a race that comes after a tap is not what the tap was for
            return []
        if reading and reading.held:
            is_the_hold = touch.from_us <= self._began_us or not self._down(seat)
            return [events.Open(t_us)] if is_the_hold and not reading.by_host else []
        if self.state.setup.phones:  # they have buttons of their own for the truth
            return []
        tap = _Tap(t_us, yes=bool(touch.hand % 2))
        if reading and (reading.closed or self._pile_is_complete(reading, t_us)):
            # A tap that was on its way as slapping closed is no answer to a question put then.
            asked_us = max(self._changed_us, self._closed_us + NOTICE_US)
            was_asked = not open_question(self.state) or touch.from_us >= asked_us
            answer = self._answer(tap) if was_asked and self._is_tap(touch, DOUBLE_TAP_US) else None
            return [answer] if answer else []
        may_end_it = may_go_on(reading, t_us) if reading else touch.length_us < READ_HOLD_US
        if may_end_it and self._is_tap(touch, DRUM_US):
            self._tap = tap._replace(t_us=t_us + DRUM_US)
        return []

    def precede(self, event: Event) -> Sequence[Event]:
        reading, t_us = self.state.reading, event.t_us
        is_ruling = isinstance(event, events.Truth | events.AskEach | events.Close)
        if reading is None:
            found = self._recognise()
            if found and found.due == event:
                return found.lines
            found = self._recognise(vouched_us=t_us) if is_ruling else None
            if found and isinstance(found.due, events.Void):
                return [events.Read(t_us), events.Void(t_us, hand_may_be_lost=True)]
            return found.lines if found else []
        # A truth can come long after a race that it has just made known.
        last_us = min(t_us + 1, deadline_us(self.state) or FOREVER_US) - 1
        is_closing = isinstance(event, Wait) and t_us + 1 == deadline_us(self.state)
        return self._untimed(reading, last_us) if is_ruling or is_closing else []

    def next_event(self, has_controller: bool) -> Event | None:
        state, reading = self.state, self.state.reading
        if state.finished:
            return None
        if reading is None and state.host_reads:
            t_us = max(self._changed_us + NARRATE_US, self.not_before_us)
            return events.Read(t_us, by_host=True)
        due = [self._answer(self._tap) if self._tap else None]
        if reading is None:
            due.append(found.due if (found := self._recognise()) else None)
        else:
            due.append(self._readers_hold(reading) or self._closing(reading))
        if reading and reading.closed:
            went_us = race.next_race_us(self._record, state, self.has_centre, self._closed_us)
            due.append(events.Void(went_us) if went_us else None)
        if state.awaiting_pick and not (has_controller or open_question(state)):
            due.append(draw_lots(state, self._changed_us + LOTS_US))
        return min(filter(None, due), key=lambda event: event.t_us, default=None)

    def _begin_again(self, t_us: int, doubt_us: int) -> None:
        self._record.begin_again(t_us, t_us + CLEAR_US, t_us + doubt_us)

    def _land(self, hand: int, t_us: int, uncertainty_us: int, left_us: int | None) -> list[Event]:
        reading, (seat, is_right) = self.state.reading, divmod(hand, 2)
        if seat not in self.state.answering:
            return []
        hit = Hit(t_us, seat, "right" if is_right else "left", uncertainty_us, left_us)
        self._record.landings.append(hit)
        if reading is None:
            self._tap = None
            return []
        if reading.takes_hands and not reading.hands and not race.is_whole(self._record, t_us):
            return [events.Void(t_us, hand_may_be_lost=True)]
        return [hit]

    def _answer(self, tap: _Tap) -> Event | None:
        state, reading, sentence = self.state, self.state.reading, self.state.sentence
        if question := open_question(state):
            return events.Reply(tap.t_us, question.seat, tap.yes)
        if state.awaiting_pick or not (reading or self._recognise(vouched_us=tap.t_us)):
            return None
        if self.state.is_marked:
            return self._go_on(tap.t_us)
        if sentence and sentence.answer == "each" and self._has_answers(tap.t_us):
            return events.AskEach(tap.t_us)
        return events.Truth(tap.t_us, answer=tap.yes)

    def _readers_hold(self, reading: Reading) -> Event | None:
        """Two pads void the reading. One reads again, or asks for a truth for each player."""
        state = self.state
        palms = [t for t in self._down(state.reader) if t.from_us >= self._began_us - LONG_PRESS_US]
        if reading.held and not reading.by_host and len(palms) < 2 and self._down(state.reader):
            return events.Void(self._began_us + LONGEST_READ_US)
        pressed_us = max((palm.from_us for palm in palms), default=-1)
        t_us = pressed_us + LONG_PRESS_US
        if len(palms) == 2 and pressed_us >= self._began_us:
            return events.Void(t_us)
        if pressed_us < self._changed_us or state.awaiting_pick or open_question(state):
            return None
        if reading.closed:
            return events.AskEach(t_us) if self._has_answers(t_us) else None
        if reading.hands or reading.by_host or reading.open_us is None or not reading.takes_hands:
            return None
        t_us = max(pressed_us + READ_HOLD_US, reading.open_us + _FIRST_LANDING_US)
        sat_back = unfelt.sat_back_us(self._record, state, reading.open_us)
        is_unanswered = sat_back or not self._likely_seats(reading, t_us)
        return events.Read(t_us, again=True) if is_unanswered else None

    def _closing(self, reading: Reading) -> Event | None:
        """The rules close on hands that were felt. No other hand shortens the wait for one."""
        if reading.held or not reading.takes_hands:
            return None
        if (closing_us := deadline_us(self.state)) is not None:
            return Wait(closing_us - 1) if self._untimed(reading, closing_us - 1) else None
        if reading.open_us is None:
            return None
        if self._is_pile:
            facts = self._record, self.state, reading.open_us
            if left_us := unfelt.lunge_us(*facts):
                return events.Close(unfelt.pile_is_still_us(reading.open_us, left_us))
            if self.has_centre and not reading.hands and (left_us := unfelt.sat_back_us(*facts)):
                return events.Void(unfelt.pile_is_still_us(reading.open_us, left_us))
        if not (self.state.is_marked or reading.by_host):
            return None
        t_us = reading.open_us + GIVE_UP_US
        lifts_us = [hit.left_us or 0 for hit in self._untimed(reading, t_us + GIVE_UP_US)]
        return self._go_on(max([t_us, *(at_us + HOVER_US for at_us in lifts_us)]))

    def _go_on(self, t_us: int) -> Event:
        """With no truth from the table: the card's own will do, and nobody's needs none."""
        reading, sentence, seats = self.state.reading, self.state.sentence, len(self.state.piles)
        if reading is None or reading.hands or self._untimed(reading, t_us):
            return events.Close(t_us)
        if sentence and isinstance(sentence.answer, bool):
            return events.Truth(t_us, answer=sentence.answer)
        return events.Truth(t_us, answers=(None,) * seats)

    def _recognise(self, vouched_us: int | None = None) -> race.Race | None:
        return race.recognise(self._record, self.state, self.has_centre, vouched_us)

    def _untimed(self, reading: Reading, t_us: int) -> list[Hit]:
        """Those that the reading does not have yet."""
        if not (self._is_pile and reading.takes_hands):
            return []
        word_us = reading.open_us
        if word_us is None:
            word_us = min((hand.t_us for hand in reading.hands), default=t_us) - REACTION_US
        hits = unfelt.untimed_hands(self._record, self.state, word_us, t_us)
        return [hit for hit in hits if first_hand_stands(reading, hit, "pile") != reading]

    def _likely_seats(self, reading: Reading, t_us: int) -> set[int]:
        return {hit.seat for hit in self._untimed(reading, t_us) if hit.in_pile == "likely"}

    def _pile_is_complete(self, reading: Reading, t_us: int) -> bool:
        """The reader can see that it is, though some of its hands were not felt."""
        likely = self._likely_seats(reading, t_us)
        seats = likely.union(hand.seat for hand in reading.hands)
        return bool(likely) and seats == set(self.state.answering)

    def _has_answers(self, t_us: int) -> bool:
        reading = self.state.reading
        if reading is None or self._untimed(reading, t_us):
            return True
        return any(hand.needs_truth for hand in reading.hands)

    def _is_tap(self, touch: Span, quiet_us: int) -> bool:
        """A short touch, with no other by the same player just before it or during it."""
        return touch.length_us < LONG_PRESS_US and not any(
            other is not touch
            and other.until_us > touch.from_us - quiet_us
            and other.from_us > touch.from_us - LONG_PRESS_US
            for other in self._record.touches(touch.hand // 2)
        )

    def _speaks_for_the_table(self, seat: int) -> bool:
        """The reader. If that is the host or a robot, anyone may once slapping has closed."""
        state = self.state
        if state.reader is None or state.reader in state.setup.simulated_seats:
            return bool(state.reading and state.reading.closed)
        return seat == state.reader

    def _down(self, seat: int | None) -> list[Span]:
        hands = () if seat is None else (2 * seat, 2 * seat + 1)
        return [touch for hand in hands if (touch := self._record.down(hand))]

    def _hand(self, pad: int) -> int | None:
        seat = self._seats.get(pad // 2)
        return None if seat is None else 2 * seat + pad % 2
