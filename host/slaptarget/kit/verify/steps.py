"""The steps. Each gives its prompts with the orders that simulated hands follow, and measures."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean, median
from typing import TypeVar

import numpy as np

from slap_protocol import codes
from slap_protocol.reports import Arrival, Hit, Knock, Release
from slap_protocol.requests import watch_knocks
from slaptarget.capture.trace import LEAD_IN_US
from slaptarget.kit.verify import signals
from slaptarget.kit.verify.results import Measured
from slaptarget.kit.verify.sitting import NotFelt, Sitting, Skipped
from slaptarget.messages import Phrase
from slaptarget.text import pad_name
from slaptarget.virtual.orders import ChangeRoom, ChargeBody, Press, Rest, Straddle, ToCentre

_SWEEPS = 3  # of the meters, averaged
_STATIC_SLAPS = 3
_STRADDLES_A_SEAT = 3
_PIEZO_SLAPS = 10
_LISTENS_US = 100_000  # for the request to arrive before the slap
_SAME_SLAP_US = 40_000
_MOST_HANDS = 7
_LANDED_US = 1_000_000  # after a hand leaves its pad, if no arrival is reported

_Reading = TypeVar("_Reading")


def idle(sitting: Sitting) -> Iterator[Measured]:
    probe = sitting.probe
    sitting.ask(Phrase("verify.idle"))
    sitting.hands_off()
    with_centre = sitting.keeps_captures and probe.hello.has_centre
    scans = latest = probe.capture_now(with_centre)
    while sitting.keeps_captures and len(scans) * probe.beat.scan_period_us < LEAD_IN_US:
        scans = scans + probe.capture_now(with_centre)
    sitting.keep("idle", scans)
    noise, pad = max((signals.steady(latest, pad).noise, pad) for pad in sitting.pads)
    yield Measured("idle_noise", noise, pad)
    yield Measured("scan_period", probe.beat.scan_period_us)


def battery(sitting: Sitting) -> Iterator[Measured]:
    sitting.confirm(Phrase("verify.unplug"), ChangeRoom(sitting.stage.unplugged))
    yield from _under_a_hand(sitting, "battery")


def charger(sitting: Sitting) -> Iterator[Measured]:
    sitting.confirm(Phrase("verify.plug_in"), ChangeRoom(sitting.stage.plugged_in))
    yield from _under_a_hand(sitting, "charger")


def crosstalk(sitting: Sitting) -> Iterator[Measured]:
    shares = []
    for pad in sitting.pads:
        baselines, counts = _with_a_hand_on(sitting, pad, partial(_mean_counts, sitting))
        rises = np.subtract(counts, baselines)
        shares.append((np.delete(rises, pad).max(initial=0) / max(rises[pad], 1), pad))
    share, pad = max(shares)
    yield Measured("crosstalk", 100 * share, pad)


def static(sitting: Sitting) -> Iterator[Measured]:
    probe, pad, shares = sitting.probe, sitting.pads[0], []
    for number in range(1, _STATIC_SLAPS + 1):
        sitting.hands_off()
        baseline = probe.meters()[pad].baseline
        volts = sitting.stage.static_v * (-1) ** number
        prompt = Phrase("verify.static", pad=pad_name(pad), number=number, of=_STATIC_SLAPS)
        sitting.ask(prompt, ChargeBody(pad // 2, volts), Press((pad,)))
        hit = sitting.feel(partial(_hit_on, sitting, pad), pad)
        scans = probe.capture_last_hit()
        sitting.keep(f"static-{number}", scans)
        shares.append(signals.static_share(scans, pad, hit.device_us, baseline))
    sitting.builder.move(ChargeBody(pad // 2, 0))
    yield Measured("static", 100 * max(shares), pad)


def straddle(sitting: Sitting) -> Iterator[Measured]:
    """One hand lands on two pads at once, so any gap between their hits is an error."""
    gaps, called = [], []
    for seat in sitting.seats:
        pads, gaps_us = (2 * seat, 2 * seat + 1), []
        for number in range(1, _STRADDLES_A_SEAT + 1):
            sitting.hands_off()
            prompt = Phrase("verify.straddle", seat=seat + 1, number=number, of=_STRADDLES_A_SEAT)
            sitting.ask(prompt, Straddle(pads))
            left, right = sitting.feel(partial(_hits_together, sitting, pads), pads[0])
            gaps_us.append(left.device_us - right.device_us)
            called.append(abs(gaps_us[-1]) > left.uncertainty_us + right.uncertainty_us)
            if sitting.keeps_captures and number == 1:
                sitting.keep(f"straddle-seat{seat + 1}", sitting.probe.capture_last_hit())
        gap_us = median(gaps_us)
        gaps.append((abs(gap_us), pads[gap_us < 0]))
    if not gaps:
        raise Skipped
    yield Measured("straddle_gap", *max(gaps))
    yield Measured("straddle_calls", 100 * fmean(called))


def piezo(sitting: Sitting) -> Iterator[Measured]:
    probe, pad, errors_us = sitting.probe, sitting.pads[0], []
    sitting.confirm(Phrase("verify.fit_piezo", pad=pad_name(pad)))
    for number in range(1, _PIEZO_SLAPS + 1):
        sitting.hands_off()
        probe.until(lambda: None, _LISTENS_US, watch_knocks())
        sitting.ask(Phrase("verify.piezo", number=number, of=_PIEZO_SLAPS), Press((pad,)))
        hit, knock = sitting.feel(partial(_hit_with_a_knock, sitting, pad), pad, watch_knocks())
        errors_us.append(hit.device_us - knock.device_us)
        if sitting.keeps_captures:
            sitting.keep(f"piezo-{number:02}", probe.capture_last_hit(), (pad, knock.device_us))
    offset_us = median(errors_us)
    yield Measured("piezo_offset", abs(offset_us), pad)
    scatter_us = sorted(abs(error_us - offset_us) for error_us in errors_us)[-2]  # 9 in 10
    yield Measured("piezo_scatter", scatter_us, pad)


def pile(sitting: Sitting) -> Iterator[Measured]:
    """The players come one at a time, and each seat is read just before and after its hand."""
    probe, seats = sitting.probe, sitting.seats[:_MOST_HANDS]
    if not probe.hello.has_centre or not seats:
        raise Skipped
    sitting.hands_off()
    timed: list[bool] = []
    try:
        for hand, seat in enumerate(seats, 1):
            pads = 2 * seat, 2 * seat + 1
            rest = "verify.pile_rest" if hand == 1 else "verify.pile_next"
            sitting.ask(Phrase(rest, seat=seat + 1), Rest(pads))
            sitting.feel_down(*pads)
            before = max(probe.meters()[pad].coupling for pad in pads)
            resting_scans = probe.capture_now(True) if sitting.keeps_captures else []

            sitting.ask(Phrase("verify.pile_slap"), ToCentre(pads[0]))
            left = sitting.feel(partial(_hand_that_left, sitting, pads), pads[0])
            probe.wait(_LANDED_US)
            resting = probe.meters()[left.pad ^ 1]
            timed.append(any(arrival.pad == left.pad for arrival in probe.heard(Arrival)))
            if sitting.keeps_captures:
                take = probe.capture_last_hit if timed[-1] else probe.capture_now
                sitting.keep(f"pile-hand{hand}", resting_scans + take(True))
            step = max(resting.coupling - before, 0)
            if hand == 1:
                share = step / max(resting.count - resting.baseline, 1)
                yield Measured("centre_first", 100 * share, resting.pad)
            yield Measured("centre_step", step, resting.pad, hand)
    except (Skipped, NotFelt):
        if not timed:  # after the first, it only means that nobody is left
            raise
    yield Measured("centre_timed", 100 * fmean(timed))


STEPS = {
    step.__name__: step
    for step in (idle, battery, charger, crosstalk, static, straddle, piezo, pile)
}


def _under_a_hand(sitting: Sitting, supply: str) -> Iterator[Measured]:
    pad = sitting.pads[0]
    baselines, scans = _with_a_hand_on(sitting, pad, sitting.probe.capture_now)
    sitting.keep(supply, scans)
    level, noise, hum = signals.steady(scans, pad)
    yield Measured(f"{supply}_noise", noise, pad)
    yield Measured(f"{supply}_hum", 100 * hum / max(level - baselines[pad], 1), pad)


def _with_a_hand_on(
    sitting: Sitting, pad: int, read: Callable[[], _Reading]
) -> tuple[list[int], _Reading]:
    """Every pad's baseline, and a reading through which the hand stayed down."""
    probe = sitting.probe
    sitting.hands_off()
    baselines = [meter.baseline for meter in probe.meters()]
    sitting.ask(Phrase("verify.rest", pad=pad_name(pad)), Rest((pad,)))
    while True:
        sitting.feel_down(pad)
        reading = read()
        if pad in probe.pads_down():
            return baselines, reading
        sitting.ask(Phrase("verify.too_soon"))


