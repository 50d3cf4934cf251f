import json

import pytest

from slap_firmware import pins, settings
from slap_firmware.settings import Settings
from slap_protocol.codes import CHIP_ESP32, CHIP_ESP32_S3, CHIP_VIRTUAL
from tests.support.tools import ROOT, run_micropython

FIXTURE = ROOT / "tests" / "fixtures" / "settings_format_1.json"
FIXTURE_SETTINGS = Settings("charge", (2, 1, 4, 5, 6, 7), (41, 38, 0, 52, 47, 12))


@pytest.fixture
def load(tmp_path):
    """Loads the bytes under both interpreters, which must agree and must leave them alone."""

    def load(data, chip=CHIP_ESP32_S3):
        path = tmp_path / settings.PATH
        path.write_bytes(data)
        loaded, problem = settings.load(str(path), chip)
        script = f"from slap_firmware.settings import load; print(*load({str(path)!r}, {chip}))"
        assert run_micropython("-c", script) == f"{loaded} {problem}\n"
        assert path.read_bytes() == data
        return loaded, problem

    return load


@pytest.mark.parametrize(
    ("chip", "scanner", "kit"),
    [
        (CHIP_ESP32_S3, "balanced", pins.S3_BALANCED),
        (CHIP_VIRTUAL, "balanced", pins.S3_BALANCED),
        (CHIP_ESP32, "touch", pins.ESP32_TOUCH),
    ],
)
def test_without_a_file_the_kit_runs(tmp_path, chip, scanner, kit):
    expected = Settings(scanner, kit, (0,) * len(kit))
    assert settings.load(str(tmp_path / "none.json"), chip) == (expected, None)


def test_format_1_opens_for_ever(load):
    assert load(FIXTURE.read_bytes()) == (FIXTURE_SETTINGS, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(load, encoding):
    text = FIXTURE.read_text().replace("\n", "\r\n")
    assert load(text.encode(encoding)) == (FIXTURE_SETTINGS, None)


def test_a_spare_pin_with_no_scanner_named_still_opens(load):
    assert load(b'{"format": 1, "pins": [1, 18]}') == (Settings("charge", (1, 18), (0, 0)), None)


def test_a_file_that_names_charge_runs_the_kits_scanner_with_its_calibration(load):
    old = FIXTURE_SETTINGS
    assert settings.runnable(old, CHIP_ESP32_S3) == Settings("balanced", old.pins, old.hand_counts)
    fields = {"format": 1, "scanner": "charge", "hand_counts": list(range(16))}
    loaded, problem = load(json.dumps(fields).encode(), CHIP_ESP32)
    assert (loaded.hand_counts, problem) == (tuple(range(16)), None)
    running = Settings("touch", pins.ESP32_TOUCH, tuple(range(8)))
    assert settings.runnable(loaded, CHIP_ESP32) == running


@pytest.mark.parametrize(
    ("chip", "fields", "cause"),
    [
        (CHIP_ESP32_S3, {"format": 2}, '"format" must be 1'),
        (CHIP_ESP32_S3, {"format": True}, '"format" must be 1'),
        (CHIP_ESP32_S3, {"pin": [1]}, '"pin" is not a setting'),
        (CHIP_ESP32_S3, {"scanner": "touch"}, '"scanner" must be balanced on this chip'),
        (CHIP_ESP32, {"scanner": ["touch"]}, "be stock or touch"),
        (CHIP_ESP32_S3, {"pins": []}, "1 to 16 pins"),
        (CHIP_ESP32_S3, {"pins": [*pins.S3_BALANCED, 18]}, "1 to 16 pins"),
        (CHIP_ESP32_S3, {"pins": [1, 2, 1]}, "GPIO 1 twice"),
        (CHIP_ESP32_S3, {"pins": [1, 43]}, "cannot use GPIO 43"),
        (CHIP_ESP32_S3, {"pins": [1, 2.0]}, "whole numbers"),
        (CHIP_ESP32_S3, {"pins": [True]}, "whole numbers"),
        (CHIP_ESP32_S3, {"pins": None}, "whole numbers"),
        (CHIP_ESP32, {"scanner": "charge", "pins": [12]}, "cannot use GPIO 12"),
        (CHIP_ESP32, {"pins": [5]}, "the touch scanner cannot use GPIO 5"),
        (CHIP_ESP32, {"scanner": "balanced"}, "be stock or touch"),
        (CHIP_ESP32_S3, {"scanner": "balanced", "pins": [18]}, "cannot use GPIO 18"),
        (CHIP_ESP32_S3, {"lights": 73}, "from 0 to 72"),
        (CHIP_ESP32_S3, {"lights": "24"}, "from 0 to 72"),
        (CHIP_ESP32_S3, {"hand_counts": [40]}, "one number for each pin"),
        (CHIP_ESP32_S3, {"pins": [1], "hand_counts": [-1]}, "from 0 to 65535"),
        (CHIP_ESP32_S3, {"pins": [1], "hand_counts": [10**30]}, "from 0 to 65535"),
    ],
)
def test_wrong_settings_give_the_defaults_and_the_cause(load, chip, fields, cause):
    loaded, problem = load(json.dumps({"format": 1} | fields).encode(), chip)
    assert loaded == settings.defaults(chip)
    assert cause in problem


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"format": 1', b"\x80\x81}", b"[" * 2000 + b"}", b" " * 3000 + b"{}"]
)
def test_a_file_that_is_not_settings_gives_the_defaults(load, data):
    loaded, problem = load(data)
    assert loaded == settings.defaults(CHIP_ESP32_S3)
    assert problem.endswith(("not a JSON object", "longer than 2048 bytes"))


@pytest.mark.parametrize("pins", ["[2, 1],\n", "[2, 1, ]"])
def test_a_trailing_comma_is_named_on_the_host_and_forgiven_on_the_board(tmp_path, pins):
    path = tmp_path / settings.PATH
    path.write_text(f'{{"format": 1, "pins": {pins}}}')
    assert "trailing comma" in settings.load(str(path), CHIP_VIRTUAL)[1]
    script = f"from slap_firmware.settings import load; print(load({str(path)!r}, 2)[0].pins)"
    assert run_micropython("-c", script) == "(2, 1)\n"


def test_what_is_saved_is_format_1(tmp_path):
    path = tmp_path / settings.PATH
    settings.save(str(path), settings.defaults(CHIP_ESP32))
    settings.save(str(path), FIXTURE_SETTINGS)
    assert path.read_text() == FIXTURE.read_text()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("file_system", ["VfsLfs2", "VfsFat"])
def test_a_power_cut_at_any_write_leaves_the_old_settings_or_the_new(file_system):
    script = ROOT / "tests" / "micropython" / "settings_power_cut.py"
    outcomes = json.loads(run_micropython("-X", "heapsize=8M", script, file_system))
    assert outcomes.count("old") > 1
    assert outcomes[-1] == "new"
    assert outcomes == sorted(outcomes, reverse=True)  # once new, always new
