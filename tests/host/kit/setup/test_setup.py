"""Set-up through the daemon's commands. tests/e2e/test_setup.py takes the whole path."""

import asyncio
import errno
import io
import re
import zipfile
from types import SimpleNamespace

import aiohttp
import pypdfium2
import pytest
import serial

from slap_firmware import VERSION, pins
from slap_protocol.reports import Hit
from slaptarget.errors import CheckFailed
from slaptarget.kit.flash import esptool, mpremote
from slaptarget.kit.flash.tool_process import ToolFailed
from slaptarget.kit.setup import steps
from slaptarget.kit.setup.page import Page
from slaptarget.link import ports
from slaptarget.link.connection import connect
from slaptarget.link.errors import NotATarget
from slaptarget.messages import LANGUAGES, words
from slaptarget.virtual.orders import Build, Damage, Plug
from slaptarget.virtual.process import START_S, VirtualTarget
from tests.support.daemon import FROM_A_PHONE, serving
from tests.support.fake_board import FakeBoard
from tests.support.fake_rom import FakeRom
from tests.support.usb import UsbSocket


@pytest.fixture(autouse=True)
def usb(tmp_path, monkeypatch):
    socket = UsbSocket(tmp_path)
    monkeypatch.setattr(ports, "comports", socket.comports)
    monkeypatch.setattr(steps, "_STILL_S", 0.2)
    monkeypatch.setattr(steps, "_LOOK_AGAIN_S", 0.1)
    return socket


async def offered(page, action):
    await page.until(lambda: action in (page.view["setup"] or {}).get("actions", ()))
    return page.view["setup"]


async def answer(page, action):
    turn = (await offered(page, action))["turn"]
    await page.send("setup", action=action, turn=turn)
    await page.until(lambda: page.view["setup"]["turn"] != turn)


def codes_found(page):
    return [finding["code"] for finding in (page.view["setup"] or {}).get("findings", ())]


async def test_only_this_computer_may_set_up_or_answer(tmp_path):
    async with serving(tmp_path) as site, site.page() as page:
        query = f"?token={site.daemon.server.access.token}"
        async with site.page("controller", query, headers=FROM_A_PHONE) as phone:
            await phone.send("setup", action="open")
            await phone.until(lambda: phone.you["error"])
            assert (phone.you["error"]["code"], phone.view["screen"]) == ("not_here", "lobby")
            refusal = phone.you["error_id"]
            await page.send("setup", action="open")
            await phone.until(lambda: phone.view["screen"] == "setup")
            await phone.send("setup", action="close")
            await phone.until(lambda: phone.you["error_id"] != refusal)
            assert phone.view["screen"] == "setup"


async def test_a_phone_cannot_agree_to_flashing(tmp_path, usb, monkeypatch):
    flashed = []
    monkeypatch.setattr(steps.Flash, "run", lambda flash: flashed.append(flash))
    usb.port.touch()
    async with serving(tmp_path / "data") as site, site.page() as page:
        site.daemon.session.board.problem = NotATarget(str(usb.port), "")
        await page.send("setup", action="open")
        turn = (await offered(page, "install"))["turn"]
        query = f"?token={site.daemon.server.access.token}"
        async with site.page("controller", query, headers=FROM_A_PHONE) as phone:
            for command in ("setup", "calibrate"):
                await phone.send(command, action="install", turn=turn)
            await phone.until(lambda: phone.you["error"])
            await asyncio.sleep(3 * steps._LOOK_AGAIN_S)
        assert not flashed
        await page.send("setup", action="install", turn=turn)
        await page.until(lambda: flashed)


