"""The values of the disc kits that the firmware does not set."""

from slap_firmware.scanners.balanced_counts import RAIL_OHMS

LIGHTS_OHMS = 330  # in the strip's data line
PIEZO_OHMS = RAIL_OHMS  # across the piezo disc, so that it reads low between knocks

COVER_MM = 2
TOP_FOAM_MM = 10
BASE_MM = 40


def ohms(value: int) -> str:
    return f"{value / 1000:g} kΩ" if value >= 1000 else f"{value} Ω"
