"""Splits a disc over overlapping sheets of paper. Millimetres, in the disc's own coordinates."""

import math
from dataclasses import dataclass

from slaptarget.kit.disc import Point

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM = 10  # home printers cannot reach the edge
FOOTER_MM = 16  # the sheet's name and its ruler
OVERLAP_MM = 12


@dataclass(frozen=True)
class Tile:
    """The part of the disc that one sheet shows."""

    name: str
    left: float
    bottom: float
    width: float
    height: float

    @property
    def top_left(self) -> Point:
        return Point(self.left, self.bottom + self.height)

    @property
    def marks(self) -> list[Point]:
        """Points in the middle of the overlaps, which the neighbouring sheets show too."""
        inset = OVERLAP_MM / 2
        xs = (self.left + inset, self.left + self.width / 2, self.left + self.width - inset)
        ys = (self.bottom + inset, self.bottom + self.height / 2, self.bottom + self.height - inset)
        return [Point(x, y) for x in xs for y in ys if (x, y) != (xs[1], ys[1])]


def tiles(radius_mm: float, paper: str) -> list[Tile]:
    """In reading order: row A is the top one."""
    paper_width, paper_height = PAPERS_MM[paper]
    width, height = paper_width - 2 * MARGIN_MM, paper_height - 2 * MARGIN_MM - FOOTER_MM
    return [
        Tile(f"{chr(ord('A') + row)}{column + 1}", left, bottom, width, height)
        for row, bottom in enumerate(reversed(_starts(radius_mm, height)))
        for column, left in enumerate(_starts(radius_mm, width))
    ]


def _starts(radius_mm: float, size_mm: float) -> list[float]:
    """Where each sheet starts along one axis, with the run centred on the disc."""
    step = size_mm - OVERLAP_MM
    count = math.ceil((2 * radius_mm - OVERLAP_MM) / step)
    return [index * step - (count * step + OVERLAP_MM) / 2 for index in range(count)]
