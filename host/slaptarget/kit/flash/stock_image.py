"""MicroPython's image for each chip: where to get it, and whether a file is one."""

import hashlib
import os
import struct
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from slap_protocol import codes
from slaptarget.errors import BadInput
from slaptarget.messages import Phrase

VERSION = "1.29.0"
MIRROR_VARIABLE = "SLAPTARGET_MIRROR"


class Chip(NamedTuple):
    name: str
    image_id: int  # esptool's IMAGE_CHIP_ID
    offset: int  # MicroPython's ports/esp32/boards/*/board.json, "flash_offset"
    board: str  # MicroPython's name for its stock image
    size: int
    sha256: str  # several unrelated projects record these same checksums

    @property
    def download_page(self) -> str:
        return f"https://micropython.org/download/{self.board}"

    @property
    def cached(self) -> Path:
        name = f"{self.board}-20260824-v{VERSION}.bin"
        return user_cache_path("slaptarget", appauthor=False) / name

    @property
    def url(self) -> str:
        site = os.environ.get(MIRROR_VARIABLE) or "https://micropython.org/resources/firmware"
        return f"{site.rstrip('/')}/{self.cached.name}"


_S3_SHA256 = "1dd9dcd27ba2d6a1cb7f7b49a063f46d3d807d68b0151161233920228285e300"
_ESP32_SHA256 = "e67ad6015a0a504c1fec9aa9bbf589d0432ed28e62546f4f8dd8a147f8bd95f6"
CHIPS = {
    codes.CHIP_ESP32_S3: Chip("ESP32-S3", 9, 0x0, "ESP32_GENERIC_S3", 1_783_296, _S3_SHA256),
    codes.CHIP_ESP32: Chip("ESP32", 0, 0x1000, "ESP32_GENERIC", 1_790_544, _ESP32_SHA256),
}

_MAX_BYTES = 16 << 20
# An image is the bootloader, the partition table and the program (ports/esp32/makeimg.py).
_TABLE_OFFSET, _TABLE_END = 0x8000, 0x8C00
_PARTITION = struct.Struct("<2sBxI24x")  # magic, type, offset
_PARTITION_MAGIC = b"\xaa\x50"
_PROGRAM_TYPE = 0
_HEADER = struct.Struct("<BB10xH9x?")  # magic, segments, chip, whether a SHA-256 follows
_HEADER_MAGIC = 0xE9
_SEGMENT = struct.Struct("<4xI")  # length


def chip_of_image(path: Path) -> Chip:
    """Raises `BadInput` unless this is a whole image for a chip that can run the firmware."""
    with path.open("rb") as file:
        image = file.read(_MAX_BYTES + 1)
    if not _HEADER.size <= len(image) <= _MAX_BYTES or image[0] != _HEADER_MAGIC:
        raise BadInput(path, Phrase("flash.not_an_image"))
    chip = next((chip for chip in CHIPS.values() if opens_like_an_image(image, chip)), None)
    if chip is None:
        raise BadInput(path, Phrase("flash.image_of_other_chip"))
    flash = bytes(chip.offset) + image
    if len(flash) > _TABLE_OFFSET and not flash.startswith(_PARTITION_MAGIC, _TABLE_OFFSET):
        raise BadInput(path, Phrase("flash.no_bootloader"))
    if not _program_is_whole(flash):
        raise BadInput(path, Phrase("flash.image_damaged", url=chip.download_page))
    return chip


def opens_like_an_image(start: bytes, chip: Chip) -> bool:
    magic, _, image_id, _ = _HEADER.unpack_from(start.ljust(_HEADER.size))
    return (magic, image_id) == (_HEADER_MAGIC, chip.image_id)


def _program_is_whole(flash: bytes) -> bool:
    try:
        table = _PARTITION.iter_unpack(flash[_TABLE_OFFSET:_TABLE_END])
        start = next(at for *mark, at in table if mark == [_PARTITION_MAGIC, _PROGRAM_TYPE])
        magic, segments, _, has_digest = _HEADER.unpack_from(flash, start)
        end = start + _HEADER.size
        for _ in range(segments):
            end += _SEGMENT.size + _SEGMENT.unpack_from(flash, end)[0]
    except (struct.error, StopIteration):
        return False
    end += 16 - end % 16  # padding, and a checksum byte
    digest = hashlib.sha256(flash[start:end]).digest() if has_digest else b""
    return bool(magic == _HEADER_MAGIC and flash.startswith(digest, end))
