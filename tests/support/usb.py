"""A USB socket for the daemon to look in, and the test to plug boards into."""

import hashlib
from pathlib import Path

from serial.tools.list_ports_common import ListPortInfo

from tests.support.fake_image import micropython_image

CP210X = 0x10C4, 0xEA60


class UsbSocket:
    """Its port keeps one name, whether a boot ROM or MicroPython answers there."""

    def __init__(self, folder):
        self.port = Path(folder) / "ttyUSB0"
        self.device = None

    def plug(self, device):
        self.unplug()
        self.device = device
        self.port.symlink_to(device.port)

    def unplug(self):
        self.port.unlink(missing_ok=True)

    def comports(self):
        found = ListPortInfo(str(self.port), skip_link_detection=True)
        found.vid, found.pid = CP210X
        return [found] if self.port.exists() else []


def made_up_stock_image(chip):
    """Its bytes, and the chip as `flash` must know it to accept them."""
    image = micropython_image(chip.name)
    return image, chip._replace(size=len(image), sha256=hashlib.sha256(image).hexdigest())
