"""How `bench detect` scales."""

import time
import tracemalloc
from collections import deque
from dataclasses import replace
from statistics import fmean

from slaptarget.bench.traces.detect import detect
from slaptarget.bench.traces.rooms import IdealTrace
from slaptarget.capture.trace import Scan, write_trace
from slaptarget.virtual.pads import CALM
from tests.support.trace_files import read_trace


def read_and_detect(path):
    deque(detect(read_trace(path)), maxlen=0)


def seconds(path):
    start_s = time.process_time()
    read_and_detect(path)
    return time.process_time() - start_s


def peak_bytes(path):
    tracemalloc.start()
    try:
        read_and_detect(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_ten_times_the_trace_beside_the_trace(tmp_path, capsys):
    scans = list(IdealTrace(replace(CALM, drift_counts=0), seed=1, readings=5).scans())
    span_us = scans[-1].t_us + CALM.scan_us
    short, long = tmp_path / "short.csv.gz", tmp_path / "long.csv.gz"
    write_trace(short, scans)
    write_trace(long, (Scan(t_us + n * span_us, row) for n in range(10) for t_us, row, *_ in scans))
    # The short one runs ten times a round, so that both meet as much of the machine's noise.
    rounds = [(fmean(seconds(short) for _ in range(10)), seconds(long)) for _ in range(3)]
    short_s, long_s = map(min, zip(*rounds, strict=True))
    short_bytes, long_bytes = peak_bytes(short), peak_bytes(long)
    with capsys.disabled():
        print(
            f"\nbench detect: {len(scans)} scans in {short_s:.2f} s and {short_bytes >> 10} KiB, "
            f"{10 * len(scans)} in {long_s:.2f} s and {long_bytes >> 10} KiB: "
            f"{long_s / short_s:.1f}x (target 12x)"
        )
    assert long_s <= 12 * short_s
    assert long_bytes <= 1.2 * short_bytes
