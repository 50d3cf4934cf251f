"""Calibrates a target, for the terminal and the page alike. Only `run` does I/O or reads a clock.

    meters --begin--> asking --last pad--> review --save--> saving --> saved
                                                               '-----> failed --save--> saving

"begin" starts over from any phase but `saving`. Only "save" changes anything on the board.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal

from slap_protocol import requests
from slap_protocol.reports import Hello, Meter, Report, Stored
from slaptarget.kit.calibration.lesson import Lesson
from slaptarget.kit.calibration.touches import Touches
from slaptarget.kit.calibration.view import CalibrationView, Hint, LiveMeter, PadWarning, Phase
from slaptarget.kit.pad_states import (
    CentreState,
    PadState,
    best_state,
    centre_state,
    pad_states,
    rise,
)
from slaptarget.kit.probe import SWEEP_US, Probe, Restarted, Sweeps
from slaptarget.virtual.orders import Back, Lift, Order, Rest, ToCentre

Action = Literal["begin", "skip", "save"]

# Simulated hands try the centre: the orders to go down, and those to come up again.
CENTRE_TRIAL: tuple[tuple[Order, ...], ...] = (
    (Rest((0,)), ToCentre(1)),
    (Back((1,), rest=False), Lift((0,))),
)

_STORE_AGAIN_NS = 1_000_000_000
_STORE_ATTEMPTS = 10
_LEAST_FULL_SCALE = 60


class Calibration:
    def __init__(self, hello: Hello, send: Callable[[bytes], None]) -> None:
        self.tried_to_save = False
        self._send = send
        self._phase: Phase = "meters"
        self._lesson: Lesson | None = None
        self._hint: Hint | None = None
        self._begin_owed = False
        self._full_scale = _LEAST_FULL_SCALE
        self._store_boot_id = self._store_attempts = 0
        self._store_due_ns: int | None = None
        self._centre: CentreState | None = "no_hand" if hello.has_centre else None
        self._meet(hello)

    def run(self, probe: Probe) -> Iterator[CalibrationView]:
        """Gives ten views a second, until it is saved."""
        probe.on_report = self.on_report
        while self._phase != "saved":
            self.tick(time.monotonic_ns())
            with suppress(Restarted):
                probe.wait(SWEEP_US)
            probe.forget()
            yield self.view()

    def on_report(self, report: Report) -> None:
        """Takes every report from the link."""
        if isinstance(report, Meter):
            self._on_meter(report)
        elif isinstance(report, Hello) and report.boot_id != self._hello.boot_id:
            self._on_restart(report)
        elif isinstance(report, Stored) and self._phase == "saving" and not report.succeeded:
            self._phase = "failed"

    def tick(self, host_ns: int) -> None:
        """Call it about every 100 ms: touches are timed by the meters that it asks for."""
        self._send(requests.read_meters())
        if self._phase == "saving" and (
            self._store_due_ns is None or host_ns >= self._store_due_ns
        ):
            self._store_due_ns = host_ns + _STORE_AGAIN_NS
            self._store()

    def act(self, action: Action) -> None:
        """An action that makes no sense in this phase is ignored."""
        lesson = self._lesson
        if action == "begin" and self._phase != "saving":
            self._begin()
        elif action == "skip" and self._phase == "asking" and lesson:
            lesson.skip(self._states)
            self._touches.distrust()
            self._review_if_done(lesson)
        elif (
            action == "save" and self._phase in ("review", "failed") and lesson and lesson.learnt()
        ):
            self._phase, self.tried_to_save = "saving", True
            self._store_boot_id, self._store_attempts = self._hello.boot_id, 0
            self._store_due_ns = None

    def view(self) -> CalibrationView:
        lesson = self._lesson
        return CalibrationView(
            phase=self._phase,
            meters=tuple(map(_live_meter, self.meters, self._states)),
            full_scale=self._full_scale,
            asked=lesson.asked if lesson else None,
            hint=self._current_hint(),
            learnt=lesson.learnt() if lesson else (),
            skipped=tuple(lesson.skipped) if lesson else (),
            warnings=(*self._faults(), *(lesson.warnings() if lesson else ())),
            centre=self._centre,
        )

    def _meet(self, hello: Hello) -> None:
        self._hello = hello
        self._sweeps = Sweeps(hello.pad_count)
        self._touches = Touches(hello.pad_count)
        self.meters: list[Meter] = []
        self._states: list[PadState] = []

    def _on_restart(self, hello: Hello) -> None:
        self._meet(hello)
        if self._phase in ("asking", "review"):
            self._phase, self._lesson, self._hint = "meters", None, Hint("restarted")

    def _begin(self) -> None:
        self._begin_owed = not self.meters
        if self.meters:
            self._phase, self._hint = "asking", None
            self._lesson = Lesson(self.meters, self._touches)
            self._touches.distrust()

    def _on_meter(self, meter: Meter) -> None:
        spoilt = self._sweeps.spoilt
        sweep = self._sweeps.add(meter)
        if self._sweeps.spoilt != spoilt:
            self._touches.distrust()
        if sweep:
            self._on_sweep(sweep)

    def _on_sweep(self, sweep: list[Meter]) -> None:
        self.meters, self._states = sweep, pad_states(self._hello.scanner, sweep)
        touch, lesson = self._touches.add(sweep), self._lesson
        if touch:
            self._full_scale = max(self._full_scale, *touch.rises.values())
        if self._centre and self._phase != "asking":
            state = centre_state(sweep)
            if state == "works" or self._touches.held is not None:  # a passing slap proves no fault
                self._centre = best_state(self._centre, state)
        if self._begin_owed:
            self._begin()
        elif lesson and touch and self._phase == "asking":
            lesson.learn(touch, self._states)
            self._review_if_done(lesson)
        elif lesson and self._phase in ("saving", "failed") and self._has_restarted():
            running = [(meter.pin, meter.hand_counts) for meter in sweep]
            self._phase = "saved" if running == lesson.settings() else "failed"

    def _review_if_done(self, lesson: Lesson) -> None:
        if lesson.asked is None:
            self._phase = "review"

    def _has_restarted(self) -> bool:
        return self._hello.boot_id != self._store_boot_id

    def _store(self) -> None:
        """A repeat does no harm: a board that has stored and restarted has another boot id."""
        assert self._lesson is not None
        self._store_attempts += 1
        if self._store_attempts > _STORE_ATTEMPTS:
            self._phase = "failed"
        else:
            self._send(requests.store_pads(self._store_boot_id, self._lesson.settings()))

    def _current_hint(self) -> Hint | None:
        if self._phase != "asking" or self._lesson is None:
            return self._hint
        held = self._touches.held
        return self._lesson.hint if held is None else Hint("lift", held)

    def _faults(self) -> list[PadWarning]:
        return [
            PadWarning(state, pad)
            for pad, state in enumerate(self._states)
            if state != "ok" and state != "unbuilt"
        ]


def _live_meter(meter: Meter, state: PadState) -> LiveMeter:
    level = 0 if state in ("shorted", "open", "unbuilt") else rise(meter)
    return LiveMeter(meter.pad, state, level, meter.threshold, meter.baseline)
