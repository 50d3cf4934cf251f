from array import array
from dataclasses import replace
from random import Random
from statistics import median

import pytest

from slap_protocol import ticks
from slaptarget.virtual.pads import CALM, CONDITIONS, NOISY, Hand
from tests.support.detector_rig import LARGEST, SMALLEST, Rig, assert_covers

WAKE_COUNTS = 6  # by then `hand_may_land` holds the lights back
BOTH_ROOMS = pytest.mark.parametrize("room", [CALM, NOISY], ids=["calm", "noisy"])


def test_a_childs_hand_half_a_millisecond_ahead_is_stamped_before_a_large_slow_one():
    rig = Rig()
    rig.slap(0, 400_500, replace(LARGEST, speed_m_s=1))
    rig.slap(2, 400_000, replace(SMALLEST, speed_m_s=4))
    child, adult = rig.run(450_000).hits
    assert (child.pad, adult.pad) == (2, 0)
    assert adult.t_us - child.t_us == pytest.approx(500, abs=150)


def test_a_childs_hand_a_millisecond_ahead_beats_a_large_slow_one():
    rig = Rig()
    rig.slap(0, 401_000, replace(LARGEST, speed_m_s=1))
    rig.slap(2, 400_000, replace(SMALLEST, speed_m_s=4))
    child, adult = rig.run(450_000).hits
    assert (child.pad, adult.pad) == (2, 0)
    assert adult.t_us - child.t_us > child.uncertainty_us + adult.uncertainty_us


@pytest.mark.parametrize("landing", [{"fingers_first": True}, {"brake_us": 4000}])
def test_a_blunt_corner_is_less_sure_than_a_dead_stop(landing):
    rig = Rig()
    for pad in range(4):
        rig.slap(pad, 400_000 + 3000 * pad, Hand())
        rig.slap(pad, 600_000 + 3000 * pad, Hand(**landing))
    uncertainties_us = [hit.uncertainty_us for hit in rig.run(650_000).hits]
    assert median(uncertainties_us[:4]) < 250
    assert median(uncertainties_us[4:]) > 400


@BOTH_ROOMS
@pytest.mark.parametrize("seed", range(6))
def test_a_gentle_hand_is_one_hit_with_a_wide_uncertainty(room, seed):
    rig = Rig(room, seed, pad_count=2)
    rig.pads.press(0, 900_000, replace(Hand.draw(Random(seed)), gentle=True))
    (hit,) = rig.run(1_100_000).events
    assert hit.uncertainty_us >= 3000
    assert_covers(hit, 900_000)


@pytest.mark.parametrize(("scan_us", "seed"), [(250, 30), (250, 198), (1000, 99), (1000, 130)])
def test_noise_on_the_approach_of_a_large_slow_slap_is_not_its_landing(scan_us, seed):
    """With each of these seeds, noise and hum put a corner 7 ms or more before the contact."""
    rig = Rig(replace(NOISY, scan_us=scan_us), seed, pad_count=1)
    rig.slap(0, 340_000, replace(LARGEST, speed_m_s=1))
    (hit,) = rig.run(440_000).hits
    assert_covers(hit, 340_000)


@pytest.mark.parametrize(("room", "most_early"), [(CALM, 0), (NOISY, 3)], ids=["calm", "noisy"])
def test_hands_too_slow_for_a_slap_are_seldom_earlier_than_they_claim(room, most_early):
    rig, random = Rig(room, pad_count=8), Random(1)
    contacts_us = {}
    for reading in range(6):
        for pad in range(8):
            contact_us = 600_000 + 500_000 * reading + random.randrange(60_000)
            hand = replace(Hand.draw(random), speed_m_s=random.uniform(0.15, 0.7), bounce_us=0)
            rig.slap(pad, contact_us, hand, hold_us=150_000)
            contacts_us.setdefault(pad, []).append(contact_us)
    hits = rig.run(3_400_000).hits
    assert len(hits) == 48
    early_us = [contacts_us[hit.pad].pop(0) - hit.t_us - hit.uncertainty_us for hit in hits]
    assert sum(us > 1000 for us in early_us) <= most_early


def test_a_hand_held_for_a_minute_does_not_become_the_baseline():
    rig = Rig(NOISY, pad_count=2)
    rig.slap(0, 500_000, SMALLEST, hold_us=60_000_000)
    rig.slap(0, 60_700_000, SMALLEST)
    before = rig.run(600_000).detector.baseline(0)
    rig.run(60_400_000, scan_us=10_000)
    assert (len(rig.events), rig.detector.baseline(0)) == (1, before)
    _, release, hit = rig.run(60_750_000).events
    assert_covers(release, 60_500_000)
    assert abs(hit.t_us - 60_700_000) < 1000


