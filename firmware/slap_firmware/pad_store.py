"""Stores the order of the pads and their calibration, as the host asks. This may allocate."""

from struct import calcsize, pack_into, unpack_from

from slap_firmware import settings
from slap_protocol.messages import STORE_PADS_LAYOUT, STORED, STORED_LAYOUT, STORED_PAD_LAYOUT

_HEADER_SIZE = calcsize(STORE_PADS_LAYOUT)
_PAD_SIZE = calcsize(STORED_PAD_LAYOUT)
_STORED_SIZE = calcsize(STORED_LAYOUT)


class PadStore:
    def __init__(self, boot_id: int, path: str, running: settings.Settings) -> None:
        self.outdated = False  # new settings are stored, and the host has been told
        self._boot_id = boot_id
        self._path = path
        self._running = running
        self._succeeded = self._may_owe = False

    def request(self, payload: bytearray, length: int) -> None:
        self._succeeded = self._store(payload, length)
        self._may_owe = True

    def pack(self, payload: bytearray) -> int:
        """The answer, if one is owed, or 0."""
        if not self._may_owe:
            self.outdated = self._succeeded  # only now, since the answer has been written
            return 0
        pack_into(STORED_LAYOUT, payload, 0, STORED, self._boot_id, self._succeeded)
        self._may_owe = False
        return _STORED_SIZE

    def _store(self, payload: bytearray, length: int) -> bool:
        old = self._running
        if length != _HEADER_SIZE + len(old.pins) * _PAD_SIZE:
            return False
        pads = [
            unpack_from(STORED_PAD_LAYOUT, payload, at)
            for at in range(_HEADER_SIZE, length, _PAD_SIZE)
        ]
        pins = tuple([pin for pin, _ in pads])
        # The host may reorder the pins, but not drive one that the builder did not wire.
        if sorted(pins) != sorted(old.pins):
            return False
        hand_counts = tuple([counts for _, counts in pads])
        try:
            settings.save(self._path, settings.Settings(old.scanner, pins, hand_counts, old.lights))
        except OSError:
            return False
        return True
