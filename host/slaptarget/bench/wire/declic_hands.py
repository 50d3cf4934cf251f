"""The hands that play a recording of Déclic!?."""

from slaptarget.bench.wire.dry_run import SLAP_US
from slaptarget.bench.wire.reverse_gestures import Hands, Step
from slaptarget.games.declic import events
from slaptarget.games.declic.gestures import CLEAR_US, DRUM_US
from slaptarget.games.declic.gestures import LONG_PRESS_US as VOID_HOLD_US
from slaptarget.games.declic.race import GIVE_UP_US, READ_HOLD_US
from slaptarget.games.declic.reading import EARLY_US, PATIENCE_US
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Event, Hit, name_of

_SHORTEST_TAP_US = 20_000
# How long the daemon's voice takes is unknown. This is the most that it can be given, since a
# quick voice must not give up on its sentence before the hands come.
_NARRATION_US = GIVE_UP_US - 500_000


class DeclicHands(Hands):
    @property
    def _state(self) -> DeclicState:
        assert isinstance(self._table.match.state, DeclicState)
        return self._table.match.state

    def act(self, step: Step, t_us: int) -> bool:
        closing_us = self._table.match.deadline_us()
        if closing_us is not None and closing_us <= t_us:  # a marked sentence is judged then
            self._table.run_until(closing_us)
        event, state = step.event, self._state
        if isinstance(event, Hit):
            self._hit(step, event, t_us)
            return True
        if self._leave_to_daemon(event):
            return True
        reader = state.reader
        if reader is None or state.finished:
            return False
        match event:
            case events.Read(by_host=False) if not state.host_reads:
                self._hold(reader, t_us)
            case events.Open() if not state.host_reads:
                self._hold(reader, t_us)
                self._table.run_until(t_us)
                self._end_hold(reader)
            case events.Truth():
                return self._truth(reader, event, t_us)
            case events.Void() if not self._is_judged_by(self._table.now_us + VOID_HOLD_US):
                self._void(reader, t_us)
            case _:
                return False
        return True

    def reason_to_leave_out(self, event: Event, before: DeclicState) -> str | None:
        if isinstance(event, events.Redraw):
            return "the daemon redraws a card by itself"
        # On a pad, a bystander's hand would be taken for a gesture, or would hold one up.
        if isinstance(event, Hit) and (before.finished or event.seat not in before.answering):
            return super().reason_to_leave_out(event, before)
        return None

    def look_round(self, step: Step, before: DeclicState, following: Step | None) -> Step:
        open_follows = following is not None and (
            isinstance(following.event, events.Open)
            or (following.open_follows and isinstance(following.event, Hit | events.Read))
        )
        held = bool(before.reading and before.reading.held)
        return step._replace(
            starts_reading=not before.reading, held=held, open_follows=open_follows
        )

    def remark(self, event: Event) -> str | None:
        is_lots = isinstance(event, events.Pick)
        return "the daemon draws these lots, if no controller is open" if is_lots else None

    def request(self, step: Step, t_us: int) -> tuple[str, int, bool]:
        state, opens = self._state, isinstance(step.event, events.Open)
        if opens and state.host_reads:
            t_us = max(t_us, self._table.now_us + _NARRATION_US)
            return "let the daemon's voice finish the sentence", t_us, True
        judged_soon = mark_of(state) is not None and state.reading and not state.reading.closed
        text = f"on a controller, {_instruction(step.event, state.setup.players)}"
        return text, t_us, opens or bool(judged_soon)

    def _leave_to_daemon(self, event: Event) -> bool:
        """Lots, the host's turn to read, and giving up on a marked sentence need only patience."""
        if isinstance(event, events.Read) and event.by_host:
            self._table.clear_pads()
        match event, self._table.due:
            case events.Pick(by_lot=True), events.Pick() as due if due.seat == event.seat:
                pass
            case events.Read(by_host=True), events.Read(by_host=True) as due:
                pass
            case events.Truth(), events.Truth() as due if due.answer == event.answer:
                pass
            case _:
                return False
        self._table.leave_to_daemon(due)
        return True

    def _hit(self, step: Step, hit: Hit, t_us: int) -> None:
        reader = self._state.reader
        if reader is not None and not self._state.host_reads:
            self._hold(reader, t_us)
            if not (step.held or step.open_follows):  # lifting now makes no hand early
                self._end_hold(reader)
        elif step.starts_reading:
            self._wait_for_clear_pads()
        self._table.run_until(t_us)
        self._table.slap(self._pad(hit.seat, hit.hand == "right"), hit.uncertainty_us)

    def _hold(self, reader: int, t_us: int) -> None:
        """Starts a reading, unless one is under way."""
        if self._state.reading is None:
            self._wait_for_clear_pads()
            self._table.run_until(t_us - READ_HOLD_US)
            self._table.press(self._pad(reader, True))
            self._table.run_until(self._table.now_us + READ_HOLD_US)

    def _end_hold(self, reader: int) -> None:
        self._table.lift(self._pad(reader, True))

    def _wait_for_clear_pads(self) -> None:
        table, moves = self._table, self._table.script.moves
        table.clear_pads()
        table.run_until(max(table.match.t_us, moves[-1].device_us if moves else 0) + CLEAR_US)

    def _truth(self, reader: int, truth: events.Truth, t_us: int) -> bool:
        table, reading = self._table, self._state.reading
        truths = truth.per_seat(len(self._state.piles))
        judged = {truths[hand.seat] for hand in (reading.hands if reading else ())}
        mark = mark_of(self._state)
        if len(judged) > 1 or None in judged or (mark is not None and judged - {mark}):
            return False
        if reading and reading.held and reading.hands:  # all early ranks the same as none early
            table.run_until(reading.hands[-1].t_us + EARLY_US + 1)
        self._hold(reader, t_us - PATIENCE_US - SLAP_US)
        self._end_hold(reader)
        reading = self._state.reading
        if reading and not reading.closed:
            table.run_until(table.match.deadline_us() or (reading.open_us or 0) + PATIENCE_US)
        if self._state.reading is None:
            return True  # a marked sentence, judged as slapping closed
        pad = self._pad(reader, judged.pop() is True if judged else any(truths))
        table.run_until(t_us - SLAP_US)
        table.press(pad)
        table.run_until(max(t_us, table.now_us + _SHORTEST_TAP_US))
        table.lift(pad)
        if self._state.reading and not self._state.reading.closed:
            table.run_until(table.now_us + DRUM_US)
        return True

    def _is_judged_by(self, t_us: int) -> bool:
        closing_us = self._table.match.deadline_us()
        return mark_of(self._state) is not None and closing_us is not None and closing_us <= t_us

    def _void(self, reader: int, t_us: int) -> None:
        table, pads = self._table, (self._pad(reader, False), self._pad(reader, True))
        table.run_until(t_us - VOID_HOLD_US)
        for pad in pads:
            if not table.is_down(pad):
                table.press(pad)
        table.run_until(table.now_us + VOID_HOLD_US)
        for pad in pads:
            table.lift(pad)

    def _pad(self, seat: int, right: bool) -> int:
        return 2 * self._state.setup.target_seat(seat) + right


def mark_of(state: DeclicState) -> bool | None:
    """The deck's own truth, by which the sentence is judged as soon as slapping closes."""
    answer = state.sentence.answer if state.sentence else None
    return answer if isinstance(answer, bool) else None


def _instruction(event: Event, players: tuple[str, ...]) -> str:
    match event:
        case events.Truth() | events.CorrectTruth():
            verb = "give the truth" if isinstance(event, events.Truth) else "correct the truth to"
            if event.answers is None:
                return f"{verb} {str(event.answer).upper()}"
            given = zip(players, event.answers, strict=True)
            each = [f"{name} {str(truth).upper()}" for name, truth in given if truth is not None]
            return f"{verb} {', '.join(each)}"
        case events.Pick(seat=int(seat)):
            return f"pick {players[seat]}"
        case events.Reply():
            return f"give {players[event.seat]} the truth {str(event.yes).upper()}"
        case events.CorrectWinner():
            return (
                f"correct the winner to {'nobody' if event.seat is None else players[event.seat]}"
            )
        case events.Read():
            return "start reading"
        case events.Open():
            return "mark the last word"
    return f"send `{name_of(event)}`"
