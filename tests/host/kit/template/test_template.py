"""Reads the PDF back with another library, and measures what a printer would put on paper."""

import os
import re

import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops, ImageColor

from slap_firmware import pins
from slaptarget.cli.kit.template import command
from slaptarget.kit.disc import KITS, Disc, Point
from slaptarget.kit.template import cover_art
from slaptarget.kit.template.pdf import DiscPrint
from slaptarget.kit.template.tiling import MARGIN_MM, tiles
from slaptarget.messages import LANGUAGES, words
from slaptarget.text import meter_name
from tests.support.in_process import slaptarget_here
from tests.support.tools import ROOT, slaptarget

POINTS_A_MM = 72 / 25.4
PIXELS_A_MM = 4


def template_pdf(disc, paper, language="en"):
    return DiscPrint(disc, paper, language).pdf()


def cover_pdf(disc, paper, language="en"):
    return DiscPrint(disc, paper, language, cover=True).pdf()


def pages(seats, paper, kit="full", pdf=template_pdf):
    return list(pypdfium2.PdfDocument(pdf(Disc(seats, kit), paper)))


def printed(page):
    return page.render(scale=PIXELS_A_MM / POINTS_A_MM).to_pil().convert("RGB")


def inked_box(image):
    return ImageChops.invert(image).getbbox()


def taped_together(disc, paper, pdf=template_pdf):
    """The trimmed sheets as one picture, and a function from the disc's millimetres to pixels."""
    sheets = tiles(disc.radius_mm, paper)
    half_width, half_height = -sheets[0].left, -sheets[0].top

    def pixel(x, y):
        return round((x + half_width) * PIXELS_A_MM), round((y + half_height) * PIXELS_A_MM)

    whole = Image.new("RGB", pixel(half_width, half_height), "white")
    for sheet, page in zip(sheets, pages(disc.seats, paper, disc.kit, pdf)[1:], strict=True):
        frame_mm = (1, 1, sheet.width, sheet.height)
        trimmed = printed(page).crop([(MARGIN_MM + edge) * PIXELS_A_MM for edge in frame_mm])
        whole.paste(trimmed, pixel(sheet.left + 1, sheet.top + 1))
    return whole, pixel


@pytest.mark.parametrize(("paper", "size_points"), [("a4", (595.3, 841.9)), ("letter", (612, 792))])
def test_pages_are_the_papers_size_and_leave_the_printer_its_margin(paper, size_points):
    for page in pages(8, paper):
        assert page.get_size() == pytest.approx(size_points, abs=0.1)
        image = printed(page)
        left, top, right, bottom = inked_box(image)
        assert min(left, top, image.width - right, image.height - bottom) > 8 * PIXELS_A_MM


@pytest.mark.parametrize(("seats", "paper"), [(2, "letter"), (5, "a4"), (8, "a4"), (8, "letter")])
def test_the_taped_sheets_show_every_pad_at_full_size(seats, paper):
    disc = Disc(seats)
    whole, pixel = taped_together(disc, paper)

    def is_copper_near(point):
        x, y = pixel(*point)
        near = [whole.getpixel((x + dx, y + dy)) for dx in range(-2, 3) for dy in range(-2, 3)]
        return any(red - blue > 100 and green - blue > 40 for red, green, blue in near)

    for pad in disc.pads:
        assert all(is_copper_near(corner) for corner in pad.outline)
        assert not is_copper_near(pad.centre)
        assert whole.getpixel(pixel(*pad.centre)) == (0, 0, 0)
        wrist = Point(20, disc.ring_radius_mm - 9).turned(pad.turn_degrees)
        assert whole.getpixel(pixel(*wrist)) == (236, 236, 236)  # the ring's shade
    assert whole.getpixel(pixel(*Point(0, -86).turned(disc.cable_degrees / 2))) != (236, 236, 236)


