"""Every screen fits, with a full table of the longest names, in both languages.

Set SLAPTARGET_SCREENSHOTS to a folder to keep a picture of each.
"""

import json
import os
from functools import cache
from pathlib import Path

import pytest

from tests.e2e.pages_scenes import LONG_NAMES, SHORT_NAMES, lobby, scenes
from tests.e2e.pages_support import (
    LAPTOP,
    PHONE,
    SIDEWAYS,
    SMALL_LAPTOP,
    TABLET,
    TV,
    browser_script,
    fed_screen,
)

SCREENS = {
    "display-tv": ("/", TV),
    "display-laptop": ("/", SMALL_LAPTOP),
    "display-tablet": ("/", TABLET),
    "display-phone": ("/", PHONE),
    "controller-laptop": ("/controller", SMALL_LAPTOP),
    "controller-phone": ("/controller", PHONE),
    "controller-sideways": ("/controller", SIDEWAYS),
}
# Each has a smaller screen with the same layout, so the longer language is enough.
ROOMY = {"display-tv", "controller-laptop"}
TABLES = {"en": (LONG_NAMES, "en"), "fr": (LONG_NAMES, "fr"), "family": (SHORT_NAMES, "en")}
# All in one call, so that the browser lays each scene out but does not stop to paint it.
SHOW = """(scenes) => JSON.parse(scenes).flatMap(([name, message, opens]) => {
  document.querySelector(".sheet header button")?.click();
  feed(message);
  for (const selector of opens) {
    document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
  return overflows().map((fault) => `${name}: ${fault}`);
})"""


@cache
def every_scene():
    return [
        scene._replace(name=f"{table}/{scene.name}")
        for table, (names, language) in TABLES.items()
        for scene in scenes(names, language)
    ]


@pytest.mark.parametrize("name", SCREENS)
def test_nothing_is_cut_off(screens, site, name):
    path, device = SCREENS[name]
    screen = fed_screen(screens, site + path, device, browser_script("pages_overflow.js"))
    tables = ("fr",) if name in ROOMY else ("en", "fr")
    fullest = [scene for scene in every_scene() if scene.name.startswith(tables)]
    faults = screen.page.evaluate(SHOW, json.dumps(fullest))
    if folder := os.environ.get("SLAPTARGET_SCREENSHOTS"):
        for scene in every_scene():
            screen.page.evaluate(SHOW, json.dumps([scene]))
            screen.page.screenshot(path=Path(folder, name, f"{scene.name}.png"), full_page=True)
    assert not faults, "\n".join(faults)


def test_a_form_is_one_column_on_a_phone(screens, site):
    screen = fed_screen(screens, site + "/controller", PHONE)
    screen.feed(lobby(SHORT_NAMES[:3]))
    screen.page.locator(".player-edit").first.click()
    screen.page.wait_for_selector("form.stack")
    lefts = "(fields) => fields.map((field) => field.offsetLeft)"
    assert len(set(screen.page.locator("form.stack > .field").evaluate_all(lefts))) == 1


def test_the_check_notices_what_does_not_fit(screens, site):
    screen = fed_screen(screens, site, LAPTOP, browser_script("pages_overflow.js"))
    screen.feed(lobby(LONG_NAMES[:8]))
    screen.page.evaluate("document.querySelector('.player .fit').style.setProperty('--fit', 3)")
    assert any("Marie-Charlotte" in fault for fault in screen.page.evaluate("overflows()"))


def test_a_name_is_not_typed_under_the_start_bar(screens, site):
    screen = fed_screen(screens, f"{site}/controller", PHONE)
    screen.feed(lobby(SHORT_NAMES[:2], "fr"))
    field = screen.page.locator("input[name=player]")
    field.focus()
    box = field.bounding_box()
    assert box["y"] + box["height"] <= screen.page.locator(".start").bounding_box()["y"]


def test_the_long_names_are_the_longest_allowed():
    assert {len(name) for name in LONG_NAMES} == {24}
