"""Phones with an address of their own, in a network namespace joined to ours by a cable."""

import asyncio
import io
import json
import os
import subprocess
from functools import partial
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import async_playwright, expect

from slaptarget.games.declic.reading import PATIENCE_US
from tests.integration.browsers import PATIENCE_S, running
from tests.support.daemon import play
from tests.support.tools import program, slaptarget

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


@pytest.fixture
async def browsers(wifi, tmp_path):
    """The computer's, and the phones'."""
    launcher = Path(tmp_path, "phone")
    launcher.write_text(f'#!/bin/sh\nexec {wifi.on_phone} {program("chromium")} "$@"\n')
    launcher.chmod(0o755)
    async with async_playwright() as playwright:
        launch = partial(playwright.chromium.launch, args=["--disable-gpu"])
        yield await asyncio.gather(
            *(launch(executable_path=it) for it in (program("chromium"), launcher))
        )


async def scan(display):
    code = display.locator("img.qr").first
    await expect(code).to_be_visible()
    await code.evaluate("(picture) => picture.decode()")
    return zxingcpp.read_barcode(Image.open(io.BytesIO(await display.screenshot()))).text


async def test_a_phone_joins_by_the_qr_code_sleeps_and_outlasts_a_power_cut(
    wifi, browsers, tmp_path
):
    def box():
        usual = ("--http", "8421", "--lang", "en")
        return play(tmp_path / "data", "--lan", "--resume", usual=usual)

    async def tap(name):
        await phone.get_by_role("button", name=name, exact=True).last.tap()

    here, there = browsers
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
            await table.until(lambda: table.view["paused"] == "phone")
            wifi.switch("up")
            await expect(phone.get_by_text("No connection")).to_have_count(0)
            await table.until(lambda: not table.view["paused"])
            await table.decide("pause")

            # Asleep, a phone runs nothing and answers nothing, and says no goodbye.
            devtools = await phone.context.new_cdp_session(phone)
            await devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
            wifi.switch("down")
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


async def test_three_phones_play_a_whole_game_with_no_target(wifi, browsers, tmp_path):
    async def hold(name):
        """Until the game has taken it for a reading. It ignores a finger that comes too soon."""
        box = await phones[name].get_by_role("button", name="Hold while you read").bounding_box()
        finger = {"x": box["x"] + 20, "y": box["y"] + 20}
        await asyncio.sleep(1.2)
        await touch[name]({"type": "touchStart", "touchPoints": [finger]})
        await table.until(lambda: table.game["phase"] == "reading")

    async def lift(name):
        await touch[name]({"type": "touchEnd", "touchPoints": []})

    deck = tmp_path / "deck.csv"
    deck.write_text("sentence,answer\n" + "".join(f"Fact {n}.,true\n" for n in range(200)))
    wifi.give_the_computer_its_address()
    here, there = browsers
    display = await here.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    phones, touch = {}, {}
    with play(tmp_path / "data", "--deck", deck) as daemon:
        await display.goto(daemon.url)
        await display.get_by_role("button", name="Play on phones").click()
        link = await scan(display)
        await display.get_by_label("First name").fill("Chloé")
        await display.keyboard.press("Enter")
        for name in ("Ana", "Ben", "Chloé"):
            phone = phones[name] = await there.new_page(**TOUCH, reduced_motion="reduce")
            devtools = await phone.context.new_cdp_session(phone)
            touch[name] = partial(devtools.send, "Input.dispatchTouchEvent")
            await phone.goto(link)
            await expect(phone.get_by_text("Whose phone is this?")).to_be_visible()
            if name != "Chloé":
                await phone.get_by_label("First name").fill(name)
            button = "Chloé" if name == "Chloé" else "Join"
            await phone.get_by_role("button", name=button, exact=True).tap()
            await expect(phone.locator(".top")).to_contain_text(name)
        async with daemon.page() as table:
            await table.send("options", first="Ana", only_ours=True)
            await display.get_by_role("button", name="Play!").click()
            await table.until(lambda: table.game)

            # The Wi-Fi fails in the first sentence, and every phone then finds its player again.
            await hold("Ana")
            wifi.switch("down")
            await expect(display.get_by_text("Waiting for the phones of")).to_be_visible()
            await table.until(lambda: table.view["paused"])
            await lift("Ana")
            wifi.switch("up")
            await table.until(lambda: not table.view["paused"])
            await asyncio.sleep(PATIENCE_US / 1e6)  # a race so soon may have begun unseen

            # Chloé is always wrong, so her pile of five ends the game.
            for reader, winner in [("Ana", "Ben"), ("Ben", "Ana")] * 2 + [("Ana", "Ben")]:
                await expect(phones[reader].locator(".secret")).to_contain_text("Fact")
                await expect(phones[winner].locator(".secret")).to_have_count(0)
                await hold(reader)
                await lift(reader)
                for name, answer in ((winner, "TRUE"), ("Chloé", "FALSE")):
                    await phones[name].get_by_role("button", name=answer).tap()
                await table.until(lambda: table.game["phase"] in ("waiting", "finished"))
            await expect(phones["Ana"].get_by_text("Ben wins!")).to_be_visible()
    replayed = slaptarget("replay", tmp_path / "data", "--json")
    summary = json.loads(replayed.stdout.splitlines()[-1])
    assert (replayed.returncode, summary["finished"], summary["points"]) == (0, True, [0, 2, 3])
