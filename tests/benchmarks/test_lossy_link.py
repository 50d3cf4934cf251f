"""The whole of the exactly-once check. tests/host/bench/test_faults.py shows that it can fail."""

import pytest

from slaptarget.bench.injector import Line
from slaptarget.bench.soak import Wrongs, soak

HITS = 100_000


def test_100_000_hits_each_arrive_once_and_in_order(capsys):
    line = Line(seed=1, share=0.1)
    result = soak(HITS, 1, line)
    with capsys.disabled():
        print(f"\n{result.hits_arrived:,} hits in {result.simulated_s:,} simulated seconds")
        for name, injector in (("host", line.to_host), ("board", line.to_board)):
            print(
                f"to the {name}: {injector.damaged:,} of {injector.frames:,} frames damaged, "
                f"{injector.passed_checksum} of them with a sound checksum"
            )
    assert (result.hits_arrived, result.wrongs) == (HITS, Wrongs())
    for injector in (line.to_host, line.to_board):
        assert injector.damaged / injector.frames == pytest.approx(0.1, abs=0.005)
