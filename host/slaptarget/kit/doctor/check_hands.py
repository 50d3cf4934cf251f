"""Hum, a charger's noise and the centre, which all show only through a player."""

from collections.abc import Iterator
from statistics import median

from slap_protocol import codes
from slaptarget.kit.builder import Builder
from slaptarget.kit.pad_states import best_state, centre_state, rise
from slaptarget.kit.probe import Probe, Watch
from slaptarget.kit.report import Finding, finding
from slaptarget.kit.verify import signals
from slaptarget.kit.verify.results import CHECKS
from slaptarget.messages import Phrase
from slaptarget.virtual.orders import Rest, ToCentre

_HAND_COMES_US = 20_000_000
_HAND_STAYS_S = 3.0
_OTHER_HAND_COMES_S = 8.0


def check_hands(probe: Probe, idle: Watch, builder: Builder | None) -> Iterator[Finding]:
    """Asks the `builder` for one hand, then the other: the centre's step could pass for noise."""
    seen, has_hand = idle, False
    if builder:
        builder.tell(Phrase("doctor.hand_on_pad"))
        builder.move(Rest((0,)))
        already_down = probe.pads_down()
        probe.until(lambda: probe.pads_down() - already_down, _HAND_COMES_US)
        seen = probe.watch(lambda _, seconds: seconds > _HAND_STAYS_S)
        if not (has_hand := bool(_held(seen).keys() - _held(idle).keys())):
            yield finding("no_hand", "warning")
    # Noise also makes a hand flutter, so hum is not named beside it.
    if any(beat.noisy_under_hands for beat in (*idle.beats, *seen.beats)):
        yield finding("noisy_under_hands", "warning")
    elif held := _held(seen):
        scans, most = probe.capture_now(), CHECKS["charger_hum"].limit / 100
        if pads := [pad for pad in held if signals.steady(scans, pad).hum > most * held[pad]]:
            yield finding("hum", "warning", pads)
    if probe.hello.has_centre and builder and has_hand:
        yield from _check_centre(probe, builder)
    elif probe.hello.has_centre:
        yield finding("centre_unchecked", "note")


def _check_centre(probe: Probe, builder: Builder) -> Iterator[Finding]:
    builder.tell(Phrase("doctor.hand_on_centre"))
    builder.move(ToCentre(1))
    seen = probe.watch(
        lambda sweeps, seconds: seconds > _OTHER_HAND_COMES_S or centre_state(sweeps[-1]) == "works"
    )
    match best_state(*map(centre_state, seen.sweeps)):
        case "no_hand":
            yield finding("centre_unchecked", "note")
        case "dead":
            yield finding("centre_dead")
        case "weak":
            yield finding("centre_weak", "warning")


def _held(seen: Watch) -> dict[int, float]:
    """Each hand's level, by the meters: noise can make the firmware lose a hand for a moment."""
    return {
        meters[0].pad: median(meter.count - meter.baseline for meter in meters)
        for meters in zip(*seen.sweeps, strict=True)
        if median(map(rise, meters)) > meters[0].threshold and meters[0].health == codes.PAD_OK
    }
