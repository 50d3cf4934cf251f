"""Players of Déclic!?: a whole fidgeting family, or a few opponents beside a page's keys."""

from slaptarget.bots.bot import SECOND_US, Bot, Order
from slaptarget.bots.declic import habits
from slaptarget.bots.declic.race import REACTION_US, Race, pads
from slaptarget.games.declic.judging import Judgement
from slaptarget.games.declic.questions import Question, open_question
from slaptarget.games.declic.state import DeclicState
from slaptarget.virtual.orders import Back, Lift, Rest, Tap, ToCentre

_OPPONENT_US = (900_000, 2_400_000)  # slow enough for a newcomer to beat
_STAYS_US = 1_500_000  # on the centre: too long to pass for a feint
_KEY_US = 300_000  # for a hand to obey its key


class DeclicPlayers(Bot[DeclicState]):
    def __init__(self, order: Order, seed: int = 0, plays_everyone: bool = False) -> None:
        super().__init__(order, seed, plays_everyone)
        self.race: Race | None = None  # the latest
        self._resting: set[int] = set()
        self._state: DeclicState | None = None
        self._now_us = 0
        self._has_vouched = False  # for a race that the game did not notice by itself

    def follow(self, state: DeclicState, now_us: int) -> None:
        self._state, self._now_us = state, now_us
        if not self._plays_everyone:
            is_pile = state.setup.style == "pile" and not state.finished
            self._rest_on(set(pads(state, state.answering if is_pile else ())))
            self._answer_a_voice(state, set(state.setup.simulated_seats), _OPPONENT_US)
        elif now_us >= self.busy_until_us:
            self._play_on(state, now_us)

    def press_keys(self, pads: tuple[int, ...], down: bool) -> None:
        """A resting hand flies to the centre, or taps its pad once slapping has closed."""
        if plain := tuple(pad for pad in pads if pad not in self._resting):
            super().press_keys(plain, down)
        reading, at_us = self._state and self._state.reading, self._now_us + _KEY_US
        for pad in self._resting.intersection(pads) if down else ():
            if reading and not reading.takes_hands:
                for movement in Lift((pad,)), Tap((pad,), at_us), Rest((pad,), at_us + SECOND_US):
                    self._order(movement)
            else:
                self._order(ToCentre(pad))
                self._order(Back((pad,), at_us + _STAYS_US))

    def leave(self) -> None:
        self._rest_on(set())

    def draw_habit(self, race: Race) -> habits.Habit:
        return self._random.choice(habits.IN_THE_PILE if race.is_pile else habits.ON_THE_PADS)

    def _play_on(self, state: DeclicState, now_us: int) -> None:
        race = self.race
        if self._answer_a_voice(state, set(state.answering), REACTION_US):
            return
        is_unnoticed = race and race.hits and race.state.last is state.last and not state.reading
        if race is None or not (state.reading or (is_unnoticed and not self._has_vouched)):
            self._has_vouched = False
            self._play(self._draw_race(state, now_us))
        elif is_unnoticed or open_question(state) or not state.is_marked:
            self._has_vouched = True
            self._speak_for_the_table(state, race.as_seen(), now_us + SECOND_US)
            self.busy_until_us += SECOND_US

    def _draw_race(self, state: DeclicState, now_us: int) -> Race:
        race, random = Race(state, now_us), self._random
        race.get_ready(random)
        if not state.host_reads:
            hold_us = now_us + random.randrange(1_500_000, 3_000_000)
            race.read(
                hold_us, hold_us + random.randrange(1_500_000, 3_500_000), random.random() < 0.5
            )
            race.answer(state.answering, REACTION_US, random)
            self.draw_habit(race)(race, random)
        return race

    def _answer_a_voice(
        self, state: DeclicState, seats: set[int], reaction_us: tuple[int, int]
    ) -> bool:
        """Of a reader who is not this bot. True if the sentence had just ended."""
        reading, answered = state.reading, self.race and self.race.state.reading
        if not (reading and reading.takes_hands) or (self._plays_everyone and not reading.by_host):
            return False
        if reading.open_us in (None, answered and answered.open_us):
            return False
        race = Race(state, self._now_us)
        race.answer(sorted(seats.intersection(state.answering)), reaction_us, self._random)
        if race.is_pile:
            race.fidgets += [Back((race.pad(hit),), hit.t_us + _STAYS_US) for hit in race.hits]
        self._play(race)
        return True

    def _play(self, race: Race) -> None:
        self.race = race
        for movement in race.movements():
            self._order(movement)
            self.busy_until_us = max(self.busy_until_us, movement.at_us or 0)
        self.busy_until_us += SECOND_US // 2

    def _speak_for_the_table(self, state: DeclicState, seen: Judgement, at_us: int) -> bool:
        """Taps the truth, or the answer to a question. False if the game can take neither."""
        if question := open_question(state):
            yes = _reply(question, seen)
        elif state.awaiting_pick or (state.reading and state.reading.held):
            return False
        else:
            yes = any(seen.truths[hand.seat] for hand in seen.reading.hands) or bool(seen.truth)
        pad = pads(state, [state.reader or 0])[yes]
        self._order(Back((pad,), at_us - SECOND_US // 2, rest=False))
        self._order(Lift((pad,), at_us - SECOND_US // 2))
        self._tap((pad,), at_us)
        return True

    def _rest_on(self, resting: set[int]) -> None:
        if lifted := self._resting - resting:
            self._order(Lift(tuple(lifted)))
        if laid := resting - self._resting:
            self._order(Rest(tuple(laid)))
        self._resting = resting


def _reply(question: Question, seen: Judgement) -> bool:
    hand = seen.reading.hand_of(question.seat)
    match question.kind:
        case "truth":
            return bool(seen.truths[question.seat])
        case "verdict":
            return (question.winner, question.payer) == (seen.winner, seen.payer)
        case "both":
            return bool(hand and hand.both_hands)
        case "hand":
            return bool(hand and hand.side == "right")
    return question.seat == (seen.winner if question.decides == "card" else seen.payer)
