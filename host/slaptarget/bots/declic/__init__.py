"""The bot of Déclic!?. Its players can also act out a recording, for a replay over the wire."""

from collections.abc import Sequence

from slaptarget.bots.bot import SECOND_US, TAP_US, Step
from slaptarget.bots.declic.players import DeclicPlayers
from slaptarget.bots.declic.race import pads, recorded_race
from slaptarget.bots.dry_run import DryRun
from slaptarget.games.declic import events
from slaptarget.games.declic.gestures import DRUM_US, LONG_PRESS_US
from slaptarget.games.declic.judging import Judgement
from slaptarget.games.declic.race import GIVE_UP_US
from slaptarget.games.declic.reading import EARLY_US, PATIENCE_US
from slaptarget.games.declic.state import DeclicState
from slaptarget.games.events import Event, Hit, Wait, name_of
from slaptarget.virtual.orders import Lift, Press

# How long the daemon's voice takes is unknown. This is the most that it can be given, since a
# quick voice must not give up on its sentence before the hands come.
_NARRATION_US = GIVE_UP_US - 500_000
_MOST_TAPS = 32  # for one verdict
_Steps = Sequence[Step[DeclicState]]


class DeclicBot(DeclicPlayers):
    def act(self, steps: _Steps, t_us: int, table: DryRun) -> int:
        step, state = steps[0], table.match.state
        if _leave_to_daemon(step.event, table):
            return 1
        if lines := _lines_of_a_race(steps, state):
            self._act_race(lines, t_us, table)
            return len(lines)
        has_reader = state.reader is not None and not state.finished
        match step.event:
            case Wait() | events.Close():
                table.run_until(t_us)
            case events.Reply():
                pass  # today's questions may be others, so only the verdict is kept
            case events.Pick() if state.setup.style == "pile":
                pass
            case events.Truth() if has_reader and _is_one_truth(step):
                self._act_truth(step, t_us, table)
            case events.Void() if has_reader and not _is_judged_by(LONG_PRESS_US, table):
                self._act_void(t_us, table)
            case _:
                return 0
        if step.after.last and step.after.last is not step.before.last:
            self._reach(step.after.last, table)
        return 1

    def reason_to_leave_out(self, step: Step[DeclicState]) -> str | None:
        event, before = step.event, step.before
        if isinstance(event, events.Redraw):
            return "the daemon redraws a card by itself"
        # On a pad, a bystander's hand would be taken for a gesture, or would hold one up.
        if isinstance(event, Hit) and (before.finished or event.seat not in before.answering):
            return super().reason_to_leave_out(step)
        return None

    def remark(self, event: Event) -> str | None:
        is_lots = isinstance(event, events.Pick) and event.by_lot
        return "the daemon draws these lots, if no controller is open" if is_lots else None

    def request(self, steps: _Steps, t_us: int, table: DryRun) -> tuple[str, int | None]:
        event, state = steps[0].event, table.match.state
        if isinstance(event, events.Open) and state.host_reads:
            by_us = max(t_us, table.now_us + _NARRATION_US)
            return "let the daemon's voice finish the sentence", by_us
        is_urgent = isinstance(event, events.Open) or (
            state.is_marked and state.reading and not state.reading.closed
        )
        return f"on a controller, {_instruction(event, state)}", t_us if is_urgent else None

    def _act_race(self, lines: Sequence[Event], t_us: int, table: DryRun) -> None:
        state, shift_us = table.match.state, t_us - lines[0].t_us
        race, shift_us = recorded_race(state, lines, shift_us, table.now_us, table.match.t_us)
        table.uncertainties_us |= {(race.pad(h), h.t_us): h.uncertainty_us for h in race.hits}
        self._play(race)
        table.run_until(lines[-1].t_us + shift_us)

    def _act_truth(self, step: Step[DeclicState], t_us: int, table: DryRun) -> None:
        if table.match.state.reading is None:  # nobody slapped
            self._act_race([events.Open(0)], t_us - PATIENCE_US - TAP_US - DRUM_US, table)
        state = table.match.state
        if state.reading and state.reading.held:  # all early ranks the same as none early
            table.run_until(max([0, *(hand.t_us for hand in state.reading.hands)]) + EARLY_US + 1)
            self._order(Lift(pads(state, [state.reader])))
            table.run_until(table.now_us)
        reading, seen = table.match.state.reading, step.after.awaiting_pick or step.after.last
        if reading and not reading.closed:
            table.run_until(table.match.deadline_us() or (reading.open_us or 0) + PATIENCE_US)
        at_us = max(t_us - TAP_US, table.now_us)
        if seen and table.match.state.reading:  # or else its card has judged it
            self._speak_for_the_table(table.match.state, seen, at_us)
            table.run_until(self.busy_until_us)
        if (reading := table.match.state.reading) and not reading.closed:
            table.run_until(table.now_us + DRUM_US)

    def _act_void(self, t_us: int, table: DryRun) -> None:
        both = pads(table.match.state, [table.match.state.reader])
        at_us = max(t_us - LONG_PRESS_US, table.now_us)
        self._order(Press(both, at_us))
        self._order(Lift(both, at_us + LONG_PRESS_US))
        table.run_until(at_us + LONG_PRESS_US)

    def _reach(self, verdict: Judgement, table: DryRun) -> None:
        for _ in range(_MOST_TAPS):
            state, at_us = table.match.state, table.now_us + SECOND_US
            if not (state.reading and self._speak_for_the_table(state, verdict, at_us)):
                return
            table.run_until(self.busy_until_us)


def _lines_of_a_race(steps: _Steps, state: DeclicState) -> list[Event]:
    """The hands that come next, with the hold that they follow if that is for the pads to make."""
    can_hold = not (state.reading or state.host_reads or state.finished or state.reader is None)
    lines: list[Event] = []
    for step in steps:
        event = step.event
        is_the_hold = isinstance(event, events.Read | events.Open) and can_hold
        if not (isinstance(event, Hit) or is_the_hold) or (lines and step.before.reading is None):
            break
        lines.append(event)
    return lines


def _leave_to_daemon(event: Event, table: DryRun) -> bool:
    """Lots, the host's turn to read, and giving up on a marked sentence need only patience."""
    match event, table.due:
        case events.Pick(by_lot=True), events.Pick() as due if due.seat == event.seat:
            table.run_until(due.t_us - 1)
            table.submit(due)  # as the daemon does at once, with no controller
        case events.Read(by_host=True), events.Read(by_host=True) as due:
            pass
        case events.Truth(), events.Truth() as due if due.answer == event.answer:
            pass
        case _:
            return False
    table.run_until(due.t_us)
    return True


def _is_one_truth(step: Step[DeclicState]) -> bool:
    """For every hand, and the card's own if it has one."""
    seen, sentence = step.after.awaiting_pick or step.after.last, step.before.sentence
    judged = {seen.truths[hand.seat] for hand in seen.reading.hands} if seen else set()
    if judged and sentence and isinstance(sentence.answer, bool):
        judged.add(sentence.answer)
    return len(judged) < 2 and None not in judged


def _is_judged_by(after_us: int, table: DryRun) -> bool:
    closing_us = table.match.deadline_us()
    is_closing = closing_us is not None and closing_us <= table.now_us + after_us
    return is_closing and table.match.state.is_marked


def _instruction(event: Event, state: DeclicState) -> str:
    players = state.setup.players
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
        case events.CorrectWinner(seat=seat):
            return f"correct the winner to {'nobody' if seat is None else players[seat]}"
        case events.Read():
            return "start reading"
        case events.Open():
            return "mark the last word"
    return f"send `{name_of(event)}`"
