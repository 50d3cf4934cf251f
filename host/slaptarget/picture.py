"""The few shapes that every picture is made of, written as SVG. The y axis points down.

There is no CSS and no id, so a picture passes a strict content policy and can sit inside a page.
`kit/template/paper.py` prints the same pictures.
"""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple
from xml.etree import ElementTree

INK = "#1f2937"
XY = tuple[float, float]


class Pen(NamedTuple):
    colour: str = INK
    width: float = 1
    dashes: str = ""  # lengths on and off, as in "6 3"
    cap: str = ""  # or "round"


class Picture:
    """Where a pen is asked for, a colour alone gives a thin line."""

    def __init__(
        self,
        width: float,
        height: float,
        font: str = "Helvetica, Arial, sans-serif",
        weight: str = "",
    ) -> None:
        self.width, self.height = width, height
        self.root = self._parent = _element(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            viewBox=_numbers(0, 0, width, height),
            width=width,
            height=height,
            font_family=font,
            font_weight=weight,
        )

    def box(
        self,
        at: XY,
        width: float,
        height: float,
        fill: str,
        edge: Pen | str = "",
        radius: float = 0,
        opacity: float = 1,
    ) -> None:
        shade = "" if opacity == 1 else opacity
        place = {"x": at[0] or "", "y": at[1] or "", "width": width, "height": height}
        self._add("rect", edge, **place, rx=radius or "", fill=fill, fill_opacity=shade)

    def dot(self, at: XY, radius: float, fill: str, edge: Pen | str = "") -> None:
        self._add("circle", edge, cx=at[0], cy=at[1], r=radius, fill=fill)

    def shape(self, points: Iterable[XY], fill: str, edge: Pen | str = "") -> None:
        self._add("polygon", edge, points=_points(points), fill=fill)

    def line(self, *points: XY, pen: Pen | str = INK) -> None:
        self._add("polyline", pen, points=_points(points), fill="none", stroke_linejoin="round")

    def text(
        self,
        at: XY,
        text: str,
        size: float = 13,
        anchor: str = "start",
        colour: str = INK,
        bold: bool = False,
    ) -> None:
        """The first line is centred vertically on `at`, and the others follow below."""
        for index, line in enumerate(text.split("\n")):
            self._add(
                "text",
                x=at[0],
                y=at[1] + size * (0.35 + 1.3 * index),
                font_size=size,
                font_weight="bold" if bold else "",
                text_anchor=anchor,
                fill=colour,
            ).text = line

    def placed(self, at: XY, degrees: float = 0, scale: float = 1) -> AbstractContextManager[None]:
        """What is drawn meanwhile has its origin at `at`, and is turned clockwise."""
        move = f"translate({_numbers(*at)}) rotate({_numbers(degrees)}) scale({scale:.4g})"
        return self._inside(self._add("g", transform=move))

    def clipped(self, at: XY, width: float, height: float) -> AbstractContextManager[None]:
        """What is drawn meanwhile shows only inside this box."""
        view = _numbers(*at, width, height)
        return self._inside(
            self._add("svg", x=at[0], y=at[1], width=width, height=height, viewBox=view)
        )

    def svg(self) -> str:
        ElementTree.indent(self.root, "")
        return ElementTree.tostring(self.root, encoding="unicode") + "\n"

    @contextmanager
    def _inside(self, element: ElementTree.Element) -> Iterator[None]:
        outer, self._parent = self._parent, element
        yield
        self._parent = outer

    def _add(
        self, tag: str, pen: Pen | str = "", /, **attributes: str | float
    ) -> ElementTree.Element:
        colour, width, dashes, cap = Pen(pen) if isinstance(pen, str) else pen
        element = _element(
            tag,
            **attributes,
            stroke=colour,
            stroke_width="" if width == 1 else width,
            stroke_dasharray=dashes,
            stroke_linecap=cap,
        )
        self._parent.append(element)
        return element


def _element(tag: str, **attributes: str | float) -> ElementTree.Element:
    """An empty attribute is left out, for SVG's default."""
    spelled = {
        name.replace("_", "-"): value if isinstance(value, str) else _numbers(value)
        for name, value in attributes.items()
        if value != ""
    }
    return ElementTree.Element(tag, spelled)


def _points(points: Iterable[XY]) -> str:
    return " ".join(f"{_numbers(x)},{_numbers(y)}" for x, y in points)


def _numbers(*values: float) -> str:
    """Rounded, since the last digits of a sine differ between machines."""
    return " ".join(f"{round(value + 1e-6, 2) + 0.0:g}" for value in values)
