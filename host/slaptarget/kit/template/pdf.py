"""The template and the cover as PDFs: an overview, then the disc at full size on several sheets."""

from collections.abc import Callable
from typing import NamedTuple

from slaptarget.kit.disc import (
    CENTRE_FOIL_RADIUS_MM,
    CENTRE_RADIUS_MM,
    PAD_DEPTH_MM,
    PAD_WIDTH_MM,
    STRIP_WIDTH_MM,
    Disc,
)
from slaptarget.kit.template import disc_art as art
from slaptarget.kit.template.cover_art import draw_cover
from slaptarget.kit.template.paper import BLACK, RULER_MM, THIN, draw_ruler, pdf_of
from slaptarget.kit.template.tiling import MARGIN_MM, PAPERS_MM, Tile, tiles
from slaptarget.messages import Language, Phrase, Words, words
from slaptarget.picture import Pen, Picture

_LINE_MM = 5.2
_TEXT_MM = 3.5
_ABOVE_MAP_MM = 58
_BELOW_MAP_MM = 86
_SHEET_EDGE = Pen("#0f766e", 0.2)

_Legend = list[tuple[Pen | None, str]]  # None stands for a hole


class _Drawing(NamedTuple):
    disc: Disc
    words: Words
    kind: str
    draw: Callable[[Picture, Disc, Words], None]
    legend: _Legend
    crosses: Pen

    @property
    def title(self) -> str:
        kind, disc = Phrase(f"template.{self.kind}"), self.disc
        return self.words.say("template.title", kind=kind, seats=disc.seats, cm=disc.across_cm)


def template_pdf(disc: Disc, paper: str, language: Language = "en") -> bytes:
    legend = _template_legend(disc)
    return _pdf(_Drawing(disc, words(language), disc.kit, art.draw_disc, legend, THIN), paper)


def cover_pdf(disc: Disc, paper: str, language: Language = "en") -> bytes:
    legend: _Legend = [(art.RIM, Phrase("template.cut_cover"))]
    crosses = Pen("#b0b0b0", 0.2)  # faint, since they stay in sight
    return _pdf(_Drawing(disc, words(language), "cover", draw_cover, legend, crosses), paper)


def _template_legend(disc: Disc) -> _Legend:
    pads, housing = len(disc.pads), disc.housing
    wires = pads + 2 + housing.has_centre
    strip = art.STRIP._replace(width=3)
    foil = [(art.CENTRE_FOIL, Phrase("template.centre_foil", mm=2 * CENTRE_FOIL_RADIUS_MM))]
    return [
        (art.RIM, Phrase("template.rim")),
        (art.PAD, Phrase("template.pads", count=pads, width=PAD_WIDTH_MM, depth=PAD_DEPTH_MM)),
        (art.RING, Phrase("template.ring")),
        (strip, Phrase("template.strips", count=disc.seats, mm=STRIP_WIDTH_MM)),
        (art.CENTRE, Phrase("template.centre", mm=2 * CENTRE_RADIUS_MM)),
        *(foil if housing.has_centre else []),
        (None, Phrase("template.hole")),
        (art.WIRE, Phrase("template.wires", count=wires, cm=disc.wire_mm // 10)),
        (art.BASE_CUT, Phrase("template.recess", size="{} × {}".format(*housing.recess_mm))),
        (art.ROOF, Phrase("template.roof", size="{} × {}".format(*housing.roof_mm))),
    ]


def _pdf(drawing: _Drawing, paper: str) -> bytes:
    sheets = tiles(drawing.disc.radius_mm, paper)
    pages = [_overview(drawing, sheets, paper), *(_sheet(drawing, each, paper) for each in sheets)]
    return pdf_of(drawing.title, pages)


def _overview(drawing: _Drawing, sheets: list[Tile], paper: str) -> Picture:
    page = Picture(*PAPERS_MM[paper])
    page.text((MARGIN_MM, MARGIN_MM + 4.5), drawing.title, 7, bold=True)
    steps = drawing.words.say("template.steps", mm=RULER_MM)
    page.text((MARGIN_MM, MARGIN_MM + 14), steps, _TEXT_MM)

    map_width = page.width - 2 * MARGIN_MM - 24  # clear of the upright ruler
    map_height = page.height - _ABOVE_MAP_MM - _BELOW_MAP_MM
    scale = min(map_width / (-2 * sheets[0].left), map_height / (-2 * sheets[-1].bottom))
    with page.placed((page.width / 2, _ABOVE_MAP_MM + map_height / 2), scale=scale):
        _draw_map(page, drawing, sheets)

    for index, (pen, meaning) in enumerate(drawing.legend):
        y = page.height - _BELOW_MAP_MM + 9 + index * _LINE_MM
        if pen is None:
            page.dot((MARGIN_MM + 7, y), art.HOLE_RADIUS_MM, BLACK)
        else:
            page.line((MARGIN_MM, y), (MARGIN_MM + 14, y), pen=pen)
        page.text((MARGIN_MM + 18, y), drawing.words.of(meaning), _TEXT_MM)
    right, bottom = page.width - MARGIN_MM, page.height - MARGIN_MM
    draw_ruler(page, (right - RULER_MM - 14, bottom - 4), drawing.words)
    draw_ruler(page, (right - 4, bottom - 14), drawing.words, degrees=-90)
    return page


def _draw_map(page: Picture, drawing: _Drawing, sheets: list[Tile]) -> None:
    drawing.draw(page, drawing.disc, drawing.words)
    for sheet in sheets:
        left, top = sheet.top_left.drawn
        page.box((left, top), sheet.width, sheet.height, "none", _SHEET_EDGE._replace(width=0.6))
        row, column = sheet.name[0], sheet.name[1:]
        if column == "1":
            page.text((left - 14, top + sheet.height / 2), row, 18, "middle", _SHEET_EDGE.colour)
        if row == "A":
            page.text((left + sheet.width / 2, top - 11), column, 18, "middle", _SHEET_EDGE.colour)


def _sheet(drawing: _Drawing, sheet: Tile, paper: str) -> Picture:
    page, corner = Picture(*PAPERS_MM[paper]), (MARGIN_MM, MARGIN_MM)
    left, top = sheet.top_left.drawn
    with (
        page.clipped(corner, sheet.width, sheet.height),
        page.placed((MARGIN_MM - left, MARGIN_MM - top)),
    ):
        drawing.draw(page, drawing.disc, drawing.words)
        for mark in sheet.marks:
            # Its arms run out to the trimmed edge, where they meet those of the sheet below.
            x, y = mark.drawn
            page.line((x - 9, y), (x + 9, y), pen=drawing.crosses)
            page.line((x, y - 9), (x, y + 9), pen=drawing.crosses)
            page.dot((x, y), 3, "none", drawing.crosses)
    page.box(corner, sheet.width, sheet.height, "none", _SHEET_EDGE)
    bottom = page.height - MARGIN_MM
    name = drawing.words.say("template.sheet", name=sheet.name)
    page.text((MARGIN_MM, bottom - 7.5), name, 7, bold=True)
    page.text((MARGIN_MM, bottom - 1.2), drawing.title, 3)
    draw_ruler(page, (MARGIN_MM + sheet.width - RULER_MM - 4, bottom - 4), drawing.words)
    return page
