"""From the lobby's choices to the start of a game of Déclic!?, and back."""

from random import Random

from slaptarget.cards import Language, Sentence, SentenceCard
from slaptarget.decks import deal_sentence_cards
from slaptarget.games.choices import Choices, builtin_deck
from slaptarget.games.declic.events import DeclicStart
from slaptarget.games.declic.options import DeclicOptions
from slaptarget.games.declic.rules import cards_needed
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.interface import Deal, HistoryLine

_HOST_SENTENCES = 12


def deal(given: Deal) -> DeclicStart:
    options: DeclicOptions = given.choices.options
    players, host_reads = given.choices.players, options.host_reads
    cards: tuple[SentenceCard, ...] = ()
    if deck := given.deck:
        # When the host reads, nobody holds a phone, so sentences that judge themselves are best.
        cards = deal_sentence_cards(
            deck, cards_needed(len(players)), given.seed, given.recent, prefer_marked=host_reads
        )
    head_starts_ms = tuple(player.head_start_ms for player in players)
    seats = tuple(player.seat for player in players if player.seat is not None)
    return DeclicStart(
        **given.common,
        target_seats=seats if len(seats) == len(players) else (),
        head_starts_ms=head_starts_ms if any(head_starts_ms) else (),
        read_for=tuple(
            seat
            for seat, p in enumerate(players)
            if cards and (host_reads or p.read_for or p.simulated)
        ),
        simulated_seats=tuple(seat for seat, player in enumerate(players) if player.simulated),
        style="pads" if given.choices.phones else options.style or "pads",
        cards=cards,
        host_sentences=host_sentences(given.choices.language, cards, given.seed),
    )


def adopt(choices: Choices, setup: DeclicStart) -> None:
    options: DeclicOptions = choices.options
    choices.digital, options.style = bool(setup.cards), setup.style
    options.host_reads = len(setup.read_for) == len(setup.players)
    for seat, player in enumerate(choices.players):
        player.seat = setup.target_seat(seat)
        player.head_start_ms = setup.head_start_ms(seat)
        player.read_for = seat in setup.read_for and not options.host_reads
        player.simulated = seat in setup.simulated_seats


def welcome_opponents(choices: Choices) -> None:
    """They cannot read, so the host does."""
    options: DeclicOptions = choices.options
    choices.digital = options.host_reads = True


def history_line(state: DeclicState) -> HistoryLine:
    best_us = tuple(player.best_us for player in state.reactions)
    return HistoryLine(best_us, state.setup.simulated_seats)


def cards_played(state: DeclicState) -> list[str]:
    return [card.sentences[0].text for card in state.setup.cards[: state.card + 1]]


def host_sentences(
    language: Language, dealt: tuple[SentenceCard, ...], seed: int
) -> tuple[Sentence, ...]:
    """Marked ones, since a tiebreak that everyone is in has no reader to judge it."""
    marked = [
        sentence
        for card in builtin_deck("sentences", language).sentence_cards()
        if card not in dealt
        for sentence in card.sentences
        if isinstance(sentence.answer, bool)
    ]
    return tuple(Random(seed).sample(marked, _HOST_SENTENCES))
