"""What is wrong with each pad, judged from one meter of every pad."""

from collections.abc import Sequence
from statistics import median
from typing import Literal

from slap_protocol import codes
from slap_protocol.reports import Meter

PadState = Literal["ok", "shorted", "open", "frozen", "low", "unbuilt"]
"""`low`: far less capacitance than the other pads. `unbuilt`: nothing is wired to its seat."""

_STATES: dict[int, PadState] = {
    codes.PAD_SHORTED: "shorted",
    codes.PAD_OPEN: "open",
    codes.PAD_FROZEN: "frozen",
}
# In board/pad-model.md's circuit a broken wire leaves 22 to 36 counts of a sound pad's 67.
_LOW_SHARE = 0.57
_FEWEST_TO_COMPARE = 3
_FIRST_OPTIONAL_PAD = 2  # the build guide starts with seat 1's left pad alone


def pad_states(scanner: int, meters: Sequence[Meter]) -> list[PadState]:
    states: list[PadState] = [_STATES.get(meter.health, "ok") for meter in meters]
    if scanner not in (codes.SCANNER_CHARGE, codes.SCANNER_SIMULATED):
        return states  # the touch block's counts are not in proportion to capacitance
    baselines = [meter.baseline for meter in meters if meter.health == codes.PAD_OK]
    if len(baselines) >= _FEWEST_TO_COMPARE:
        least = _LOW_SHARE * median(baselines)
        for pad, meter in enumerate(meters):
            if states[pad] == "ok" and meter.baseline < least:
                states[pad] = "low"
    return _with_unbuilt_seats(states)


def _with_unbuilt_seats(states: list[PadState]) -> list[PadState]:
    """A pin with no pull-up reads as shorted, and a smaller disc leaves out the last seats."""
    wired = [pad for pad, state in enumerate(states) if state != "shorted"]
    if not wired:
        return states
    built = max(_FIRST_OPTIONAL_PAD, (wired[-1] // 2 + 1) * 2)
    return [state if pad < built else "unbuilt" for pad, state in enumerate(states)]
