"""make fuzz [ARGS="SECONDS SEED"]: feeds each reader damaged input, and watches its memory."""

import faulthandler
import random
import sys
import time
import tracemalloc

from tests.fuzz.mutations import mutate
from tests.fuzz.targets import SAMPLES

HANG_S = 20
MOST_BYTES = 30_000_000


def fuzz(target, seconds, seed):
    """The reader's peak memory is bounded over the whole run, so a leak fails too."""
    draws, runs, deadline = random.Random(seed), 0, time.monotonic() + seconds
    tracemalloc.start()
    while time.monotonic() < deadline:
        data = mutate(draws.choice(SAMPLES[target]), draws)
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        try:
            target(data)
            peak = tracemalloc.get_traced_memory()[1]
            assert peak < MOST_BYTES, f"{peak:,} bytes of memory"
        except Exception:
            print(f"{target.__name__} failed on {data!r}", file=sys.stderr)
            raise
        runs += 1
    faulthandler.cancel_dump_traceback_later()
    tracemalloc.stop()
    print(f"{target.__name__}: {runs:,} inputs, peak {peak / 1e6:.1f} MB, no crash or hang")


seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 30
seed = int(sys.argv[2]) if len(sys.argv) > 2 else random.randrange(10**6)
print(f"seed {seed}")
for target in SAMPLES:
    fuzz(target, seconds, seed)
