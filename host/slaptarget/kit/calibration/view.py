"""What a calibration shows: codes and numbers, for the terminal and the page to put into words.

A *pad* is a place on the disc. A *wire* is an input of the board, numbered as the pad that the
board now takes it for. Levels are in counts above the baseline.
"""

from typing import Literal

from msgspec import Struct

from slaptarget.kit.pad_states import CentreState, PadState

Phase = Literal["meters", "asking", "review", "saving", "saved", "failed"]
"""meters  nothing is being learnt; "begin" starts
asking  waiting for a slap on `asked`; "skip" leaves out the rest of its seat
review  every pad has been asked for; "save" stores `learnt`, unless it is empty
saving  waiting for the board to store the settings and restart
saved   the board has restarted, and the settings read back from it are the new ones
failed  the board did not confirm them; "save" tries again
"""

HintCode = Literal["again", "lift", "two_pads", "already_learnt", "too_faint", "restarted"]
"""again           slap `pad` once more: it was weak, spread, or on another wire (`other`)
lift            something has stayed on wire `pad`
two_pads        wires `pad` and `other` were touched together, so nothing was learnt
already_learnt  that was `pad` again, so nothing was learnt
too_faint       wire `pad` moved too little to be sure of
restarted       the board restarted, and what had been learnt is forgotten
"""

WarningCode = Literal["weak", "crosstalk", "shorted", "open", "frozen", "low"]
"""weak       `pad` feels much less of a hand than it should
crosstalk  `other` feels `percent` of a hand on `pad`
The rest are `pad`'s state; `low` is probably a broken wire.
"""


class LiveMeter(Struct, frozen=True):
    """One wire. `level` is the highest since the last reading, so that a quick slap shows."""

    pad: int
    state: PadState
    level: int
    threshold: int
    baseline: int


class LearntPad(Struct, frozen=True):
    """`pad` is swapped when `wire` differs from it. `signal` is the level under the hand."""

    pad: int
    wire: int
    signal: int


class Hint(Struct, frozen=True):
    code: HintCode
    pad: int | None = None
    other: int | None = None


class PadWarning(Struct, frozen=True):
    code: WarningCode
    pad: int
    other: int | None = None
    percent: int | None = None


class CalibrationView(Struct, frozen=True):
    phase: Phase
    meters: tuple[LiveMeter, ...]  # one a wire; empty until the board has answered
    full_scale: int  # the level at which to draw a meter full
    asked: int | None
    hint: Hint | None
    learnt: tuple[LearntPad, ...]
    skipped: tuple[int, ...]
    warnings: tuple[PadWarning, ...]
    centre: CentreState | None = None  # the best seen outside `asking`; None if there is no centre
