"""The main loop: scan, detect, queue, and one piece of serial work between two scans.

`step` never waits and never allocates, so neither the port nor a collection can make a scan late.
The exceptions are drawing the lights, and storing new settings, after which this loop ends.
"""

from array import array
from struct import calcsize

from slap_firmware import settings
from slap_firmware.capture import Capture
from slap_firmware.detector import Detector
from slap_firmware.lights import Lights
from slap_firmware.meters import Meters
from slap_firmware.pad_store import PadStore
from slap_firmware.reference import Reference
from slap_firmware.status import Status
from slap_firmware.timing import Timing
from slap_protocol import codes, messages
from slap_protocol.framing import FrameReader, FrameWriter, longest_frame
from slap_protocol.portable import const
from slap_protocol.sender import EVENT_SIZE, Sender

TYPE_CHECKING = False
if TYPE_CHECKING:
    from slap_firmware.centre import Centre
    from slap_firmware.interfaces import Board, Scanner

# A frame is built only if it is sure to fit the FIFO. All but a new event wait for a FIFO that is
# nearly empty, so that a hit never queues behind more than one of them.
_EVENT_ROOM = longest_frame(EVENT_SIZE)
_QUIET_ROOM = longest_frame(calcsize(messages.SCAN_LAYOUT) + 2 * codes.MAX_PADS)
# Serial work other than a new event is looked for this often, which spares most scans its cost.
# Reading and sending take turns, so that neither makes a scan late.
_CHORE_US = const(1000)
_QUICK_READ_BYTES = const(8)  # the port is read a byte at a time
# A scanner this slow leaves time for more of both, and needs it to keep up.
_SLOW_US = const(2000)
_SLOW_READ_BYTES = const(64)

# Indexed by the kinds in the detector's queue.
_EVENT_KINDS = (messages.RELEASE, messages.HIT, messages.ARRIVAL, messages.KNOCK)

_ACKNOWLEDGE_SIZE = calcsize(messages.ACKNOWLEDGE_LAYOUT)
_READ_CAPTURE_SIZE = calcsize(messages.READ_CAPTURE_LAYOUT)


def _field(payload: bytearray, at: int) -> int:
    """A 30-bit field. `unpack_from` would allocate a tuple."""
    return payload[at] | payload[at + 1] << 8 | payload[at + 2] << 16 | (payload[at + 3] & 63) << 24


def _notices(scanner: "Scanner", settings_ignored: bool, pins_moved: bool) -> int:
    notices = codes.NOTICE_SETTINGS_IGNORED if settings_ignored else 0
    if not scanner.self_test_passed:
        notices |= codes.NOTICE_SELF_TEST_FAILED
    if pins_moved or getattr(scanner, "wired_for_charge", False):
        notices |= codes.NOTICE_WIRED_FOR_CHARGE
    if getattr(scanner, "has_centre", False):
        notices |= messages.HELLO_CENTRE
    return notices


def _open_centre(scanner: "Scanner", detector: Detector) -> "Centre | None":
    if not getattr(scanner, "has_centre", False):
        return None
    from slap_firmware.centre import Centre  # here, since the ESP32 has no room to spare for it

    return Centre(detector, scanner.counts, scanner.differences)  # type: ignore[attr-defined]


def _open_lights(board: "Board", running: settings.Settings) -> Lights | None:
    strip = board.open_strip(running) if running.lights and hasattr(board, "open_strip") else None
    return Lights(strip, running.lights) if strip else None


def _open_reference(
    board: "Board", running: settings.Settings, detector: Detector
) -> Reference | None:
    read_level = board.open_reference(running) if hasattr(board, "open_reference") else None
    return Reference(detector, read_level) if read_level else None


