"""One odd pad must not stop the evening: levels that dip, step, creep, clip and spike."""

import math
from dataclasses import replace

import pytest

from slaptarget.virtual.pads import CALM, CEILING, CONDITIONS, Hand
from tests.support.detector_rig import SMALLEST, Rig, assert_covers

STEADY = replace(CALM, scan_us=1000, idle_counts=(80, 90), drift_counts=0, spike_share=0)


def shifted(shift, pads=(0,), room=STEADY, pad_count=1):
    """A rig whose `pads` read `shift(seconds)` counts more."""
    rig = Rig(room, pad_count=pad_count)

    def tamper(counts):
        for pad in pads:
            counts[pad] += round(shift(rig.now_us / 1e6))

    rig.tamper = tamper
    return rig


def ramp(counts, from_s, for_s):
    return lambda s: counts * min(max((s - from_s) / for_s, 0), 1)


def assert_slaps_are_timed(rig, contacts_us, ghosts=0, hand=None):
    for contact_us in contacts_us:
        rig.slap(0, contact_us, hand or Hand(area_cm2=50))
    hits = rig.run(contacts_us[-1] + 150_000).hits
    assert len(hits) == ghosts + len(contacts_us)
    for hit, contact_us in zip(hits[ghosts:], contacts_us, strict=True):
        assert hit.uncertainty_us < 3000
        assert_covers(hit, contact_us)
    assert rig.detector.held() == 0


@pytest.mark.parametrize("depth", [20, 60])
@pytest.mark.parametrize("for_s", [0.03, 0.08, 1.3])
def test_a_dip_is_no_hit_and_costs_no_later_slap(depth, for_s):
    rig = shifted(lambda s: -depth * (0.6 <= s < 0.6 + for_s))
    assert_slaps_are_timed(rig, [round(1e6 * for_s) + 900_000], hand=SMALLEST)


def test_a_short_dip_does_not_pass_for_hum():
    rig = shifted(lambda s: -40 * (0.6 <= s < 0.63))
    assert_slaps_are_timed(rig, [700_000], hand=SMALLEST)


def test_a_dip_that_fades_is_no_hit():
    rig = shifted(lambda s: -40 * (s >= 0.5) * min(1, math.exp((0.6 - s) / 0.04)))
    assert rig.run(1_200_000).events == []


def test_a_dip_at_a_31_ms_scan_is_no_hit():
    rig = shifted(lambda s: -40 * (1 <= s < 1.3), room=replace(STEADY, scan_us=31_000))
    assert rig.run(2_000_000).events == []


def test_the_hand_that_was_there_at_power_up_is_heard_when_it_slaps():
    rig = Rig(replace(STEADY, hum_share=0), pad_count=1)
    hand = Hand(area_cm2=40, foam_mm=0.1)
    rig.slap(0, -500_000, hand, hold_us=1_000_000)
    assert_slaps_are_timed(rig, [900_000], hand=hand)


@pytest.mark.parametrize("speed_m_s", [0.1, 0.2, 0.4])
@pytest.mark.parametrize("back_us", [900_000, 1_100_000, 2_000_000])
def test_the_hand_that_was_there_at_power_up_is_heard_when_it_is_laid_back(speed_m_s, back_us):
    rig = Rig(replace(STEADY, hum_share=0), pad_count=1)
    rig.slap(0, -500_000, SMALLEST, hold_us=1_000_000)
    rig.pads.press(0, back_us, replace(SMALLEST, speed_m_s=speed_m_s))
    assert len(rig.run(back_us + 200_000).hits) == 1


@pytest.mark.parametrize(("counts", "for_s"), [(22, 0.001), (70, 0.001), (40, 0.05), (60, 0.5)])
def test_a_lasting_step_is_one_ghost_and_slaps_on_top_of_it_are_heard(counts, for_s):
    rig = shifted(ramp(counts, 0.5, for_s))
    assert_slaps_are_timed(rig, [1_600_000, 1_900_000], ghosts=1)


@pytest.mark.parametrize("for_s", [0.003, 0.008])
def test_a_burst_on_a_disc_that_was_idle_is_no_hit(for_s):
    rig = shifted(lambda s: 50 * (0 < s - 0.6 < for_s), room=replace(STEADY, scan_us=550))
    assert rig.run(750_000).events == []


def test_a_slow_slap_is_heard_on_top_of_a_step():
    rig = shifted(ramp(30, 0.5, 0.001))
    assert_slaps_are_timed(rig, [1_000_000], ghosts=1, hand=Hand(area_cm2=100, speed_m_s=1))


