"""Reads the starter's PDF back with another library, as a parent would find it on paper."""

import re
from itertools import combinations

import pypdfium2
import pytest
from PIL import ImageChops, ImageColor

from slap_firmware import pins
from slaptarget.kit.template import mat
from slaptarget.kit.template.cover_art import SEAT_COLOURS
from slaptarget.kit.template.starter import starter_pdf
from slaptarget.messages import LANGUAGES, words
from slaptarget.text import meter_name
from tests.support.in_process import slaptarget_here

POINTS_A_MM = 72 / 25.4


def printed(page):
    """Two pixels a millimetre."""
    return page.render(scale=2 / POINTS_A_MM).to_pil().convert("RGB")


def text_of(page):
    return " ".join(page.get_textpage().get_text_range().split())


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_six_pages_hold_every_step_inside_the_printers_margins(language, paper):
    pages = list(pypdfium2.PdfDocument(starter_pdf(4, paper, language)))
    assert len(pages) == 6
    for image in map(printed, pages[:3]):
        left, top, right, bottom = ImageChops.invert(image).getbbox()
        assert min(left, top, image.width - right, image.height - bottom) > 2 * 8
    guide = text_of(pages[0]) + " " + text_of(pages[1])
    texts = words(language).sections["starter"]
    for number, name in enumerate(
        ["cut", "trace", "stick", "fix_wire", "seal", "turn_over", "plug", "lay_out", "set_up"], 1
    ):
        assert f"{number}. {texts[name].splitlines()[0]}" in guide
    for name in ("buy", "find", "safety", "grow"):
        assert " ".join(texts[name].split()[-3:]) in guide
    "".join(texts.values()).encode("cp1252")  # Helvetica's letters


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_wire_is_named_at_its_own_tab_with_the_firmwares_pin(language):
    _, _, *mats = pypdfium2.PdfDocument(starter_pdf(4, "a4", language))
    grounds = ["GND", "GND", *map(str, pins.ESP32_GROUNDS)]
    for seat, page in enumerate(mats):
        width, height = page.get_size()
        left, middle, right = (
            page.get_textpage().get_text_bounded(
                third * width / 3,
                height - mat.TABS_Y * POINTS_A_MM,
                (third + 1) * width / 3,
                height,
            )
            for third in range(3)
        )
        for label, pad in ((left, 2 * seat), (right, 2 * seat + 1)):
            name = words(language).of(meter_name(pad))
            assert re.findall(r"\d\w*", label) == [name, str(pins.ESP32_TOUCH[pad])]
        assert middle.split()[-1] == grounds[seat]


def test_the_pads_are_printed_at_full_size_in_the_middle_of_either_paper():
    for paper in ("a4", "letter"):
        image = printed(pypdfium2.PdfDocument(starter_pdf(2, paper))[3])
        colour = ImageColor.getrgb(SEAT_COLOURS[1])
        xs = [x / 2 for x in range(image.width) if image.getpixel((x, 2 * 102)) == colour]
        assert (xs[-1] - xs[0], xs[-1] + xs[0]) == pytest.approx((184, image.width / 2), abs=2)


def test_the_foils_are_apart_clear_of_the_edge_and_the_same_from_below():
    for one, other in combinations(mat.FOILS, 2):
        assert min(max(abs(x - u), abs(y - v)) for x, y in one for u, v in other) >= 5
    corners = {corner for outline in mat.FOILS for corner in outline}
    assert corners == {(-x, y) for x, y in corners}
    assert all(abs(x) <= 210 / 2 - 10 and 10 <= y <= mat.DEPTH_MM - 10 for x, y in corners)


def test_the_command_prints_a_page_a_player_in_the_language_asked_for(tmp_path):
    done = slaptarget_here(
        "template", "--kit", "starter", "--seats", 3, "--lang", "fr", cwd=tmp_path
    )
    assert "starter-3-seats-a4.pdf est prêt" in done.stdout
    first, second, *mats = map(text_of, pypdfium2.PdfDocument(tmp_path / "starter-3-seats-a4.pdf"))
    assert len(mats) == 3
    assert "9 fils" in first
    assert "zone 3D" in second
    assert "zone 4G" not in second
