"""Picks the part of a trace to draw. The trace is read twice, and never held whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from slaptarget.bench.traces.detect import Detection, Hit
from slaptarget.bench.traces.source import Source
from slaptarget.bench.traces.truth import Contact
from slaptarget.capture.picture import Lane, Mark, Span, draw, races, zoom_to
from slaptarget.capture.trace import Scan, coupling_curve
from slaptarget.errors import BadInput, UserError
from slaptarget.text import meter_name

MAX_SCANS = 20_000  # in one picture, not counting the one beyond each edge


def race_span(path: Path, hits: Sequence[Hit], number: int) -> tuple[Span, int]:
    """The span of a race, counted from 1, and how many races there are."""
    found = races(hits, lambda hit: hit.t_us)
    if not found:
        raise BadInput(path, "it holds no hit. Choose what to draw with --from-us and --to-us.")
    if number > len(found):
        raise BadInput(path, f"there is no race {number}: the last is {len(found)}")
    return zoom_to([Mark(hit.t_us, hit.uncertainty_us) for hit in found[number - 1]]), len(found)


def hit_pads(hits: Sequence[Hit | Contact], span: Span) -> list[int]:
    """In the order given."""
    return list(dict.fromkeys(hit.pad for hit in hits if span.holds(hit.t_us)))


def plot(
    source: Source,
    hits: Sequence[Hit],
    span: Span,
    pads: Sequence[int],
    contacts: Sequence[Contact] = (),
    centre_only: bool = False,
) -> str:
    """With no `pads`, every pad. A pile has each seat's coupling too, or that alone."""
    if max(pads, default=0) >= source.pad_count:
        cause = f"there is no pad {max(pads)}: the last is {source.pad_count - 1}"
        raise BadInput(source.path, cause)
    scans, thresholds = _scans_round(source, span)
    pads = list(dict.fromkeys(pads or range(source.pad_count)))

    def marked(lane: Lane, *lane_pads: int) -> Lane:
        shown = (hit for hit in hits if hit.pad in lane_pads and span.holds(hit.t_us))
        true_us = [
            each.t_us for each in contacts if each.pad in lane_pads and span.holds(each.t_us)
        ]
        return lane._replace(marks=[Mark(h.t_us, h.uncertainty_us) for h in shown], true_us=true_us)

    def on_pad(pad: int) -> Lane:
        curve = [(t_us, counts[pad]) for t_us, counts, *_ in scans]
        return Lane(meter_name(pad), curve, [], f"pad {pad}", thresholds.get(pad))

    if not source.is_pile:
        return draw([marked(on_pad(pad), pad) for pad in pads], span, with_counts=True)
    lanes = [] if centre_only else list(map(on_pad, pads))
    for seat in dict.fromkeys(pad // 2 for pad in pads):
        hands = [pad for pad in pads if pad // 2 == seat]
        label = meter_name(hands[0]) if len(hands) == 1 else f"seat {seat + 1}"
        lanes.append(marked(Lane(label, coupling_curve(scans, seat), [], "centre"), *hands))
    return draw(lanes, span, with_counts=True)


def _scans_round(source: Source, span: Span) -> tuple[list[Scan], dict[int, int]]:
    """Those in the span, and one on each side; and where each pad's threshold then stood."""
    all_scans = source.scans()
    scans = [next(all_scans)]

    def lead_in() -> Iterator[Scan]:
        yield scans[0]
        while scans[-1].t_us < span.from_us and (scan := next(all_scans, None)):
            scans[:] = scans[-1], scan
            yield scan

    detection = Detection(lead_in(), source.tuning)
    for _ in detection:
        pass
    while scans[-1].t_us <= span.to_us and (scan := next(all_scans, None)):
        scans.append(scan)
        if len(scans) - (scans[0].t_us < span.from_us) - (scan.t_us > span.to_us) > MAX_SCANS:
            raise UserError(f"that is more than {MAX_SCANS:,} scans: draw a shorter time")
    if len(scans) < 2 or scans[-1].t_us < span.from_us:
        raise BadInput(source.path, f"it has no scans from {span.from_us} to {span.to_us} µs")
    detector = detection.detector
    pads = range(source.pad_count * detector.ready())
    return scans, {pad: detector.baseline(pad) + detector.threshold(pad) for pad in pads}