def test_an_object_left_on_a_pad_is_released_after_three_minutes_and_the_pad_plays_again():
    rig = Rig(pad_count=1)
    rig.pads.press(0, 500_000, SMALLEST)
    rig.slap(0, 190_000_000, Hand())
    _, release, hit = rig.run_sparsely(190_050_000).events
    assert 180_000_000 < release.t_us < 181_000_000
    assert abs(hit.t_us - 190_000_000) < 500


@BOTH_ROOMS
def test_the_largest_hand_hovering_at_20_mm_is_no_hit_and_can_then_slap(room):
    rig = Rig(room, pad_count=2)
    rig.slap(0, 400_000, replace(LARGEST, hover_mm=20, speed_m_s=4), hold_us=2_000_000)
    rig.slap(0, 2_420_000, SMALLEST)
    (hit,) = rig.run(2_460_000).events
    assert abs(hit.t_us - 2_420_000) < 1000


@pytest.mark.parametrize("room", ["calm", "noisy", "slow", "stock"])
@pytest.mark.parametrize("bounce_us", [5000, 15_000])
def test_a_bounce_is_one_hit(room, bounce_us):
    rig = Rig(CONDITIONS[room])
    rig.slap(0, 500_000, replace(SMALLEST, bounce_us=bounce_us), hold_us=100_000)
    assert [event.is_hit for event in rig.run(900_000).events] == [1, 0]


def test_two_quick_slaps_on_one_pad_are_two_hits():
    rig = Rig()
    rig.slap(0, 400_000, LARGEST, hold_us=40_000)
    rig.slap(0, 500_000, LARGEST, hold_us=40_000)
    first, second = rig.run(600_000).hits
    assert abs(first.t_us - 400_000) < 250
    assert abs(second.t_us - 500_000) < 250


@BOTH_ROOMS
def test_a_hovering_hand_between_two_of_the_largest_is_no_hit(room):
    rig = Rig(replace(room, neighbours="ring"), pad_count=8)
    for pad in (0, 2, 4, 6):
        rig.slap(pad, 400_000, LARGEST, hold_us=200_000)
    rig.slap(1, 400_000, replace(LARGEST, hover_mm=25), hold_us=200_000)
    assert sorted(hit.pad for hit in rig.run(700_000).hits) == [0, 2, 4, 6]


def test_a_hovering_hand_in_a_crowd_of_small_ones_is_no_hit():
    rig = Rig(replace(CONDITIONS["slow"], crosstalk_share=0), pad_count=8)
    for pad in range(7):
        rig.slap(pad, 400_000, SMALLEST)
    rig.slap(7, 400_000, replace(LARGEST, hover_mm=22, speed_m_s=4))
    assert sorted(hit.pad for hit in rig.run(500_000).hits) == list(range(7))


def test_a_hovering_hand_is_slow_to_become_the_baseline():
    rig = Rig(replace(CONDITIONS["slow"], idle_counts=(60, 60), drift_counts=0), pad_count=1)
    rig.pads.press(0, 2_500_000, replace(LARGEST, hover_mm=20))
    assert rig.run(3_500_000).detector.baseline(0) <= 62


def test_a_hand_laid_down_at_a_31_ms_scan_is_not_taken_for_a_slap():
    rig = Rig(CONDITIONS["stock"], pad_count=1)
    rig.pads.press(0, 900_000, replace(LARGEST, gentle=True))
    (hit,) = rig.run(1_300_000).events
    assert_covers(hit, 900_000)


def test_a_large_hand_laid_down_is_not_timed_while_it_still_comes():
    rig = Rig(CONDITIONS["slow"], pad_count=1)
    rig.pads.press(0, 900_000, replace(LARGEST, speed_m_s=0.15))
    (hit,) = rig.run(1_100_000).events
    assert hit.t_us > 890_000
    assert_covers(hit, 900_000)


def test_a_hand_slower_than_a_slap_is_milliseconds_unsure():
    rig = Rig(replace(CALM, hum_share=0), pad_count=1)
    rig.pads.press(0, 2_600_000, Hand(speed_m_s=0.35))
    (hit,) = rig.run(2_700_000).events
    assert 3000 < hit.uncertainty_us < 20_000
    assert_covers(hit, 2_600_000)


