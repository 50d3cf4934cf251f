"""`slaptarget flash --image`: the real esptool, against a simulated boot ROM."""

import pytest
from click.testing import CliRunner
from esptool.targets import CHIP_DEFS

from slap_protocol import codes
from slaptarget.cli.kit.flash import command
from slaptarget.errors import BadInput
from slaptarget.kit.flash import esptool, mpremote, tool_process
from slaptarget.kit.flash.stock_image import CHIPS, chip_of_image
from slaptarget.messages import words
from tests.support.fake_board import FakeBoard
from tests.support.fake_image import micropython_image, program_image
from tests.support.fake_rom import FakeRom
from tests.support.usb import UsbSocket, made_up_stock_image

each_chip = pytest.mark.parametrize("chip", CHIPS.values(), ids=lambda chip: chip.name)


@pytest.fixture
def image(tmp_path):
    path = tmp_path / "a new image.bin"
    path.write_bytes(micropython_image("ESP32-S3"))
    return path


@pytest.fixture
def port(tmp_path, monkeypatch):
    """A name that leads first to a boot ROM, and then to the MicroPython written through it."""
    socket, survey = UsbSocket(tmp_path), mpremote.survey

    def survey_without_the_wait(name):
        if isinstance(socket.device, FakeRom):
            raise tool_process.ToolFailed(["could not enter raw repl"])
        return survey(name)

    def flash(*options, answers=""):
        arguments = ["--port", socket.port, *map(str, options)]
        return CliRunner().invoke(command, arguments, input=answers)

    monkeypatch.setattr(mpremote, "survey", survey_without_the_wait)
    socket.flash = flash
    return socket


@each_chip
def test_esptool_agrees_on_each_chips_id_and_offset(chip):
    (known,) = (each for each in CHIP_DEFS.values() if chip.name == each.CHIP_NAME)
    assert (chip.image_id, chip.offset) == (known.IMAGE_CHIP_ID, known.BOOTLOADER_FLASH_OFFSET)


@pytest.fixture
def stock(site, monkeypatch):
    """A made-up image for the ESP32, which the local server has."""
    content, chip = made_up_stock_image(CHIPS[codes.CHIP_ESP32])
    monkeypatch.setitem(CHIPS, codes.CHIP_ESP32, chip)
    site.files[chip.cached.name] = content
    return chip


def test_from_the_box_to_running(tmp_path, port, stock, site):
    board = FakeBoard(tmp_path, chip="ESP32")
    with board, FakeRom("ESP32", written=lambda: port.plug(board)) as rom:
        port.plug(rom)
        result = port.flash(answers="y\ny\n")
    assert "The target is running" in result.stdout, result.exception
    assert f"Download MicroPython 1.29.0 from {stock.url}?" in result.stderr
    assert (rom.writes, rom.erased) == ([[0x1000, site.files[stock.cached.name]]], False)


def test_it_downloads_only_when_agreed_and_only_once(port, stock, site, monkeypatch):
    monkeypatch.setattr(esptool, "identify", lambda _: "ESP32")
    with FakeRom("ESP32") as rom:
        port.plug(rom)
        assert "--image FILE" in str(port.flash(answers="n\n").exception)
        assert site.requests == []
        port.flash(answers="y\nn\n")
        again = port.flash(answers="n\n")
    assert "Download" not in again.stderr
    assert f"Write {stock.cached.name} over" in again.stderr
    assert (site.requests, rom.writes) == ([f"/{stock.cached.name}"], [])


def test_a_failed_download_says_what_to_do_and_writes_nothing(port, stock, site, monkeypatch):
    monkeypatch.setattr(esptool, "identify", lambda _: "ESP32")
    site.files.clear()
    with FakeRom("ESP32") as rom:
        port.plug(rom)
        error = port.flash("--yes").exception
    assert (error.exit_status, rom.writes) == (1, [])
    assert f"fetch {stock.url} on any computer and run `slaptarget flash --image" in str(error)
    assert "télécharger MicroPython (le serveur a répondu 404)" in words("fr").of(error)


def with_psram(monkeypatch, machine):
    """The board answers as such a MicroPython does, until another is written."""
    survey = mpremote._SURVEY
    pretence = (
        "import esp32, os\n"
        "esp32.idf_heap_info = lambda kind: [(8 << 20, 0, 0, 0)] if kind == 1024 else []\n"
        f"os.uname().machine = {machine!r}\n"
    )
    monkeypatch.setattr(mpremote, "_SURVEY", pretence + survey)
    monkeypatch.setattr(esptool, "write", lambda *_: setattr(mpremote, "_SURVEY", survey))


