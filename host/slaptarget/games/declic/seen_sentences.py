"""Who may have seen which sentence. Undo can take back a verdict, but not that."""

from collections import Counter

from slaptarget.cards import Sentence
from slaptarget.games.declic.state import DeclicState

_EVERYONE = -1


class SeenSentences:
    def __init__(self, state: DeclicState) -> None:
        self._seen_by: dict[str, int | None] = {}
        self._heard_before = set(state.setup.heard_before)
        dealt = Counter(one.original for card in state.setup.cards for one in card.sentences)
        self._repeated_on_purpose = {text for text, copies in dealt.items() if copies > 1}
        self.note(state)

    def __len__(self) -> int:
        return len(self._seen_by)

    def note(self, state: DeclicState) -> None:
        if state.sentence is None:
            return
        self._seen_by.setdefault(state.sentence.original, state.reader)
        if state.reading:
            self._seen_by[state.sentence.original] = _EVERYONE
        if state.last and state.last.sentence:
            self._seen_by[state.last.sentence.original] = _EVERYONE

    def spoils(self, state: DeclicState) -> bool:
        """Whether someone other than its reader may know the next sentence.

        One from an earlier game counts only while the deal holds one that nobody has heard.
        """
        if state.reading or state.sentence is None:
            return False
        text = state.sentence.original
        if text in self._repeated_on_purpose:
            return False
        spare = self.fresh(state) if text in self._heard_before else None
        if spare and not self._is_last_resort(state, spare):
            return True
        return self._seen_by.get(text, state.reader) != state.reader

    def fresh(self, state: DeclicState) -> Sentence | None:
        """One that nobody has seen: from the cards played, else from the bottom of the deal."""
        cards = state.setup.cards
        spare_cards = (*cards[: state.card], *reversed(cards[state.card :]))
        spares = (*(s for card in spare_cards for s in card.sentences), *state.setup.host_sentences)
        unseen = [sentence for sentence in spares if sentence.original not in self._seen_by]
        unseen.sort(key=lambda sentence: self._is_last_resort(state, sentence))
        marked = [sentence for sentence in unseen if isinstance(sentence.answer, bool)]
        return next(iter(marked if state.reader is None else unseen), None)

    def _is_last_resort(self, state: DeclicState, sentence: Sentence) -> bool:
        """The host's own are built in, so they would spoil a game of the family's cards alone."""
        is_the_hosts = state.reader is not None and sentence in state.setup.host_sentences
        return is_the_hosts or sentence.original in self._heard_before