def test_the_cover_gives_each_seat_its_colour_and_only_right_hands_a_smiley():
    disc = Disc(3)
    whole, pixel = taped_together(disc, "a4", cover_pdf)
    for pad in disc.pads:

        def colour(x, y, pad=pad):
            offset = Point(x, y).turned(pad.turn_degrees)
            return whole.getpixel(pixel(pad.centre.x + offset.x, pad.centre.y + offset.y))

        assert colour(-34, 0) == ImageColor.getrgb(cover_art.SEAT_COLOURS[pad.number // 2])
        ink = cover_art.TRUE_COLOUR if pad.number % 2 else cover_art.FALSE_COLOUR
        assert colour(-8, -21) == ImageColor.getrgb(ink)  # an eye, or an arm of the cross
        assert (colour(0, 0) == ImageColor.getrgb(ink)) == bool(pad.number % 2)  # the smile


def test_the_covers_colours_are_the_displays():
    css = "".join(path.read_text("utf-8") for path in (ROOT / "host/slaptarget/web").rglob("*.css"))
    seats = re.findall(r"--seat-\d: (#\w+)", css)
    assert tuple(seats) == cover_art.SEAT_COLOURS
    assert re.search(rf"\.is-true \{{\s*--tone: {cover_art.TRUE_COLOUR}", css)
    assert re.search(rf"\.is-false \{{\s*--tone: {cover_art.FALSE_COLOUR}", css)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_ruler_on_each_sheet_is_100_mm(paper):
    for page in pages(2, paper)[1:]:
        image = printed(page)
        y = image.height - (MARGIN_MM + 5) * PIXELS_A_MM
        left, _, right, _ = inked_box(image.crop((80 * PIXELS_A_MM, y, image.width, y + 1)))
        assert (right - left) / PIXELS_A_MM == pytest.approx(100, abs=0.6)


@pytest.mark.parametrize(
    ("kit", "chip", "gpios"),
    [("full", "ESP32-S3", pins.S3_BALANCED), ("small", "ESP32", pins.ESP32_TOUCH)],
)
def test_each_label_is_printed_on_its_own_pad_with_the_firmwares_pins(kit, chip, gpios):
    disc = Disc(4, kit)
    sheet, text = tiles(disc.radius_mm, "a4")[4], pages(4, "a4", kit)[5].get_textpage()
    for pad in disc.pads:
        on_paper = [
            Point(MARGIN_MM + x - sheet.left, 297 - MARGIN_MM - y + sheet.top)
            for x, y in pad.outline
        ]
        xs, ys = zip(*on_paper, strict=True)
        box = [edge * POINTS_A_MM for edge in (min(xs), min(ys), max(xs), max(ys))]
        label = text.get_text_bounded(*box)
        assert meter_name(pad.number) in label
        assert ("TRUE" if pad.number % 2 else "FALSE") in label
        assert re.search(rf"{chip} pin {gpios[pad.number]}\b", label)


def test_the_overview_comes_first_and_the_sheets_are_named():
    overview, *sheets = (page.get_textpage().get_text_range() for page in pages(8, "a4"))
    assert "8 seats, 71 cm across" in overview
    assert "ESP32 pin" not in overview
    assert "The centre's foil" in overview
    names = [f"Sheet {row}{column}" for row in "ABC" for column in "1234"]
    assert all(name in text for name, text in zip(names, sheets, strict=True))


def test_the_command_writes_the_pdf_and_replaces_an_earlier_one(tmp_path):
    done = slaptarget("template", "--seats", 4, "--paper", "Letter", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "template-4-seats-letter.pdf" in done.stdout
    written = tmp_path / "template-4-seats-letter.pdf"
    assert written.read_bytes() == template_pdf(Disc(4), "letter")
    assert slaptarget_here("template", "-o", written).returncode == 0
    assert written.read_bytes() == template_pdf(Disc(8), "a4")


def test_the_command_takes_a_kit_and_writes_a_cover(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "45 cm for 4 seats" in CliRunner().invoke(command, ["--kit", "small"]).stdout
    written = (tmp_path / "template-4-seats-a4.pdf").read_bytes()
    assert written == template_pdf(Disc(4, "small"), "a4")
    slaptarget_here("template", "--cover", "--seats", "2", "--lang", "fr")
    text = pypdfium2.PdfDocument(tmp_path / "cover-2-seats-a4.pdf")[0].get_textpage()
    assert "VRAI" in text.get_text_range()
    assert "TRUE" not in text.get_text_range()


def test_the_template_and_its_command_speak_french(tmp_path):
    done = slaptarget_here("template", "--seats", 2, "--lang", "fr", "-o", tmp_path / "disc.pdf")
    assert "cm pour 2 places" in done.stdout
    sheet = pypdfium2.PdfDocument(tmp_path / "disc.pdf")[1].get_textpage().get_text_range()
    assert all(text in sheet for text in ("Feuille A1", "kit complet", "Ce trait", "main gauche"))
    for pdf in (template_pdf, cover_pdf):
        text = pypdfium2.PdfDocument(pdf(Disc(2), "a4", "fr"))[0].get_textpage().get_text_range()
        assert set(re.findall(r"\b\d[A-Z]\b", text)) == {"1G", "1D", "2G", "2D"}
    done = slaptarget_here("template", "--kit", "small", "--seats", 5, "--lang", "fr")
    assert "le petit kit a de 2 à 4 places" in done.stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_fits_the_font_and_the_page(language):
    "".join(words(language).sections["template"].values()).encode("cp1252")  # Helvetica's letters
    for kit in KITS:
        image = printed(pypdfium2.PdfDocument(template_pdf(Disc(4, kit), "a4", language))[0])
        assert image.width - inked_box(image)[2] > 8 * PIXELS_A_MM


def test_a_failed_write_leaves_the_earlier_pdf(tmp_path, monkeypatch):
    def disk_is_full(_):
        raise OSError(28, "No space left on device")

    earlier = tmp_path / "disc.pdf"
    earlier.write_bytes(b"%PDF earlier")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    assert "No space" in str(CliRunner().invoke(command, ["-o", earlier]).exception)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"%PDF earlier"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seats", "9"], "2<=x<=8"),
        (["--kit", "small", "--seats", "5"], "the small kit has 2 to 4 seats"),
        (["--kit", "starter", "--seats", "5"], "the starter has 2 to 4 seats"),
        (["--kit", "starter", "--cover"], "leave out --cover"),
        (["--paper", "a3"], "'a4', 'letter'"),
        (["-o", "missing/disc.pdf"], "No such file"),
        (["-o", "deck.csv"], "deck.csv: exists and is not a PDF"),
        (["-o", "deck.csv", "--lang", "fr"], "ce fichier existe et n’est pas un PDF"),
    ],
)
def test_bad_usage_is_explained_and_loses_nothing(tmp_path, arguments, cause):
    (tmp_path / "deck.csv").write_text("sentence,answer")
    done = slaptarget_here("template", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["sentence,answer"]
