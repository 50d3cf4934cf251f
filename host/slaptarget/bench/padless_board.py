"""A board's end of the link with no pads behind it: the real sender and framing. No I/O."""

from collections.abc import Collection
from struct import calcsize, pack_into, unpack_from

from slap_firmware import VERSION as FIRMWARE_VERSION
from slap_protocol import VERSION, codes, messages, ticks
from slap_protocol.framing import FrameReader, FrameWriter
from slap_protocol.reports import Arrival, Hit, Release
from slap_protocol.sender import HEARTBEAT_US, Sender

_SCAN_PERIOD_US = 250
_HEALTHY = [0] * len(codes.PAD_HEALTH_NAMES)
_KINDS = {Hit: messages.HIT, Release: messages.RELEASE, Arrival: messages.ARRIVAL}


class PadlessBoard:
    """`timer_us` paces heartbeats and resends; `device_us` is the clock that events are on.

    A board has one clock for both. Apart, they let a replay run faster than its link's timers.
    Both start at `start_us`, which is within the first lap, and neither wraps here.
    """

    def __init__(
        self, boot_id: int, start_us: int = 0, first_seq: int = 0, has_centre: bool = False
    ) -> None:
        self.boot_id = boot_id
        self.has_greeted = self.owes_hello = False
        self.watermark_us = start_us  # of the last heartbeat
        self.has_centre = has_centre
        self._sender = Sender(boot_id, start_us, first_seq)
        self._next_seq = first_seq
        self._reader = FrameReader()
        self._writer = FrameWriter()

    @property
    def unacknowledged(self) -> int:
        return ticks.diff(self._next_seq, self._sender.oldest_seq)

    def push(self, event: Hit | Release | Arrival) -> None:
        self._next_seq = ticks.add(self._next_seq, 1)
        uncertainty_us = 0 if isinstance(event, Release) else event.uncertainty_us
        self._sender.push(
            _KINDS[type(event)], event.pad, event.device_us & ticks.MASK, uncertainty_us
        )

    def move_unseen(self, pads_down: Collection[int], timer_us: int) -> None:
        """Leaves just these pads down, by events that a listening host will find were lost."""
        now_us = self.watermark_us
        for pad in range(codes.MAX_PADS):
            self.push(Hit(pad, now_us, 0) if pad in pads_down else Release(pad, now_us))
            self._sender.pack_unsent(self._writer.payload, timer_us & ticks.MASK)
        self._sender.acknowledge(self.boot_id, self._next_seq, timer_us & ticks.MASK)

    def receive(self, data: bytes, timer_us: int) -> None:
        while length := self._reader.next_payload(data, len(data)):
            payload = self._reader.payload
            kind = payload[0]
            self.owes_hello |= kind == messages.PROBE
            if kind == messages.ACKNOWLEDGE and length == calcsize(messages.ACKNOWLEDGE_LAYOUT):
                _, boot_id, next_seq = unpack_from(messages.ACKNOWLEDGE_LAYOUT, payload)
                self._sender.acknowledge(boot_id, next_seq & ticks.MASK, timer_us & ticks.MASK)

    def transmit(self, timer_us: int, device_us: int) -> bytes:
        """Every frame that is due. Every event up to `device_us` must have been pushed."""
        frames = bytearray()
        while length := self._pack_next(timer_us & ticks.MASK, device_us):
            frames += self._writer.frame[: self._writer.seal(length)]
        return bytes(frames)

    def _pack_next(self, timer_us: int, device_us: int) -> int:
        sender, payload = self._sender, self._writer.payload
        if self.owes_hello:
            self.has_greeted, self.owes_hello = True, False
            pack_into(
                messages.HELLO_LAYOUT, payload, 0,
                messages.HELLO, VERSION, self.boot_id, sender.oldest_seq, *FIRMWARE_VERSION,
                codes.CHIP_VIRTUAL, codes.SCANNER_SIMULATED, codes.MAX_PADS,
                messages.HELLO_CENTRE * self.has_centre, _SCAN_PERIOD_US, 0,
            )  # fmt: skip
            return calcsize(messages.HELLO_LAYOUT)
        if sender.has_unsent():
            return sender.pack_unsent(payload, timer_us)
        if sender.heartbeat_due(timer_us) or device_us - self.watermark_us >= HEARTBEAT_US:
            self.watermark_us = device_us
            lap_us = device_us & ticks.MASK
            return sender.pack_heartbeat(payload, timer_us, lap_us, _SCAN_PERIOD_US, _HEALTHY)
        return sender.pack_resend(payload, timer_us)
