"""Times an idle 16-pad scan, and prints nanoseconds for the detector and for a plain loop."""

import random
import time
from array import array

from slap_firmware.detector import Detector

PADS = 16
SCANS = 100_000
ROUNDS = 9


class Threshold:
    """The least that a buzzer can do with a scan."""

    def __init__(self):
        self.limits = array("H", [90] * PADS)

    def feed(self, counts, device_us):
        limits = self.limits
        touched = 0
        for pad in range(PADS):
            if counts[pad] > limits[pad]:
                touched |= 1 << pad
        return touched


def scan_ns(target, scans, first):
    """Includes this loop's own work, for both alike."""
    feed = target.feed
    start_us = time.ticks_us()
    for scan in range(first, first + SCANS):
        if feed(scans[scan % 61], scan * 250):
            raise AssertionError("the pads are idle")
    return time.ticks_diff(time.ticks_us(), start_us) * 1000 // SCANS


def main():
    random.seed(1)
    scans = [array("H", [random.randint(69, 71) for _ in range(PADS)]) for _ in range(61)]
    detector, threshold = Detector(PADS), Threshold()
    rounds = [
        (scan_ns(detector, scans, n * SCANS), scan_ns(threshold, scans, n * SCANS))
        for n in range(ROUNDS)
    ]
    assert detector.ready()
    print(min(pair[0] for pair in rounds), min(pair[1] for pair in rounds))


main()
