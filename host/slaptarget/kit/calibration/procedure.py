"""Calibrates a target, for the terminal and the page alike. Only `run` does I/O.

    meters --begin--> asking --last pad--> review --save--> saving --> saved
                        '--all skipped--> nothing              '-----> failed --save--> saving

"begin" and "again" start over. Only "save" changes anything on the board.
"""

from collections.abc import Callable
from typing import Literal

from slap_protocol.reports import Hello, Meter
from slaptarget.kit.builder import BuilderView, LiveMeter
from slaptarget.kit.calibration.lesson import Lesson, hint
from slaptarget.kit.calibration.touches import Touches
from slaptarget.kit.doctor.check_pads import check_wiring
from slaptarget.kit.pad_states import (
    SILENT,
    CentreState,
    best_state,
    centre_state,
    pad_states,
    rise,
)
from slaptarget.kit.probe import SWEEP_US, Probe, Restarted
from slaptarget.kit.target import Hands
from slaptarget.messages import Phrase
from slaptarget.virtual.orders import Back, Lift, Rest, ToCentre

Phase = Literal["meters", "asking", "review", "nothing", "saving", "saved", "failed"]

_ACTIONS: dict[Phase, tuple[str, ...]] = {
    "meters": ("begin",),
    "asking": ("skip", "again"),
    "review": ("save", "again"),
    "nothing": ("again",),
    "failed": ("save",),
}
_CENTRE_TRIAL_SWEEPS = 50


class Calibration:
    def __init__(self, hello: Hello, meters: list[Meter]) -> None:
        self.phase: Phase = "meters"
        self.centre: CentreState | None = "no_hand" if hello.has_centre else None
        self.tried_to_save = False
        self._hello = hello
        self._touches = Touches(hello.pad_count)
        self._full_scale = 60
        self.lesson = Lesson(meters, self._touches)
        self.on_sweep(meters)

    def run(
        self, probe: Probe, ask: Callable[[BuilderView], str | None], hands: Hands | None
    ) -> str | None:
        """Asks ten times a second. Returns an answer that is not its own, or None once saved."""
        if hands and self.centre:
            self._try_the_centre(probe, hands)
        while self.phase != "saved":
            answer = ask(self.view())
            if self.phase == "saving":
                self.phase = "saved" if probe.store(self.lesson.settings()) else "failed"
            elif answer in ("begin", "again", "skip", "save", None):
                self.act(answer)
            else:
                return answer
            self._sweep(probe)
        return None

    def act(self, action: str | None) -> None:
        """An action that makes no sense in this phase is ignored."""
        if action in ("begin", "again"):
            self.phase, self.lesson = "asking", Lesson(self._meters, self._touches)
            self._touches.distrust()
        elif action == "skip" and self.phase == "asking":
            self.lesson.skip(self._states)
            self._touches.distrust()
        elif action == "save" and self.phase in ("review", "failed"):
            self.phase, self.tried_to_save = "saving", True

    def on_sweep(self, meters: list[Meter], lost_a_meter: bool = False) -> None:
        self._meters, self._states = meters, pad_states(self._hello.scanner, meters)
        if touch := self._touches.add(meters, lost_a_meter):
            self._full_scale = max(self._full_scale, *touch.rises.values())
        if self.phase == "asking":
            if touch and self.lesson.asked is not None:
                self.lesson.learn(touch, self._states)
            if self.lesson.asked is None:
                self.phase = "review" if self.lesson.signals else "nothing"
        elif self.centre:
            state = centre_state(meters)
            if state == "works" or self._touches.held is not None:  # a passing slap proves no fault
                self.centre = best_state(self.centre, state)

    def view(self) -> BuilderView:
        lesson, held, is_first = self.lesson, self._touches.held, self.phase == "meters"
        asked = lesson.asked if self.phase == "asking" else None
        is_centre_news = self.centre and (is_first or self.centre != "no_hand")
        centre = [Phrase(f"page.centre_{self.centre}")] if is_centre_news else []
        findings = check_wiring(self._hello, self._meters)
        return BuilderView(
            "pads" if is_first else "calibration",
            hint(f"calibration_{self.phase}", asked or 0),
            _ACTIONS.get(self.phase, ()),
            hint=lesson.hint if asked is None or held is None else hint("hint_lift", held),
            notes=(*centre, *lesson.notes()),
            findings=tuple(each for each in findings if is_first or each.level == "failure"),
            meters=tuple(
                LiveMeter(meter.pad, state, 0 if state in SILENT else rise(meter), meter.threshold)
                for meter, state in zip(self._meters, self._states, strict=True)
            ),
            full_scale=self._full_scale,
            asked=asked,
            learnt=tuple(lesson.signals),
        )

    def _sweep(self, probe: Probe) -> None:
        try:
            probe.forget()
            probe.wait(SWEEP_US)
            self.on_sweep(probe.meters(), len(probe.heard(Meter)) != probe.hello.pad_count)
        except Restarted:
            if self.phase in ("asking", "review"):
                self.phase, self.lesson = "meters", Lesson(self._meters, self._touches)
                self.lesson.hint = hint("hint_restarted", 0)

    def _try_the_centre(self, probe: Probe, hands: Hands) -> None:
        """No key is a virtual target's centre, so simulated hands do it."""
        hands(Rest((0,)))
        hands(ToCentre(1))
        try:
            for _ in range(_CENTRE_TRIAL_SWEEPS):
                if self.centre != "works":
                    self._sweep(probe)
        finally:
            hands(Back((1,), rest=False))
            hands(Lift((0,)))