class Loop:
    def __init__(self, board: "Board") -> None:
        """Returns once the detector has measured the pads."""
        stored, problem = settings.load(board.settings_path, board.chip)
        running = settings.runnable(stored, board.chip)
        self._port = board.port
        self._boot_id = boot_id = board.new_boot_id()
        self._scanner = scanner = board.open_scanner(running)
        self._counts = counts = scanner.counts
        self._detector = detector = Detector(
            len(counts), scanner.ceiling, scanner.floor, running.hand_counts
        )
        self._centre = _open_centre(scanner, detector)
        self._lights = _open_lights(board, running)
        self._reference = _open_reference(board, running, detector)
        self._meters = Meters(boot_id, counts, detector, running, self._centre)
        self._store = PadStore(boot_id, board.settings_path, running)
        self._event = array("i", [0, 0, 0, 0])
        self._quick_read = bytearray(_QUICK_READ_BYTES)
        self._slow_read = bytearray(_SLOW_READ_BYTES)
        self._read_last = False
        self._reader = FrameReader()
        self._writer = FrameWriter()

        while not detector.ready():
            detector.feed(counts, scanner.scan())

        notices = _notices(scanner, problem is not None, stored.pins != running.pins)
        self._status = Status(boot_id, board.chip, scanner.kind, notices, detector, len(counts))
        self._chore_us = detector.watermark_us()
        self._sender = Sender(boot_id, self._chore_us)
        self._frames_a_scan = min(1 + detector.scan_period_us() // _SLOW_US, 4)
        self._events_waiting = False
        self._timing = Timing(boot_id, detector.scan_period_us())
        # Last, since it takes what memory is left.
        self._capture = Capture(boot_id, counts, getattr(scanner, "differences", None))
        # Bound once, since finding a method in its class costs more than calling it.
        self._scan = scanner.scan
        self._note_scan = self._timing.note_scan
        self._feed = detector.feed
        self._record = self._capture.record

    def step(self) -> bool:
        """One scan. False when the loop must be built again."""
        now_us = self._scan()
        if self._reference and self._reference.watching:
            self._reference.watch(now_us)
        period_us = self._note_scan(now_us)
        has_events = self._feed(self._counts, now_us)
        centre_sign = 0
        if self._centre:
            centre_sign = self._scanner.centre_sign  # type: ignore[attr-defined]
            self._centre.feed(centre_sign > 0, now_us)
        self._record(now_us, centre_sign)
        if self._meters.watching:
            self._meters.watch(now_us)
        if has_events or self._events_waiting:
            self._relay_events(now_us)
        elif (now_us - self._chore_us) & 0x3FFFFFFF >= _CHORE_US:
            self._chore_us = now_us
            self._do_chore(now_us, period_us >= _SLOW_US)
            return not self._store.outdated
        return True

    def _relay_events(self, now_us: int) -> None:
        """A few a scan. Chores wait until none is left, since a heartbeat vouches for them all."""
        event = self._event
        sender = self._sender
        popped = False
        for _ in range(self._frames_a_scan):
            popped = self._detector.pop(event)
            if popped:
                kind = _EVENT_KINDS[event[0]]
                if kind == messages.HIT or kind == messages.ARRIVAL:
                    self._note_hand(now_us)
                sender.push(kind, event[1], event[2], event[3])
            if self._port.room() >= _EVENT_ROOM:
                self._send(sender.pack_unsent(self._writer.payload, now_us))
        self._events_waiting = popped or sender.has_unsent()

    def _note_hand(self, now_us: int) -> None:
        self._capture.note_hit()
        if self._lights:
            self._lights.note_hand(now_us)

    def _do_chore(self, now_us: int, is_slow: bool) -> None:
        if self._lights and self._lights.is_due(now_us) and not self._hand_may_land():
            self._lights.draw()  # straight after the scan that found no hand on its way
            return
        self._read_last = reading = not self._read_last
        if reading or is_slow:
            self._receive(self._slow_read if is_slow else self._quick_read, now_us)
        if is_slow or not reading:
            for _ in range(self._frames_a_scan):
                if self._port.room() < _QUIET_ROOM or not self._send(self._pack_chore(now_us)):
                    break

    def _hand_may_land(self) -> bool:
        return self._detector.hand_may_land() or bool(self._centre and self._centre.hand_may_land())

    def _pack_chore(self, now_us: int) -> int:
        payload = self._writer.payload
        sender = self._sender
        status = self._status
        if status.hello_owed:
            return status.pack_hello(payload, sender.oldest_seq)
        if sender.heartbeat_due(now_us):
            status.check_next_pad()
            if self._lights:
                self._lights.check_lapse(now_us)
            return sender.pack_heartbeat(
                payload,
                now_us,
                self._detector.watermark_us(),
                self._detector.scan_period_us(),
                status.pads_by_health,
            )
        return (
            sender.pack_resend(payload, now_us)
            or self._store.pack(payload)
            or status.pack_noise(payload)
            or self._timing.pack(payload)
            or self._meters.pack(payload)
            or self._capture.pack(payload)
        )

    def _send(self, length: int) -> bool:
        if length:
            self._port.write(self._writer.frame, self._writer.seal(length))
        return length > 0

    def _receive(self, received: bytearray, now_us: int) -> None:
        count = self._port.read_into(received)
        while count:
            length = self._reader.next_payload(received, count)
            if not length:
                return
            self._obey(self._reader.payload, length, now_us)

    def _obey(self, payload: bytearray, length: int, now_us: int) -> None:
        kind = payload[0]
        if kind == messages.ACKNOWLEDGE and length == _ACKNOWLEDGE_SIZE:
            self._sender.acknowledge(_field(payload, 1), _field(payload, 5), now_us)
        elif kind == messages.PROBE:
            self._status.hello_owed = True
        elif kind == messages.READ_METERS and length == 1:
            self._meters.request(now_us)
        elif kind == messages.READ_CAPTURE and length == _READ_CAPTURE_SIZE:
            self._capture.request(payload[1], payload[2] | payload[3] << 8)
        elif kind == messages.STORE_PADS and _field(payload, 1) == self._boot_id:
            self._store.request(payload, length)
        elif kind == messages.READ_TIMING and length == 1:
            self._timing.owed = True
        elif kind == messages.WATCH_KNOCKS and length == 1 and self._reference:
            self._reference.request(now_us)
        elif kind == messages.SET_LIGHTS and self._lights:
            self._lights.request(payload, length, now_us)