def test_a_neighbours_landing_on_a_slow_hands_approach_is_not_its_own():
    rig = Rig(pad_count=1)
    curve = dict(enumerate([5, 7, 9, 11, 19, 20, 20, 21, 22, 24, 36], start=492))
    for ms in range(540):
        rig.now_us = 1000 * ms
        rig.feed(array("H", [60 + curve.get(ms, 60 * (ms > 502))]))
    (hit,) = rig.hits
    assert hit.t_us > 502_000


@pytest.mark.parametrize("roll_us", [4000, 7000])
def test_a_quick_hand_that_rolls_down_from_its_fingertips_is_timed_as_a_slap(roll_us):
    rig = Rig(replace(CALM, scan_us=550), pad_count=1)
    rig.pads.press(0, 500_000, Hand(speed_m_s=4, roll_us=roll_us))
    (hit,) = rig.run(600_000).hits
    assert hit.uncertainty_us < 3000
    assert_covers(hit, 500_000)


def test_a_curve_that_no_landing_explains_is_unsure():
    """The hand comes down in two halves, and either may be its contact."""
    rig = Rig(pad_count=1)
    curve = dict(enumerate([5, 7, 11, 24, 44, 44, 44, 44, 44, 45, 45, 100], start=996))
    for scan in range(1100):
        rig.now_us = 500 * scan
        rig.feed(array("H", [60 + curve.get(scan, 100 * (scan > 1000))]))
    (hit,) = rig.hits
    assert_covers(hit, 500_000)
    assert_covers(hit, 503_500)


@pytest.mark.parametrize("gap_us", [2300, 3300], ids=["42 lights", "72 lights"])
def test_a_draw_at_the_last_moment_that_is_allowed_leaves_quick_small_hands_covered(gap_us):
    """They are felt last, so the gap can fall on the contact itself."""
    random, covered = Random(1), []
    for seed in range(60):
        hand = Hand.draw(random, random.choice(["flat", "fingers_first", "braking"]))
        hand = replace(hand, area_cm2=random.uniform(35, 50), speed_m_s=random.uniform(3, 4))
        rig = Rig(replace(CALM, scan_us=550, spike_share=0), seed, pad_count=1)
        rig.pads.press(0, contact_us := 330_000 + random.randrange(550), hand)
        rig.run(310_000)
        while hand.counts(rig.now_us - contact_us, 0) < WAKE_COUNTS:
            rig.run(rig.now_us + 1)
        rig.now_us += gap_us - 550
        (hit,) = rig.run(380_000).hits
        covered.append(abs(hit.t_us - contact_us) <= hit.uncertainty_us)
    assert sum(covered) >= 0.95 * len(covered)


def test_another_sensors_event_leaves_in_order_among_the_hits():
    rig = Rig(pad_count=2)
    rig.slap(0, 400_000, Hand())
    detector = rig.run(398_000).detector
    assert detector.hand_may_land()
    rig.run(402_000)
    assert detector.add_event(1, 1, 398_000, 500)
    assert [hit.pad for hit in rig.run(450_000).hits] == [1, 0]
    assert not detector.hand_may_land()
    assert detector.held() == 1


def test_crosstalk_from_very_strong_hands_is_no_hit():
    rig = Rig(replace(CALM, neighbours="ring"))
    rig.pads.gains = [3.0] * 4
    rig.slap(0, 400_000, LARGEST)
    rig.slap(2, 401_000, LARGEST)
    assert [hit.pad for hit in rig.run(600_000).hits] == [0, 2]


def test_sixteen_hands_at_once_are_all_reported_as_ties():
    rig = Rig(pad_count=16)
    for pad in range(16):
        rig.slap(pad, 400_000, Hand())
    assert len(rig.run(600_000).releases) == 16
    for hit in rig.hits:
        assert_covers(hit, 400_000)


@pytest.mark.parametrize("gain", [0.15, 0.25])
def test_a_weak_pad_works_once_calibrated(gain):
    def hits(**options):
        rig = Rig(**options)
        rig.pads.gains[1] = gain
        rig.slap(1, 1_500_000, Hand(area_cm2=50))
        return rig.run(1_700_000).hits

    assert hits() == []
    (hit,) = hits(hand_counts=[0, round(33 * gain), 0, 0])
    assert abs(hit.t_us - 1_500_000) < 1000


