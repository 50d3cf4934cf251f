"""Draws pads' curves in lanes, with each contact and its uncertainty, as SVG.

A photo finish has no words but its labels and "ms".
"""

import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from slaptarget.picture import Pen, Picture
from slaptarget.text import printable

CLOSE_US = 10_000
MARK = 'font-family="system-ui, sans-serif" font-weight="700">\n<rect width="700"'
"""Near the start of every picture that any release has drawn."""

_WIDTH = 700
_HEIGHT = 300  # grows only when the lanes would be too thin to read
_THINNEST_LANE = 36
_THINNEST_WITH_COUNTS = 72
_KEY = 30  # its height
_SMALL_FONT = 14
_COUNTS_WIDTH = 40
_TOP, _AXIS = 8, 38
_LEFT, _RIGHT = 190, 560  # of the curves; labels lie to their left and times to their right
_MARGIN = 12
_LARGEST_FONT = 34
_LEAST_MARGIN_US = 2500
_LEAST_RISE_COUNTS = 25  # so that an idle pad's noise does not fill its lane
_MOST_TICKS = 6
_GAP_INTERVALS = 20

_PAPER, _RULE, _INK, _FAINT = "#11161f", "#39424f", "#ffffff", "#c2cad6"
_CURVE, _UNDER_CURVE, _CONTACT = "#6cc4ff", "#1b3a54", "#ffd23f"
_THRESHOLD, _TRUE = "#ff8a80", "#7dffa8"

_DASHES = "5 6"

_Hit = TypeVar("_Hit")


class Mark(NamedTuple):
    t_us: int
    uncertainty_us: int


class Lane(NamedTuple):
    label: str
    curve: Sequence[tuple[int, int]]  # (t_us, count), in rising time
    marks: Sequence[Mark]
    note: str = ""
    threshold: int | None = None
    true_us: Sequence[int] = ()