async def test_without_esptool_the_page_says_the_command(tmp_path, usb, monkeypatch):
    monkeypatch.setattr(esptool, "is_installed", lambda: False)
    monkeypatch.setattr(mpremote, "_SILENCE_S", 0.5)
    with FakeRom("ESP32") as rom:
        usb.plug(rom)
        async with serving(tmp_path / "data", language="fr") as site, site.page() as page:
            site.daemon.session.board.problem = NotATarget(str(usb.port), "")
            await page.send("setup", action="open")
            await answer(page, "install")
            assert "relancez `make play`" in (await offered(page, "retry"))["notes"][0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cures_that_a_parent_meets_need_no_terminal(language):
    codes = (
        "no_usb_device|no_driver|modem_manager|port_busy|link_lost|settings_ignored|psram|slow_scan"
        "|touch_self_test|shorted|open|low|frozen|unbuilt|high|ghost|thin_margin|held"
    )
    texts = words(language).sections["finding"]
    cures = [texts[key] for key in texts if re.match(f"({codes})_cure", key)]
    assert len(cures) > codes.count("|")
    assert [cure for cure in cures if "`" in cure or "--" in cure] == []


@pytest.mark.parametrize(("paper", "width_pt"), [("a4", 595), ("letter", 612)])
async def test_the_page_prints_the_starter_on_either_paper(tmp_path, paper, width_pt):
    async with (
        serving(tmp_path) as site,
        aiohttp.request("GET", f"{site.url}/api/setup/starter-2-{paper}.pdf") as reply,
    ):
        pages = pypdfium2.PdfDocument(await reply.read())
    assert (len(pages), round(pages[0].get_width())) == (4, width_pt)


async def test_a_starter_of_two_mats_has_two_seats(tmp_path):
    with FakeBoard(tmp_path, chip="ESP32", gpios=pins.ESP32_TOUCH[:4]) as board:
        async with serving(tmp_path / "data") as site, site.page() as page:
            site.daemon.link.keep(await asyncio.to_thread(connect, board.port, timeout_s=120))
            await page.until(lambda: page.view["target"]["seats"] == 2)
            status = site.daemon.session.board
            await page.until(lambda: status.health)
            assert (status.hello.pad_count, status.seats, status.faulty_pads) == (8, 2, [])
            status.update(Hit(4, 0, 30))  # a mat that is added, or was taken for a bare pin
            assert status.seats == 3


def test_a_double_click_does_not_answer_the_next_question():
    page = Page(SimpleNamespace(board=None, lobby=SimpleNamespace(language="en")), "board", None)
    page.show("Download?", "yes", "no")
    turn = page.view().turn
    page.answer("install", turn)
    assert page.choice() is None
    page.answer("yes", turn)
    assert page.choice() == "yes"
    page.answer("yes", turn)
    page.show("Erase?", "yes", "no")
    page.answer("yes", turn)
    assert page.choice() is None
    page.close()
    assert not page.agrees("Erase?")


async def test_a_port_that_will_not_open_gets_the_doctors_cure(tmp_path, usb, monkeypatch):
    def busy(*_, **__):
        raise serial.SerialException(errno.EBUSY, "could not open port")

    usb.port.touch()
    monkeypatch.setattr(serial, "serial_for_url", busy)
    async with serving(tmp_path / "data", language="fr") as site, site.page() as page:
        site.daemon.link.keep(None)
        await page.send("setup", action="open")
        await page.until(lambda: "port_busy" in codes_found(page))
        assert page.view["setup"]["findings"][0]["cure"].startswith("Fermez")
        assert "1G" in (await site.ask("GET", "/api/setup/wiring.svg")).body
        assert (await site.ask("GET", "/api/setup/report.zip")).status == 404


async def test_old_firmware_is_offered_an_update_that_survives_a_failure(
    tmp_path, usb, monkeypatch
):
    def pulled_cable(*arguments):
        monkeypatch.setattr(mpremote, "apply", apply)
        raise ToolFailed(["the device is gone"])

    apply, board = mpremote.apply, FakeBoard(tmp_path, chip="ESP32")
    monkeypatch.setattr(mpremote, "apply", pulled_cable)
    version, settings = board.folder / "slap_firmware/__init__.py", board.folder / "slaptarget.json"
    version.write_text(re.sub("VERSION = .*", "VERSION = (0, 0, 1)", version.read_text()))
    settings.write_text(kept := '{"format": 1, "pins": [4, 13], "hand_counts": [30, 25]}')
    with board:
        usb.plug(board)
        async with serving(tmp_path / "data") as site, site.page() as page:
            site.daemon.link.keep(await asyncio.to_thread(connect, str(usb.port), timeout_s=120))
            await page.until(lambda: page.view["target"]["outdated"])
            await page.send("setup", action="open")
            await answer(page, "update")
            assert "the device is gone" in (await offered(page, "retry"))["notes"][0]
            await answer(page, "retry")
            await answer(page, "update")
            await offered(page, "begin")
            assert site.daemon.session.board.hello.firmware == VERSION
            assert not page.view["target"]["outdated"]
    assert settings.read_text() == kept


async def test_a_broken_pad_has_its_cure_and_unplugging_keeps_what_was_measured(tmp_path):
    with VirtualTarget(Build(every_scan=True)) as target:
        async with serving(tmp_path) as site, site.page() as page:
            site.daemon.link.keep(await asyncio.to_thread(connect, target.url, timeout_s=START_S))
            target.order(Damage(2, "shorted"))
            await page.send("setup", action="open")
            await page.until(lambda: "shorted" in codes_found(page))
            assert "seat 2's left pad" in page.view["setup"]["findings"][0]["cause"]
            target.order(Damage(2, None))
            await page.until(lambda: "shorted" not in codes_found(page))
            for action in ("next", "next", "measure"):
                await answer(page, action)
            await offered(page, "done")
            target.order(Plug(False))
            await page.until(lambda: page.view["setup"]["step"] == "board")
            target.order(Plug(True))
            await answer(page, "remeasure")
            await page.until(lambda: page.view["setup"]["prompt"].startswith("Keep everyone away"))
            target.order(Plug(False))  # before it has measured anything
            await page.until(lambda: page.view["setup"]["step"] == "board")
            async with aiohttp.request("GET", f"{site.url}/api/setup/report.zip") as reply:
                bundle = zipfile.ZipFile(io.BytesIO(await reply.read()))
    assert "captures/idle.csv" in bundle.namelist()
    assert b'"finished": false' in bundle.read("results.json")


async def test_unplugging_as_it_flashes_is_not_called_a_failure(tmp_path, usb, monkeypatch):
    def pulled_cable(flash):
        usb.unplug()
        raise CheckFailed("Hold the board's BOOT button")

    monkeypatch.setattr(steps.Flash, "run", pulled_cable)
    usb.port.touch()
    async with serving(tmp_path / "data") as site, site.page() as page:
        site.daemon.session.board.problem = NotATarget(str(usb.port), "")
        await page.send("setup", action="open")
        await answer(page, "install")
        site.daemon.session.board.problem = None
        await page.until(lambda: "no_usb_device" in codes_found(page))


async def test_the_virtual_target_gives_way_to_the_set_up(tmp_path):
    async with serving(tmp_path) as site, site.page() as page:
        await page.send("virtual")
        await page.connected()
        await page.send("setup", action="open")
        await page.until(lambda: "no_usb_device" in codes_found(page))
        assert (page.view["target"]["virtual"], site.daemon.link.virtual) == (False, None)


async def test_simulated_hands_try_the_virtual_targets_centre(tmp_path):
    async with serving(tmp_path) as site, site.page() as page:
        await page.send("virtual")
        await page.connected()
        await page.send("calibrate", action="open")
        await page.send("calibrate", action="begin")  # a program need not wait for the meters
        await page.until(lambda: (page.view["calibration"] or {}).get("asked") == 0)
        assert page.view["calibration"]["notes"] == ["The centre works."]
        await page.until(lambda: max(m["level"] for m in page.view["calibration"]["meters"]) < 10)

        site.daemon.link.order(Plug(False))
        await page.until(lambda: "unplugged" in page.view["calibration"]["prompt"])
        site.daemon.link.order(Plug(True))
        await page.until(lambda: page.view["calibration"]["actions"] == ["begin"])
