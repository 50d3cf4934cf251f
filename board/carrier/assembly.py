"""The parts list and the placement file that a board house assembles from."""

from collections.abc import Iterator
from statistics import fmean

from board.carrier.layout import carrier

_DESIGN = carrier()
_FITTED = [part for part in _DESIGN.parts if part.nets]


def parts() -> Iterator[tuple[object, ...]]:
    """The Comment is the maker's number, since a house may match by that column alone."""
    about = "Footprint", "Manufacturer", "MPN", "Type", "Description"
    yield "Designator", "Quantity", "Comment", *about
    for kind in dict.fromkeys(part.component for part in _FITTED):
        names = [part.reference for part in _FITTED if part.component == kind]
        footprint, mount = kind.footprint.partition(":")[2], "THT" if kind.through_hole else "SMD"
        about = footprint, kind.maker, kind.number, mount, kind.value
        yield ",".join(names), len(names), kind.number, *about


def placement() -> Iterator[tuple[object, ...]]:
    """The middle of each part's pads, measured as in the Gerbers: from the bottom left, y up."""
    (left, _), (_, bottom) = _DESIGN.top_left, _DESIGN.bottom_right
    yield "Designator", "Mid X", "Mid Y", "Layer", "Rotation"
    for part in _FITTED:
        x, y = (fmean((min(axis), max(axis))) for axis in zip(*part.pads, strict=True))
        yield part.reference, f"{x - left:.3f}mm", f"{bottom - y:.3f}mm", "Top", part.degrees
