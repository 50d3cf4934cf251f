"""A figure of the guide: a titled picture in pixels, and the colours of the materials."""

from slaptarget.picture import INK, XY, Picture

COPPER = "#d97706"
FOIL = "#94a3b8"
FILM = "#e9d5ff"
FOIL_UNDER_FILM = "#b4b4d4"
TOP_FOAM = "#dbeafe"
BASE = "#f5f5f4"
COVER = "#bbf7d0"
ROOF = "#ca9a5b"
WIRE = "#2563eb"
RED = "#dc2626"
GREY = "#6b7280"


class Figure(Picture):
    def __init__(self, title: str, width: int, height: int) -> None:
        super().__init__(width, height)
        self.box((0, 0), width, height, "white")  # stays readable on a dark page
        self.text((20, 26), title, size=19, bold=True)

    def point_out(self, target: XY, label: XY, text: str) -> None:
        """A label above or below its target, with a line to it."""
        x, y = label
        self.line(target, (x, y + (10 if y < target[1] else -10)))
        self.text(label, text, anchor="middle")

    def note(self, target: XY, label: XY, text: str) -> None:
        """A label to the right of its target, with a line to it."""
        self.line(target, (label[0] - 6, label[1]))
        self.dot(target, 2, INK)
        self.text(label, text, 14)
