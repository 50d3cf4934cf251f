from array import array
from dataclasses import replace
from random import Random

import pytest

from slap_firmware.detector import Detector
from slap_protocol import codes
from slaptarget.virtual.pads import CALM, CONDITIONS, NOISY, Hand
from tests.support.detector_rig import SMALLEST, Rig

SLOW = CONDITIONS["slow"]
FAULTS = pytest.mark.parametrize("fault", ["shorted", "open", "frozen"])


def healths(rig):
    return [codes.PAD_HEALTH_NAMES[rig.detector.health(pad)] for pad in range(4)]


@pytest.mark.parametrize(
    ("scan_us", "ready_us"), [(250, 300_000), (1000, 300_000), (31_000, 400_000)]
)
def test_start_up_measures_the_period_and_the_baseline(scan_us, ready_us):
    rig = Rig(replace(CALM, scan_us=scan_us, idle_counts=(70, 70), drift_counts=0))
    assert not rig.run(200_000).detector.ready()
    detector = rig.run(ready_us).detector
    assert detector.ready()
    assert detector.scan_period_us() == pytest.approx(scan_us, abs=15)
    assert [detector.baseline(pad) for pad in range(4)] == pytest.approx([70] * 4, abs=1)
    assert detector.threshold(0) == 18


@pytest.mark.parametrize("first_late", range(272, 281))
def test_three_late_scans_at_the_end_of_start_up_do_not_become_the_period(first_late):
    detector, now_us = Detector(1), 0
    for scan in range(400):
        detector.feed(array("H", [70]), now_us)
        now_us += 3000 if 0 <= scan - first_late < 3 else 1000
    assert detector.scan_period_us() == 1000


@pytest.mark.parametrize("noise_counts", [0.6, 1.0, 3.0, 8.0])
def test_the_noise_is_measured_and_gives_no_hit(noise_counts):
    rig = Rig(replace(SLOW, noise_counts=noise_counts)).run(3_000_000)
    rounded = (noise_counts**2 + 1 / 12) ** 0.5
    assert rig.detector.noise_centi(0) == pytest.approx(100 * rounded, rel=0.2)
    assert rig.events == []


@pytest.mark.parametrize("pad_count", [0, 17])
def test_a_pad_count_out_of_range_is_refused(pad_count):
    with pytest.raises(ValueError, match="1 to 16"):
        Detector(pad_count)


def test_ten_minutes_of_drift_give_no_hit_and_cost_no_sensitivity():
    rig = Rig(replace(CALM, drift_counts=20))
    rig.slap(0, 600_000_000, SMALLEST)
    rig.run(400_000).run(599_900_000, scan_us=50_000).run(600_050_000)
    (hit,) = rig.events
    assert abs(hit.t_us - 600_000_000) < 500


@pytest.mark.parametrize("room", [CALM, NOISY, CONDITIONS["stock"]], ids=["calm", "noisy", "stock"])
@pytest.mark.parametrize("seed", range(3))
def test_a_hand_at_power_up_gives_no_event_and_its_pad_recovers(room, seed):
    rig = Rig(room, seed)
    rig.slap(0, -1_000_000, Hand(area_cm2=100, body_pf=200), hold_us=2_000_000)
    rig.slap(0, 1_400_000, SMALLEST)
    hit, _ = rig.run(1_800_000).events
    assert abs(hit.t_us - 1_400_000) <= max(hit.uncertainty_us, 500)


@pytest.mark.parametrize("fault", ["shorted", "open"])
def test_a_pad_broken_from_the_start_is_named_at_start_up(fault):
    rig = Rig()
    rig.pads.faults[2] = fault
    assert healths(rig.run(300_000)) == ["ok", "ok", fault, "ok"]


def test_a_pad_stuck_at_zero_is_shorted():
    rig = Rig(SLOW).run(400_000)
    rig.tamper = lambda counts: counts.__setitem__(1, 0)
    assert healths(rig.run(3_000_000)) == ["ok", "shorted", "ok", "ok"]
    assert rig.events == []


