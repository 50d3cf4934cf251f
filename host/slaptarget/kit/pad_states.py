"""The state of each pad and of the centre, judged from one meter of every pad."""

from collections.abc import Sequence
from statistics import median_high
from typing import Literal, get_args

from slap_protocol import codes
from slap_protocol.reports import Meter
from slaptarget.table.target_status import BARE_TOUCH_COUNTS, TOUCH_SCANNERS, wired_seats

PadState = Literal["ok", "shorted", "open", "frozen", "low", "unbuilt"]
"""`low`: far less capacitance than a pad has. `unbuilt`: nothing is wired to its seat."""
CentreState = Literal["no_hand", "dead", "weak", "works"]

SILENT = ("shorted", "open", "unbuilt")  # the states of a pad that can feel no hand
DEFAULT_HAND_COUNTS = 33  # what the detector assumes of a pad that is not calibrated
WEAK_HAND_COUNTS = 21  # too near the threshold of such a pad, 18

_STATES: dict[int, PadState] = {
    codes.PAD_SHORTED: "shorted",
    codes.PAD_OPEN: "open",
    codes.PAD_FROZEN: "frozen",
}
# Simulated, a broken wire leaves a third to a half of a sound pad's counts.
_LOW_SHARE = 0.57
# Pins that switch anywhere from 0.4 to 0.6 of the supply put a sound pad as low as 0.48.
_BALANCED_LOW_SHARE = 0.45
# The centre's share is the resting pad's coupling over its rise. Simulated, it is about 1 through a
# thin film, and 0.4 through one four times as thick. The firmware cannot time a hand under 0.31.
_SOUND_SHARE = 0.5
_FAINTEST_SHARE = 0.1


def rise(meter: Meter) -> int:
    """How far the pad has been above its baseline since its last meter."""
    return max(0, meter.peak - meter.baseline)


def pad_states(scanner: int, meters: Sequence[Meter]) -> list[PadState]:
    states: list[PadState] = []
    bare_counts = BARE_TOUCH_COUNTS if scanner in TOUCH_SCANNERS else 0
    low_share = _BALANCED_LOW_SHARE if scanner == codes.SCANNER_BALANCED else _LOW_SHARE
    for meter in meters:
        is_low = meter.baseline < max(low_share * others_baseline(meters, meter.pad), bare_counts)
        states.append(_STATES.get(meter.health, "low" if is_low else "ok"))
    built = _pads_built(scanner, states)
    return [state if pad < built else "unbuilt" for pad, state in enumerate(states)]


def others_baseline(meters: Sequence[Meter], pad: int) -> int:
    """The median of the other working pads, or 0 if there are none."""
    others = [m.baseline for m in meters if m.pad != pad and m.health == codes.PAD_OK]
    return median_high(others or [0])


def centre_state(meters: Sequence[Meter]) -> CentreState:
    """While one person has a hand on a pad. It is "dead" too if the other is not on the centre."""
    shares = [meter.coupling / rise(meter) for meter in meters if rise(meter) > meter.threshold]
    if not shares:
        return "no_hand"
    share = max(shares)
    return "works" if share >= _SOUND_SHARE else "weak" if share >= _FAINTEST_SHARE else "dead"


def best_state(*states: CentreState) -> CentreState:
    """Over several sweeps, since the second hand comes later and the coupling builds up."""
    return max(states, key=get_args(CentreState).index)


def _pads_built(scanner: int, states: list[PadState]) -> int:
    """Whole seats, except that the build guide starts with one pad alone."""
    bare_pin = "low" if scanner in TOUCH_SCANNERS else "shorted"
    is_unused = [state == bare_pin for state in states]
    if all(is_unused):
        return len(states)
    return 1 if all(is_unused[1:]) else 2 * wired_seats(is_unused)
