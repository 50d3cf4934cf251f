"""Feeds a file of scans to the detector with the heap locked, and prints how many events.

    micropython detector_under_heap_lock.py SCANS PAD_COUNT CEILING FLOOR [control]

SCANS holds 16-bit words: for each scan the clock's upper and lower 15 bits, then the counts.
"""

import sys
from array import array

import micropython

from slap_firmware.detector import Detector


def run(words, pad_count, detector, control):
    counts = array("H", [0] * pad_count)
    event = array("i", [0] * 4)
    events = 0
    micropython.heap_lock()
    try:
        for scan in range(len(words) // (pad_count + 2)):
            at = scan * (pad_count + 2)
            for pad in range(pad_count):
                counts[pad] = words[at + 2 + pad]
            if detector.feed(counts, words[at] << 15 | words[at + 1]):
                while detector.pop(event):
                    events += 1
                    if control:
                        list(event)
            pad = scan % pad_count
            detector.health(pad)
            detector.baseline(pad)
            detector.threshold(pad)
            detector.noise_centi(pad)
            detector.ready()
            detector.watermark_us()
            detector.scan_period_us()
    except MemoryError:
        events = -1
    micropython.heap_unlock()
    return events


def main(path, pad_count, ceiling, floor, control=None):
    with open(path, "rb") as file:
        words = array("H", file.read())
    detector = Detector(int(pad_count), int(ceiling), int(floor))
    events = run(words, int(pad_count), detector, control)
    print("allocated" if events < 0 else events)


main(*sys.argv[1:])
