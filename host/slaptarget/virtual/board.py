"""A board for the real firmware to run on, with a simulated disc where the pins would be."""

import random
from array import array
from collections.abc import Callable
from functools import partial

from slap_firmware.pins import S3_BALANCED
from slap_firmware.scanners import Scanner
from slap_firmware.settings import Settings
from slap_protocol import codes, ticks
from slap_protocol.messages import DIFFERENCE_ZERO
from slaptarget.virtual.orders import Build
from slaptarget.virtual.port import SocketPort
from slaptarget.virtual.world import World


class _Scanner(Scanner):
    def __init__(self, world: World, disc_pads: list[int], has_centre: bool) -> None:
        circuit = world.disc.circuit
        super().__init__(circuit.kind, len(disc_pads), circuit.floor, circuit.ceiling)
        self.self_test_passed = True
        self.wired_for_charge = circuit.kind == codes.SCANNER_CHARGE
        if circuit.kind == codes.SCANNER_BALANCED:
            self.differences = array("H", self.counts)
            self.has_centre = has_centre
        self._world = world
        self._disc_pads = disc_pads

    def scan(self) -> int:
        now_us = self._world.next_scan_us()
        _, counts, differences, self.centre_sign = self._world.disc.row
        self.counts[:] = array("H", [counts[pad] for pad in self._disc_pads])
        if self.differences is not None:
            shifted = [DIFFERENCE_ZERO + differences[pad] for pad in self._disc_pads]
            self.differences[:] = array("H", shifted)
        return now_us & ticks.MASK


class _Strip:
    """Its lights are lines on standard output, which `VirtualTarget` reads."""

    def write(self, levels: bytearray) -> None:
        print(levels.hex(), flush=True)


class VirtualBoard:
    chip = codes.CHIP_VIRTUAL

    def __init__(self, build: Build, world: World, port: SocketPort) -> None:
        self.settings_path = build.settings_path
        self.port = port
        self._build = build
        self._world = world
        self._wiring = list(S3_BALANCED)
        for first, second in build.swapped:
            self._wiring[first], self._wiring[second] = self._wiring[second], self._wiring[first]

    def new_boot_id(self) -> int:
        return random.getrandbits(ticks.BITS)

    def open_scanner(self, settings: Settings) -> _Scanner:
        self._world.begin_start_up()
        disc_pads = [self._wiring.index(pin) for pin in settings.pins]
        return _Scanner(self._world, disc_pads, self._build.centre)

    def open_strip(self, settings: Settings) -> _Strip:
        return _Strip()

    def open_reference(self, settings: Settings) -> Callable[[], int]:
        pad = self._build.piezo_pad
        return (lambda: 0) if pad is None else partial(self._world.disc.is_knocked, pad)
