"""The physical simulator, against what can be worked out by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest

from slaptarget.virtual import players as players_module
from slaptarget.virtual.hand import Hand
from slaptarget.virtual.living_room import LIVING_ROOMS, LivingRoom
from slaptarget.virtual.players import SLEEVE_PF, Players

STILL = LivingRoom(
    static_v=0, body_pf=(100, 100), crosstalk_share=0, film_pf=(400, 400), skin_pf=(9000, 9000)
)
HAND = Hand(area_cm2=60, foam_mm=1, speed_m_s=2)
HAND_PF = 0.885 * 60 * (1 / 1.5 - 1 / 150)  # once the foam has settled
BODY_PF = 100 + 2  # with the mains wiring


@pytest.fixture(autouse=True)
def no_stray_couplings(monkeypatch):
    monkeypatch.setattr(players_module, "_ELBOW_PF", 0)
    monkeypatch.setattr(players_module, "_PAD_TO_EARTH_PF", 0)
    monkeypatch.setattr(players_module, "_PAD_TO_MAINS_PF", 0)


def series(*pf):
    return 1 / sum(1 / each for each in pf)


def cycle(players, from_us):
    return players.scene(np.arange(from_us, from_us + 20_001, 100))


def added_pf(players, t_us=500_000):
    return cycle(players, t_us).pf[0] - cycle(players, -500_000).pf[0]


def pressed(room, *pads, pad_count=8):
    players = Players(pad_count, 1, room)
    for pad in pads:
        players.press(pad, 0, HAND)
    return players


def test_a_lone_earthed_hand_is_the_ideal_scanners_hand():
    ideal = replace(HAND, body_pf=BODY_PF + STILL.ground_pf).counts(500_000, -1) / 2
    assert added_pf(pressed(STILL, 2)) == pytest.approx([0, 0, ideal, 0, 0, 0, 0, 0], rel=0.01)


def test_on_battery_the_hands_share_one_return_path():
    room = replace(STILL, return_pf=50, ground_pf=0)
    expected = series(HAND_PF, BODY_PF, 50 / 4)
    assert added_pf(pressed(room, 0, 2, 4, 6))[::2] == pytest.approx([expected] * 4, rel=0.001)


def test_a_charger_drives_half_the_mains_through_the_hand():
    room = replace(STILL, charger_share=0.5, ground_pf=0)
    volts = 325 / 2 - 325 * 2 / BODY_PF  # less what the house's wiring puts on the body
    peak_ua = math.tau * 50 * volts * series(HAND_PF, BODY_PF) / 1e6
    assert cycle(pressed(room, 0), 500_000).ua[:, 0].max() == pytest.approx(peak_ua, rel=0.002)


def test_a_charged_body_pushes_its_share_of_the_charge_as_it_lands():
    players = pressed(replace(STILL, mains_v=0), 0)
    players.static_v[0] = 500
    ua = players.scene(np.arange(-100_000, 100_000, 100)).ua[:, 0]
    assert ua.sum() * 100 == pytest.approx(500 * 100 * HAND_PF / (HAND_PF + BODY_PF + 20), rel=0.01)
    assert abs(ua.argmax() - 1000) <= 1


def test_switching_noise_reaches_only_the_pad_under_a_hand():
    scene = cycle(pressed(replace(STILL, ripple_v=1), 0), 500_000)
    assert scene.ripple_pc[0, :2] == pytest.approx([HAND_PF * BODY_PF / (HAND_PF + 122), 0], 0.01)


def pile(*sleeves_pf, hand=HAND):
    """Seat after seat lands, 20 ms apart."""
    players = Players(8, 1, STILL, centre=True)
    for pad in range(8):
        players.press(pad, -400_000, HAND)
    for seat, sleeve_pf in enumerate(sleeves_pf):
        players.to_centre(2 * seat, 20_000 * seat, hand=hand, sleeve_pf=sleeve_pf)
    return players


def couplings(players, t_us=500_000):
    return cycle(players, t_us).centre_pf[0, 1::2]


def test_the_centres_step_reaches_the_resting_hand_and_each_new_hand_dims_it():
    body_pf = HAND_PF + BODY_PF + 20
    alone, three = (HAND_PF * 400 / (400 + n * body_pf) for n in (1, 3))
    assert couplings(pile(math.inf)) == pytest.approx([alone, 0, 0, 0], abs=0.02)
    assert couplings(pile(*[math.inf] * 3)) == pytest.approx([three] * 3 + [0], 0.05, 0.02)


def test_a_sleeve_dims_every_hand_from_its_own_up_and_a_feint_barely_couples():
    first, *above, _ = couplings(pile(math.inf, SLEEVE_PF, math.inf))
    assert first > 5 * max(above) > 0
    assert couplings(pile(math.inf, hand=replace(HAND, hover_mm=20)))[0] < 0.5


def test_a_hand_drops_onto_the_centre_when_the_one_under_it_leaves():
    players = pile(math.inf, math.inf)
    players.leave_centre(0, 200_000)
    assert couplings(players)[:2] == pytest.approx([0, couplings(pile(math.inf))[0]], abs=0.02)


def test_a_child_on_a_lap_arrives_with_its_parent():
    players = pile(math.inf)
    players.join((0, 1), from_us=0)
    parent, child, *_ = couplings(players)
    assert child > 0.8 * parent > 0


@pytest.mark.parametrize("room", LIVING_ROOMS)
def test_a_seed_fixes_the_scene(room):
    def scene(seed):
        players = Players(4, seed, LIVING_ROOMS[room])
        players.press(1, 10_000)
        return np.hstack(cycle(players, 0)[1:3]).tobytes()

    assert scene(1) == scene(1) != scene(2)
