"""What a `Receiver` hands to the host. Every `device_us` here is widened and never wraps."""


class Report:
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__dict__ == self.__dict__

    def __repr__(self) -> str:
        return type(self).__name__ + repr(self.__dict__)


class Hello(Report):
    """A target has started, or has been met for the first time. Its clock is a new one."""

    def __init__(
        self,
        boot_id: int,
        firmware: tuple[int, int, int],
        chip: int,
        scanner: int,
        pad_count: int,
        notices: int,
        scan_period_us: int,
        noise_centi: int,
    ) -> None:
        self.boot_id = boot_id
        self.firmware = firmware
        self.chip = chip
        self.scanner = scanner
        self.pad_count = pad_count
        self.notices = notices
        self.scan_period_us = scan_period_us
        self.noise_centi = noise_centi


class WrongVersion(Report):
    """A target that speaks another version of the protocol. Nothing else of it is understood."""

    def __init__(self, protocol: int) -> None:
        self.protocol = protocol


class Hit(Report):
    def __init__(self, pad: int, device_us: int, uncertainty_us: int) -> None:
        self.pad = pad
        self.device_us = device_us
        self.uncertainty_us = uncertainty_us


class Release(Report):
    def __init__(self, pad: int, device_us: int) -> None:
        self.pad = pad
        self.device_us = device_us


class Heartbeat(Report):
    """Every hit and release before `device_us`, the watermark, has been handed over."""

    def __init__(
        self, device_us: int, scan_period_us: int, pads_down: int, health: tuple[int, ...]
    ) -> None:
        self.device_us = device_us
        self.scan_period_us = scan_period_us
        self.pads_down = pads_down  # bit n is pad n
        self.health = health


class Lost(Report):
    """The board's queue overflowed: this many events, due at this point, will never come."""

    def __init__(self, count: int) -> None:
        self.count = count


class Fault(Report):
    """The firmware's loop raised an exception, and is starting again."""

    def __init__(self, traceback: str) -> None:
        self.traceback = traceback


class Meter(Report):
    """One pad, in counts. `peak` is the highest since its last meter; `threshold` is a rise."""

    def __init__(
        self,
        pad: int,
        pin: int,
        health: int,
        count: int,
        peak: int,
        baseline: int,
        threshold: int,
        noise_centi: int,
        hand_counts: int,
    ) -> None:
        self.pad = pad
        self.pin = pin
        self.health = health
        self.count = count
        self.peak = peak
        self.baseline = baseline
        self.threshold = threshold
        self.noise_centi = noise_centi
        self.hand_counts = hand_counts


class Scan(Report):
    """Row `row` of the `rows` in a capture. With nothing captured, `rows` is 0."""

    def __init__(
        self, capture_id: int, row: int, rows: int, device_us: int, counts: tuple[int, ...]
    ) -> None:
        self.capture_id = capture_id
        self.row = row
        self.rows = rows
        self.device_us = device_us
        self.counts = counts


class Stored(Report):
    def __init__(self, succeeded: bool) -> None:
        self.succeeded = succeeded
