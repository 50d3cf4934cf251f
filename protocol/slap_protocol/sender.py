"""The board's end of the event stream: it keeps each event until the host has them.

Four sequence numbers divide the queue, always in this order:

    oldest_seq <= _resend_seq <= _unsent_seq <= _next_seq

A full queue drops its oldest event. Heartbeats carry `oldest_seq`, so the host sees how many it
will never get. Nothing here allocates after construction.
"""

from array import array
from struct import calcsize, pack_into

from slap_protocol.messages import (
    ARRIVAL,
    ARRIVAL_MARK,
    EVENT_LAYOUT,
    HEARTBEAT,
    HEARTBEAT_LAYOUT,
    HIT,
    KNOCK,
    KNOCK_MARK,
    RELEASE,
    cross_check,
)
from slap_protocol.portable import const
from slap_protocol.ticks import add, diff

CAPACITY = const(64)  # a power of two, so that slots stay in step when sequence numbers wrap
HEARTBEAT_US = const(50_000)
# Several round trips through a USB serial adapter, some of which hold bytes for 16 ms.
RESEND_US = const(80_000)

EVENT_SIZE = calcsize(EVENT_LAYOUT)
_HEARTBEAT_SIZE = calcsize(HEARTBEAT_LAYOUT)


class Sender:
    """The `pack_*` methods fill a payload and return its length, or 0 if nothing is due."""

    def __init__(self, boot_id: int, now_us: int, first_seq: int = 0) -> None:
        self._boot_id = boot_id
        self.oldest_seq = self._resend_seq = self._unsent_seq = self._next_seq = first_seq
        self._resending = False
        self._waiting_since_us = now_us
        self._last_beat_us = now_us
        self._beat_owed = True
        self._latest_us = now_us
        self._laps = 0
        self._down = 0
        self._kinds = bytearray(CAPACITY)
        self._pads = bytearray(CAPACITY)
        self._event_laps = array("H", [0] * CAPACITY)
        self._device_us = array("i", [0] * CAPACITY)
        self._uncertainty_us = array("i", [0] * CAPACITY)

    def push(self, kind: int, pad: int, device_us: int, uncertainty_us: int) -> None:
        """Queues a HIT, a RELEASE, an ARRIVAL or a KNOCK. Times must come in order."""
        if kind == ARRIVAL or kind == KNOCK:
            uncertainty_us |= ARRIVAL_MARK if kind == ARRIVAL else KNOCK_MARK
            kind = RELEASE
        else:
            self._down = self._down | 1 << pad if kind == HIT else self._down & ~(1 << pad)
        if diff(self._next_seq, self.oldest_seq) == CAPACITY:
            self._forget_before(add(self.oldest_seq, 1))
        self._move_clock(device_us)
        slot = self._next_seq & (CAPACITY - 1)
        self._kinds[slot] = kind
        self._pads[slot] = pad
        self._event_laps[slot] = self._laps
        self._device_us[slot] = self._latest_us
        self._uncertainty_us[slot] = uncertainty_us
        self._next_seq = add(self._next_seq, 1)

    def acknowledge(self, boot_id: int, next_seq: int, now_us: int) -> None:
        in_flight = diff(self._unsent_seq, self.oldest_seq)
        if boot_id == self._boot_id and 0 < diff(next_seq, self.oldest_seq) <= in_flight:
            self._forget_before(next_seq)
            self._waiting_since_us = now_us

    def has_unsent(self) -> bool:
        return self._unsent_seq != self._next_seq

    def pack_unsent(self, payload: bytearray, now_us: int) -> int:
        seq = self._unsent_seq
        if seq == self._next_seq:
            return 0
        if seq == self.oldest_seq:
            self._waiting_since_us = now_us
        self._unsent_seq = add(seq, 1)
        self._beat_owed = True
        return self._pack_event(payload, seq)

    def resend_due(self, now_us: int) -> bool:
        if self._resending or self.oldest_seq == self._unsent_seq:
            return self._resending
        return diff(now_us, self._waiting_since_us) >= RESEND_US

    def pack_resend(self, payload: bytearray, now_us: int) -> int:
        if not self.resend_due(now_us):
            return 0
        if not self._resending:
            self._resend_seq = self.oldest_seq
        seq = self._resend_seq
        self._resending = seq != self._unsent_seq
        if not self._resending:
            self._waiting_since_us = now_us
            return 0
        self._resend_seq = add(seq, 1)
        return self._pack_event(payload, seq)

    def heartbeat_due(self, now_us: int) -> bool:
        """After each burst and on a timer, but never ahead of an event that it vouches for."""
        if self._unsent_seq != self._next_seq:
            return False
        return self._beat_owed or diff(now_us, self._last_beat_us) >= HEARTBEAT_US

    def pack_heartbeat(
        self,
        payload: bytearray,
        now_us: int,
        watermark_us: int,
        scan_period_us: int,
        pads_by_health: list[int],
    ) -> int:
        """`pads_by_health` holds a mask of pads for each of the `codes.PAD_*`."""
        self._beat_owed = False
        self._last_beat_us = now_us
        self._move_clock(watermark_us)
        lap_us, laps, down = self._latest_us, self._laps, self._down
        pack_into(
            HEARTBEAT_LAYOUT, payload, 0,
            HEARTBEAT, self._boot_id, self.oldest_seq, self._next_seq, laps, lap_us,
            scan_period_us, down, pads_by_health[1], pads_by_health[2], pads_by_health[3],
            cross_check(lap_us, laps, self._next_seq, self.oldest_seq, down),
        )  # fmt: skip
        return _HEARTBEAT_SIZE

    def _pack_event(self, payload: bytearray, seq: int) -> int:
        slot = seq & (CAPACITY - 1)
        kind, pad, uncertainty_us = self._kinds[slot], self._pads[slot], self._uncertainty_us[slot]
        lap_us, laps = self._device_us[slot], self._event_laps[slot]
        pack_into(
            EVENT_LAYOUT, payload, 0,
            kind, self._boot_id, seq, laps, lap_us, pad, uncertainty_us,
            cross_check(lap_us, laps, seq, uncertainty_us, kind << 8 | pad),
        )  # fmt: skip
        return EVENT_SIZE

    def _forget_before(self, seq: int) -> None:
        self.oldest_seq = seq
        if diff(seq, self._resend_seq) > 0:
            self._resend_seq = seq
        if diff(seq, self._unsent_seq) > 0:
            self._unsent_seq = seq

    def _move_clock(self, device_us: int) -> None:
        """Counts the clock's laps, so that a host can widen a time after any silence."""
        if diff(device_us, self._latest_us) > 0:
            if device_us < self._latest_us:
                self._laps = (self._laps + 1) & 0xFFFF
            self._latest_us = device_us
