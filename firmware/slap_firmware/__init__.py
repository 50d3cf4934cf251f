"""The MicroPython firmware inside the target: scanners, detector and main loop."""

VERSION = (0, 3, 0)
