"""The scanners' circuits. tests/board compares a single edge with ngspice."""

import math

import numpy as np
import pytest

from slaptarget.virtual.circuits import CIRCUITS, Balanced
from slaptarget.virtual.edge import RIPPLE_HZ, SUPPLY_V, Channel, edge_us
from slaptarget.virtual.scene import Scene

HALFWAY = (0.5, 0.5)


def measure(circuit, pf=60.0, ua=0.0, **more):
    """Each value holds for every pad: a number, or one for the start and one for the end."""

    def rows(value):
        return np.broadcast_to(np.reshape(value, (-1, 1)), (2, len(circuit.rising_v)))

    others = {name: rows(value) for name, value in more.items()}
    scene = Scene(np.array([0, 240_000]), rows(pf), rows(ua), **others)
    return circuit.measure(scene.at, np.arange(0, 240_000, 600))


@pytest.mark.parametrize("name", CIRCUITS)
def test_every_scanner_counts_about_2_a_picofarad(name):
    counts = measure(CIRCUITS[name](1, threshold_shares=HALFWAY)).counts
    assert counts.mean() == pytest.approx(120, rel=0.04)


@pytest.mark.parametrize(("name", "least", "most"), [("balanced", 0, 0.02), ("charge", 0.2, 1)])
def test_only_the_balanced_scanner_ignores_a_stray_current(name, least, most):
    circuit = CIRCUITS[name](1, threshold_shares=HALFWAY)
    change = measure(circuit, ua=2).counts.mean() / measure(circuit).counts.mean() - 1
    assert least <= abs(change) < most


def test_pins_switch_anywhere_in_their_range_and_differently_each_way():
    circuit = Balanced(200)
    for shares in (circuit.rising_v / SUPPLY_V, circuit.falling_v / SUPPLY_V):
        assert (shares.min(), shares.max()) == pytest.approx((0.4, 0.6), abs=0.01)
    assert abs(np.corrcoef(circuit.rising_v, circuit.falling_v)[0, 1]) < 0.2


def test_each_edge_is_timed_in_whole_passes_with_half_a_pass_of_noise():
    differences = measure(Balanced(8, threshold_shares=HALFWAY), centre_pf=0).differences
    counts_a_pass = 146 / 76
    assert {-3, -2, 0, 2, 3} <= set(differences.ravel()) <= {-6, -5, -3, -2, 0, 2, 3, 5, 6}
    expected = counts_a_pass * math.sqrt(2 * (0.5**2 + 1 / 12))
    assert differences.std() == pytest.approx(expected, rel=0.1)


def test_the_fall_is_taken_after_the_rise():
    circuit, asked = Balanced(1), []
    scene = Scene(np.array([0, 1000]), np.full((2, 1), 60.0), np.zeros((2, 1)))
    readings = circuit.measure(lambda t_us: asked.append(t_us) or scene.at(t_us), np.array([100]))
    assert np.concatenate([asked[0], readings.t_us, asked[1]]).tolist() == [100, 136, 172]


def test_the_centres_step_alternates_in_the_differences_and_stays_out_of_the_counts():
    circuit = Balanced(1, threshold_shares=HALFWAY)
    _, counts, differences, signs = measure(circuit, centre_pf=10)
    assert signs[:4].tolist() == [1, -1, 1, -1]
    assert (differences[:, 0] * signs).mean() == pytest.approx(29, abs=2)
    assert counts.mean() == pytest.approx(measure(circuit).counts.mean(), rel=0.03)


@pytest.mark.parametrize("rising", [True, False])
@pytest.mark.parametrize("phase", [0.1, 0.4, 0.6, 0.95])
def test_an_edge_under_ripple_agrees_with_small_steps(rising, phase):
    tau_us, step_us, ripple_v = 0.22 * 90, 0.002, 0.3
    pad_v, rail_v = (0, SUPPLY_V) if rising else (SUPPLY_V, 0)
    t_us, wave_v = 0, ripple_v if phase < 0.5 else -ripple_v
    while (pad_v < 1.65) == rising:
        t_us += step_us
        now_v = ripple_v if (phase + t_us * RIPPLE_HZ / 1e6) % 1 < 0.5 else -ripple_v
        pad_v, wave_v = pad_v + (rail_v - pad_v) * step_us / tau_us + now_v - wave_v, now_v
    modelled_us = edge_us(
        Channel(220e3, 0), rising, 1.65, 90, ripple_v=ripple_v, ripple_phase=phase
    )
    assert modelled_us == pytest.approx(t_us, abs=0.02)
