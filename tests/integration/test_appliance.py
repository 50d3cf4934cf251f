"""What `slaptarget service` writes, read by systemd and then run as written."""

import asyncio
import shlex
import subprocess
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.async_api import Error, async_playwright, expect

from tests.integration.browsers import PATIENCE_S, running
from tests.support.daemon import play
from tests.support.tools import program, slaptarget

expect.set_options(timeout=PATIENCE_S * 1000)


def install(home, tmp_path, *options):
    assert slaptarget("service", "--install", *options, env=home).returncode == 0
    config = tmp_path / ".config"
    return config / "systemd/user/slaptarget.service", config / "autostart/slaptarget-kiosk.desktop"


def command_in(path, key):
    return shlex.split(path.read_text("utf-8").partition(f"\n{key}=")[2].partition("\n")[0])


def test_systemd_finds_no_fault_in_the_unit(home, tmp_path):
    def faults():
        command = [program("systemd-analyze"), "--user", "verify", unit]
        done = subprocess.run(command, env=home, capture_output=True, text=True)
        return done.returncode, [line for line in done.stderr.splitlines() if "slaptarget" in line]

    unit, _ = install(home, tmp_path, "--data", tmp_path / 'Zoé\'s "games" 100% $HOME \\')
    assert faults() == (0, [])
    unit.write_text(unit.read_text("utf-8").replace("Restart=", "Restrat="), "utf-8")
    assert faults()[1]


async def test_the_kiosk_shows_the_lobby_with_its_sound_on_and_its_qr_code(
    home, x_display, tmp_path
):
    unit, autostart = install(home, tmp_path, "--advertise", "box.test")
    watched = tmp_path / "chromium"
    watched.write_text(f'#!/bin/sh\nexec {program("chromium")} --remote-debugging-port=9222 "$@"\n')
    watched.chmod(0o755)
    desktop = home | {"DISPLAY": x_display, "PATH": f"{tmp_path}:{home['PATH']}"}
    with (
        running(command_in(autostart, "Exec"), desktop),
        running(command_in(unit, "ExecStart"), home),
    ):
        async with async_playwright() as playwright, asyncio.timeout(PATIENCE_S):
            browser = None
            while browser is None:
                await asyncio.sleep(0.2)
                with suppress(Error):
                    browser = await playwright.chromium.connect_over_cdp("http://127.0.0.1:9222")
            (tv,) = browser.contexts[0].pages
            await expect(tv.locator("img.qr")).to_be_visible()
            await expect(tv.get_by_text("Turn the sound on")).to_have_count(0)


async def test_a_page_of_an_allowed_site_reads_the_feed_and_no_other_can(tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html><title>Studio</title>")
    attempt = """async (url) => {
        const opens = (path) => new Promise((settle) => Object.assign(
            new WebSocket(url.replace("http", "ws") + path),
            { onmessage: () => settle(true), onerror: () => settle(false) }));
        const reads = (path) => fetch(url + path).then(({ ok }) => ok, () => false);
        return Promise.all(
            [reads("/api/state"), opens("/ws"), reads("/api/games"), opens("/ws/controller")]);
    }"""
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 3000), files) as studio:
        threading.Thread(target=studio.serve_forever, daemon=True).start()
        with play(tmp_path / "data", "--allow-origin", "http://localhost:3000/") as daemon:
            async with async_playwright() as playwright:
                browser = await playwright.chromium.launch(executable_path=program("chromium"))
                page = await browser.new_page()
                for site, is_allowed in (("localhost", True), ("127.0.0.1", False)):
                    await page.goto(f"http://{site}:3000/")
                    expected = [is_allowed, is_allowed, False, False]
                    assert await page.evaluate(attempt, daemon.url) == expected
        studio.shutdown()
