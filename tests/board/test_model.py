"""The conclusions of board/pad-model.md, from ngspice and the firmware's own constants."""

import math
from dataclasses import replace

import pytest

from board.model import capacitance, spice
from board.model.spice import ADULT, CHILD, IDLE, PF, PILE, WINDOW_US, at_the_limits
from board.model.spice import coupling_counts as coupling
from slaptarget.kit.disc import Disc

pytestmark = pytest.mark.usefixtures("ngspice")


def simulate(case, **changes):
    return spice.simulate(replace(case, **changes))


def added_counts(case, **changes):
    return simulate(case, **changes).pad.counts - simulate(IDLE, **changes).pad.counts


def test_an_idle_pad_rises_and_falls_as_the_textbook_says():
    expected_us = IDLE.rail_ohms * (IDLE.pin_f + IDLE.pad_f) * math.log(2) * 1e6
    edges = simulate(IDLE, series_ohms=1000).pad
    assert (edges.rise_us, edges.fall_us) == pytest.approx((expected_us,) * 2, rel=0.01)


def test_the_firmwares_count_is_half_a_picofarad():
    assert simulate(IDLE).pad.counts == pytest.approx(2 * capacitance.idle_pf(Disc(8)), rel=0.02)


@pytest.mark.parametrize("seats", range(2, 9))
def test_every_disc_has_the_capacitance_that_the_firmware_expects(seats):
    assert 25 < capacitance.idle_pf(Disc(seats)) < 50


def test_thin_top_foam_would_not():
    assert capacitance.idle_pf(Disc(8), foam_mm=2) > 50


@pytest.mark.parametrize("slope", [-1, 1])
def test_the_slowest_edge_fits_the_time_out_without_wasting_most_of_it(slope):
    slowest_us = simulate(at_the_limits(ADULT), slope=slope).pad.slowest_us
    assert WINDOW_US / 2 < slowest_us < 0.9 * WINDOW_US


def test_a_film_cover_would_time_out():
    assert simulate(at_the_limits(ADULT), air_mm=0.1).pad.slowest_us > WINDOW_US


def test_a_larger_rail_resistor_would_time_out():
    assert simulate(at_the_limits(replace(ADULT, rail_ohms=470e3))).pad.slowest_us > WINDOW_US


def test_a_smaller_rail_resistor_would_leave_a_child_few_counts():
    child = spice.on_battery(CHILD)
    assert added_counts(child, rail_ohms=100e3) < 20 < added_counts(child)


def test_the_series_resistor_lets_the_pad_settle():
    slowest = at_the_limits(ADULT)
    assert simulate(slowest).unsettled_mv < 1
    assert simulate(slowest, series_ohms=100e3).unsettled_mv > 100


def test_a_neighbours_hand_is_far_weaker_than_a_childs():
    crosstalk = simulate(ADULT).other.counts - simulate(IDLE).other.counts
    assert 0 < crosstalk < added_counts(CHILD) / 5


@pytest.mark.parametrize("hand", [CHILD, ADULT])
@pytest.mark.parametrize("slope", [-1, 1])
def test_a_two_pin_chargers_hum_moves_the_rise_and_not_the_mean(hand, slope):
    calm, hummed = (simulate(spice.on_two_pin_charger(hand), slope=s).pad for s in (0, slope))
    assert abs(hummed.rise_us / calm.rise_us - 1) > 0.05
    assert hummed.counts == pytest.approx(calm.counts, rel=0.02)


@pytest.mark.parametrize(
    ("volts", "tolerance"), [(100, 0.02), (-100, 0.02), (500, 0.2), (-500, 0.2)]
)
def test_a_moving_charge_moves_the_rise_and_barely_the_mean(volts, tolerance):
    calm, charged = (simulate(spice.landing(ADULT, v)).pad for v in (0, volts))
    assert abs(charged.rise_us / calm.rise_us - 1) > 0.15
    assert (charged.rise_us < calm.rise_us) == (volts > 0)
    assert charged.counts == pytest.approx(calm.counts, rel=tolerance)


def test_a_charge_that_does_not_move_changes_nothing():
    calm, charged = (simulate(spice.landing(ADULT, v, speed_m_s=0)).pad for v in (0, 500))
    assert charged.rise_us == pytest.approx(calm.rise_us, rel=1e-3)


def test_the_ring_strengthens_a_hand_on_battery():
    bare, ringed = (
        added_counts(CHILD, ground_f=capacitance.ground_pf(wrists) * PF, return_f=50 * PF / 7)
        for wrists in (0, 2)
    )
    assert ringed > 1.4 * bare


@pytest.mark.parametrize(
    "pile",
    [PILE, spice.on_battery(PILE), replace(spice.on_two_pin_charger(PILE), slope=1)],
    ids=["earthed", "battery", "charger"],
)
def test_the_centre_steps_for_the_first_hand_and_for_the_seventh(pile):
    assert coupling(pile, 0) == pytest.approx((0, 0), abs=0.5)
    first, seventh_in_the_air = coupling(pile, 1)
    assert first - seventh_in_the_air > 40
    assert coupling(pile, 7)[1] - coupling(pile, 6)[1] > 8


def test_the_seventh_of_very_dry_hands_is_too_faint():
    assert 0 < coupling(spice.DRY_PILE, 7)[1] - coupling(spice.DRY_PILE, 6)[1] < 2


def test_a_broken_netlist_is_an_error_and_not_a_time_out():
    with pytest.raises(RuntimeError, match="ngspice could not run"):
        simulate(IDLE, pad_f="no number")
