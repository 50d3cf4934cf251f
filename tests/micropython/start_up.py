"""Runs main.py as far as the loop's first step, for test_memory.py to measure.

The simulated board would fill the heap that is being measured, so this chip is plain memory.
"""

import builtins
import gc
import sys
from array import array


class Anything:
    """Stands in for a module and all that it holds. A pin reads low, so there is a centre."""

    def __init__(self, **members):
        for name, member in members.items():
            setattr(self, name, member)

    def __getattr__(self, name):
        return self

    def __call__(self, *arguments, **options):
        return self

    def __bool__(self):
        return False

    def __getitem__(self, address):
        return 0

    def __setitem__(self, address, word):
        pass


class Started(SystemExit):
    pass


loop = None
now_us = bytes_when_centre_compiled = 0


def ticks_us():
    global now_us
    now_us += 300
    return now_us


def stop(started):
    global loop
    loop = started
    raise Started


def fail(port, error):
    raise error


def weigh_and_import(name, *arguments, real_import=__import__):
    global bytes_when_centre_compiled
    module = real_import(name, *arguments)
    if name == "slap_firmware.centre" and not bytes_when_centre_compiled:
        gc.collect()
        bytes_when_centre_compiled = gc.mem_alloc()
    return module


def before_the_scanner_opens():
    """As `select.poll`. Patching any sooner would change the order of the imports."""
    from slap_firmware import app, board

    app.Loop.step, app._report = stop, fail
    if "S3" in board.os.uname().machine:
        from slap_firmware.scanners import balanced

        balanced.GPIO_BASE = array("I", range(17))
    return Anything()


def start(chip):
    uname = Anything(machine="Module with " + chip)
    sys.modules["os"] = Anything(uname=uname, urandom=bytes)
    sys.modules["select"] = Anything(poll=before_the_scanner_opens)
    sys.modules["time"] = Anything(ticks_us=ticks_us)
    for name in ("machine", "esp32"):
        sys.modules[name] = Anything()
    builtins.__import__ = weigh_and_import
    try:
        __import__("main")
    except Started:
        pass
