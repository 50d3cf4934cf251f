"""The parts list and the placement file that a board house assembles from."""

import csv
import io
from collections.abc import Iterable, Sequence
from statistics import fmean

from board.carrier.catalogue import Component
from board.carrier.design import Design, Part


def parts_csv(design: Design) -> str:
    groups: dict[Component, list[str]] = {}
    for part in _fitted(design):
        groups.setdefault(part.component, []).append(part.reference)
    header = (
        "Designator",
        "Quantity",
        "Comment",
        "Footprint",
        "Manufacturer",
        "MPN",
        "Type",
        "Description",
    )
    return _csv(
        header,
        (
            (
                ",".join(references),
                len(references),
                component.number,  # a house may match by this column alone
                component.footprint.partition(":")[2],
                component.maker,
                component.number,
                "THT" if component.through_hole else "SMD",
                component.value,
            )
            for component, references in groups.items()
        ),
    )


def placement_csv(design: Design) -> str:
    """The middle of each part's pads, measured as in the Gerbers: from the bottom left, y up."""
    (left, _), (_, bottom) = design.top_left, design.bottom_right
    rows = []
    for part in _fitted(design):
        xs, ys = zip(*part.pads, strict=True)
        x, y = (fmean((min(axis), max(axis))) for axis in (xs, ys))
        rows.append(
            (part.reference, f"{x - left:.3f}mm", f"{bottom - y:.3f}mm", "Top", part.degrees)
        )
    return _csv(("Designator", "Mid X", "Mid Y", "Layer", "Rotation"), rows)


def _fitted(design: Design) -> list[Part]:
    return [part for part in design.parts if part.nets]


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()
