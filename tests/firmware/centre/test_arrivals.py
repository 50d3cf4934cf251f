"""Each of the centre's rules, on made-up couplings. All levels are in counts."""

import math
import random
from array import array
from types import SimpleNamespace

import pytest

from slap_firmware.centre import Centre, arrivals, couplings, gains, steps
from slap_firmware.detector.history import History
from slap_protocol import ticks
from slap_protocol.messages import DIFFERENCE_ZERO
from tests.support.xtensa.runtime import Machine

SCAN_US = 550
IDLE = 70
RISE = 50


class CentreRig:
    """Every seat's left hand has gone, and its right hand has rested for a while."""

    def __init__(self, seats=4, start_us=0, noise=0.0, hum=0.0):
        self._arrivals = []
        self.rises = [0, RISE] * seats
        self.now_us, self.noise, self.hum = start_us, noise, hum
        self._levels, self._sign = [0] * seats, 1
        self._counts, self._differences = array("H", self.rises), array("H", self.rises)
        self._random = random.Random(1)
        self._history = History(2 * seats, self._differences)
        events = SimpleNamespace(add=lambda _, *event: self._arrivals.append(event))
        self.centre = Centre(self._history, array("i", [IDLE] * 16), events)
        self.hold(scans=200)

    @property
    def arrivals(self):
        """Once any that are held back have come out."""
        self.hold(scans=50)
        return self._arrivals

    @property
    def seats(self):
        return [pad // 2 for pad, _, _ in self.arrivals]

    def hold(self, *levels, scans=30, stray=0):
        """Returns the moment midway between the scan before and the first of these."""
        self._levels[: len(levels)] = levels
        changed_us = ticks.add(self.now_us, SCAN_US // 2)
        for _ in range(scans):
            self.now_us, self._sign = ticks.add(self.now_us, SCAN_US), -self._sign
            common = stray + self.hum * math.sin(math.tau * self.now_us / 20_000)
            for pad, rise in enumerate(self.rises):
                difference = self._sign * self._levels[pad // 2] * (rise > 0) + common
                difference += self._random.gauss(0, self.noise)
                self._counts[pad] = IDLE + rise
                self._differences[pad] = DIFFERENCE_ZERO + round(difference)
            self._history.record(self._counts, self.now_us, self._sign)
            if (slot := self._history.next_glance()) >= 0 and self.centre.follow(slot):
                while self.centre.decide():
                    pass
        return changed_us

    def ramp(self, *levels):
        for level in levels:
            self.hold(level, scans=1)


@pytest.mark.parametrize("start_us", [0, ticks.MASK - 120_300], ids=["early", "as the clock wraps"])
def test_a_pile_is_timed_hand_by_hand_with_the_pad_that_each_left(start_us):
    rig = CentreRig(start_us=start_us)
    rig.rises[2:4] = RISE, 0
    times_us = [rig.hold(60, scans=80), rig.hold(45, 45), rig.hold(35, 35, 0, 35)]
    assert [pad for pad, _, _ in rig.arrivals] == [0, 3, 6]
    for true_us, (_, device_us, uncertainty_us) in zip(times_us, rig.arrivals, strict=True):
        assert abs(ticks.diff(device_us, true_us)) < 200
        assert uncertainty_us < 700


def test_an_arrival_is_queued_before_the_watermark_passes_it():
    rig = CentreRig()
    true_us = rig.hold(60, scans=1)
    while not rig._arrivals:
        rig.hold(scans=1)
    assert rig.now_us - true_us < 28_000


def test_no_arrival_is_still_held_back_when_the_last_hand_has_gone():
    rig = CentreRig(1)
    rig.rises[1] = 10
    rig.hold(scans=100)
    rig.hold(30, scans=16)
    rig.rises[1] = 0
    while rig.centre.hands:
        rig.hold(scans=1)
    assert len(rig._arrivals) == 1


def test_hum_is_no_coupling_and_hides_no_small_step():
    rig = CentreRig(hum=60)
    rig.hold(40)
    rig.hold(8, 8)
    assert rig.seats == [0, 1]


def test_a_player_with_both_hands_down_has_not_answered():
    rig = CentreRig()
    rig.rises[0] = RISE
    rig.hold(scans=80)
    rig.hold(60)
    assert rig.seats == []


def test_crosstalk_is_no_resting_hand():
    rig = CentreRig()
    rig.rises[3] = 0
    rig.hold(scans=80)
    rig.rises[3] = 5
    rig.hold(scans=80)
    rig.hold(60, 6)
    assert rig.seats == [0]


def test_a_hand_is_reported_once_and_again_after_it_has_left():
    rig = CentreRig()
    rig.hold(30)
    rig.hold(60)
    assert rig.seats == [0]
    rig.hold(0, scans=300)
    rig.hold(60)
    assert rig.seats == [0, 0]


def test_a_spike_beside_a_step_loses_no_hand_and_widens_its_uncertainty():
    rig = CentreRig()
    true_us = rig.hold(40, scans=1, stray=-300)
    rig.hold()
    [(_, device_us, uncertainty_us)] = rig.arrivals
    assert abs(device_us - true_us) < uncertainty_us
    assert uncertainty_us > 1200


def test_a_spike_some_scans_earlier_may_have_hidden_the_start_of_a_step():
    rig = CentreRig()
    rig.hold(scans=1, stray=300)
    rig.hold(scans=5)
    rig.hold(40)
    assert rig.arrivals[0][2] > 1400


def test_a_blurred_step_is_less_certain():
    rig = CentreRig()
    rig.ramp(12, 24, 36, 48, 60)
    rig.hold()
    assert rig.arrivals[0][2] > 900


@pytest.mark.parametrize("level", [60, -20])
def test_a_step_that_does_not_last_is_a_long_spike(level):
    rig = CentreRig()
    rig.hold(60, 28, 28, 28, scans=100)
    rig.hold(60, level, scans=5)
    rig.hold(60, 28)
    assert rig.seats == [0]


def test_a_long_spike_on_one_seat_does_not_make_a_lift_of_another():
    rig = CentreRig(3)
    rig.hold(50, 300, scans=4)
    rig.hold(50, 50)
    assert rig.seats == [0, 1]


def test_a_spike_in_the_resting_pad_s_count_loses_no_hand():
    rig = CentreRig()
    rig.rises[1] = 1
    rig.hold(60, scans=1)
    rig.rises[1] = RISE
    rig.hold()
    assert rig.seats == [0]


def test_a_count_that_sags_under_the_step_does_not_brighten_a_feint():
    rig = CentreRig()
    rig.hold(12, scans=1)
    rig.rises[1] = RISE // 2
    rig.hold()
    assert rig.seats == []


def test_the_first_hand_is_no_lift_for_a_brighter_one_two_scans_later():
    rig = CentreRig()
    rig.hold(42, 20, 20, 20, scans=2)
    rig.hold(42, 70, 26, 26)
    assert rig.seats == [0, 1]


def test_a_landing_is_not_taken_for_noise_by_the_seats_that_it_lifts():
    rig = CentreRig()
    rig.hold(80, 40, 40, 40, scans=20)
    rig.hold(70, 60)
    assert rig.seats == [0, 1]


def test_a_slow_hand_is_timed_where_it_lands_and_not_as_it_nears():
    rig = CentreRig()
    rig.ramp(2, 4, 6, 12, 18, 20, 21, 22, 23)
    true_us = rig.hold(70)
    [(_, device_us, _)] = rig.arrivals
    assert abs(device_us - true_us) < 600


def test_a_feint_is_too_faint():
    rig = CentreRig()
    rig.hold(12)
    assert rig.seats == []


def test_a_feint_over_the_pile_is_too_far_from_its_level():
    rig = CentreRig()
    rig.hold(60)
    rig.hold(58, 18)
    assert rig.seats == [0]


def test_the_pile_s_level_is_that_of_its_top_hand():
    rig = CentreRig()
    rig.hold(60)
    rig.hold(56, 30)
    rig.hold(54, 22, 14)
    assert rig.seats == [0, 1, 2]


def test_players_in_the_air_are_lifted_by_a_landing():
    rig = CentreRig()
    rig.hold(75, 36, 30, 40)
    assert rig.seats == [0]


def test_a_small_hand_lands_with_a_large_one():
    rig = CentreRig()
    rig.rises[3] = RISE // 2
    rig.hold(scans=80)
    rig.hold(50, 25)
    assert rig.seats == [0, 1]


def test_a_dimmer_seat_that_stands_out_from_the_air_has_landed_too():
    rig = CentreRig()
    rig.hold(60, 38, 4, 4)
    assert rig.seats == [0, 1]


def test_a_lift_is_measured_against_the_air_and_not_against_the_pile():
    rig = CentreRig()
    rig.hold(80, 30, 30, 30)
    rig.hold(76, 70, 55, 50)
    assert rig.seats == [0, 1]


def test_one_dim_player_in_the_air_does_not_make_the_others_stand_out():
    rig = CentreRig(5)
    rig.hold(70, 47, 42, 40, 16)
    assert rig.seats == [0]


@pytest.mark.parametrize("late_scans", [0, 1])
def test_a_slow_hand_has_made_part_of_its_step_already(late_scans):
    rig = CentreRig(3)
    for level in range(20):
        rig.hold(level, scans=3)
    rig.hold(20, 56, scans=late_scans)
    rig.hold(54, 56)
    assert sorted(rig.seats) == [0, 1]


def pile_up_and_leave(rig, *levels):
    for count in range(1, len(levels) + 1):
        rig.hold(*levels[:count], scans=100)
    rig.hold(*[0] * len(levels), scans=300)
    rig.arrivals.clear()


def test_a_pin_that_reads_bright_is_learnt_from_the_piles():
    rig = CentreRig(2)
    for _ in range(3):
        pile_up_and_leave(rig, 40, 64)
    rig.hold(50, 44)  # the second is a lift, read 1.6 times too high
    assert rig.seats == [0]


def test_nothing_is_learnt_from_a_pile_with_a_sleeve_in_it():
    rig = CentreRig(2)
    for _ in range(3):
        pile_up_and_leave(rig, 70, 30)
    assert set(rig.centre._gains.by_pad) == {128}


def test_a_habit_of_the_players_is_not_learnt_without_end():
    rig = CentreRig(2)
    for _ in range(8):
        pile_up_and_leave(rig, 64, 30)
    pile_up_and_leave(rig, 80, 20)
    assert list(rig.centre._gains.by_pad[1:4:2]) == [90, 180]


def test_everyone_is_lifted_by_a_player_with_no_hand_resting():
    rig = CentreRig()
    rig.hold(36, 30, 32, 34)
    assert rig.seats == []


@pytest.mark.parametrize("levels", [(36, 34), (75, 70, 72)], ids=["two", "three, bright"])
def test_when_every_seat_steps_alike_none_is_timed_until_it_steps_again(levels):
    rig = CentreRig(len(levels))
    rig.hold(*levels)
    assert rig.seats == []
    true_us = rig.hold(levels[0], 1.5 * levels[1])
    [(pad, device_us, uncertainty_us)] = rig.arrivals
    assert (pad, abs(device_us - true_us) < uncertainty_us) == (2, True)


def test_a_second_step_shows_which_of_two_was_only_lifted():
    rig = CentreRig(2)
    times_us = [rig.hold(36, 34, scans=20), rig.hold(34, 56)]
    assert rig.seats == [0, 1]
    assert [device_us for _, device_us, _ in rig.arrivals] == pytest.approx(times_us, abs=300)


def test_a_hand_that_brightens_a_little_keeps_its_time():
    rig = CentreRig()
    true_us = rig.hold(60, scans=20)
    rig.hold(72)
    assert [device_us for _, device_us, _ in rig.arrivals] == pytest.approx([true_us], abs=300)


def test_a_dim_resting_hand_is_still_read_when_its_count_sags_on_the_pile():
    rig = CentreRig()
    rig.rises[1] = 12
    rig.hold(scans=100)
    rig.rises[1] = 5
    rig.hold(30)
    assert rig.seats == [0]


def test_a_hand_under_a_sleeve_does_not_arrive_when_the_one_above_leaves():
    rig = CentreRig()
    rig.hold(60)
    rig.hold(56, 16, 16)
    rig.hold(56, 34, 0)
    assert rig.seats == [0]


def test_a_hand_that_is_only_dimmed_has_not_left():
    rig = CentreRig(2)
    rig.hold(46)
    for level in range(42):
        rig.hold(46, level, scans=3)
    rig.hold(39, 52)
    assert rig.seats == [0, 1]


def test_a_hand_deep_in_the_pile_does_not_arrive_when_it_brightens_a_little():
    rig = CentreRig()
    rig.hold(60)
    for level in range(45):
        rig.hold(60 - level // 3, level, scans=3)
    rig.hold(50, 50)
    assert rig.seats == [0]


def test_a_resting_hand_that_comes_back_is_no_arrival():
    rig = CentreRig()
    rig.rises[1] = 0
    rig.hold(60)
    rig.rises[1] = 20
    rig.hold(24, scans=25)
    rig.rises[1] = RISE
    rig.hold(60, scans=80)
    assert rig.seats == []


def test_a_hand_that_has_just_come_down_is_not_read_from_older_scans():
    rig = CentreRig()
    rig.hold(0, 80, scans=100)
    rig.rises[3] = 0
    rig.hold(10, 0, scans=100)
    rig.rises[3] = RISE
    rig.hold(60)
    assert rig.seats == [1, 0]


def test_a_noisy_charger_makes_no_hands():
    rig = CentreRig(noise=30)
    rig.hold(scans=1500)
    assert rig.seats == []


def test_quiet_noise_makes_no_hands_on_a_deep_pile():
    rig = CentreRig()
    rig.hold(40)
    rig.hold(10, 6)
    rig.arrivals.clear()
    rig.hold(10, 6, 4)
    assert rig.seats == []


def test_the_coupling_is_read_on_the_resting_pad():
    rig = CentreRig(hum=40)
    rig.hold(45, scans=250)
    assert rig.centre.coupling(1) == pytest.approx(45, abs=1)
    assert rig.centre.coupling(0) == rig.centre.coupling(3) == 0


@pytest.mark.parametrize(("level", "scans"), [(60, 30), (0, 1100)], ids=["lands", "never lands"])
def test_a_hand_may_land_from_its_leaving(level, scans):
    rig = CentreRig(1)
    rig.rises[0] = RISE
    rig.hold(scans=30)
    assert not rig.centre.flying
    rig.rises[0] = 0
    rig.hold(scans=100)
    assert rig.centre.flying
    rig.hold(level, scans=scans)
    assert not rig.centre.flying


def test_the_xtensa_code_finds_and_learns_what_cpython_does(monkeypatch):
    machine = Machine()
    for module in (arrivals, couplings, gains, steps):
        machine.take_over(module, monkeypatch)

    def play(as_xtensa):
        machine.running = False
        rig = CentreRig(3, start_us=ticks.MASK - 125_000, noise=1.5, hum=30)
        machine.running = as_xtensa
        rig.hold(60, 20, 20, scans=1, stray=-200)
        rig.hold(scans=8)
        rig.hold(50, 40, 24, scans=14)
        rig.rises[:] = [RISE] * 6
        rig.hold(scans=10)
        return rig.arrivals, list(rig.centre._gains.by_pad)

    found, learnt = play(as_xtensa=True)
    assert "Gains.learn" in machine.counted
    assert ([pad for pad, _, _ in found], len(set(learnt))) == ([0, 2], 3)
    assert (found, learnt) == play(as_xtensa=False)
