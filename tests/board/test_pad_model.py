"""The conclusions of board/pad-model.md, from ngspice and the firmware's own constants."""

import math
from dataclasses import replace

import pytest

from board import capacitance, pad_model
from board.pad_model import ADULT, CHILD, IDLE, THIN_COVER, at_the_limits, counts
from slap_firmware.scanners.charge import PASS_NS, WINDOW_PASSES
from slaptarget.kit.disc import Disc
from tests.support.tools import program

WINDOW_US = WINDOW_PASSES * PASS_NS / 1000
PIN_RATING_MA = 28


def simulate(case, **changes):
    return pad_model.simulate(replace(case, **changes), program("ngspice"))


def added_counts(case, **changes):
    return counts(simulate(case, **changes).rise_us - simulate(IDLE, **changes).rise_us)


def test_an_idle_pad_rises_as_the_textbook_says():
    farads = IDLE.pin_f + IDLE.wire_f + IDLE.pad_f
    expected_us = IDLE.pull_up_ohms * farads * math.log(2) * 1e6
    assert simulate(IDLE).rise_us == pytest.approx(expected_us, rel=0.01)


def test_the_firmwares_count_is_half_a_picofarad():
    assert counts(simulate(IDLE).rise_us) == pytest.approx(
        2 * capacitance.idle_pf(Disc(8)), rel=0.02
    )


@pytest.mark.parametrize("seats", range(2, 9))
def test_every_disc_has_the_capacitance_that_the_firmware_expects(seats):
    assert 25 < capacitance.idle_pf(Disc(seats)) < 50


def test_thin_top_foam_would_not():
    assert capacitance.idle_pf(Disc(8), foam_mm=2) > 50


@pytest.mark.parametrize("slope", [-1, 1])
def test_the_slowest_rise_fits_the_time_out_without_wasting_most_of_it(slope):
    assert WINDOW_US / 2 < simulate(at_the_limits(ADULT), slope=slope).rise_us < 0.9 * WINDOW_US


def test_a_film_cover_would_time_out():
    assert simulate(at_the_limits(THIN_COVER)).rise_us > WINDOW_US


def test_a_larger_pull_up_would_time_out():
    assert simulate(at_the_limits(replace(ADULT, pull_up_ohms=1e6))).rise_us > WINDOW_US


def test_a_smaller_pull_up_would_leave_a_child_few_counts():
    child = pad_model.on_battery(CHILD)
    assert added_counts(child, pull_up_ohms=220e3) < 20 < added_counts(child)


def test_the_series_resistor_spares_the_pin():
    slowest = at_the_limits(ADULT)
    assert simulate(slowest).peak_ma < PIN_RATING_MA / 4
    assert simulate(slowest, series_ohms=1).peak_ma > PIN_RATING_MA


def test_the_series_resistor_lets_the_pad_empty():
    slowest = at_the_limits(ADULT)
    assert simulate(slowest).left_mv < 1
    assert simulate(slowest, series_ohms=100e3).left_mv > 500


def test_a_neighbours_hand_is_far_weaker_than_a_childs():
    crosstalk = counts(simulate(ADULT).next_rise_us - simulate(IDLE).next_rise_us)
    assert 0 < crosstalk < added_counts(CHILD) / 5


@pytest.mark.parametrize("hand", [CHILD, ADULT, pad_model.on_battery(CHILD)])
def test_hum_is_small_on_an_earthed_or_unplugged_computer(hand):
    low, high = sorted(added_counts(hand, slope=slope) for slope in (-1, 1))
    assert 0 < high - low < 0.1 * low


@pytest.mark.parametrize("hand", [CHILD, ADULT])
def test_on_a_two_pin_charger_hum_is_large_but_never_hides_the_hand(hand):
    hummed = pad_model.on_two_pin_charger(hand)
    low, high = sorted(added_counts(hummed, slope=slope) for slope in (-1, 1))
    assert low > added_counts(hand) / 3
    assert high > 2 * low


def test_on_a_two_pin_charger_the_slowest_rise_times_out():
    hummed = pad_model.on_two_pin_charger(at_the_limits(ADULT))
    assert simulate(hummed, slope=1).rise_us > WINDOW_US


def test_a_broken_netlist_is_an_error_and_not_a_time_out():
    with pytest.raises(RuntimeError, match="ngspice could not run"):
        simulate(IDLE, pad_f="no number")
