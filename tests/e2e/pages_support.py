"""A real daemon and real Chromium, for the tests of the pages."""

import json
import re
import shutil
import sys
import time
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import pytest
import segno
from playwright.sync_api import expect, sync_playwright

from tests.support.daemon import play

TV = {"viewport": {"width": 1920, "height": 1080}}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALL_LAPTOP = {"viewport": {"width": 1280, "height": 600}}
TABLET = {"viewport": {"width": 1024, "height": 768}}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}

PATIENCE_S = 30
DOUBLE_TAP_MS = 400  # both the page and the daemon take a quicker second tap for an accident
CLEAR_MS = 1200  # Déclic!?'s gestures wait for a second of clear pads

# Nobody looks at its toolbar, and a simulated GPU is slower than none.
_LIGHTER_CHROMIUM = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=SpareRendererForSitePerProcess,PaintHolding,Translate,"
    "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
]
_XMLNS = 'xmlns="http://www.w3.org/2000/svg"'

expect.set_options(timeout=PATIENCE_S * 1000)


def without_usb(preamble=""):
    """Starts the daemon so that a real target on the tester's desk is left alone."""
    script = (
        "import runpy, serial.tools.list_ports as usb; usb.comports = list;"
        "runpy.run_module('slaptarget', run_name='__main__')"
    )
    return [sys.executable, "-c", f"{preamble}\n{script}"]


def launch(browser_type, *flags):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return browser_type.launch(executable_path=path, args=[*_LIGHTER_CHROMIUM, *flags])


# For a module only: while Playwright runs, no asyncio test can run in the same process.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = launch(playwright.chromium)
        yield browser
        browser.close()


@pytest.fixture
def screens(chromium):
    yield from screen_opener(chromium)


@pytest.fixture(scope="module")
def shared_screens(chromium):
    """For tests that only feed a page and look at it: opening one is the slow part."""
    yield from screen_opener(chromium)


def screen_opener(chromium):
    """A fixture's body: opens screens, and fails at the end if any of them logged an error."""
    opened = []

    def open_screen(device, script=None, motion="reduce"):
        context = chromium.new_context(**device, locale="en-GB", reduced_motion=motion)
        context.set_default_timeout(PATIENCE_S * 1000)
        if script:
            context.add_init_script(script)
        opened.append(Screen(context.new_page()))
        return opened[-1]

    yield open_screen
    errors = [error for screen in opened for error in screen.errors]
    for screen in opened:
        screen.page.context.close()
    assert errors == []


class Screen:
    """One browser tab, with everything that its WebSockets carried."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        self.received = []
        self.sent = []
        self._decided = (None, 0)
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("websocket", self._listen)

    def _listen(self, socket):
        def note(frames, frame):
            if frame and "ping" not in (message := json.loads(frame)):
                frames.append(message)

        socket.on("framereceived", lambda frame: note(self.received, frame))
        socket.on("framesent", lambda frame: note(self.sent, frame))

    def visit(self, url):
        self.page.goto(url)
        expect(self.page.locator(".frame")).to_be_visible()
        return self

    @property
    def view(self):
        return self.received[-1]["view"]

    @property
    def game(self):
        return self.view["game"]

    def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline_s, self.received[-1:] or self.sent
            self.page.wait_for_timeout(20)

    def until_phase(self, phase):
        expect(self.page.locator(".frame")).to_have_attribute("data-phase", phase)

    def shows(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text)

    def button(self, name):
        sheet = self.page.locator("dialog[open]")
        return (sheet if sheet.count() else self.page).get_by_role("button", name=name, exact=True)

    def tap(self, target):
        """Presses a button, by name or by locator. A key need not wait for it to settle."""
        button = self.button(target) if isinstance(target, str) else target
        button.and_(self.page.locator(":enabled:visible")).press("Enter")

    def decide(self, name):
        """Taps, and waits until this screen shows the game's next step."""
        if name == self._decided[0]:
            waited_ms = 1000 * (time.monotonic() - self._decided[1])
            self.page.wait_for_timeout(max(DOUBLE_TAP_MS - waited_ms, 0))
        step = self.view["step"]
        self.tap(name)
        self.until(lambda: self.view["step"] != step)
        self._decided = (name, time.monotonic())

    def freeze_time(self):
        """It passes only when the test says."""
        self.page.clock.install(time=0)
        self.page.clock.pause_at(3600)
        return self

    def start_afresh(self):
        """Makes a shared, frozen page forget the last test, by way of a new connection."""
        self.page.evaluate("drop()")
        self.page.clock.run_for(10_000)
        self.page.evaluate("commands.length = 0")
        return self

    def click_at(self, box, time_s):
        """A click with its own time stamp, so that a slow machine cannot stretch a double tap."""
        devtools = self.page.context.new_cdp_session(self.page)
        where = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in "mousePressed", "mouseReleased":
            event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": time_s, **where}
            devtools.send("Input.dispatchMouseEvent", event)

    def add_players(self, names, ages=()):
        for name, age in zip_longest(names, ages):
            self.page.get_by_label("First name").fill(name)
            if age:
                self.page.get_by_label("Age", exact=True).fill(str(age))
            self.page.keyboard.press("Enter")
            expect(self.button(f"Edit {name}")).to_be_visible()

    def choose_printed_cards_and_own_pads(self):
        """In place of what a first run on the virtual target chooses."""
        self.until(lambda: self.view["lobby"]["style"] == "pile")
        self.command(type="options", digital=False, host_reads=False, style="pads")
        self.until(lambda: self.view["lobby"]["style"] == "pads")

    def feed(self, message):
        self.page.evaluate("(message) => feed(message)", message)

    @property
    def commands(self):
        """What a fed page has sent."""
        return self.page.evaluate("commands")

    def command(self, **fields):
        """Sends what no button can, such as two hands that land together."""
        script = "async (it) => (await import('/static/core/page.js')).send(it.type, it)"
        assert self.page.evaluate(script, fields)


@pytest.fixture
def playing(chromium, tmp_path):
    """Runs `slaptarget play`, and gives its address. `start` is a recording's first line."""

    @contextmanager
    def run(*options, start=None, preamble=""):
        if start:
            recording = tmp_path / "start.jsonl"
            recording.write_text(json.dumps({"type": "start", "format": 1, **start}))
            options += ("--start", recording)
        with play(tmp_path / "data", *options, launcher=without_usb(preamble)) as running:
            yield running.url
            for context in chromium.contexts:  # or Chromium logs their attempts to reconnect
                if context.pages[0].url.startswith(running.url):
                    context.pages[0].goto("about:blank")

    return run


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A daemon that only serves the files, for pages that are fed prepared views."""
    with play(tmp_path_factory.mktemp("site"), launcher=without_usb()) as running:
        yield running.url


def fed_screen(screens, url, device, script="", **options):
    """A page whose WebSocket is the test's: see pages_socket.js."""
    screen = screens(device, browser_script("pages_socket.js") + script, **options)
    qr_code = segno.make_qr("http://192.168.100.200:8421/controller#token=" + "x" * 22)
    pictures = {
        "qr": qr_code.svg_inline(light="#fff", omitsize=True).replace("<svg", f"<svg {_XMLNS}"),
        "photo": f'<svg {_XMLNS} viewBox="0 0 7 3"><rect width="7" height="3"/></svg>',
    }
    screen.page.route(
        re.compile(r"/api/(qr|photo|setup/wiring)\.svg"),
        lambda route: route.fulfill(
            body=pictures["qr" if "/qr.svg" in route.request.url else "photo"],
            content_type="image/svg+xml",
        ),
    )
    screen.page.goto(url)
    return screen


def browser_script(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
