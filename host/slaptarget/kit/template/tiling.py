"""Splits a disc over overlapping sheets of paper. Millimetres, in the disc's own coordinates."""

import math
from typing import NamedTuple

from slaptarget.picture import XY

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM = 10  # home printers cannot reach the edge
FOOTER_MM = 16  # the sheet's name and its ruler
OVERLAP_MM = 12


class Tile(NamedTuple):
    """The part of the disc that one sheet shows."""

    name: str
    left: float
    top: float
    width: float
    height: float

    @property
    def marks(self) -> list[XY]:
        """Points in the middle of the overlaps, which the neighbouring sheets show too."""
        inset = OVERLAP_MM / 2
        xs = (self.left + inset, self.left + self.width / 2, self.left + self.width - inset)
        ys = (self.top + inset, self.top + self.height / 2, self.top + self.height - inset)
        return [(x, y) for x in xs for y in ys if (x, y) != (xs[1], ys[1])]


def tiles(radius_mm: float, paper: str) -> list[Tile]:
    """In reading order: row A is the top one."""
    paper_width, paper_height = PAPERS_MM[paper]
    width, height = paper_width - 2 * MARGIN_MM, paper_height - 2 * MARGIN_MM - FOOTER_MM
    return [
        Tile(f"{chr(ord('A') + row)}{column + 1}", left, top, width, height)
        for row, top in enumerate(_starts(radius_mm, height))
        for column, left in enumerate(_starts(radius_mm, width))
    ]


def _starts(radius_mm: float, size_mm: float) -> list[float]:
    """Where each sheet starts along one axis, with the run centred on the disc."""
    step = size_mm - OVERLAP_MM
    count = math.ceil((2 * radius_mm - OVERLAP_MM) / step)
    return [index * step - (count * step + OVERLAP_MM) / 2 for index in range(count)]