def test_a_clipped_count_widens_the_uncertainty():
    room = replace(CALM, idle_counts=(50, 50), drift_counts=0)
    rig = Rig(room, pad_count=1, ceiling=100)
    rig.tamper = lambda counts: counts.__setitem__(0, min(counts[0], 100))
    rig.slap(0, 400_000, LARGEST)
    (hit,) = rig.run(450_000).hits
    assert hit.uncertainty_us > 500
    assert_covers(hit, 400_000)


@pytest.mark.parametrize("room", ["calm", "slow", "stock"])
def test_single_sample_spikes_are_no_hits(room):
    rig = Rig(replace(CONDITIONS[room], spike_share=0))
    random = Random(1)
    rig.run(400_000)
    for _ in range(40):
        pad, spike = random.randrange(4), random.choice([-25, 25])
        rig.tamper = lambda counts, p=pad, s=spike: counts.__setitem__(p, counts[p] + s)
        rig.run(rig.now_us + 1)
        rig.tamper = lambda counts: None
        rig.run(rig.now_us + 5 * CONDITIONS[room].scan_us)
    assert rig.run(rig.now_us + 200_000).events == []


def test_late_scans_do_not_shift_a_contact():
    rig = Rig()
    for pad in range(4):
        rig.slap(pad, 400_000 + 1100 * pad, Hand())
    rig.run(395_000)
    for scan in range(40):
        rig.run(rig.now_us + 1, scan_us=750 if scan % 3 else 250)
    hits = rig.run(450_000).hits
    assert [hit.pad for hit in hits] == [0, 1, 2, 3]
    for hit in hits:
        assert_covers(hit, 400_000 + 1100 * hit.pad)


@pytest.mark.parametrize(("crosstalk_share", "gap_us"), [(0, 75_000), (0.04, 106_000)])
def test_a_31_ms_scan_calls_hands_that_are_two_or_three_scans_apart(crosstalk_share, gap_us):
    """The first hand's crosstalk can pass for a bounce of the second, which costs a scan."""
    rig = Rig(replace(CONDITIONS["stock"], crosstalk_share=crosstalk_share))
    rig.slap(0, 500_000)
    rig.slap(1, 500_000 + gap_us)
    first, second = rig.run(900_000).hits
    assert second.t_us - first.t_us > first.uncertainty_us + second.uncertainty_us > 31_000


@pytest.mark.parametrize(
    ("levels", "contact_us", "widest_us"),
    [((5, 9, 46), 625_000, 34_000), ((1, 9, 46), 660_000, 18_000)],
    ids=["bounce", "approach"],
)
def test_a_31_ms_scan_allows_for_a_bounce_only_where_one_fits(levels, contact_us, widest_us):
    rig = Rig(pad_count=1)
    for scan, level in enumerate([0] * 20 + [*levels] + [46] * 6):
        rig.now_us = 31_000 * scan
        rig.feed(array("H", [60 + level]))
    (hit,) = rig.hits
    assert hit.uncertainty_us <= widest_us
    assert_covers(hit, contact_us)


@pytest.mark.parametrize("wrap_us", [100_000, 398_000, 402_000, 406_000, 490_000])
def test_the_clock_may_wrap_at_any_moment(wrap_us):
    def events(clock_us):
        rig = Rig(clock_us=clock_us)
        for pad in range(3):
            rig.slap(pad, 400_000 + 1500 * pad)
        return rig.run(550_000).events

    assert len(events(0)) == 6
    assert events(ticks.MASK + 1 - wrap_us) == events(0)


def test_a_noise_free_step_is_a_hit():
    rig = Rig(pad_count=2)
    for rig.now_us in range(0, 700_000, 1000):
        rig.feed(array("H", [50, 150 if 500_000 <= rig.now_us < 600_000 else 60]))
    hit, _ = rig.events
    assert hit.pad == 1
    assert abs(hit.t_us - 500_000) <= 1000


def test_events_wait_for_a_caller_that_does_not_pop():
    rig = Rig(CONDITIONS["slow"], pad_count=16)
    for reading in range(4):
        for pad in range(16):
            rig.slap(pad, 400_000 + 200_000 * reading, Hand())
    counts, event = array("H", [0] * 16), array("i", [0] * 4)
    for t_us in range(0, 1_300_000, 1000):
        rig.pads.counts(t_us, counts)
        waiting = rig.detector.feed(counts, t_us)
    kinds = []
    while rig.detector.pop(event):
        kinds.append(event[0])
    assert waiting
    assert kinds == ([1] * 16 + [0] * 16) * 2  # a full queue takes no more, and loses none