def _mean_counts(sitting: Sitting) -> list[float]:
    """A pad that is shorted, as those of unbuilt seats are, reads full scale and feels nothing."""
    sweeps = [sitting.probe.meters() for _ in range(_SWEEPS)]
    return [
        fmean(meter.count if meter.health == codes.PAD_OK else meter.baseline for meter in meters)
        for meters in zip(*sweeps, strict=True)
    ]


def _hit_on(sitting: Sitting, pad: int) -> Hit | None:
    return next((hit for hit in reversed(sitting.probe.heard(Hit)) if hit.pad == pad), None)


def _hits_together(sitting: Sitting, pads: tuple[int, int]) -> tuple[Hit, Hit] | None:
    left, right = (_hit_on(sitting, pad) for pad in pads)
    if left and right and abs(left.device_us - right.device_us) < _SAME_SLAP_US:
        return left, right
    return None


def _hit_with_a_knock(sitting: Sitting, pad: int) -> tuple[Hit, Knock] | None:
    hit = _hit_on(sitting, pad)
    for knock in sitting.probe.heard(Knock):
        if hit and abs(hit.device_us - knock.device_us) < _SAME_SLAP_US:
            return hit, knock
    return None


def _hand_that_left(sitting: Sitting, pads: tuple[int, int]) -> Release | None:
    return next((each for each in sitting.probe.heard(Release) if each.pad in pads), None)
