"""A sound full kit's reports, for a test to spoil one field at a time."""

from slap_firmware import VERSION
from slap_firmware.pins import S3_BALANCED
from slap_protocol import codes
from slap_protocol.reports import Hello, Meter


def hello(**fields):
    usual = {
        "boot_id": 1,
        "firmware": VERSION,
        "chip": codes.CHIP_ESP32_S3,
        "scanner": codes.SCANNER_CHARGE,
        "pad_count": 16,
        "notices": 0,
        "scan_period_us": 250,
        "noise_centi": 60,
    }
    return Hello(**usual | fields)


def meter(pad, rise=2, baseline=67, **fields):
    usual = {
        "pin": S3_BALANCED[pad],
        "health": codes.PAD_OK,
        "count": baseline + rise - 1,
        "peak": baseline + rise,
        "threshold": 18,
        "noise_centi": 60,
        "hand_counts": 0,
    }
    return Meter(pad=pad, baseline=baseline, **usual | fields)