@FAULTS
def test_a_pad_that_breaks_is_named_the_rest_play_on_and_it_recovers(fault):
    rig = Rig(SLOW).run(400_000)
    rig.pads.faults[2] = fault
    rig.slap(0, 500_000, SMALLEST)
    rig.run(700_000).run(9_000_000, scan_us=4000)
    assert healths(rig) == ["ok", "ok", fault, "ok"]
    rig.pads.faults.clear()
    rig.slap(2, 9_300_000, SMALLEST)
    assert healths(rig.run(9_500_000)) == ["ok"] * 4
    assert [(hit.pad, round(hit.t_us, -4)) for hit in rig.hits] == [(0, 500_000), (2, 9_300_000)]


def test_a_mended_pad_that_rests_higher_gives_no_hit():
    def mend_with_a_longer_wire(counts):
        counts[2] += 40

    rig = Rig(SLOW).run(400_000)
    rig.pads.faults[2] = "open"
    assert healths(rig.run(3_000_000))[2] == "open"
    rig.pads.faults.clear()
    rig.tamper = mend_with_a_longer_wire
    assert rig.run(3_500_000).events == []


@FAULTS
def test_a_held_pad_that_breaks_gets_its_release(fault):
    rig = Rig(SLOW)
    rig.pads.press(1, 400_000)
    rig.run(500_000).pads.faults[1] = fault
    rig.run(10_000_000, scan_us=4000)
    assert [(event.is_hit, event.pad) for event in rig.events] == [(1, 1), (0, 1)]


def test_a_pad_stuck_high_below_the_ceiling_neither_hits_nor_deafens_the_others():
    rig = Rig(ceiling=65535).run(400_000)
    rig.tamper = lambda counts: counts.__setitem__(3, 4095)
    rig.slap(0, 500_000, SMALLEST)
    assert [hit.pad for hit in rig.run(600_000).hits] == [0]


def test_a_quiet_pad_is_not_frozen_and_never_stops_working():
    rig, random = Rig(), Random(1)
    for rig.now_us in range(0, 12_000_000, 4000):
        flicker = random.random() < 0.3 and rig.now_us < 2_000_000  # it lies between two counts
        rig.feed(array("H", [60, 60 + flicker, 60, 60]))
    assert healths(rig) == ["ok"] * 4
    for rig.now_us in range(12_000_000, 12_100_000, 4000):
        rig.feed(array("H", [120, 60, 60, 60]))
    (hit,) = rig.events
    assert abs(hit.t_us - 12_000_000) <= 2000


@pytest.mark.parametrize("room", ["calm", "stock"])
def test_sparse_scans_keep_the_period_the_health_and_the_timing(room):
    rig = Rig(CONDITIONS[room])
    contacts_us = [5_000_000, 30_000_000]
    for contact_us in contacts_us:
        rig.slap(1, contact_us, Hand(), hold_us=3_000_000)
    rig.run_sparsely(40_000_000)
    assert rig.detector.scan_period_us() == pytest.approx(CONDITIONS[room].scan_us, rel=0.03)
    assert healths(rig) == ["ok"] * 4
    assert len(rig.releases) == 2
    for hit, contact_us in zip(rig.hits, contacts_us, strict=True):
        assert abs(hit.t_us - contact_us) <= hit.uncertainty_us < CONDITIONS[room].scan_us


@pytest.mark.parametrize("gap_us", [2_000_000, 500_000_000])
def test_hands_may_vanish_in_the_gaps_of_a_capture(gap_us):
    rig = Rig(replace(CALM, drift_counts=1)).run(400_000)
    contacts_us = [gap_us * stretch for stretch in (1, 2, 3)]
    for contact_us in contacts_us:
        rig.slap(0, contact_us, Hand())
        rig.now_us = contact_us - 40_000
        rig.run(contact_us + 34_000)
    assert [hit.t_us for hit in rig.hits] == pytest.approx(contacts_us, abs=250)
    assert rig.detector.scan_period_us() == pytest.approx(250, abs=15)
    assert healths(rig) == ["ok"] * 4
