"""The starter as a PDF: two pages of instructions, and a page for each player's mat."""

import textwrap
from collections.abc import Callable

from slaptarget.kit.boards import ESP32
from slaptarget.kit.template import mat
from slaptarget.kit.template import starter_steps as steps
from slaptarget.kit.template.paper import BLACK, RULER_MM, draw_ruler, pdf_of
from slaptarget.kit.template.tiling import MARGIN_MM, PAPERS_MM
from slaptarget.kit.wiring import WIDTH, draw_wiring, starter_wires
from slaptarget.messages import Language, Phrase, Words, words
from slaptarget.picture import XY, Pen, Picture

_TEXT_MM = 3.5
_LINE_MM = 1.3 * _TEXT_MM
_LETTER_MM = 0.47 * _TEXT_MM  # a little over Helvetica's mean width
_GUTTER_MM = 5
_WIRING_MM = (118, 75)
_WARNING = "#b91c1c"


def starter_pdf(seats: int, paper: str, language: Language = "en") -> bytes:
    guide = _Guide(seats, paper, words(language))
    mats = [_mat_page(seat, paper, guide.words) for seat in range(seats)]
    return pdf_of(guide.say("title"), [guide.first_page(), guide.second_page(), *mats])


class _Guide:
    def __init__(self, seats: int, paper: str, words: Words) -> None:
        self.words = words
        self._seats, self._paper = seats, paper
        self._width = PAPERS_MM[paper][0] - 2 * MARGIN_MM
        self._steps_done = 0

    def say(self, name: str) -> str:
        return self.words.say(
            f"starter.{name}",
            seats=self._seats,
            wires=len(mat.FOILS) * self._seats,
            wire_cm=mat.WIRE_MM // 10,
            card_mm=mat.CARD_MM,
            ruler=RULER_MM,
            set_up=Phrase("setup.open"),
            own_pads=Phrase("page.style_pads"),
        )

    def first_page(self) -> Picture:
        page = Picture(*PAPERS_MM[self._paper])
        page.text((MARGIN_MM, MARGIN_MM + 3), self.say("title"), 7, bold=True)
        y = _write(page, (MARGIN_MM, MARGIN_MM + 11), self._width, self.say("about")) + 3
        half = (self._width - _GUTTER_MM) / 2
        right = MARGIN_MM + half + _GUTTER_MM
        bought = self._section(page, (MARGIN_MM, y), half, "buy")
        y = max(bought, self._section(page, (right, y), half, "find")) + 5
        end = self._section(page, (MARGIN_MM + 2, y), self._width - 4, "safety", _WARNING)
        page.box((MARGIN_MM, y - 4), self._width, end - y + 3, "none", Pen(_WARNING, 0.5), 2)
        self._steps(page, end + 2, steps.cut, steps.trace, steps.stick, steps.fix_wire)
        return page

    def second_page(self) -> Picture:
        page = Picture(*PAPERS_MM[self._paper])
        y = self._steps(page, MARGIN_MM, steps.seal, steps.turn_over)
        width, height = _WIRING_MM
        wires = [wire for seat in range(self._seats) for wire in starter_wires(seat)]
        with page.placed((MARGIN_MM, y), scale=width / WIDTH):
            draw_wiring(page, ESP32, wires, self.words)
        y = self._step(page, y, "plug", width, height)
        y = self._steps(page, y, steps.lay_out, steps.set_up)
        self._section(page, (MARGIN_MM, y + 4), self._width, "grow")
        return page

    def _steps(self, page: Picture, y: float, *pictures: Callable[[Picture, Words], None]) -> float:
        for draw in pictures:
            with page.placed((MARGIN_MM, y)):
                draw(page, self.words)
            y = self._step(page, y, draw.__name__, steps.WIDTH_MM, steps.HEIGHT_MM)
        return y

    def _step(self, page: Picture, y: float, name: str, width: float, height: float) -> float:
        """Writes it beside a picture of this size, and returns where the next one starts."""
        self._steps_done += 1
        at, room = (MARGIN_MM + width + _GUTTER_MM, y + 5), self._width - width - _GUTTER_MM
        end = self._section(page, at, room, name, number=f"{self._steps_done}. ")
        return max(end, y + height + 3)

    def _section(
        self, page: Picture, at: XY, width: float, name: str, colour: str = BLACK, number: str = ""
    ) -> float:
        """In the catalogue, the first line is the heading."""
        heading, _, text = self.say(name).partition("\n")
        page.text(at, number + heading, 4.2, colour=colour, bold=True)
        return _write(page, (at[0], at[1] + 5.5), width, text)


def _write(page: Picture, at: XY, width: float, text: str) -> float:
    """Returns where the next line would be."""
    lines = [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(
            paragraph,
            int(width / _LETTER_MM),
            subsequent_indent="  " * paragraph.startswith("•"),
            break_on_hyphens=False,
        )
    ]
    page.text(at, "\n".join(lines), _TEXT_MM, colour=BLACK)
    return at[1] + len(lines) * _LINE_MM


def _mat_page(seat: int, paper: str, words: Words) -> Picture:
    page = Picture(*PAPERS_MM[paper])
    with page.placed((page.width / 2, 0)):
        mat.draw_mat(page, seat, words)
        reach = page.width / 2 - MARGIN_MM
        page.line((-reach, mat.DEPTH_MM), (reach, mat.DEPTH_MM), pen=Pen(BLACK, 0.6))
        page.text((0, mat.DEPTH_MM + 5), words.say("starter.cut_here"), 4, "middle")
        draw_ruler(page, (-RULER_MM / 2, mat.DEPTH_MM + 30), words)
    return page
