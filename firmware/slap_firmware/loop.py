"""The main loop: scan and record, then work in short slices until the next scan is due.

`step` never waits and never allocates, so neither the port nor a collection can make a scan late.
The exceptions are drawing the lights, and storing new settings, after which this loop ends.
"""

from slap_firmware import settings
from slap_firmware.detector import Detector
from slap_firmware.talk import Talk
from slap_protocol import codes
from slap_protocol.portable import const, micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from slap_firmware.interfaces import Board

_TICKS_MASK = const(0x3FFFFFFF)
_POLL_US = const(1900)  # with nothing to say or hear. The FIFO takes longer than this to run dry
_PATIENCE_US = const(5000)  # judging comes first, but talk is given a slice this often


class Loop:
    def __init__(self, board: "Board") -> None:
        """Returns once the detector has measured the pads."""
        stored, problem = settings.load(board.settings_path, board.chip)
        running = settings.runnable(stored, board.chip)
        notices = codes.NOTICE_SETTINGS_IGNORED * (problem is not None)
        notices |= codes.NOTICE_WIRED_FOR_CHARGE * (stored.pins != running.pins)
        self._scanner = scanner = board.open_scanner(running)
        self._detector = detector = Detector(
            len(scanner.counts), scanner.ceiling, scanner.floor, running.hand_counts,
            scanner.differences, scanner.has_centre,
        )  # fmt: skip
        while not detector.ready():
            detector.feed(scanner.counts, scanner.scan(), scanner.centre_sign)
        self._talk = Talk(board, running, scanner, detector, notices)
        self._talked_us = 0
        self._is_talking = True
        # Bound once, since finding a method in its class costs more than calling it.
        self._scan, self._has_time, self._think = scanner.scan, scanner.has_time, detector.think
        self._record, self._note_scan = detector.history.record, self._talk.note_scan

    @micropython.viper
    def step(self) -> bool:
        """One scan, and at least one slice. False when the loop must be built again."""
        scanner, talk, events = self._scanner, self._talk, self._detector.events
        now_us = int(self._scan())
        owed = int(self._record(scanner.counts, now_us, scanner.centre_sign))
        self._note_scan(now_us)
        while True:
            silent_us = (now_us - int(self._talked_us)) & _TICKS_MASK
            if events.ready:
                talk.queue_event()
                self._is_talking = True
            elif silent_us < _PATIENCE_US and self._think():
                owed -= 1
            elif self._is_talking or silent_us >= _POLL_US:
                self._is_talking = talk.go_on()
                self._talked_us = now_us
            else:
                talk.draw_lights()
                break
            if owed <= 0 and not self._has_time():
                break
        return False if talk.store.outdated else True  # noqa: SIM211 - viper has no `not`