class Span(NamedTuple):
    from_us: int
    to_us: int

    def x(self, t_us: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (t_us - self.from_us) / (self.to_us - self.from_us)

    def holds(self, t_us: int) -> bool:
        return self.from_us <= t_us <= self.to_us


class _Scale(NamedTuple):
    """Of one lane."""

    lowest: int
    highest: int
    top: int
    height: int

    def y(self, count: int) -> float:
        share = (count - self.lowest) / (self.highest - self.lowest)
        return self.top + self.height - 4 - (self.height - 10) * share


def races(hits: Iterable[_Hit], time_us: Callable[[_Hit], int]) -> list[list[_Hit]]:
    """Splits hits, given in order, into runs in which each is close behind the last."""
    found: list[list[_Hit]] = []
    for hit in hits:
        if not found or time_us(hit) - time_us(found[-1][-1]) > CLOSE_US:
            found.append([])
        found[-1].append(hit)
    return found


def zoom_to(marks: Sequence[Mark]) -> Span:
    """The contacts, with enough on either side to show the approach and the landing."""
    first_us = min(mark.t_us - mark.uncertainty_us for mark in marks)
    last_us = max(mark.t_us + mark.uncertainty_us for mark in marks)
    margin_us = max(_LEAST_MARGIN_US, (last_us - first_us) // 4)
    return Span(first_us - margin_us, last_us + margin_us)


def draw(lanes: Sequence[Lane], span: Span, with_counts: bool = False) -> str:
    """Times are shown from the first contact, or from the left edge if there is none."""
    zero_us = min((mark.t_us for lane in lanes for mark in lane.marks), default=span.from_us)
    thinnest = _THINNEST_WITH_COUNTS if with_counts else _THINNEST_LANE
    lane_height = max(thinnest, (_HEIGHT - _TOP - _AXIS) // len(lanes))
    bottom = _TOP + lane_height * len(lanes)
    height = max(_HEIGHT, bottom + _AXIS) + _KEY * with_counts
    rows = [(lane, _TOP + row * lane_height) for row, lane in enumerate(lanes)]
    picture = Picture(_WIDTH, height, "system-ui, sans-serif", weight="700")
    picture.box((0, 0), _WIDTH, height, _PAPER, radius=14)
    with picture.clipped((_LEFT, 0), _RIGHT - _LEFT, bottom):
        for lane, top in rows:
            _curve(picture, lane, span, top, lane_height)
            _marks(picture, lane, span, top, lane_height)
    for lane, top in rows:
        _captions(picture, lane, zero_us, top, lane_height)
        if with_counts:
            _counts(picture, lane, span, top, lane_height)
    _axis(picture, span, zero_us, bottom)
    if with_counts:
        _key(picture, lanes, height - _KEY // 2 - 4)
    if any(lane.marks for lane in lanes):
        _upright(picture, span.x(zero_us), _TOP, bottom, Pen(_INK, 2, _DASHES))
    return picture.svg()


def xml_safe(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _curve(picture: Picture, lane: Lane, span: Span, top: int, height: int) -> None:
    floor = top + height - 2
    _level(picture, _LEFT, _RIGHT, floor, Pen(_RULE, 2))
    curve = _visible(lane.curve, span)
    if not curve:
        return
    scale = _scale(lane, span, top, height)
    for run in _unbroken_runs(curve):
        points = [(span.x(t_us), scale.y(count)) for t_us, count in run]
        picture.shape([(points[0][0], floor), *points, (points[-1][0], floor)], _UNDER_CURVE)
        picture.line(*points, pen=Pen(_CURVE, 4))


def _scale(lane: Lane, span: Span, top: int, height: int) -> _Scale:
    counts = [count for _, count in _visible(lane.curve, span)] or [0]
    counts += [] if lane.threshold is None else [lane.threshold]
    return _Scale(min(counts), max(*counts, min(counts) + _LEAST_RISE_COUNTS), top, height)


def _counts(picture: Picture, lane: Lane, span: Span, top: int, height: int) -> None:
    """The lane's axis, and its threshold."""
    scale = _scale(lane, span, top, height)
    for count, inward in ((scale.lowest, -4), (scale.highest, 4)):
        _level(picture, _LEFT - 4, _LEFT, scale.y(count), Pen(_FAINT, 2))
        picture.text((_LEFT - 6, scale.y(count) + inward), str(count), _SMALL_FONT, "end", _FAINT)
    if lane.threshold is not None:
        _level(picture, _LEFT, _RIGHT, scale.y(lane.threshold), Pen(_THRESHOLD, 2, _DASHES))
        y = max(scale.y(lane.threshold) - 10, top + 10)
        picture.text((_RIGHT - 2, y), str(lane.threshold), _SMALL_FONT, "end", _THRESHOLD)


def _key(picture: Picture, lanes: Sequence[Lane], middle: int) -> None:
    left = _LEFT - _COUNTS_WIDTH
    for name, colour, is_drawn in (
        ("counts", _CURVE, True),
        ("threshold", _THRESHOLD, any(lane.threshold is not None for lane in lanes)),
        ("hit", _CONTACT, any(lane.marks for lane in lanes)),
        ("true contact", _TRUE, any(lane.true_us for lane in lanes)),
    ):
        if is_drawn:
            _level(picture, left, left + 20, middle, Pen(colour, 2))
            picture.text((left + 26, middle), name, _SMALL_FONT, "start", colour)
            left += 46 + round(_SMALL_FONT * _width_em(name))


def _unbroken_runs(curve: Sequence[tuple[int, int]]) -> list[Sequence[tuple[int, int]]]:
    """A captured trace has gaps, and a line across one would show what nobody measured."""
    intervals_us = [later[0] - earlier[0] for earlier, later in pairwise(curve)]
    gap_us = _GAP_INTERVALS * sorted(intervals_us or [0])[len(intervals_us) // 4]
    cuts = [index for index, interval_us in enumerate(intervals_us, 1) if interval_us > gap_us]
    return [curve[start:end] for start, end in pairwise([0, *cuts, len(curve)])]


def _visible(curve: Sequence[tuple[int, int]], span: Span) -> Sequence[tuple[int, int]]:
    """With one more point at each end, so that the line reaches the edges."""
    before = sum(t_us < span.from_us for t_us, _ in curve)
    through = sum(t_us <= span.to_us for t_us, _ in curve)
    return curve[max(before - 1, 0) : through + 1]


def _marks(picture: Picture, lane: Lane, span: Span, top: int, height: int) -> None:
    for t_us, uncertainty_us in lane.marks:
        left, right = span.x(t_us - uncertainty_us), span.x(t_us + uncertainty_us)
        picture.box((left, top), right - left, height, _CONTACT, opacity=0.4)
        _upright(picture, span.x(t_us), top, top + height, Pen(_CONTACT, 5))
    for t_us in lane.true_us:
        _upright(picture, span.x(t_us), top, top + height, Pen(_TRUE, 2))


def _captions(picture: Picture, lane: Lane, zero_us: int, top: int, height: int) -> None:
    size = min(_LARGEST_FONT, height - 8)
    middle = top + height // 2
    room = _LEFT - 2 * _MARGIN
    label, label_size = _fitted(lane.label, size, room)
    if lane.note:
        right = _LEFT - _MARGIN - _COUNTS_WIDTH
        picture.text((right, middle - 9), label, label_size, "end", _INK)
        picture.text((right, middle + 20), lane.note, _SMALL_FONT, "end", _FAINT)
    else:
        picture.text((_LEFT - _MARGIN, middle), label, label_size, "end", _INK)
    if not lane.marks:
        return
    mark = lane.marks[0]
    room = _WIDTH - _RIGHT - 2 * _MARGIN
    lag, size = _fitted(f"+{_ms(mark.t_us - zero_us)}" if mark.t_us > zero_us else "0", size, room)
    if height >= 60:
        picture.text(
            (_WIDTH - _MARGIN, middle + 18), f"±{_ms(mark.uncertainty_us)}", 22, "end", _FAINT
        )
        middle -= 13
    picture.text((_WIDTH - _MARGIN, middle), lag, size, "end", _CONTACT)


def _axis(picture: Picture, span: Span, zero_us: int, bottom: int) -> None:
    step_us = _round_step((span.to_us - span.from_us) / _MOST_TICKS)
    first = math.ceil((span.from_us - zero_us) / step_us)
    for offset_us in range(first * step_us, span.to_us - zero_us + 1, step_us):
        x = span.x(zero_us + offset_us)
        _upright(picture, x, bottom - 2, bottom + 6, Pen(_FAINT, 2))
        picture.text(
            (x, bottom + 20), f"{offset_us / 1000:g}".replace("-", "−"), 22, "middle", _FAINT
        )
    picture.text((_WIDTH - _MARGIN, bottom + 20), "ms", 24, "end", _FAINT)


def _round_step(least_us: float) -> int:
    decade: int = 10 ** max(0, math.floor(math.log10(least_us)))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= least_us)


def _ms(duration_us: int) -> str:
    return f"{duration_us / 1000:.{2 if duration_us < 10_000 else 1}f}"


def _fitted(label: str, size: int, room: int) -> tuple[str, int]:
    """Shrinks a long label, down to a size that can still be read, and then cuts it short."""
    label = xml_safe(label[:40])
    size = min(size, max(22, int(room / max(_width_em(label), 1))))
    while _width_em(label) * size > room:
        label = label.removesuffix("…")[:-1] + "…"
    return label, size


def _width_em(text: str) -> float:
    """A generous guess, since the viewer chooses the font."""
    return sum(map(_letter_width_em, text))


def _letter_width_em(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.1
    return 0.4 if letter in "ijlI.,' " else 0.8 if letter.isupper() else 0.68


def _level(picture: Picture, left: int, right: int, y: float, pen: Pen) -> None:
    picture.line((left, y), (right, y), pen=pen)


def _upright(picture: Picture, x: float, top: int, bottom: int, pen: Pen) -> None:
    picture.line((x, top), (x, bottom), pen=pen)
