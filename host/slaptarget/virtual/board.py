"""A board for the real firmware to run on, with simulated pads where the scanner would be."""

import random
from array import array

from slap_firmware.pins import S3_CHARGE
from slap_firmware.settings import Settings
from slap_protocol import codes, ticks
from slaptarget.virtual import pads
from slaptarget.virtual.orders import Build
from slaptarget.virtual.port import SocketPort
from slaptarget.virtual.world import World


class _Scanner:
    kind = codes.SCANNER_SIMULATED
    ceiling = pads.CEILING
    floor = pads.FLOOR
    self_test_passed = True

    def __init__(self, world: World, disc_pads: list[int]) -> None:
        self.counts = array("H", [0] * len(disc_pads))
        self._world = world
        self._disc_pads = disc_pads
        self._disc_counts = array("H", [0] * codes.MAX_PADS)

    def scan(self) -> int:
        now_us = self._world.next_scan_us()
        disc_counts = self._disc_counts
        self._world.pads.counts(now_us, disc_counts)
        self.counts[:] = array("H", [disc_counts[pad] for pad in self._disc_pads])
        return now_us & ticks.MASK


class VirtualBoard:
    chip = codes.CHIP_VIRTUAL

    def __init__(self, build: Build, world: World, port: SocketPort) -> None:
        self.settings_path = build.settings_path
        self.port = port
        self._world = world
        self._wiring = list(S3_CHARGE)
        for first, second in build.swapped:
            self._wiring[first], self._wiring[second] = self._wiring[second], self._wiring[first]

    def new_boot_id(self) -> int:
        return random.getrandbits(ticks.BITS)

    def open_scanner(self, settings: Settings) -> _Scanner:
        self._world.begin_start_up()
        return _Scanner(self._world, [self._wiring.index(pin) for pin in settings.pins])
