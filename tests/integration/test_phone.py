"""A phone with an address of its own, in a network namespace joined to ours by a cable."""

import asyncio
import io
import os
import subprocess
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import async_playwright, expect

from tests.integration.browsers import PATIENCE_S, running
from tests.support.daemon import play
from tests.support.tools import program

COMPUTER, PHONE = "192.168.77.1", "192.168.77.2"
TOUCH = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=PATIENCE_S * 1000)


class Wifi:
    def __init__(self, pid):
        self.on_phone = f"{program('nsenter')} --target {pid} --net"
        self._ip(f"link add name computer type veth peer name phone netns {pid}")
        self._ip("link set computer up")
        self._ip(f"address add {PHONE}/24 dev phone", self.on_phone)
        self.switch("up")

    def give_the_computer_its_address(self):
        self._ip(f"address add {COMPUTER}/24 dev computer")

    def switch(self, state):
        self._ip(f"link set phone {state}", self.on_phone)

    def _ip(self, command, prefix=""):
        subprocess.run(f"{prefix} {program('ip')} {command}".split(), check=True)


@pytest.fixture
def wifi():
    holder = [program("unshare"), "--net", "sh", "-c", "echo; exec sleep infinity"]
    with running(holder, os.environ, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield Wifi(process.pid)


async def scan(display):
    code = display.locator("img.qr").first
    await expect(code).to_be_visible()
    await code.evaluate("(picture) => picture.decode()")
    return zxingcpp.read_barcode(Image.open(io.BytesIO(await display.screenshot()))).text


async def test_a_phone_joins_by_the_qr_code_sleeps_and_outlasts_a_power_cut(wifi, tmp_path):
    def box():
        usual = ("--http", "8421", "--lang", "en")
        return play(tmp_path / "data", "--lan", "--resume", usual=usual)

    async def tap(name):
        await phone.get_by_role("button", name=name, exact=True).last.tap()

    launcher = Path(tmp_path, "phone")
    launcher.write_text(f'#!/bin/sh\nexec {wifi.on_phone} {program("chromium")} "$@"\n')
    launcher.chmod(0o755)
    async with async_playwright() as playwright:
        here, there = await asyncio.gather(
            *(
                playwright.chromium.launch(executable_path=it)
                for it in (program("chromium"), launcher)
            )
        )
        display = await here.new_page(viewport={"width": 1280, "height": 720})
        phone = await there.new_page(**TOUCH, reduced_motion="reduce")
        with box() as daemon:
            await display.goto(daemon.url)
            wifi.give_the_computer_its_address()  # late, as a router does after a power cut
            link = await scan(display)
            assert link.startswith(f"http://{COMPUTER}:8421/controller#token=")
            await phone.goto(f"http://{COMPUTER}:8421/controller")
            await expect(phone.get_by_text("scan the QR code")).to_be_visible()
            await phone.goto(link)
            async with daemon.page() as table:
                await table.start("ABCD", game="times_up", digital=True, removal=0)
                for name in ("I’m ready", "Go!", "Found"):
                    await tap(name)
                await table.until(lambda: table.game["found"] == 1)

                # Plain HTTP has no Wake Lock.
                assert await phone.evaluate("navigator.wakeLock") is None
                await expect(phone.locator("video")).to_have_js_property("paused", False)
                await expect(phone.locator("video")).to_have_js_property("videoWidth", 2)

                # An outage closes no socket, yet the page notices it, and its end.
                wifi.switch("down")
                await expect(phone.get_by_text("No connection")).to_be_visible()
                wifi.switch("up")
                await expect(phone.get_by_text("No connection")).to_have_count(0)

                # Asleep, a phone runs nothing and answers nothing, and says no goodbye.
                devtools = await phone.context.new_cdp_session(phone)
                await devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
                wifi.switch("down")
                await table.decide("pause")
                await table.until(lambda: table.view["controllers"] == 0)
                wifi.switch("up")
                await devtools.send("Page.setWebLifecycleState", {"state": "active"})
                await tap("Play on")
                await table.until(lambda: not table.view["paused"])
            daemon.process.kill()
        log = daemon.printed

        with box() as daemon:
            async with daemon.page() as table:
                assert (table.view["paused"], table.game["found"]) == ("table", 1)
                await tap("Play on")
                await table.until(lambda: not table.view["paused"])
                await table.decide("end")
                await table.step("lobby")
            await tap("Other links")
            await tap("New QR code")
            await expect(phone.get_by_text("Make a new QR code?")).to_be_visible()
            await tap("New QR code")
            await expect(phone.get_by_text("scan the QR code")).to_be_visible()
            await phone.goto(await scan(display))
            await expect(phone.get_by_text("The players")).to_be_visible()
        assert link.partition("=")[2] not in "".join(log + daemon.printed)
