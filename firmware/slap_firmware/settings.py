"""The settings file on the board: which scanner, which pin each pad is on, how strong a hand is.

The format is in docs/firmware.md. No hardware is touched, so this also runs under CPython.
"""

import json
import os

from slap_firmware.lights import KIT_LIGHTS, MOST_LIGHTS
from slap_firmware.pins import ESP32_TOUCH, S3_BALANCED
from slap_protocol import codes
from slap_protocol.portable import const, replace_file

PATH = "slaptarget.json"

_FORMAT = const(1)
_KEYS = ("format", "scanner", "pins", "hand_counts", "lights")
_MAX_BYTES = const(2048)
_MAX_COUNT = const(0xFFFF)
_DRAFT_SUFFIX = ".new"

# For each chip and scanner: the kit's pins, and the other pins that are safe for a pad.
# Files may name `charge`, which no longer runs: see `runnable`.
_ESP32_CHARGE = (4, 13, 14, 16, 17, 18, 19, 21, 22, 23, 25, 26, 27, 32, 33, 5)
_S3_WIRING = {"balanced": (S3_BALANCED, ()), "charge": (S3_BALANCED, (18, 21, 39, 40, 41, 42, 47))}
_WIRING: "dict[int, dict[str, tuple[tuple[int, ...], tuple[int, ...]]]]" = {
    codes.CHIP_VIRTUAL: dict(_S3_WIRING),
    codes.CHIP_ESP32_S3: dict(_S3_WIRING),
    codes.CHIP_ESP32: {
        "charge": (_ESP32_CHARGE, (15,)),
        "touch": (ESP32_TOUCH, ()),
        "stock": (ESP32_TOUCH, ()),
    },
}


class Settings:
    """`pins[n]` is pad n's GPIO, `hand_counts[n]` its rise under the smallest hand (0: unknown)."""

    def __init__(
        self,
        scanner: str,
        pins: tuple[int, ...],
        hand_counts: tuple[int, ...],
        lights: int = KIT_LIGHTS,
    ) -> None:
        self.scanner = scanner
        self.pins = pins
        self.hand_counts = hand_counts
        self.lights = lights  # how many the strip has

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.__dict__ == other.__dict__

    def __repr__(self) -> str:
        return f"Settings({self.scanner!r}, {self.pins!r}, {self.hand_counts!r}, {self.lights})"


def defaults(chip: int) -> Settings:
    return _from_fields({"format": _FORMAT}, chip)


def runnable(stored: Settings, chip: int) -> Settings:
    """For `charge`, gives the kit's scanner with the same calibration, on pins that it can use."""
    if stored.scanner != "charge":
        return stored
    kit = defaults(chip)
    is_wired = chip != codes.CHIP_ESP32 and all(pin in kit.pins for pin in stored.pins)
    pins = stored.pins if is_wired else kit.pins[: len(stored.pins)]
    return Settings(kit.scanner, pins, stored.hand_counts[: len(pins)], stored.lights)


def check(settings: Settings, chip: int) -> None:
    """Raises ValueError, saying why, unless `chip` can run these settings."""
    kit_pins, spare_pins = _wiring(chip, settings.scanner)
    if not 1 <= len(settings.pins) <= codes.MAX_PADS:
        raise ValueError(f'"pins" must list 1 to {codes.MAX_PADS} pins')
    for pin in settings.pins:
        if pin not in kit_pins and pin not in spare_pins:
            raise ValueError(f"the {settings.scanner} scanner cannot use GPIO {pin} on this chip")
        if settings.pins.count(pin) > 1:
            raise ValueError(f'"pins" lists GPIO {pin} twice')
    if len(settings.hand_counts) != len(settings.pins):
        raise ValueError('"hand_counts" must have one number for each pin')
    if not all(0 <= count <= _MAX_COUNT for count in settings.hand_counts):
        raise ValueError(f'"hand_counts" must be from 0 to {_MAX_COUNT}')
    if type(settings.lights) is not int or not 0 <= settings.lights <= MOST_LIGHTS:
        raise ValueError(f'"lights" must be a whole number from 0 to {MOST_LIGHTS}')


