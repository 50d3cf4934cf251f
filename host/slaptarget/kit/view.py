"""What a builder is shown, in the terminal or on the page. Each text is a `Phrase`."""

from typing import Literal

from msgspec import Struct

from slaptarget.kit.pad_states import PadState
from slaptarget.kit.report import Finding

Step = Literal["board", "pads", "calibration", "race", "report"]


class LiveMeter(Struct, frozen=True):
    """In counts. `level` is the highest since the last reading, so that a quick slap shows."""

    pad: int
    state: PadState
    level: int
    threshold: int


class BuilderView(Struct, frozen=True):
    step: Step
    prompt: str
    actions: tuple[str, ...] = ()  # the answers on offer
    hint: str = ""
    notes: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    percent: int | None = None
    meters: tuple[LiveMeter, ...] = ()
    full_scale: int = 0  # the level at which to draw a meter full
    asked: int | None = None  # the pad to slap
    learnt: tuple[int, ...] = ()
    turn: int = 0  # an answer names it, so that a double click cannot answer the next question
