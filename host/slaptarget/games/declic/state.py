"""A game of Déclic!? at one moment."""

from msgspec import Struct

from slaptarget.cards import COLOURS, Colour, Sentence
from slaptarget.games.declic.claims import as_it_stands
from slaptarget.games.declic.events import DeclicStart
from slaptarget.games.declic.judging import Judgement
from slaptarget.games.declic.reading import Reading


class Reactions(Struct, frozen=True, gc=False):
    """One player's right answers, timed from the last word."""

    count: int = 0
    total_us: int = 0
    best_us: int | None = None


class DeclicState(Struct, frozen=True, gc=False):
    setup: DeclicStart
    piles: tuple[int, ...]
    points: tuple[int, ...]
    reader: int | None  # None: the host
    reactions: tuple[Reactions, ...]
    card: int = 0  # how many have been drawn before the one being read
    colours_read: tuple[int, ...] = ()  # of that card, with nobody right
    colour: int = 0
    tiebreak: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    ended_early: bool = False
    reading: Reading | None = None
    awaiting_pick: Judgement | None = None
    last: Judgement | None = None
    before_last: "DeclicState | None" = None  # what a correction of `last` starts from
    substitute: Sentence | None = None  # for the card's own, which someone already knows

    @property
    def finished(self) -> bool:
        return self.ended_early or bool(self.winners)

    @property
    def turn(self) -> int | None:
        return None if self.finished else self.reader

    @property
    def answering(self) -> tuple[int, ...]:
        return self.tiebreak or tuple(s for s in range(len(self.piles)) if s != self.reader)

    @property
    def sentence(self) -> Sentence | None:
        """The secret being read, or about to be. None with printed cards."""
        dealt = self._dealt_sentence
        return dealt and as_it_stands(dealt, self.reader, self.points, self.piles)

    @property
    def _dealt_sentence(self) -> Sentence | None:
        if self.substitute:
            return self.substitute
        spares, cards = self.setup.host_sentences, self.setup.cards
        if self.reader is None and spares:
            return spares[(self.card * len(COLOURS) + len(self.colours_read)) % len(spares)]
        return cards[self.card % len(cards)].sentences[self.colour] if cards else None

    @property
    def is_marked(self) -> bool:
        """Whether the sentence needs no truth from the table."""
        return bool(self.sentence and self.sentence.truths(len(self.piles)))

    @property
    def host_reads(self) -> bool:
        return self.sentence is not None and self.reader in (None, *self.setup.read_for)

    @property
    def sentence_colour(self) -> Colour | None:
        return COLOURS[self.colour] if self.setup.cards and self.reader is not None else None
