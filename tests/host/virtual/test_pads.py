from array import array
from dataclasses import replace

import pytest

from slaptarget.virtual.pads import CALM, CEILING, Hand, PadSimulator
from slaptarget.virtual.touches import LEAD_US
from tests.support.detector_rig import FLOOR, BreakablePads

STILL = replace(CALM, noise_counts=0, hum_share=0, drift_counts=0, spike_share=0, neighbours="ring")


def scan(pads, t_us):
    counts = array("H", [0] * len(pads.gains))
    pads.counts(t_us, counts)
    return list(counts)


def rises(pads, *times_us):
    """Against time 0. Times that are multiples of 20 ms see the same hum."""
    idle = scan(pads, 0)
    return [[a - b for a, b in zip(scan(pads, t_us), idle, strict=True)] for t_us in times_us]


def test_a_seed_fixes_every_count():
    def run(seed):
        pads = PadSimulator(4, seed)
        pads.press(1, 20_000)
        return [scan(pads, t_us) for t_us in range(0, 40_000, 250)]

    assert run(1) == run(1) != run(2)


def test_a_hand_is_a_plate_in_series_with_the_body():
    hand = Hand(area_cm2=100, foam_mm=1, body_pf=100, speed_m_s=2)
    assert hand.counts(0, -1) == pytest.approx(2 / (1 / 44.25 + 1 / 100))
    assert hand.counts(-4000, -1) == pytest.approx(2 / (1 / 8.85 + 1 / 100))


def test_a_hand_stays_until_lifted_and_leaks_to_its_neighbours():
    pads = PadSimulator(5, 1, STILL)
    pads.press(1, 200_000, Hand())
    pads.lift(1, 5_000_000)
    held, lifted = rises(pads, 4_000_000, 5_200_000)
    assert held == pytest.approx([2.6, 64, 2.6, 0, 0], abs=1)
    assert lifted == [0] * 5


def test_presses_and_lifts_can_be_scheduled_ahead():
    pads = PadSimulator(1, 1, STILL)
    for start_us in (1_000_000, 2_000_000):
        pads.press(0, start_us, Hand())
        pads.lift(0, start_us + 200_000)
    levels = rises(pads, 1_100_000, 1_600_000, 2_100_000, 2_600_000)
    assert [level > 50 for (level,) in levels] == [True, False, True, False]


def test_a_gain_weakens_one_pad():
    pads = PadSimulator(1, 1, STILL)
    pads.gains[0] = 0.25
    pads.press(0, 200_000, Hand())
    assert rises(pads, 400_000) == [[pytest.approx(16, abs=1)]]


def test_faults():
    pads = BreakablePads(4, 1)
    pads.faults.update({0: "shorted", 1: "open", 2: "frozen"})
    shorted, opened, frozen, sound = zip(*(scan(pads, t) for t in range(0, 9000, 250)), strict=True)
    assert set(shorted) == {CEILING}
    assert 0 < min(opened) <= max(opened) < FLOOR
    assert len(set(frozen)) == 1 < len(set(sound))


def test_full_rate_is_asked_for_at_start_up_and_round_each_landing_and_lift():
    pads = BreakablePads(1, 1)
    scan(pads, 0)
    assert pads.next_busy_us(399_000) == 399_000
    assert pads.next_busy_us(400_000) is None
    pads.press(0, 1_000_000, Hand())
    assert pads.next_busy_us(400_000) == 1_000_000 - LEAD_US
    assert pads.next_busy_us(1_020_000) == 1_020_000
    assert pads.next_busy_us(1_100_000) is None
    pads.lift(0, 2_000_000)
    assert pads.next_busy_us(1_100_000) == pytest.approx(2_000_000, abs=5000)


def test_touch_counts_are_the_reciprocals_of_whole_readings():
    room = replace(CALM, scanner="touch", idle_counts=(150, 150), drift_counts=0, spike_share=0)
    pads, counts, seen = PadSimulator(1, 1, room), array("H", [0]), set()
    for scan in range(1, 1000):
        pads.counts(900 * scan, counts)
        seen.add(counts[0] - scan % 2)
    assert {2428 // 16, 2428 // 17} <= seen <= {2428 // 15, 2428 // 16, 2428 // 17}
