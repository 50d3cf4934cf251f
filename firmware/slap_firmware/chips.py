"""Which chips can run the firmware. `slaptarget flash` asks the same question of a board."""

from slap_protocol import codes


def identify(machine_name: str) -> int:
    """The chip's code, from `os.uname().machine`. Raises ValueError for one that cannot work."""
    # "<board> with <MICROPY_HW_MCU_NAME>": ports/esp32/boards/*/mpconfigboard.h
    name = machine_name.split(" with ")[-1]
    model = name.upper().replace("-", "")
    if model.startswith("ESP32S3"):
        return codes.CHIP_ESP32_S3
    if model in ("ESP32", "ESP32D2WD", "ESP32UNICORE") or model.startswith("ESP32PICO"):
        return codes.CHIP_ESP32
    raise ValueError(f"slaptarget needs an ESP32-S3 or an original ESP32, and this is {name}")
