"""Hands that stay on their pads, as in the pile style, and the noise that they can bring."""

import math
from array import array
from dataclasses import replace
from itertools import cycle
from random import Random

import pytest

from slaptarget.bench.traces.living_rooms import Evening
from slaptarget.bench.traces.scanning import scan_scene
from slaptarget.bench.traces.score import score
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.pads import CALM, Hand
from slaptarget.virtual.players import Players
from tests.support.detector_rig import LARGEST, SMALLEST, Rig, assert_covers

STEADY = replace(CALM, scan_us=600, hum_share=0, idle_counts=(60, 60), drift_counts=0)
NOISY_PAD = replace(CALM, scan_us=600, noise_counts=4)
SLOW_HUM = replace(CALM, scan_us=9000, hum_share=0.3)


def replay(scans, pad_count, rig=None):
    rig = rig or Rig(pad_count=pad_count, ceiling=65535)
    for scan in scans:
        rig.now_us = scan.t_us
        rig.feed(array("H", scan.counts))
    return rig


def pressing(rig, share):
    """Scales the hand on pad 0 by `share(seconds)`."""

    def tamper(counts):
        counts[0] = 60 + round((counts[0] - 60) * share(rig.now_us / 1e6))

    rig.tamper = tamper


@pytest.mark.parametrize("room", ["battery", "winter"])
def test_in_a_pile_each_resting_hand_is_one_hit_and_one_release(room):
    evening = Evening(room, seed=3, readings=2, pile=True)
    rig = replay(evening.scans(), 14)
    for contact in evening.contacts():
        for pad, (from_us, until_us) in {
            contact.pad: (-230_000, -90_000),
            contact.pad ^ 1: (200_000, 400_000),
        }.items():
            releases = [each.t_us - contact.t_us for each in rig.releases if each.pad == pad]
            assert from_us < releases[contact.reading] < until_us
    assert len(rig.hits) == len(rig.releases) == 28


def test_a_hand_whose_pressure_wanders_stays_down_for_ten_minutes():
    rig = Rig(STEADY, pad_count=1)
    pressing(rig, lambda s: 1 + 0.08 * math.sin(math.tau * s / 0.9))
    rig.slap(0, 500_000, replace(SMALLEST, speed_m_s=0.4), hold_us=599_500_000)
    rig.run(700_000).run(599_900_000, scan_us=50_000)
    _, release = rig.run(600_100_000).events
    assert_covers(release, 600_000_000)


@pytest.mark.parametrize("hand", [SMALLEST, LARGEST], ids=["smallest", "largest"])
def test_a_lift_is_reported_within_35_ms(hand):
    rig = Rig(STEADY, pad_count=1)
    rig.pads.gains[0] = 1.3
    rig.slap(0, 400_000, hand, hold_us=600_000)
    _, release = rig.run(1_100_000).events
    assert release.reported_us <= 1_035_000
    assert_covers(release, 1_000_000)


def test_a_hand_that_peels_off_slowly_is_released_and_does_not_hit_again():
    rig = Rig(STEADY, pad_count=1)
    pressing(rig, lambda s: max(0.1, min(1, 2.2 - 2 * s)))
    rig.pads.press(0, 400_000, Hand())
    assert [event.is_hit for event in rig.run(1_200_000).events] == [1, 0]


def test_a_large_hand_that_lifts_a_little_is_no_new_hit_until_it_comes_down_again():
    rig = Rig(STEADY, pad_count=1)
    pressing(rig, lambda s: 0.24 if 0.7 < s < 1 else 1.5)
    rig.pads.press(0, 400_000, LARGEST)
    assert [event.is_hit for event in rig.run(990_000).events] == [1, 0]
    assert [event.is_hit for event in rig.run(1_100_000).events] == [1, 0, 1]


def test_a_wandering_hand_that_suddenly_presses_harder_is_no_new_hit():
    rig = Rig(STEADY, pad_count=1)
    pressing(rig, lambda s: 1 + 0.1 * math.sin(math.tau * s / 0.3) + 0.6 * (s > 1.2))
    rig.pads.press(0, 400_000, Hand())
    assert len(rig.run(1_300_000).events) == 1


@pytest.mark.parametrize("flight_us", [150_000, 2_000_000])
def test_a_still_hand_stays_down_when_its_owners_other_hand_joins_a_pile(flight_us):
    """The pile's bodies add to its own, so its level leaps as under a slap."""
    rig = Rig(STEADY, pad_count=2)
    pressing(rig, lambda s: 1 + 0.6 * (0 < s - 1.2 - flight_us / 1e6 < 0.5))
    rig.pads.press(0, 400_000, Hand())
    rig.slap(1, 400_000, Hand(), hold_us=800_000)
    assert [event.pad for event in rig.run(2_000_000 + flight_us).releases] == [1]


def test_a_still_hand_that_presses_a_little_harder_is_no_new_hit():
    rig = Rig(STEADY, pad_count=3)
    pressing(rig, lambda s: 1 + 0.42 * (s > 1.2))
    for pad in range(3):
        rig.pads.press(pad, 400_000, SMALLEST)
    assert len(rig.run(1_300_000).events) == 3


def test_under_a_chargers_switching_noise_hands_tie_and_the_cause_is_reported():
    evening = Evening("switching", seed=1, readings=5)
    rig = replay(evening.scans(), 14)
    figures = score(rig.hits, evening.contacts()).figures()
    assert rig.detector.noisy_under_hands()
    assert figures.missed <= 1
    assert figures.wrong_call_share <= 0.01
    assert figures.within_uncertainty_share >= 0.9


def test_switching_noise_does_not_lift_a_resting_hand():
    rig, random = Rig(STEADY, pad_count=1), Random(1)
    pressing(rig, lambda s: 0.1 if 1 < s < 1.022 else random.expovariate(1))
    rig.pads.press(0, 400_000, Hand())
    assert len(rig.run(1_200_000).events) == 1


def test_the_centres_alternating_step_is_not_noise():
    rig = Rig(STEADY, pad_count=1)
    shares = cycle([0.8, 1.2])
    pressing(rig, lambda s: next(shares))
    rig.pads.press(0, 400_000, Hand())
    assert not rig.run(1_000_000).detector.noisy_under_hands()


def test_one_resting_hand_shows_the_noise_and_another_that_it_has_gone():
    players = Players(2, 1, LIVING_ROOMS["switching"])
    players.rest(0, 700_000)
    rig = replay(scan_scene(players.scenes(0, 500_000)), 2)
    assert not rig.detector.noisy_under_hands()
    replay(scan_scene(players.scenes(501_000, 1_200_000)), 2, rig)
    assert rig.detector.noisy_under_hands()
    assert len(rig.events) == 1
    players.room = LIVING_ROOMS["winter"]
    replay(scan_scene(players.scenes(1_201_000, 2_700_000)), 2, rig)
    assert not rig.detector.noisy_under_hands()


@pytest.mark.parametrize("room", [NOISY_PAD, SLOW_HUM], ids=["a noisy pad", "hum at a slow scan"])
def test_other_noise_is_not_blamed_on_the_charger(room):
    rig = Rig(room, pad_count=1)
    rig.pads.press(0, 1_000_000, SMALLEST)
    assert not rig.run(2_500_000).detector.noisy_under_hands()
    assert rig.hits[0].uncertainty_us < 3000 + room.scan_us / 2
