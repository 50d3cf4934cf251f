"""Turns raw pad counts into hits and releases, in order, each with its own uncertainty.

    core      takes each scan, and owns the clock
    history   the last 128 scans
    resting   what each pad reads with no hand on it: baseline, noise, threshold, health
    hands     follows each pad that a hand is near, from approach to release
    corner    finds the moment of contact in one hand's curve
    events    holds events back until no earlier one can turn up

Rules for the code here, which runs as viper, as bytecode and under CPython:

- Nothing allocates after construction, and no value leaves the signed 31-bit integers.
- No negative number is stored through a pointer: a 64-bit viper would read it back as positive.
- `min`, `max` and `abs` are written out, because in viper they are calls into the runtime.
- A constant is only inlined in its own module, so each module repeats the few that it shares.
"""

from slap_firmware.detector.core import Detector

__all__ = ["Detector"]
