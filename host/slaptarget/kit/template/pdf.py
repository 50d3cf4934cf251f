"""A disc's template or cover as a PDF: an overview, then sheets at full size."""

from slaptarget.kit.disc import Disc
from slaptarget.kit.template import disc_art
from slaptarget.kit.template.cover_art import draw_cover
from slaptarget.kit.template.paper import BLACK, RULER_MM, THIN, draw_ruler, pdf_of
from slaptarget.kit.template.tiling import MARGIN_MM, PAPERS_MM, Tile, tiles
from slaptarget.messages import Language, Phrase, words
from slaptarget.picture import Pen, Picture

_LINE_MM = 5.2
_TEXT_MM = 3.5
_ABOVE_MAP_MM = 58
_BELOW_MAP_MM = 86
_SHEET_EDGE = Pen("#0f766e", 0.2)
_FAINT = Pen("#b0b0b0", 0.2)  # for the crosses that stay in sight on a cover


class DiscPrint:
    def __init__(self, disc: Disc, paper: str, language: Language, cover: bool = False) -> None:
        self.sheets = tiles(disc.radius_mm, paper)
        self._disc, self._paper_mm, self._words = disc, PAPERS_MM[paper], words(language)
        self._draw, self._crosses = (draw_cover, _FAINT) if cover else (disc_art.draw_disc, THIN)
        cut_cover = [(disc_art.RIM, Phrase("template.cut_cover"))]
        self._legend = cut_cover if cover else disc_art.legend(disc)
        kind = Phrase(f"template.{'cover' if cover else disc.kit}")
        self._title = self._words.say(
            "template.title", kind=kind, seats=disc.seats, cm=disc.across_cm
        )

    def pdf(self) -> bytes:
        return pdf_of(self._title, [self._overview(), *map(self._sheet, self.sheets)])

    def draw_map(self, page: Picture) -> None:
        """The sheets taped together, round the origin."""
        self._draw(page, self._disc, self._words)
        for name, left, top, width, height in self.sheets:
            row, column = name[0], name[1:]
            page.box((left, top), width, height, "none", _SHEET_EDGE._replace(width=0.6))
            if column == "1":
                page.text((left - 14, top + height / 2), row, 18, "middle", _SHEET_EDGE.colour)
            if row == "A":
                page.text((left + width / 2, top - 11), column, 18, "middle", _SHEET_EDGE.colour)

    def _overview(self) -> Picture:
        page, first = Picture(*self._paper_mm), self.sheets[0]
        page.text((MARGIN_MM, MARGIN_MM + 4.5), self._title, 7, bold=True)
        steps = self._words.say("template.steps", mm=RULER_MM)
        page.text((MARGIN_MM, MARGIN_MM + 14), steps, _TEXT_MM)

        map_width = page.width - 2 * MARGIN_MM - 24  # clear of the upright ruler
        map_height = page.height - _ABOVE_MAP_MM - _BELOW_MAP_MM
        scale = min(map_width / (-2 * first.left), map_height / (-2 * first.top))
        with page.placed((page.width / 2, _ABOVE_MAP_MM + map_height / 2), scale=scale):
            self.draw_map(page)

        for index, (pen, meaning) in enumerate(self._legend):
            y = page.height - _BELOW_MAP_MM + 9 + index * _LINE_MM
            if pen is None:
                page.dot((MARGIN_MM + 7, y), disc_art.HOLE_RADIUS_MM, BLACK)
            else:
                page.line((MARGIN_MM, y), (MARGIN_MM + 14, y), pen=pen)
            page.text((MARGIN_MM + 18, y), self._words.of(meaning), _TEXT_MM)
        right, bottom = page.width - MARGIN_MM, page.height - MARGIN_MM
        draw_ruler(page, (right - RULER_MM - 14, bottom - 4), self._words)
        draw_ruler(page, (right - 4, bottom - 14), self._words, degrees=-90)
        return page

    def _sheet(self, sheet: Tile) -> Picture:
        page, corner = Picture(*self._paper_mm), (MARGIN_MM, MARGIN_MM)
        origin = (MARGIN_MM - sheet.left, MARGIN_MM - sheet.top)
        with page.clipped(corner, sheet.width, sheet.height), page.placed(origin):
            self._draw(page, self._disc, self._words)
            for x, y in sheet.marks:
                # Its arms run out to the trimmed edge, where they meet those of the sheet below.
                page.line((x - 9, y), (x + 9, y), pen=self._crosses)
                page.line((x, y - 9), (x, y + 9), pen=self._crosses)
                page.dot((x, y), 3, "none", self._crosses)
        page.box(corner, sheet.width, sheet.height, "none", _SHEET_EDGE)
        bottom, name = page.height - MARGIN_MM, self._words.say("template.sheet", name=sheet.name)
        page.text((MARGIN_MM, bottom - 7.5), name, 7, bold=True)
        page.text((MARGIN_MM, bottom - 1.2), self._title, 3)
        draw_ruler(page, (MARGIN_MM + sheet.width - RULER_MM - 4, bottom - 4), self._words)
        return page
