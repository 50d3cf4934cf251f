"""One walk round the disc: which wire each pad is on, and how much of a hand it feels.

A *pad* is a place on the disc. A *wire* is an input of the board, numbered as the pad that the
board now takes it for.

A plain slap on the expected wire is believed at once. Anything surprising must happen twice.
"""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from slap_protocol.reports import Meter
from slaptarget.kit.calibration.touches import Touch, Touches
from slaptarget.kit.pad_states import DEFAULT_HAND_COUNTS, SILENT, WEAK_HAND_COUNTS, PadState
from slaptarget.messages import Phrase
from slaptarget.text import meter_name, pad_name

_WEAK_SHARE = 0.4  # of the median pad's signal
_TWO_PADS_SHARE = 0.5
_CROSSTALK_SHARE = 0.15  # from here, a large hand can pass for a small one on the next pad
_PAUSE_SWEEPS = 5  # a second slap that comes sooner is no answer to the request for one


class _Slap(NamedTuple):
    wire: int
    signal: int
    least_hand_counts: int  # fewer would put the threshold, about half of them, in the noise
    crosstalk: dict[int, float]  # other wires' shares of the signal


class Lesson:
    def __init__(self, meters: list[Meter], touches: Touches) -> None:
        self.asked: int | None = 0
        self.hint = ""
        self._before = meters
        self._touches = touches
        self._slaps: dict[int, _Slap] = {}
        self._unconfirmed: _Slap | None = None

    def learn(self, touch: Touch, states: list[PadState]) -> None:
        assert self.asked is not None
        slap = self._read(touch)
        if isinstance(slap, str):
            self.hint = slap
            return
        earlier = self._unconfirmed
        if not self._is_surprising(slap):
            self._accept(slap, states)
        elif earlier and earlier.wire == slap.wire and touch.rested_sweeps >= _PAUSE_SWEEPS:
            self._accept(_agreed(earlier, slap), states)
        else:
            key = "hint_again" if slap.wire == self.asked else "hint_swap"
            self._unconfirmed, self.hint = slap, hint(key, self.asked, slap.wire)

    def skip(self, states: list[PadState]) -> None:
        """The rest of the seat; but a broken left pad does not take a sound right one with it."""
        assert self.asked is not None
        pad, end = self.asked, min(self.asked // 2 * 2 + 2, len(states))
        if states[pad] != "ok" and states[end - 1] == "ok":
            end = pad + 1
        self._ask(end, states)

    @property
    def signals(self) -> dict[int, int]:
        """Each learnt pad's level under the hand."""
        return {pad: slap.signal for pad, slap in self._slaps.items()}

    def notes(self) -> Iterator[str]:
        for pad, slap in self._slaps.items():
            if slap.wire != pad:
                yield hint("finding_swap", pad, slap.wire)
            if self._is_weak(slap.signal):
                yield hint("finding_weak", pad)
            for wire, share in slap.crosstalk.items():
                other = self.wires().index(wire)
                yield hint("finding_crosstalk", pad, other, percent=round(100 * share))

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

    def _read(self, touch: Touch) -> _Slap | str:
        """The slap, or a hint at why it teaches nothing."""
        wire, *others = sorted(touch.rises, key=lambda wire: -touch.rises[wire])
        signal = touch.rises[wire]
        shares = {
            other: (touch.rises[other] - self._touches.idle_counts(other)) / signal
            for other in others
        }
        # A pad whose own wire is broken still shows faintly on its neighbour's.
        wake_counts = self._touches.wake_counts(wire)
        if signal < (wake_counts + 2 if wire == self.asked else 2 * wake_counts):
            return hint("hint_too_faint", wire) if wire == self.asked else self.hint  # mere noise
        if others and shares[others[0]] >= _TWO_PADS_SHARE:
            return hint("hint_two_pads", wire, others[0])
        for pad, slap in self._slaps.items():
            if slap.wire == wire:
                return hint("hint_already_learnt", pad)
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
        return median(self.signals.values() or [0])

    def _accept(self, slap: _Slap, states: list[PadState]) -> None:
        assert self.asked is not None
        self._slaps[self.asked] = slap
        self._ask(self.asked + 1, states)

    def _ask(self, pad: int, states: list[PadState]) -> None:
        """Ends early once every wire that could feel a hand has its pad."""
        self._unconfirmed, self.hint = None, ""
        taken = {slap.wire for slap in self._slaps.values()}
        has_more = any(wire not in taken and each not in SILENT for wire, each in enumerate(states))
        self.asked = pad if has_more and pad < len(states) else None


def hint(key: str, pad: int, other: int = 0, **facts: object) -> Phrase:
    names = {"pad": pad_name(pad), "meter": meter_name(pad), "other": meter_name(other)}
    return Phrase(f"page.{key}", **names, **facts)


def _agreed(first: _Slap, second: _Slap) -> _Slap:
    """What both slaps show. A first one far fainter than the second was only a brush."""
    brushed = first.signal < _WEAK_SHARE * second.signal
    return second._replace(
        signal=second.signal if brushed else min(first.signal, second.signal),
        crosstalk={
            wire: min(share, first.crosstalk[wire])
            for wire, share in second.crosstalk.items()
            if wire in first.crosstalk
        },
    )
