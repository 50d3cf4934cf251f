"""A sound card for ALSA that is a file. It takes as long over a sound as a real one."""

import sys
import time
from array import array
from pathlib import Path

RATE = 22_050  # of espeak-ng, and of Piper's medium voices
_PERIOD_S = 0.01


def install(home):
    """What is played goes to `heard.raw`, and the time of the last sound to `last_sound`."""
    player = f"|{sys.executable} -S {__file__} {home}"
    (home / ".asoundrc").write_text(f'pcm.!default {{ type file slave.pcm null file "{player}" }}')
    (home / "heard.raw").touch()


def last_sound_s(home):
    """On the monotonic clock."""
    return float((home / "last_sound").read_text())


def _play(home):
    due_s, last_s = time.monotonic(), None
    with (home / "heard.raw").open("ab", buffering=0) as heard:
        while period := sys.stdin.buffer.read(2 * int(RATE * _PERIOD_S)):
            due_s += len(period) / 2 / RATE
            time.sleep(max(due_s - time.monotonic(), 0))
            heard.write(period)
            if max(map(abs, array("h", period))) > 330:
                last_s = due_s
    if last_s:
        (home / "last_sound").write_text(str(last_s))


if __name__ == "__main__":
    _play(Path(sys.argv[1]))
