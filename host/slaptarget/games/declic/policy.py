"""Keeps a live game of Déclic!? fair through outages and second thoughts."""

from slaptarget.games.declic import events
from slaptarget.games.declic.questions import tied_seats
from slaptarget.games.declic.rules import deadline_us, draw_lots
from slaptarget.games.declic.seen_sentences import SeenSentences
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import End, Event, Hit, Undo
from slaptarget.games.policy import Policy
from slaptarget.messages import Phrase


class DeclicPolicy(Policy[DeclicState]):
    def __init__(self, state: DeclicState) -> None:
        self._seen = SeenSentences(state)
        self.state = state

    def observe(self, state: DeclicState) -> None:
        self._seen.note(state)
        self.state = state

    def abandon(self, hand_may_be_lost: bool) -> Event | None:
        reading = self.state.reading
        return events.Void(0, hand_may_be_lost) if reading and not reading.closed else None

    def repair(self, after: Event) -> Event | None:
        """Going back can revive a reading that nothing would end. No sentence is read twice."""
        state = self.state
        if state.reading:
            is_stranded = isinstance(after, Undo) and deadline_us(state) is None
            return self.abandon(hand_may_be_lost=False) if is_stranded else None
        if state.finished or not self._seen.spoils(state):
            return None
        fresh = self._seen.fresh(state)
        return events.Redraw(0, fresh) if fresh else End(0, out_of_cards=True)

    def objection(self, event: Event) -> str | None:
        """One truth must not judge several players on a "you" sentence."""
        state = self.state
        reading, sentence = state.reading, state.sentence
        if isinstance(event, events.CorrectTruth) and state.last and not state.awaiting_pick:
            reading, sentence = state.last.reading, state.last.sentence
        if not isinstance(event, events.Truth | events.CorrectTruth) or reading is None:
            return None
        truths = event.per_seat(len(state.piles))
        judged = [truths[hand.seat] for hand in reading.hands if hand.needs_truth]
        is_personal = sentence is not None and sentence.answer == "each"
        is_one_for_all = event.answers is None and is_personal and len(judged) > 1
        return Phrase("table.truth_for_each") if is_one_for_all or set(judged) == {None} else None

    def judges_hands(self, event: Event) -> bool:
        return isinstance(event, events.Truth) and not self.state.reading

    def needs_the_secret(self, event: Event) -> bool:
        state = self.state
        return isinstance(event, Hit | events.Read) and not (state.reading or state.host_reads)

    def draw_lots(self) -> Event | None:
        return draw_lots(self.state, 0) if len(tied_seats(self.state)) > 1 else None

    def end_narration(self, ago_us: int) -> Event:
        return events.Open(0, ago_us)
