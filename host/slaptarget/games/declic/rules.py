"""What each event does to a game of Déclic!?."""

from msgspec.structs import replace

from slaptarget.games.announcements import Announcement, GameOver, Narration, Notice
from slaptarget.games.declic import events, table_decisions
from slaptarget.games.declic.announcements import Voided
from slaptarget.games.declic.questions import tied_seats
from slaptarget.games.declic.reading import Reading, closing_us, first_hand_stands
from slaptarget.games.declic.scoring import next_reader, with_an_unread_sentence
from slaptarget.games.declic.state import DeclicState, Reactions
from slaptarget.games.events import Event, Hit
from slaptarget.games.interface import Outcome, Refused, early_winners, shuffled

PILE = 5


def cards_needed(players: int) -> int:
    return PILE * players + 1


def start(setup: events.DeclicStart) -> Outcome[DeclicState]:
    seats = range(len(setup.players))
    state = DeclicState(
        setup=setup,
        piles=tuple(PILE + (seat == setup.first) for seat in seats),
        points=(0,) * len(seats),
        reader=setup.first,
        reactions=(Reactions(),) * len(seats),
    )
    state = with_an_unread_sentence(state)
    said: list[Announcement] = [Notice("no_race")] if len(seats) == 2 else []
    return state, [*said, next_reader(state)]


def deadline_us(state: DeclicState) -> int | None:
    return None if state.reading is None else closing_us(state.reading, len(state.answering))


def reach_deadline(state: DeclicState) -> Outcome[DeclicState]:
    """Slapping closes. A marked sentence is judged at once."""
    assert state.reading is not None
    state = replace(state, reading=replace(state.reading, closed=True))
    if truths := state.sentence and state.sentence.truths(len(state.piles)):
        return table_decisions.give_truth(state, truths)
    return state, table_decisions.asked(state)


def apply(state: DeclicState, event: Event) -> Outcome[DeclicState]:
    match event:
        case Hit():
            return _hit(state, event), []
        case events.CorrectTruth():
            return _corrected(
                state, table_decisions.correct_truth(state, event.per_seat(len(state.piles)))
            )
        case events.CorrectWinner():
            return _corrected(state, table_decisions.correct_winner(state, event.seat))
        case _ if state.finished:
            raise Refused("the game is over")
        case events.Void():
            return _void(state, event)
        case events.Pick():
            return table_decisions.pick(state, event)
        case events.Reply():
            return table_decisions.reply(state, event)
        case _ if state.awaiting_pick:
            raise Refused("the verdict is waiting for a pick")
        case events.Read():
            return _read(state, event)
        case events.Redraw():
            return _redraw(state, event), []
        case events.Open():
            return _open(state, event), []
        case events.Close():
            return _close(state)
        case events.AskEach():
            return table_decisions.ask_each(state)
        case events.Truth():
            return table_decisions.give_truth(state, event.per_seat(len(state.piles)))
    raise Refused("it is not part of Déclic!?")


def is_step(state: DeclicState, event: Event) -> bool:
    """The start of a reading, and each of the table's decisions about it."""
    if isinstance(event, events.Redraw):
        return False
    if isinstance(event, events.Void):  # a reading that may lack a hand must never come back
        return not event.hand_may_be_lost and bool(state.reading and state.reading.closed)
    is_play = isinstance(event, Hit | events.Read | events.Open | events.Close)
    return state.reading is None or not is_play


def revive(earlier: DeclicState, now: DeclicState) -> DeclicState:
    """An undo takes back a decision, and not what the table has heard since."""
    if earlier.reading and earlier.reading.takes_hands:
        return replace(earlier, reading=replace(earlier.reading, sealed=True))
    return now if replace(earlier, substitute=now.substitute) == now else earlier


def whose_turn(state: DeclicState) -> list[Announcement]:
    return table_decisions.asked(state) if state.finished or state.reading else [next_reader(state)]


def end(state: DeclicState) -> Outcome[DeclicState]:
    state = replace(state, ended_early=True, winners=early_winners(state.points))
    state = replace(state, reading=None, awaiting_pick=None, before_last=None)
    return state, [GameOver(state.winners)]


def summary(state: DeclicState) -> dict[str, object]:
    return {
        "finished": state.finished,
        "winners": state.winners,
        "points": state.points,
        "piles": state.piles,
        "turn": state.turn,
    }


def draw_lots(state: DeclicState, t_us: int) -> events.Pick:
    """Each tied hand has the same chance, and the same seed draws the same lots."""
    if not (tie := tied_seats(state)):
        raise Refused("no hands are tied")
    lots = shuffled(tie, "lots", state.setup.seed, state.card, len(state.colours_read))
    return events.Pick(t_us, lots[0], by_lot=True)


def _read(state: DeclicState, event: events.Read) -> Outcome[DeclicState]:
    reading = state.reading or Reading()
    if event.again and reading.takes_hands and not reading.hands:
        reading = Reading()
    if reading.held or reading.closed or reading.open_us is not None:
        raise Refused("a reading is already under way")
    state = replace(state, reading=replace(reading, held=True, by_host=event.by_host))
    if not event.by_host:
        return state, []
    if state.sentence is None:
        raise Refused("the host cannot read a printed card")
    return state, [Narration(state.sentence.text)]


def _redraw(state: DeclicState, event: events.Redraw) -> DeclicState:
    """Another digital sentence in place of one that is no longer secret. No pile changes."""
    if state.reading or state.sentence is None:
        raise Refused("only a digital card that is not being read can be redrawn")
    return replace(state, card=state.card + (not event.sentence), substitute=event.sentence)


def _open(state: DeclicState, event: events.Open) -> DeclicState:
    reading = state.reading or Reading()
    if reading.closed or reading.open_us is not None:
        raise Refused("the sentence has already been read")
    open_us = max(event.t_us - event.ago_us, 0)
    return replace(state, reading=replace(reading, held=False, open_us=open_us))


def _close(state: DeclicState) -> Outcome[DeclicState]:
    if state.reading is None or state.reading.held or state.reading.closed:
        raise Refused("slapping is not open")
    return reach_deadline(state)


def _hit(state: DeclicState, hit: Hit) -> DeclicState:
    reading = state.reading or Reading()
    if state.finished or not reading.takes_hands or hit.seat not in state.answering:
        return state
    return replace(state, reading=first_hand_stands(reading, hit, state.setup.style))


def _void(state: DeclicState, void: events.Void) -> Outcome[DeclicState]:
    if state.reading is None:
        raise Refused("no reading is under way")
    return replace(state, reading=None, awaiting_pick=None), [Voided(void.hand_may_be_lost)]


def _corrected(before: DeclicState, outcome: Outcome[DeclicState]) -> Outcome[DeclicState]:
    """A reading that began after the verdict goes with it."""
    state, said = outcome
    voided = [Voided(False)] if before.reading and not before.awaiting_pick else []
    return state, [Notice("corrected"), *voided, *said]
