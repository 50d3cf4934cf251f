"""What the board says about itself: the hello, the pads' health, and noise under hands."""

from struct import calcsize, pack_into

from slap_firmware import VERSION as FIRMWARE_VERSION
from slap_firmware.detector import Detector
from slap_firmware.scanners import Scanner
from slap_protocol import VERSION as PROTOCOL_VERSION
from slap_protocol import codes
from slap_protocol.messages import (
    HELLO,
    HELLO_BALANCED,
    HELLO_CENTRE,
    HELLO_LAYOUT,
    NOISE,
    NOISE_LAYOUT,
)

_HELLO_SIZE = calcsize(HELLO_LAYOUT)
_NOISE_SIZE = calcsize(NOISE_LAYOUT)


class Status:
    """Built once the detector has measured the scan period and the noise."""

    def __init__(
        self, boot_id: int, chip: int, scanner: Scanner, notices: int, detector: Detector
    ) -> None:
        kind, pads = scanner.kind, len(scanner.counts)
        if kind == codes.SCANNER_BALANCED:
            kind = codes.SCANNER_CHARGE
            notices |= HELLO_BALANCED
        notices |= HELLO_CENTRE * scanner.has_centre
        notices |= codes.NOTICE_SELF_TEST_FAILED * (not scanner.self_test_passed)
        notices |= codes.NOTICE_WIRED_FOR_CHARGE * scanner.wired_for_charge
        self.hello_owed = True
        self.pads_by_health = [0] * len(codes.PAD_HEALTH_NAMES)
        self._boot_id = boot_id
        self._chip = chip
        self._scanner = kind
        self._notices = notices
        self._detector = detector
        self._pad_count = pads
        self._noise_centi = min(max(detector.noise_centi(pad) for pad in range(pads)), 0xFFFF)
        self._next_pad = 0
        self._noise_owed = False
        for _ in range(pads):
            self.check_next_pad()

    def check_next_pad(self) -> None:
        """One pad a call: all sixteen at once would make a scan late."""
        pad = self._next_pad
        self._next_pad = (pad + 1) % self._pad_count
        self._noise_owed |= pad == 0
        masks = self.pads_by_health
        health = self._detector.health(pad)
        if not masks[health] >> pad & 1:
            for code in range(len(masks)):
                masks[code] &= ~(1 << pad)
            masks[health] |= 1 << pad

    def pack_hello(self, payload: bytearray, oldest_seq: int) -> int:
        self.hello_owed = False
        major, minor, patch = FIRMWARE_VERSION
        pack_into(
            HELLO_LAYOUT, payload, 0,
            HELLO, PROTOCOL_VERSION, self._boot_id, oldest_seq, major, minor, patch, self._chip,
            self._scanner, self._pad_count, self._notices, self._detector.scan_period_us(),
            self._noise_centi,
        )  # fmt: skip
        return _HELLO_SIZE

    def pack_noise(self, payload: bytearray) -> int:
        """Once in each round of the pads, so that a lost frame is soon made good. Otherwise 0."""
        if not self._noise_owed:
            return 0
        self._noise_owed = False
        pack_into(
            NOISE_LAYOUT, payload, 0, NOISE, self._boot_id, self._detector.noisy_under_hands()
        )
        return _NOISE_SIZE
