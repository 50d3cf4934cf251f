"""A parent's first evening: a blank board, the real esptool and mpremote, and only the page."""

import json
import sys
import zipfile

from playwright.sync_api import expect

from slap_protocol import codes
from slaptarget.kit.flash.stock_image import CHIPS, MIRROR_VARIABLE
from tests.e2e.pages_support import LAPTOP
from tests.support.daemon import play
from tests.support.fake_board import FakeBoard
from tests.support.fake_rom import FakeRom
from tests.support.tools import ROOT
from tests.support.usb import UsbSocket, made_up_stock_image

# The daemon sees only the test's socket. It waits less for a boot ROM to answer as MicroPython.
DAEMON = """
import runpy, serial.tools.list_ports as usb, sys
sys.path.append({root!r})
from tests.support.usb import UsbSocket, made_up_stock_image
usb.comports = UsbSocket({folder!r}).comports
from slaptarget.kit.flash import esptool, mpremote, stock_image
from slaptarget.link import connection, keeper
stock_image.CHIPS[{chip}] = made_up_stock_image(stock_image.CHIPS[{chip}])[1]
write, silence_s = esptool.write, mpremote._SILENCE_S
mpremote._SILENCE_S, keeper.connect = 2, lambda port: connection.connect(port, timeout_s=1)
def write_and_be_patient(*arguments):
    mpremote._SILENCE_S, keeper.connect = silence_s, connection.connect
    write(*arguments)
esptool.write = write_and_be_patient
runpy.run_module("slaptarget", run_name="__main__")
"""
MINUTES_MS = 120_000


def test_from_a_blank_board_to_a_verdict(screens, tmp_path, monkeypatch):
    image, chip = made_up_stock_image(CHIPS[codes.CHIP_ESP32])
    (tmp_path / chip.cached.name).write_bytes(image)
    monkeypatch.setenv(MIRROR_VARIABLE, tmp_path.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    script = DAEMON.format(root=str(ROOT), folder=str(tmp_path), chip=codes.CHIP_ESP32)
    usb, board = UsbSocket(tmp_path), FakeBoard(tmp_path, chip="ESP32", firmware=False)
    screen = screens(LAPTOP)

    def reads(text):
        expect(screen.page.locator(".instruction")).to_contain_text(text, timeout=MINUTES_MS)

    def slap_until(delays_us, condition, hold_us=250_000):
        while not condition():
            again_us = board.uptime_us() + hold_us + 1_500_000
            board.slap(delays_us, hold_us)
            screen.until(lambda at_us=again_us: condition() or board.uptime_us() > at_us)

    with play(tmp_path / "data", launcher=[sys.executable, "-c", script]) as daemon:
        screen.visit(daemon.url).tap("Set up my target")
        reads("Plug the board")
        screen.until(lambda: screen.page.locator("img.wiring").evaluate("it => it.naturalWidth"))

        with board, FakeRom("ESP32", written=lambda: usb.plug(board)) as rom:
            usb.plug(rom)
            screen.tap("Install")
            reads("Download MicroPython")
            assert not (tmp_path / "cache").exists()
            screen.tap("Yes")
            reads("over the program")
            assert rom.writes == []
            screen.tap("Yes")
            reads("Lay a hand on each pad")
            assert rom.writes == [[0x1000, image]]
            setups = [message["view"]["setup"] for message in screen.received if "view" in message]
            assert any(0 < (setup["percent"] or 0) < 100 for setup in filter(None, setups))
            screen.tap("Calibrate")
            reads("Slap seat 1's left")
            usb.unplug()
        reads("Plug the board")

        with board:
            usb.plug(board)
            reads("Lay a hand on each pad")
            board.slap({3: 0}, hold_us=600_000)
            screen.until(lambda: screen.view["setup"]["meters"][3]["level"] > 20)
            screen.until(lambda: screen.view["setup"]["meters"][3]["level"] < 5)
            screen.tap("Calibrate")
            reads("Slap seat 1's left")
            for pad in range(8):
                slap_until({pad: 0}, lambda pad=pad: screen.view["setup"]["asked"] != pad)
            screen.tap("Save")
            reads("A practice race")
            assert all(json.loads((board.folder / "slaptarget.json").read_text())["hand_counts"])
            slap_until({2: 0, 1: 20_000}, lambda: len(screen.view["lobby"]["practice"]) == 2)
            screen.shows(".race-verdict", "Seat 2 wins, by 20")

            screen.tap("Next step")
            screen.tap("Measure it")
            reads("unplug its charger")
            while "remeasure" not in screen.view["setup"]["actions"]:
                screen.command(type="setup", action="skip_check", turn=screen.view["setup"]["turn"])
                screen.page.wait_for_timeout(200)
            with screen.page.expect_download() as download:
                screen.page.get_by_role("link", name="Save the report").press("Enter")
            with zipfile.ZipFile(download.value.path()) as bundle:
                assert "captures/idle.csv" in bundle.namelist()
                results = json.loads(bundle.read("results.json"))
            assert (results["finished"], results["versions"]["scanner"]) == (True, "touch")
            assert not any("piezo" in result["check"] for result in results["results"])

            screen.tap("Let’s play")
            screen.add_players(["Ana", "Ben", "Cléo"])
            screen.command(type="options", digital=False, host_reads=False, first="Ana")
            screen.until(lambda: not screen.view["lobby"]["options"]["digital"])
            screen.tap("Play!")
            screen.until_phase("waiting")
            slap_until({0: 0}, lambda: screen.game["phase"] != "waiting", hold_us=800_000)
            screen.until_phase("slapping")
            board.slap({5: 0, 3: 20_000})
            screen.until(lambda: screen.game["phase"] != "slapping")
            slap_until({1: 0}, lambda: (screen.game["reading"] or {}).get("winner") is not None)
            assert screen.game["reading"]["winner"] == 2
            screen.page.goto("about:blank")
