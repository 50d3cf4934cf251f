"""Which chips can run the firmware. `slaptarget flash` asks the same question of a board."""

from slap_protocol import codes


def identify(machine_name: str) -> int:
    """The chip's code, from `os.uname().machine`. Raises ValueError for one that cannot work."""
    # "<board> with <MICROPY_HW_MCU_NAME>": ports/esp32/boards/*/mpconfigboard.h
    name = machine_name.split(" with ")[-1]
    parts = name.upper().replace("ESP32-S3", "ESP32S3").split("-")
    if parts[0] == "ESP32S3":
        return codes.CHIP_ESP32_S3
    if parts[0] == "ESP32" and (len(parts) == 1 or parts[1] in ("PICO", "D2WD", "UNICORE")):
        return codes.CHIP_ESP32
    raise ValueError(f"slaptarget needs an ESP32-S3 or an original ESP32, and this is {name}")
