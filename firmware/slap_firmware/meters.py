"""Each pad's levels, for `doctor` and `calibrate`. Peaks are tracked only while a host asks."""

from array import array
from struct import calcsize, pack_into

from slap_firmware.detector import Detector
from slap_firmware.settings import Settings
from slap_protocol.messages import COUPLING, COUPLING_LAYOUT, METER, METER_LAYOUT
from slap_protocol.portable import const, micropython, ptr16

_TICKS_MASK = const(0x3FFFFFFF)
_WATCH_US = const(2_000_000)
_METER_SIZE = calcsize(METER_LAYOUT)
_COUPLING_SIZE = calcsize(COUPLING_LAYOUT)


class Meters:
    def __init__(
        self, boot_id: int, counts: "array[int]", detector: Detector, settings: Settings
    ) -> None:
        self.watching = False
        self._boot_id = boot_id
        self._counts = counts
        self._detector = detector
        self._settings = settings
        self._pad_count = self._next_pad = len(counts)
        self._previous = array("H", counts)
        self._peaks = array("H", counts)
        self._asked_us = 0
        self._coupling_sent = False  # the next pad's

    def request(self, now_us: int) -> None:
        if not self.watching:
            for pad in range(self._pad_count):
                self._previous[pad] = self._peaks[pad] = self._counts[pad]
        self.watching = True
        self._asked_us = now_us
        if self._next_pad == self._pad_count:
            self._next_pad = 0

    @micropython.viper
    def watch(self, now_us: int) -> int:
        counts, previous, peaks = ptr16(self._counts), ptr16(self._previous), ptr16(self._peaks)
        for pad in range(int(self._pad_count)):
            # A level must last two scans, so that a spike is not taken for a hand.
            if counts[pad] > peaks[pad] and previous[pad] > peaks[pad]:
                peaks[pad] = counts[pad] if counts[pad] < previous[pad] else previous[pad]
            previous[pad] = counts[pad]
        self.watching = (now_us - int(self._asked_us)) & _TICKS_MASK < _WATCH_US
        return 0

    def pack(self, payload: bytearray) -> int:
        """The next frame of the meters asked for, or 0."""
        pad = self._next_pad
        if pad == self._pad_count:
            return 0
        detector = self._detector
        if detector.centre and not self._coupling_sent:
            self._coupling_sent = True
            coupling = min(detector.centre.coupling(pad), 0xFFFF)
            pack_into(COUPLING_LAYOUT, payload, 0, COUPLING, self._boot_id, pad, coupling)
            return _COUPLING_SIZE
        self._coupling_sent = False
        self._next_pad = pad + 1
        pack_into(
            METER_LAYOUT, payload, 0,
            METER, self._boot_id, pad, self._settings.pins[pad], detector.health(pad),
            self._counts[pad], self._peaks[pad], detector.baseline(pad),
            min(detector.threshold(pad), 0xFFFF), min(detector.noise_centi(pad), 0xFFFF),
            self._settings.hand_counts[pad],
        )  # fmt: skip
        self._peaks[pad] = 0
        return _METER_SIZE
