"""Turns raw pad counts into hits and releases, in order, each with its own uncertainty.

It records first and judges after. A scan is only stored. The judging follows behind, in slices
of up to 300 µs, which fit between two scans, and finds the same however far behind it is.

    core      records each scan, and takes the steps below in turn
    history   the last 256 scans, and how far the judging has come
    resting   what each pad reads with no hand on it: baseline, noise, threshold
    health    tells a shorted, open or frozen pad
    presses   follows each pad from a hand's approach to its release, with the help of:
      levels    how far each pad is up, the bar in a crowd, and the noise under hands
      slaps     the steepest moment of each approach, once nothing steeper has followed
      holds     when a hand has left, and whether a load is a hand at all
      shifts    which sudden rises no hand made
    corner    finds the moment of contact in one hand's curve, with the help of:
      curve     its plateau, and when it passed each share of that
      landings  a catalogue of the ways in which a hand can land
      matching  which of them fit, and how far they disagree
      stalls    more doubt, for a hand that may have landed in another way
    events    holds events back until no earlier one can turn up

Rules for the code here, which runs as viper, as bytecode and under CPython:

- An array has one owner. Others may read it, and never write.
- Nothing allocates after construction, and no value leaves the signed 31-bit integers.
- No negative number is stored through a pointer: a 64-bit viper would read it back as positive.
- At most three names are assigned at once: four would allocate a tuple.
- An attribute costs 15 statements and a call 60 or more, so a function loops over the pads itself.
- `min`, `max` and `abs` are written out, because in viper they are calls into the runtime.
- A constant is only inlined in its own module, so sizes and masks are repeated. No setting is.
- A constant that is called a share is in 1/256. Sets of pads are bit masks.
"""

from slap_firmware.detector.core import Detector

__all__ = ["Detector"]