@pytest.mark.parametrize(
    ("counts", "later_us"), [(30, 500_000), (30, 3_000_000), (70, 5_000_000), (70, 2**30 + 500_000)]
)
def test_a_slap_is_heard_on_top_of_a_step_after_a_slap_on_the_seats_other_pad(counts, later_us):
    contact_us = 1_000_000 + later_us
    rig = shifted(ramp(counts, contact_us / 1e6 - 1, 0.001), pad_count=2)
    rig.slap(1, 1_000_000, Hand())
    rig.slap(0, contact_us, Hand())
    rig.run(1_300_000).run(contact_us - 1_100_000, scan_us=250_000).run(contact_us + 150_000)
    assert sorted(hit.pad for hit in rig.hits) == [0, 0, 1]
    assert_covers(rig.hits[-1], contact_us)


def test_a_slap_is_heard_on_top_of_a_step_that_creeps():
    for contact_us in range(1_100_000, 1_500_000, 100_000):
        rig = shifted(lambda s: (s >= 0.5) * (24 + 4 * s))
        assert_slaps_are_timed(rig, [contact_us], ghosts=1)


@pytest.mark.parametrize(("counts", "for_s"), [(13, 0.001), (40, 1)], ids=["small step", "spill"])
def test_a_level_that_rises_slowly_or_a_little_is_no_hit(counts, for_s):
    assert_slaps_are_timed(shifted(ramp(counts, 0.5, for_s)), [1_900_000])


@pytest.mark.parametrize("counts_a_second", [1, -1])
def test_the_baseline_follows_a_creep(counts_a_second):
    rig = shifted(lambda s: counts_a_second * s).run(400_000).run(39_700_000, scan_us=8000)
    assert_slaps_are_timed(rig, [40_000_000], hand=SMALLEST)


@pytest.mark.parametrize(("scan_us", "for_s"), [(600, 0.0001), (600, 0.008), (31_000, 0.0001)])
def test_a_step_on_every_pad_is_no_hit(scan_us, for_s):
    rig = shifted(ramp(35, 0.5, for_s), range(4), replace(STEADY, scan_us=scan_us), pad_count=5)
    rig.pads.faults[4] = "open"
    rig.slap(2, 900_000, SMALLEST, hold_us=100_000)
    (hit,) = rig.run(1_100_000).hits
    assert hit.pad == 2
    assert_covers(hit, 900_000)


def test_a_step_on_most_pads_is_no_hit():
    rig = shifted(ramp(35, 0.5, 0.0001), range(6), pad_count=8)
    assert rig.run(700_000).events == []


def test_at_a_31_ms_scan_hands_of_all_sizes_on_every_pad_are_hits():
    rig = Rig(replace(STEADY, scan_us=31_000), pad_count=3)
    for pad, area_cm2 in enumerate([35, 110, 200]):
        rig.pads.press(pad, 510_000, Hand(area_cm2, body_pf=2 * area_cm2))
    assert len(rig.run(700_000).hits) == 3


def test_the_last_hands_to_join_a_crowd_are_no_step_on_every_pad():
    rig = Rig(replace(STEADY, scan_us=31_000), pad_count=5)
    for pad in range(5):
        rig.pads.press(pad, 510_000 if pad < 2 else 700_000, Hand())
    assert len(rig.run(900_000).hits) == 5


def test_two_like_hands_on_two_pads_are_hits_at_a_31_ms_scan():
    rig = Rig(replace(STEADY, scan_us=31_000), pad_count=2)
    for pad in range(2):
        rig.pads.press(pad, 510_000, Hand())
    assert len(rig.run(700_000).hits) == 2


@pytest.mark.parametrize(("ceiling", "clipped"), [(CEILING, CEILING), (65535, 2000)])
@pytest.mark.parametrize("after_us", [0, 2500])
def test_a_firm_slap_that_clips_is_one_hit(ceiling, clipped, after_us):
    rig = Rig(STEADY, pad_count=1, ceiling=ceiling)

    def clip(counts):
        if 500_000 + after_us <= rig.now_us < 700_000:
            counts[0] = clipped

    rig.tamper = clip
    rig.slap(0, 500_000, Hand(), hold_us=300_000)
    hit, release = rig.run(900_000).events
    assert hit.uncertainty_us < 6000
    assert_covers(hit, 500_000)
    assert_covers(release, 800_000)


@pytest.mark.parametrize("counts", [30, 250, -60])
def test_a_lone_spike_of_any_size_is_no_hit_at_a_31_ms_scan(counts):
    room = replace(STEADY, scan_us=31_000)
    rig = shifted(lambda s: counts * (round(s / 0.031) % 16 == 15), room=room)
    assert rig.run(3_000_000).events == []


def test_a_wet_pad_does_not_deafen_the_others():
    rig = shifted(ramp(280, 0.4, 0.02), pads=(1,), pad_count=2)
    rig.slap(0, 700_000, SMALLEST)
    assert [hit.pad for hit in rig.run(800_000).hits] == [1, 0]


def test_strong_hum_on_a_bare_pad_is_no_hit():
    rig = shifted(
        lambda s: 22 * math.sin(math.tau * 50 * s), room=replace(CONDITIONS["calm"], scan_us=600)
    )
    assert rig.run(1_500_000).events == []
    assert rig.detector.threshold(0) > 22
