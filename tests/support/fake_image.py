"""A file laid out as MicroPython's .bin is, with its parts made by esptool's own image writer."""

import struct

from esptool.bin_image import (
    ESP32C3FirmwareImage,
    ESP32FirmwareImage,
    ESP32S3FirmwareImage,
    ImageSegment,
)

_WRITERS = {
    "ESP32": ESP32FirmwareImage,
    "ESP32-S3": ESP32S3FirmwareImage,
    "ESP32-C3": ESP32C3FirmwareImage,
}


def program_image(chip, segment_sizes):
    image = _WRITERS[chip]()
    image.chip_id = image.ROM_LOADER.IMAGE_CHIP_ID
    for index, size in enumerate(segment_sizes):
        image.segments.append(ImageSegment(0x3FFB0000 + 0x20000 * index, b"slap" * (size // 4)))
        image.segments[-1].name = f"part{index}"
    return image.save(None)


def micropython_image(chip, segment_sizes=(40_000, 1236)):
    offset = _WRITERS[chip].ROM_LOADER.BOOTLOADER_FLASH_OFFSET
    table = b"".join(
        struct.pack("<2sBBII16sI", b"\xaa\x50", kind, 0, start, size, name, 0)
        for name, kind, start, size in (
            (b"nvs", 1, 0x9000, 0x6000),
            (b"factory", 0, 0x10000, 2**20),
        )
    )
    return (
        program_image(chip, [2000]).ljust(0x8000 - offset, b"\xff")
        + table.ljust(0x8000, b"\xff")
        + program_image(chip, segment_sizes)
    )
