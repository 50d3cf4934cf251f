"""The virtual target's closed-form edge, against ngspice's solution of the whole circuit."""

import math
from dataclasses import replace

import numpy as np
import pytest

from board.model import spice
from board.model.spice import ADULT, CHILD, IDLE, PF, PILE, landing, on_battery, on_two_pin_charger
from slaptarget.virtual.edge import Channel, edge_us

pytestmark = pytest.mark.usefixtures("ngspice")

MAINS_V_A_US = 325 * 2 * math.pi * 50 / 1e6
WIRING_PF = 2


def as_a_scene(case, t_us, seat):
    """A pad's picofarads, stray picocoulombs and picofarads to the centre, from the network."""
    seats = 1 if case.landed is None else spice.PILE_HANDS
    earth, end_us = seats, 2e6 * (case.settle_s + case.window_s)
    hand_pf = case.plate_pf_mm / (case.air_mm + case.speed_m_s * (end_us - t_us) / 1000)
    hand_at_start_pf = case.plate_pf_mm / (case.air_mm + case.speed_m_s * end_us / 1000)
    network, to_centre, stray_pc = np.zeros((seats + 1,) * 2), *np.zeros((2, seats + 1))

    def join(a, b, pf):
        network[np.ix_([a, b], [a, b])] += pf * np.array([[1, -1], [-1, 1]])

    mains_v, to_earth_pf = case.slope * MAINS_V_A_US * t_us, case.body_f / PF + WIRING_PF
    for body in range(seats):
        join(body, earth, to_earth_pf)
        network[body, body] += hand_pf + case.ground_f / PF
        moved_pc = case.static_v * to_earth_pf + WIRING_PF * mains_v
        stray_pc[[body, earth]] += moved_pc, -moved_pc
        stray_pc[body] += case.static_v * (hand_at_start_pf + case.ground_f / PF)
    for body in range(1, case.landed or 0):
        join(body, body - 1, case.skin_f / PF)
    to_centre[0] = case.film_f / PF if case.landed else 0
    network[0, 0] += to_centre[0]
    network[earth, earth] += case.return_f / PF
    stray_pc[earth] -= case.return_f / PF * case.charger_v / 325 * mains_v
    every_pad = np.append(np.full(seats, hand_pf), 0)
    driven, stray, centre = (
        hand_pf * np.linalg.solve(network, cause)[seat]
        for cause in (every_pad, stray_pc, to_centre)
    )
    return np.array([(case.pin_f + case.pad_f) / PF + hand_pf - driven, stray, centre])


def fast_edges_us(case, seat=0):
    channel = Channel(case.rail_ohms, case.series_ohms)
    for rising, released_s in ((True, case.settle_s), (False, 2 * case.settle_s + case.window_s)):
        now, soon = (as_a_scene(case, released_s * 1e6 + later, seat) for later in (0, 1))
        (pf, _, centre_pf), (pf_per_us, ua, _) = now, soon - now
        step_v = case.sign * case.supply_v / 2 * centre_pf / pf
        fast_us = float(edge_us(channel, rising, case.threshold_v, pf, ua, step_v, pf_per_us))
        yield fast_us if fast_us < spice.WINDOW_US else math.inf


def slow_scan(case):
    """Scenes have no capacitance between two pads."""
    return spice.simulate(replace(case, between_f=1e-18))


CASES = {
    "idle": IDLE,
    "child": CHILD,
    "adult": ADULT,
    "adult on battery": on_battery(ADULT),
    "hum one way": replace(on_two_pin_charger(ADULT), slope=1),
    "hum the other way": replace(on_two_pin_charger(CHILD), slope=-1),
    "moving": landing(ADULT, 0, speed_m_s=4),
    "moving at 100 V": landing(ADULT, 100),
    "moving at -500 V": landing(ADULT, -500),
    "slow child at 500 V": landing(CHILD, 500, speed_m_s=0.8),
    "winter": replace(on_two_pin_charger(landing(CHILD, -500)), slope=1),
    "charge's parts": replace(landing(CHILD, 100), rail_ohms=470e3, series_ohms=1e3),
}


@pytest.mark.parametrize("share", [0.4, 0.6])
@pytest.mark.parametrize("name", CASES)
def test_a_pads_edges_agree_within_3_percent(name, share):
    case = replace(CASES[name], threshold_v=share * 3.3)
    edges = slow_scan(case).pad
    assert list(fast_edges_us(case)) == pytest.approx([edges.rise_us, edges.fall_us], rel=0.03)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("landed", "seat"), [(1, 0), (7, 0), (7, 6)])
def test_the_centres_step_agrees_within_3_percent(landed, seat, sign):
    case = replace(PILE, landed=landed, sign=sign)
    edges = slow_scan(case).other if seat else slow_scan(case).pad
    fast_us = list(fast_edges_us(case, seat))
    assert fast_us == pytest.approx([edges.rise_us, edges.fall_us], rel=0.03)
