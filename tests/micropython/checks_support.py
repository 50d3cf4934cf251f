"""What the checks on the simulated chip share."""

import gc

import micropython
from simulated_board_chip import Chip

from slap_firmware.pins import ESP32_TOUCH
from slap_firmware.settings import Settings
from slap_protocol import ticks


def quiet_chip(name="ESP32", pins=ESP32_TOUCH, wiring="balanced", has_centre=False):
    chip = Chip(name, pins, 0, wiring, has_centre)
    chip.pads.noise_ff = 0
    return chip


def boot(chip):
    chip.install()
    from slap_firmware.board import Board

    return Board()


def open_scanner(chip, scanner, pins=ESP32_TOUCH):
    return boot(chip).open_scanner(Settings(scanner, pins, (0,) * len(pins)))


def periods_us(scanner, count=6):
    stamps = [scanner.scan() for _ in range(count + 1)]
    return [ticks.diff(stamps[n + 1], stamps[n]) for n in range(count)]


def assert_two_counts_a_picofarad(chip, scanner, pins, tolerance):
    scanner.scan()
    scanner.scan()
    for pad, pin in enumerate(pins):
        expected = chip.pads.idle_ff[pin] / 500
        assert abs(scanner.counts[pad] - expected) <= 2 + tolerance * expected, (
            pad,
            scanner.counts,
        )


def allocates(action):
    """By both tests: an exception raised and caught survives a locked heap, but not the count."""
    action()
    gc.collect()
    before = gc.mem_alloc()
    for _ in range(10):
        action()
    grew = gc.mem_alloc() != before
    micropython.heap_lock()
    try:
        for _ in range(10):
            action()
        refused = False
    except MemoryError:
        refused = True
    finally:
        micropython.heap_unlock()
    assert grew == refused, (grew, refused)
    return refused
