"""The enumerations that frames carry. Each tuple of names is indexed by its code."""

from slap_protocol.portable import const

MAX_PADS = const(16)
MAX_COLOURS = const(16)

CHIP_VIRTUAL = const(0)
CHIP_ESP32 = const(1)
CHIP_ESP32_S3 = const(2)
CHIP_NAMES = ("virtual", "ESP32", "ESP32-S3")

SCANNER_SIMULATED = const(0)
SCANNER_CHARGE = const(1)
SCANNER_TOUCH = const(2)
SCANNER_STOCK = const(3)
SCANNER_BALANCED = const(4)
SCANNER_NAMES = ("simulated", "charge", "touch", "stock", "balanced")

PAD_OK = const(0)
PAD_SHORTED = const(1)  # never charges: touching ground, or its pull-up is missing
PAD_OPEN = const(2)  # too little capacitance for a pad: a broken wire
PAD_FROZEN = const(3)  # the count has stopped moving
PAD_HEALTH_NAMES = ("ok", "shorted", "open", "frozen")

# Bits of a hello's `notices`.
NOTICE_SETTINGS_IGNORED = const(1)  # the settings file is unusable, so the defaults run
NOTICE_SELF_TEST_FAILED = const(2)  # the scanner asked for failed its self-test
NOTICE_WIRED_FOR_CHARGE = const(4)  # it must be rewired: that scanner no longer runs
