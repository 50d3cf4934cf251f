"""Saves settings on the real littlefs or FAT, cutting the power before each write in turn.

Prints what was found after each cut. A second save, cut at every point too, follows each.
"""

import json
import sys

import vfs

from slap_firmware import settings
from slap_protocol.codes import CHIP_ESP32_S3

BLOCK = 512
PATH = "/flash/" + settings.PATH
FILE_SYSTEM = getattr(vfs, sys.argv[1])
OLD, NEW, NEWER = (settings.Settings("charge", (1, 2, pin), (pin, 0, 9)) for pin in (4, 5, 6))


class Flash:
    """After `writes_left` writes nothing more is stored, as if the chip had stopped there."""

    def __init__(self, data, writes_left=10**6):
        self.data = bytearray(data)
        self.writes_left = writes_left

    def readblocks(self, block, buffer, offset=0):
        start = block * BLOCK + offset
        buffer[:] = self.data[start : start + len(buffer)]

    def writeblocks(self, block, buffer, offset=0):
        self.writes_left -= 1
        if self.writes_left < 0:
            return -5
        start = block * BLOCK + offset
        self.data[start : start + len(buffer)] = buffer
        return 0

    def ioctl(self, operation, argument):
        if operation == 6:
            return self.writeblocks(argument, b"\xff" * BLOCK)
        return {4: len(self.data) // BLOCK, 5: BLOCK}.get(operation, 0)


def on(flash, action):
    vfs.mount(FILE_SYSTEM(flash), "/flash")
    try:
        return action()
    except OSError:
        assert flash.writes_left < 0
    finally:
        vfs.umount("/flash")


def cuts(data, old, new):
    """Yields the flash after each cut, with what it loads as, and lastly after no cut."""
    for writes in range(1000):
        flash = Flash(data, writes)
        on(flash, lambda: settings.save(PATH, new))
        found, problem = on(Flash(flash.data), lambda: settings.load(PATH, CHIP_ESP32_S3))
        assert problem is None, (writes, problem)
        assert found in (old, new), (writes, found)
        yield flash.data, found
        if flash.writes_left >= 0:
            assert found == new
            return


blank = Flash(b"\xff" * 64 * BLOCK)
FILE_SYSTEM.mkfs(blank)
saved = list(cuts(blank.data, settings.defaults(CHIP_ESP32_S3), OLD))[-1][0]
outcomes = []
for data, found in cuts(saved, OLD, NEW):
    outcomes.append("new" if found == NEW else "old")
    list(cuts(data, found, NEWER))
print(json.dumps(outcomes))
