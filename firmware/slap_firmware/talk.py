"""The board's side of the conversation with the host, in slices that fit between two scans."""

from array import array
from struct import calcsize

from slap_firmware.capture import Capture
from slap_firmware.detector import Detector
from slap_firmware.lights import Lights
from slap_firmware.meters import Meters
from slap_firmware.pad_store import PadStore
from slap_firmware.reference import Reference
from slap_firmware.scanners import Scanner
from slap_firmware.settings import Settings
from slap_firmware.status import Status
from slap_firmware.timing import Timing
from slap_protocol import codes, messages
from slap_protocol.framing import FrameReader, FrameWriter, longest_frame
from slap_protocol.portable import const, micropython, ptr8
from slap_protocol.sender import EVENT_SIZE, Sender

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from slap_firmware.interfaces import Board

# A frame is built only if it is sure to fit the FIFO. All but a new event wait for a FIFO that is
# nearly empty, so that a hit never queues behind more than one of them.
_EVENT_ROOM = longest_frame(EVENT_SIZE)
_QUIET_ROOM = longest_frame(calcsize(messages.SCAN_LAYOUT) + 2 * codes.MAX_PADS)
_READ_BYTES = const(8)  # in one slice, since the port is read a byte at a time

# Indexed by the kinds in the detector's queue.
_EVENT_KINDS = (messages.RELEASE, messages.HIT, messages.ARRIVAL, messages.KNOCK)

_ACKNOWLEDGE_SIZE = calcsize(messages.ACKNOWLEDGE_LAYOUT)
_READ_CAPTURE_SIZE = calcsize(messages.READ_CAPTURE_LAYOUT)


@micropython.viper
def _field(payload: object, at: int) -> int:
    """A 30-bit field. `unpack_from` would allocate a tuple."""
    data = ptr8(payload)
    return data[at] | data[at + 1] << 8 | data[at + 2] << 16 | (data[at + 3] & 63) << 24


class Talk:
    """`go_on` does one slice, and returns False when there was nothing more to say or hear."""

    def __init__(
        self, board: "Board", running: Settings, scanner: Scanner, detector: Detector, notices: int
    ) -> None:
        self._boot_id = boot_id = board.new_boot_id()
        self.store = PadStore(boot_id, board.settings_path, running)
        self.go_on = self._rounds().__next__
        self._now_us = detector.watermark_us()
        self._port = board.port
        self._detector = detector
        strip = board.open_strip(running) if running.lights else None
        self._lights = Lights(strip, running.lights) if strip else None
        read_level = board.open_reference(running)
        self._reference = Reference(detector, read_level) if read_level else None
        self._meters = Meters(boot_id, scanner.counts, detector, running)
        self._status = Status(boot_id, board.chip, scanner, notices, detector)
        self._period_us = detector.scan_period_us()
        self._timing = Timing(boot_id, self._period_us)
        self._sender = Sender(boot_id, self._now_us)
        self._reader, self._writer = FrameReader(), FrameWriter()
        self._received = bytearray(_READ_BYTES)
        self._event = array("i", [0, 0, 0, 0])
        self._may_owe = False  # an answer
        self._capture = Capture(boot_id, detector.history)  # last, since it takes what is left

    @micropython.viper
    def note_scan(self, now_us: int) -> int:
        """All that cannot wait for a slice."""
        self._now_us = now_us
        if self._reference and self._reference.watching:
            self._reference.watch(now_us)
        if self._meters.watching:
            self._meters.watch(now_us)
        return int(self._timing.note_scan(now_us))

    def draw_lights(self) -> None:
        """Only when the detector has caught up, and knows whether a hand is on its way."""
        lights = self._lights
        if lights and lights.is_due(self._now_us) and not self._detector.hand_may_land():
            lights.draw()

    def queue_event(self) -> None:
        """While the detector has one ready. `go_on` must wait, as a heartbeat vouches for all."""
        event = self._event
        self._detector.pop(event)
        kind = _EVENT_KINDS[event[0]]
        self._sender.push(kind, event[1], event[2], event[3])
        if kind == messages.HIT or kind == messages.ARRIVAL:
            self._capture.note_hit(event[2])
            if self._lights:
                self._lights.note_hand(self._now_us)

    def _rounds(self) -> "Iterator[bool]":
        """A round hears a few bytes, and sends a frame if the FIFO has room."""
        detector, sender, capture = self._detector, self._sender, self._capture
        port, status = self._port, self._status
        payload, received = self._writer.payload, self._received
        while True:
            if heard := port.read_into(received):
                yield True
                while length := self._reader.next_payload(received, heard):
                    self._obey(self._reader.payload, length)
                    yield True
            if has_copied := capture.is_busy:
                has_copied = capture.go_on()
                yield True

            length, room, now_us = 0, port.room(), self._now_us
            if sender.has_unsent():
                length = sender.pack_unsent(payload, now_us) if room >= _EVENT_ROOM else 0
            elif room < _QUIET_ROOM:
                pass
            elif status.hello_owed:
                length = status.pack_hello(payload, sender.oldest_seq)
            elif sender.heartbeat_due(now_us):
                watermark_us = detector.events.watermark_us
                length = sender.pack_heartbeat(
                    payload, now_us, watermark_us, self._period_us, status.pads_by_health
                )
                yield True
                self._check_up()
            elif sender.resend_due(now_us):
                yield True
                length = sender.pack_resend(payload, now_us)
            elif self._may_owe:
                yield True
                length = self._pack_answer(payload)
            if length:
                yield True
                port.write(self._writer.frame, self._writer.seal(length))
                length = sender.has_unsent() or port.room() >= _QUIET_ROOM
            yield bool(length or heard or has_copied)

    def _pack_answer(self, payload: bytearray) -> int:
        length = (
            self.store.pack(payload)
            or self._status.pack_noise(payload)
            or self._timing.pack(payload)
            or self._meters.pack(payload)
            or self._capture.pack(payload)
        )
        self._may_owe = length > 0 or self._capture.is_busy
        return length

    def _check_up(self) -> None:
        self._may_owe, self._period_us = True, self._detector.scan_period_us()
        self._status.check_next_pad()
        if self._lights:
            self._lights.check_lapse(self._now_us)

    def _obey(self, payload: bytearray, length: int) -> None:
        kind, now_us = payload[0], self._now_us
        self._may_owe = True
        if kind == messages.ACKNOWLEDGE and length == _ACKNOWLEDGE_SIZE:
            self._sender.acknowledge(_field(payload, 1), _field(payload, 5), now_us)
        elif kind == messages.PROBE:
            self._status.hello_owed = True
        elif kind == messages.READ_METERS and length == 1:
            self._meters.request(now_us)
        elif kind == messages.READ_CAPTURE and length == _READ_CAPTURE_SIZE:
            self._capture.request(payload[1], payload[2] | payload[3] << 8)
        elif kind == messages.STORE_PADS and _field(payload, 1) == self._boot_id:
            self.store.request(payload, length)
        elif kind == messages.READ_TIMING and length == 1:
            self._timing.owed = True
        elif kind == messages.WATCH_KNOCKS and length == 1 and self._reference:
            self._reference.request(now_us)
        elif kind == messages.SET_LIGHTS and self._lights:
            self._lights.request(payload, length, now_us)
