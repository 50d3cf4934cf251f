"""A builder and a target, as a step sees them: what can be asked of each."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

from slap_protocol.reports import Scan
from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.builder import CLOSED, ENTER, SKIP, Builder
from slaptarget.kit.pad_states import pad_states
from slaptarget.kit.probe import Probe, Restarted
from slaptarget.kit.verify.faults import SOUND, Stage
from slaptarget.messages import Phrase
from slaptarget.virtual.orders import Back, Lift, Order

_PATIENCE_US = 45_000_000
_SIMULATED_PATIENCE_US = 3_000_000
_KEY_PATIENCE_US = 600_000_000
_SETTLE_US = 300_000  # for a hand to lie still, or to be well away

_Found = TypeVar("_Found")


class Skipped(Exception):
    pass


class NotFelt(Exception):
    """Its argument is the pad, or None."""


class Capture(NamedTuple):
    """Raw scans. `knocks` are pads and times that the piezo vouches for."""

    scans: Sequence[Scan]
    knocks: Sequence[tuple[int, int]] = ()


class Sitting:
    def __init__(
        self,
        probe: Probe,
        builder: Builder,
        seats: Collection[int] = (),
        keeps_captures: bool = False,
        simulated: Stage | None = None,
    ) -> None:
        """It tries the given `seats`, or all that are built."""
        self.probe, self.builder, self.stage = probe, builder, simulated or SOUND
        self.patience_us = _SIMULATED_PATIENCE_US if simulated else _PATIENCE_US
        self.keeps_captures = keeps_captures
        self.captures: dict[str, Capture] = {}
        self._is_simulated = simulated is not None
        self._dismissed = False
        try:
            states = pad_states(probe.hello.scanner, probe.meters())
            probe.timing()  # its worst case so far includes the start-up
        except Restarted:
            raise CheckFailed(Phrase("verify.keeps_restarting")) from None
        built = [pad for pad, state in enumerate(states) if state != "unbuilt"]
        if absent := set(seats) - {pad // 2 for pad in built}:
            raise UserError(Phrase("verify.no_such_seat", seat=min(absent) + 1))
        self.pads = [pad for pad in built if not seats or pad // 2 in seats]
        self.seats = [pad // 2 for pad in self.pads if pad % 2]
        if any(states[pad] != "ok" for pad in self.pads):
            raise CheckFailed(Phrase("verify.doctor_first"))

    def ask(self, prompt: Phrase, *orders: Order) -> None:
        """People follow the prompt, and simulated hands the orders."""
        self._dismissed = False
        self.probe.forget()
        self.builder.tell(prompt)
        self.builder.move(*orders)

    def confirm(self, task: Phrase, *orders: Order) -> None:
        """For what the target cannot feel. It waits for Enter."""
        self.builder.instruct(task)
        self.builder.move(*orders)
        if not self.probe.until(lambda: self._key(SKIP, CLOSED) == ENTER, _KEY_PATIENCE_US):
            raise Skipped

    def feel(
        self, find: Callable[[], _Found | None], pad: int | None = None, request: bytes = b""
    ) -> _Found:
        """Waits for the target to feel what was asked for, on that pad."""

        def find_unless_skipped() -> _Found | None:
            self._key(SKIP)
            return find()

        if found := self.probe.until(find_unless_skipped, self.patience_us, request):
            return found
        raise NotFelt(pad)

    def feel_down(self, *pads: int) -> None:
        self.feel(lambda: self.probe.pads_down() >= set(pads), pads[0])
        self.probe.wait(_SETTLE_US)

    def dismiss(self) -> None:
        """Tells any hands that are down to lift."""
        self.probe.wait(1)  # for a heartbeat that knows of the last hit
        if self.probe.pads_down() and not self._dismissed:
            self.builder.tell(Phrase("verify.hands_off"))
        self._dismissed = True
        self.builder.move(Back(tuple(self.pads), rest=False), Lift(tuple(self.pads)))

    def hands_off(self) -> None:
        self.dismiss()
        self.feel(lambda: not self.probe.pads_down())
        self.probe.wait(_SETTLE_US)

    def keep(self, name: str, scans: list[Scan], *knocks: tuple[int, int]) -> None:
        if self.keeps_captures:
            self.captures[name] = Capture(scans, knocks)

    def _key(self, *skipping: str) -> str | None:
        if (key := ENTER if self._is_simulated else self.builder.key()) in skipping:
            raise Skipped
        return key