def load(path: str, chip: int) -> tuple[Settings, str | None]:
    """The settings to run with, and why the file was ignored if it was. Never writes."""
    if not _exists(path):
        return _load_draft(path, chip), None
    try:
        return _from_fields(_read_fields(path), chip), None
    except OSError:
        return defaults(chip), f"{path}: it cannot be read"
    except ValueError as error:
        return defaults(chip), f"{path}: {error}"


def save(path: str, settings: Settings) -> None:
    """Wherever the power is cut, `load` gives either the old settings or these.

    A draft is written in full, then renamed. littlefs renames over a file in one commit
    (lib/littlefs/lfs2.c, lfs2_rename_). FAT removes the old file first (extmod/vfs_fat.c,
    fat_vfs_rename), so a whole draft with no file beside it counts as the file.
    """
    draft = path + _DRAFT_SUFFIX
    if not _exists(path) and _is_whole(draft):
        replace_file(draft, path)  # it is the only copy of the old settings
    with open(draft, "w") as file:
        file.write(
            f'{{\n  "format": {_FORMAT},\n'
            + f'  "scanner": {json.dumps(settings.scanner)},\n'
            + f'  "pins": {json.dumps(settings.pins)},\n'
            + ("" if settings.lights == KIT_LIGHTS else f'  "lights": {settings.lights},\n')
            + f'  "hand_counts": {json.dumps(settings.hand_counts)}\n}}\n'
        )
    replace_file(draft, path)


def _load_draft(path: str, chip: int) -> Settings:
    try:
        return _from_fields(_read_fields(path + _DRAFT_SUFFIX), chip)
    except (OSError, ValueError):
        return defaults(chip)


def _exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def _is_whole(path: str) -> bool:
    try:
        _read_fields(path)
    except (OSError, ValueError):
        return False
    return True


def _read_fields(path: str) -> dict[str, object]:
    with open(path, "rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ValueError(f"it is longer than {_MAX_BYTES} bytes")
    # Settings are ASCII, so dropping the mark and the zeros also reads PowerShell's UTF-16.
    data = data.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"").strip()
    try:
        # MicroPython's parser takes some cut-off objects for whole ones.
        fields = json.loads(data.decode()) if data.endswith(b"}") else None
    except (ValueError, RuntimeError):  # RuntimeError: nested too deeply
        fields = None
    if not isinstance(fields, dict):
        packed = b"".join(data.split())
        if b",}" in packed or b",]" in packed:  # MicroPython's parser lets these through
            raise ValueError("it has a trailing comma, before a } or a ]")
        raise ValueError("it is not a JSON object")
    return fields


def _from_fields(fields: dict[str, object], chip: int) -> Settings:
    if type(fields.get("format")) is not int or fields["format"] != _FORMAT:
        raise ValueError(f'"format" must be {_FORMAT}')
    for key in fields:
        if key not in _KEYS:
            raise ValueError(f"{json.dumps(str(key)[:20])} is not a setting")
    scanner = str(fields.get("scanner", _default_scanner(fields, chip)))
    pins = _numbers(fields, "pins", _wiring(chip, scanner)[0])
    hand_counts = _numbers(fields, "hand_counts", (0,) * len(pins))
    settings = Settings(scanner, pins, hand_counts, fields.get("lights", KIT_LIGHTS))  # type: ignore[arg-type]
    check(settings, chip)
    return settings


def _default_scanner(fields: dict[str, object], chip: int) -> str:
    if chip == codes.CHIP_ESP32:
        return "touch"
    on_kit_pins = all(pin in S3_BALANCED for pin in _numbers(fields, "pins", ()))
    return "balanced" if on_kit_pins else "charge"


def _wiring(chip: int, scanner: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    scanners = _WIRING[chip]
    if scanner not in scanners:
        names = " or ".join(sorted(name for name in scanners if name != "charge"))
        raise ValueError(f'"scanner" must be {names} on this chip')
    return scanners[scanner]


def _numbers(fields: dict[str, object], key: str, default: tuple[int, ...]) -> tuple[int, ...]:
    if key not in fields:
        return default
    values = fields[key]
    if not isinstance(values, list) or any(type(value) is not int for value in values):
        raise ValueError(f'"{key}" must be a list of whole numbers')
    return tuple(values)