@pytest.mark.parametrize(("answers", "is_replaced"), [("y\ny\ny\n", True), ("n\n", False)])
def test_the_stock_image_is_offered_in_place_of_one_that_uses_psram(
    tmp_path, port, stock, monkeypatch, answers, is_replaced
):
    board = FakeBoard(tmp_path, chip="ESP32")
    with_psram(monkeypatch, "Generic ESP32 module with SPIRAM with ESP32")
    with board:
        port.plug(board)
        result = port.flash(answers=answers)
    assert "The target is running" in result.stdout, result.exception
    assert "Replace it with the stock MicroPython" in result.stderr
    assert ("Warning: This MicroPython keeps" in result.stderr) != is_replaced


def test_psram_that_the_stock_image_would_use_too_is_only_explained(tmp_path, port, monkeypatch):
    board = FakeBoard(tmp_path)
    with_psram(monkeypatch, "Generic ESP32S3 module with ESP32S3")
    with board:
        port.plug(board)
        result = port.flash("--yes")
    assert (result.exit_code, "Replace" in result.stderr) == (0, False)
    assert "makes the scans uneven" in " ".join(result.stderr.split())


def test_an_image_that_is_too_old_is_found_out(tmp_path, port, image, monkeypatch):
    monkeypatch.setattr(esptool, "write", lambda *arguments: None)
    with FakeBoard(tmp_path, firmware=False, version=(1, 22, 2)) as board:
        port.plug(board)
        assert "without --image" in str(port.flash("--yes", "--image", image).exception)


@pytest.mark.parametrize(
    ("answers", "erases"), [("n\n", []), ("y\nn\n", [False]), ("y\ny\n", [False, True])]
)
def test_it_asks_before_writing_and_again_before_erasing(port, image, monkeypatch, answers, erases):
    writes = []
    monkeypatch.setattr(esptool, "identify", lambda _: "ESP32-S3")
    monkeypatch.setattr(esptool, "write", lambda *arguments: writes.append(arguments[3]))
    with FakeRom("ESP32-S3") as rom:  # on which MicroPython never starts
        port.plug(rom)
        assert port.flash("--image", image, answers=answers).exception.exit_status == 1
    assert writes == erases


def test_erasing_reaches_the_chip_and_progress_is_followed(image):
    percentages = []
    with FakeRom("ESP32-S3") as rom:
        esptool.write(rom.port, chip_of_image(image), image, True, percentages.append)
    assert (rom.writes, rom.erased) == ([[0, image.read_bytes()]], True)
    assert percentages[-1] == 100


@pytest.mark.parametrize(
    ("chip", "with_image", "advice"),
    [
        ("ESP32-S3", False, "https://micropython.org/download/ESP32_GENERIC_S3 "),
        ("ESP32", True, "not for this board's ESP32. Download one from"),
        ("ESP32-C3", True, "and this is ESP32-C3"),
    ],
)
def test_a_blank_board_is_identified_and_left_alone(port, image, chip, with_image, advice):
    with FakeRom(chip) as rom:
        port.plug(rom)
        result = port.flash(*(["--yes", "--image", image] if with_image else []))
    assert advice in str(result.exception)
    assert (rom.writes, rom.erased) == ([], False)


def test_without_esptool_both_pages_are_named(port, monkeypatch):
    monkeypatch.setattr(esptool, "is_installed", lambda: False)
    with FakeRom("ESP32") as rom:
        port.plug(rom)
        message = str(port.flash().exception)
    assert all(chip.download_page in message for chip in CHIPS.values())
    assert "pip install esptool" in message


def test_mpremote_is_stopped_when_nothing_answers(monkeypatch):
    monkeypatch.setattr(mpremote, "_SILENCE_S", 0.5)
    with FakeRom("ESP32") as rom, pytest.raises(tool_process.ToolFailed) as failure:
        mpremote.survey(rom.port)
    assert failure.match("stopped answering")
    assert words("fr").of(failure.value) == "la carte ne répond plus"


@each_chip
@pytest.mark.parametrize("size", range(1000, 1016, 4))
def test_a_whole_image_is_accepted_whatever_its_padding(image, chip, size):
    image.write_bytes(micropython_image(chip.name, [size]))
    assert chip_of_image(image) == chip


WHOLE = micropython_image("ESP32")
BAD_IMAGES = {
    "empty": (b"", "not an ESP32 image"),
    "a web page": (b"<!doctype html>" * 9, "not an ESP32 image"),
    "too long": (WHOLE + bytes(16 << 20), "not an ESP32 image"),
    "for a C3": (micropython_image("ESP32-C3"), "a chip other than"),
    "app-bin": (program_image("ESP32", [50_000]), "not the .app-bin"),
    "only a start": (WHOLE[:5000], "cut short"),
    "half": (WHOLE[:80_000], "cut short"),
    "a byte short": (WHOLE[:-1], "cut short"),
    "a changed byte": (WHOLE[:80_000] + b"?" + WHOLE[80_001:], "damaged"),
}


@pytest.mark.parametrize("name", BAD_IMAGES)
def test_a_bad_image_is_refused_with_the_cause(image, name):
    content, cause = BAD_IMAGES[name]
    image.write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        chip_of_image(image)
