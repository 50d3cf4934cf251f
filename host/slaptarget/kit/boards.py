"""The two development boards: their headers, and the firmware's pins on them."""

from typing import NamedTuple

from slap_firmware import pins


class Board(NamedTuple):
    """Headers are seen from the side with the metal can, from the aerial to the USB socket."""

    name: str
    chip: str
    gpios: tuple[int, ...]
    left_header: tuple[str, ...]
    right_header: tuple[str, ...]
    sockets: tuple[str, ...]

    @property
    def seats(self) -> int:
        return len(self.gpios) // 2

    def position(self, pin: int | str) -> tuple[bool, int]:
        """Whether a GPIO, or a named pin, is in the left header, and its index there."""
        name = str(pin)
        if name in self.left_header:
            return True, self.left_header.index(name)
        return False, self.right_header.index(name)


def _header(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# J1 and J3 in Espressif's user guide to the ESP32-S3-DevKitC-1 v1.1.
S3 = Board(
    name="ESP32-S3-DevKitC-1",
    chip="ESP32-S3",
    gpios=pins.S3_BALANCED,
    left_header=_header("3V3 3V3 RST 4 5 6 7 15 16 17 18 8 3 46 9 10 11 12 13 14 5V G"),
    right_header=_header("G TX RX 1 2 42 41 40 39 38 37 36 35 0 45 48 47 21 20 19 G G"),
    sockets=("UART", "USB"),
)
# J2 and J3 in Espressif's user guide to the ESP32-DevKitC V4.
ESP32 = Board(
    name="ESP32-DevKitC V4",
    chip="ESP32",
    gpios=pins.ESP32_TOUCH,
    left_header=_header("3V3 EN VP VN 34 35 32 33 25 26 27 14 12 GND 13 D2 D3 CMD 5V"),
    right_header=_header("GND 23 22 TX RX 21 GND 19 18 5 17 16 4 0 2 15 D1 D0 CLK"),
    sockets=("USB",),
)
