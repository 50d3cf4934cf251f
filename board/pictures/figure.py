"""A figure of the guide: a titled picture in pixels, and the colours of the materials."""

from slaptarget.picture import INK, XY, Picture

COPPER = "#d97706"
FOIL = "#94a3b8"
FILM = "#e9d5ff"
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

    def panels(self, *captions: str) -> list[XY]:
        """Shares out the width, with a caption under each part. Returns their middles."""
        step, middle_y = self.width / len(captions), self.height / 2 - 10
        for index, caption in enumerate(captions):
            self.text((step * (index + 0.5), self.height - 55), caption, anchor="middle")
        return [(step * (index + 0.5), middle_y) for index in range(len(captions))]

    def point_out(self, target: XY, label: XY, text: str) -> None:
        """A label above or below its target, with a line to it."""
        x, y = label
        self.line(target, (x, y + (10 if y < target[1] else -10)))
        self.text(label, text, anchor="middle")

    def notes(self, x: float, *notes: tuple[XY, str]) -> None:
        """Labels in a column to one side, each level with its target and with a line to it."""
        for target, text in notes:
            margin, anchor = (6, "start") if x > target[0] else (-6, "end")
            self.line(target, (x, target[1]))
            self.dot(target, 2, INK)
            self.text((x + margin, target[1]), text, 14, anchor)
