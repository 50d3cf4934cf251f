"""One walk round the disc: which wire each pad is on, and how much of a hand it feels.

A plain slap on the expected wire is believed at once. Anything surprising must happen twice.
"""

from dataclasses import dataclass, replace
from statistics import median

from slap_protocol.reports import Meter
from slaptarget.kit.calibration.touches import Touch, Touches
from slaptarget.kit.calibration.view import Hint, LearntPad, PadWarning
from slaptarget.kit.pad_states import DEFAULT_HAND_COUNTS, WEAK_HAND_COUNTS, PadState

_WEAK_SHARE = 0.4  # of the median pad's signal
_TWO_PADS_SHARE = 0.5
_CROSSTALK_SHARE = 0.15  # from here, a large hand can pass for a small one on the next pad
_PAUSE_SWEEPS = 5  # a second slap that comes sooner is no answer to the request for one


@dataclass(frozen=True)
class _Slap:
    wire: int
    signal: int
    least_hand_counts: int  # fewer would put the threshold, about half of them, in the noise
    crosstalk: dict[int, float]  # other wires' shares of the signal


class Lesson:
    def __init__(self, meters: list[Meter], touches: Touches) -> None:
        self.asked: int | None = 0
        self.hint: Hint | None = None
        self.skipped: list[int] = []
        self._before = meters
        self._touches = touches
        self._slaps: dict[int, _Slap] = {}
        self._unconfirmed: _Slap | None = None

    def learn(self, touch: Touch, states: list[PadState]) -> None:
        assert self.asked is not None
        slap = self._read(touch)
        if isinstance(slap, Hint):
            if slap.code != "too_faint" or slap.pad == self.asked:  # elsewhere, it is mere noise
                self.hint = slap
            return
        earlier = self._unconfirmed
        if not self._is_surprising(slap):
            self._accept(slap, states)
        elif earlier and earlier.wire == slap.wire and touch.rested_sweeps >= _PAUSE_SWEEPS:
            self._accept(_agreed(earlier, slap), states)
        else:
            self._unconfirmed, self.hint = slap, Hint("again", self.asked, slap.wire)

    def skip(self, states: list[PadState]) -> None:
        """The rest of the seat; but a broken left pad does not take a sound right one with it."""
        assert self.asked is not None
        pad, end = self.asked, min(self.asked // 2 * 2 + 2, len(states))
        if states[pad] != "ok" and states[end - 1] == "ok":
            end = pad + 1
        self.skipped += range(pad, end)
        self._ask(end, states)

    def learnt(self) -> tuple[LearntPad, ...]:
        return tuple(LearntPad(pad, slap.wire, slap.signal) for pad, slap in self._slaps.items())

    def warnings(self) -> list[PadWarning]:
        pads = {wire: pad for pad, wire in enumerate(self.wires())}
        found = []
        for pad, slap in self._slaps.items():
            if self._is_weak(slap.signal):
                found.append(PadWarning("weak", pad))
            for wire, share in slap.crosstalk.items():
                found.append(PadWarning("crosstalk", pad, pads[wire], round(100 * share)))
        return found

    def wires(self) -> list[int]:
        """Each pad's wire. One that was not slapped keeps its own, unless that has been taken."""
        pads = range(len(self._before))
        wires = {pad: slap.wire for pad, slap in self._slaps.items()}
        taken = set(wires.values())
        wires |= {pad: pad for pad in pads if pad not in wires and pad not in taken}
        spare = iter([wire for wire in pads if wire not in wires.values()])
        return [wires[pad] if pad in wires else next(spare) for pad in pads]

    def settings(self) -> list[tuple[int, int]]:
        """Each pad's GPIO and hand counts, to store."""
        return [
            (
                self._before[wire].pin,
                self._hand_counts(pad) if pad in self._slaps else self._before[wire].hand_counts,
            )
            for pad, wire in enumerate(self.wires())
        ]

    def _hand_counts(self, pad: int) -> int:
        """A large hand is scaled down, so that calibrating with one cannot lock out a child's."""
        slap = self._slaps[pad]
        scale = min(1.0, DEFAULT_HAND_COUNTS / self._typical_signal())
        return min(max(round(slap.signal * scale), slap.least_hand_counts), DEFAULT_HAND_COUNTS)

    def _read(self, touch: Touch) -> _Slap | Hint:
        wire, *others = sorted(touch.rises, key=lambda wire: -touch.rises[wire])
        signal = touch.rises[wire]
        shares = {
            other: (touch.rises[other] - self._touches.idle_counts(other)) / signal
            for other in others
        }
        # A pad whose own wire is broken still shows faintly on its neighbour's.
        wake_counts = self._touches.wake_counts(wire)
        if signal < (wake_counts + 2 if wire == self.asked else 2 * wake_counts):
            return Hint("too_faint", wire)
        if others and shares[others[0]] >= _TWO_PADS_SHARE:
            return Hint("two_pads", wire, others[0])
        for pad, slap in self._slaps.items():
            if slap.wire == wire:
                return Hint("already_learnt", pad)
        crosstalk = {
            other: share
            for other, share in shares.items()
            if share >= _CROSSTALK_SHARE
            and touch.rises[other] >= 2 * self._touches.wake_counts(other)
        }
        return _Slap(wire, signal, 2 * wake_counts, crosstalk)

    def _is_surprising(self, slap: _Slap) -> bool:
        return slap.wire != self.asked or bool(slap.crosstalk) or self._is_weak(slap.signal)

    def _is_weak(self, signal: int) -> bool:
        return signal < max(WEAK_HAND_COUNTS, _WEAK_SHARE * self._typical_signal())

    def _typical_signal(self) -> float:
        return median([slap.signal for slap in self._slaps.values()] or [0])

    def _accept(self, slap: _Slap, states: list[PadState]) -> None:
        assert self.asked is not None
        self._slaps[self.asked] = slap
        self._ask(self.asked + 1, states)

    def _ask(self, pad: int, states: list[PadState]) -> None:
        """Ends early once every wire that could feel a hand has its pad."""
        self._unconfirmed = self.hint = None
        taken = {slap.wire for slap in self._slaps.values()}
        silent = ("shorted", "open", "unbuilt")
        if any(wire not in taken and state not in silent for wire, state in enumerate(states)):
            self.asked = pad if pad < len(states) else None
        else:
            self.skipped += range(pad, len(states))
            self.asked = None


def _agreed(first: _Slap, second: _Slap) -> _Slap:
    """What both slaps show. A first one far fainter than the second was only a brush."""
    brushed = first.signal < _WEAK_SHARE * second.signal
    return replace(
        second,
        signal=second.signal if brushed else min(first.signal, second.signal),
        crosstalk={
            wire: min(share, first.crosstalk[wire])
            for wire, share in second.crosstalk.items()
            if wire in first.crosstalk
        },
    )
