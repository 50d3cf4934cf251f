"""Each pad's wiring, and how quiet it is while nobody touches it. It does no I/O."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from slap_protocol import codes
from slap_protocol.reports import Hello, Meter
from slaptarget.kit.pad_states import (
    DEFAULT_HAND_COUNTS,
    PadState,
    others_baseline,
    pad_states,
    rise,
)
from slaptarget.kit.probe import Watch
from slaptarget.kit.report import Finding, finding
from slaptarget.table.target_status import TOUCH_SCANNERS
from slaptarget.text import pad_name

_FEWEST_SWEEPS = 8
_HIGH_SHARE = 1.65  # of the other pads' baseline; a middling hand doubles it
_BALANCED_HIGH_SHARE = 1.9  # its pins' thresholds alone can take a sound pad nearly that far
_HIGHEST_BASELINE = 160  # 80 pF, where the firmware is designed for 50
_LEAST_PAD_BASELINE = 45
_LEAST_MARGIN_SHARE = 0.25  # of the threshold
_NOISY_THRESHOLD_SHARE = 0.75  # of the smallest hand; only noise lifts a threshold that far


class PadReading(Struct, frozen=True):
    """In counts. `margin` is the threshold less the highest rise seen."""

    pad: int
    gpio: int
    state: PadState
    baseline: int
    noise: float
    threshold: int
    margin: int
    hand_counts: int


def is_conclusive(sweeps: Sequence[list[Meter]]) -> bool:
    """Not while a pad that the firmware still calls sound has never moved."""
    return len(sweeps) >= _FEWEST_SWEEPS and not any(
        meters[-1].health == codes.PAD_OK
        and len({count for meter in meters[1:] for count in (meter.count, meter.peak)}) == 1
        for meters in zip(*sweeps, strict=True)
    )


def readings(seen: Watch) -> Iterator[PadReading]:
    latest = seen.sweeps[-1]
    for meter, state in zip(latest, pad_states(seen.hello.scanner, latest), strict=True):
        # The first sweep's peaks are single counts, which may be spikes.
        highest = max(rise(sweep[meter.pad]) for sweep in seen.sweeps[1:])
        levels = meter.baseline, meter.noise_centi / 100, meter.threshold, meter.threshold - highest
        yield PadReading(meter.pad, meter.pin, state, *levels, meter.hand_counts)


def check_wiring(hello: Hello, meters: list[Meter]) -> Iterator[Finding]:
    """From one sweep. Hands on the pads do not disturb it."""
    states = pad_states(hello.scanner, meters)
    if hello.scanner == codes.SCANNER_BALANCED and set(states) == {"shorted"}:
        if not hello.notices & codes.NOTICE_WIRED_FOR_CHARGE:  # which is a finding of its own
            yield finding("no_pad_charges")
        return  # one cause, and not sixteen
    kit = "touch" if hello.scanner in TOUCH_SCANNERS else ""
    for fault in ("shorted", "open", "low", "frozen"):
        if pads := [pad for pad, state in enumerate(states) if state == fault]:
            yield finding(fault, pads=pads, kit=kit)
    if pads := [m.pad for m in meters if states[m.pad] == "ok" and _is_high(hello, meters, m)]:
        yield finding("high", "warning", pads)
    if pads := [pad for pad, state in enumerate(states) if state == "unbuilt"]:
        yield finding("unbuilt", "note", pads, kit=kit, first=pad_name(pads[0]))


def check_stillness(seen: Watch) -> Iterator[Finding]:
    sound = {reading.pad: reading for reading in readings(seen) if reading.state == "ok"}
    if pads := sorted(sound.keys() & {hit.pad for hit in seen.hits}):
        yield finding("ghost", pads=pads)
    if pads := [pad for pad in sound if all(beat.pads_down >> pad & 1 for beat in seen.beats)]:
        yield finding("held", "warning", pads)
    # A hand on one pad shows on its neighbours too.
    is_touched = seen.hits or any(beat.pads_down for beat in seen.beats)
    if not is_touched and (pads := [pad for pad in sound if _is_thin(sound[pad])]):
        yield finding("thin_margin", "warning", pads)


def _is_high(hello: Hello, meters: list[Meter], meter: Meter) -> bool:
    usual = others_baseline(meters, meter.pad)
    share = _BALANCED_HIGH_SHARE if hello.scanner == codes.SCANNER_BALANCED else _HIGH_SHARE
    # Beside nothing but bare pins, every real pad is high.
    stands_out = usual >= _LEAST_PAD_BASELINE and meter.baseline > share * usual
    return stands_out or meter.baseline > _HIGHEST_BASELINE


def _is_thin(reading: PadReading) -> bool:
    hand_counts = reading.hand_counts or DEFAULT_HAND_COUNTS
    return (
        reading.margin < _LEAST_MARGIN_SHARE * reading.threshold
        or reading.threshold > _NOISY_THRESHOLD_SHARE * hand_counts
    )
