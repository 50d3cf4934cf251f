"""From the lobby's choices to the start of a game of Déclic!?, and back."""

from functools import partial
from random import Random

from msgspec import Struct

from slaptarget.cards import COLOURS, Sentence, SentenceCard
from slaptarget.decks import Stock, builtin_items
from slaptarget.games.choices import Choices
from slaptarget.games.declic import patterns
from slaptarget.games.declic.events import DeclicStart
from slaptarget.games.declic.rules import cards_needed
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Style
from slaptarget.games.interface import Deal, HistoryLine, shuffled

_HOST_SENTENCES = 12


class DeclicOptions(Struct):
    style: Style | None = None  # until one is chosen, `pads`
    host_reads: bool = False


def deal(given: Deal) -> DeclicStart:
    options: DeclicOptions = given.choices.options
    players, host_reads = given.choices.players, options.host_reads
    random = Random(given.seed)
    cards = _cards(given, random) if given.choices.digital else ()
    in_cards = {sentence.original for card in cards for sentence in card.sentences}
    host_sentences = _host_sentences(given, in_cards, random)
    heard_before = in_cards.union(one.text for one in host_sentences) & set(given.stock.heard)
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
        host_sentences=host_sentences,
        heard_before=tuple(sorted(heard_before)),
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
    choices.digital = choices.options.host_reads = True


def history_line(state: DeclicState) -> HistoryLine:
    best_us = tuple(player.best_us for player in state.reactions)
    return HistoryLine(best_us, state.setup.simulated_seats)


def cards_played(state: DeclicState) -> list[str]:
    is_read_out = state.reading is not None and state.reading.open_us is not None
    sentences = (
        state.last.sentence if state.last else None,
        state.sentence if is_read_out else None,
    )
    return [sentence.original for sentence in sentences if sentence]


def _cards(given: Deal, random: Random) -> tuple[SentenceCard, ...]:
    """Most cards have one sentence read, in the colour of the last card's back (ruling 14).

    So the first sentences drawn go there, and the others fill the cards up.
    """
    choices, count = given.choices, cards_needed(len(given.choices.players))
    suits = partial(patterns.suits, choices)
    about_the_table = patterns.table_sentences(choices, given.is_seated)
    drawn = given.stock.draw(
        count * len(COLOURS), random, about_the_table=about_the_table, suits=suits
    )
    sentences = [patterns.fill(sentence, choices, random) for sentence in drawn]
    cards, colour = [], shuffled(range(len(COLOURS)), given.seed, 0)[0]
    for number in range(count):
        first, *others = sentences[number::count]
        others.insert(colour, first)
        red, blue, green, yellow = others
        colour = random.randrange(len(COLOURS))
        cards.append(SentenceCard(COLOURS[colour], (red, blue, green, yellow)))
    return tuple(cards)


def _host_sentences(given: Deal, dealt: set[str], random: Random) -> tuple[Sentence, ...]:
    """Marked ones, since a tiebreak that everyone is in has no reader to judge it."""
    builtin = builtin_items("sentences", given.choices.language, given.choices.youngest_age)
    marked = [one for one in builtin if isinstance(one, Sentence) and isinstance(one.answer, bool)]
    spares = Stock("sentences", marked, heard=given.stock.heard)
    return tuple(spares.draw(_HOST_SENTENCES, random, suits=lambda one: one.text not in dealt))
