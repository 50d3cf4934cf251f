"""The starter's mats in the pad model, read by the firmware's detector with no calibration."""

from dataclasses import replace

import numpy as np
import pytest

from board.model import starter
from board.model.starter import ADULT, CHILD, COVERS, THICKEST, THINNEST, added_counts, children_in
from slap_protocol import codes
from slap_protocol.reports import Meter
from slaptarget.bench.traces.detect import detect
from slaptarget.bench.traces.scanning import scan_scene, tuning_of
from slaptarget.kit.pad_states import WEAK_HAND_COUNTS, pad_states
from slaptarget.virtual.circuits import Touch
from slaptarget.virtual.players import Players

CORRUGATED, PAGE_ALONE = max(COVERS.values()), min(COVERS.values())


def pads_hit(room, hands, held_us=80_000, seed=1):
    """The hands land 2 ms apart, one a seat."""
    players = Players(8, seed, room)
    for seat, hand in enumerate(hands):
        players.press(2 * seat, 500_000 + 2000 * seat, hand)
        players.lift(2 * seat, 500_000 + held_us)
    scans = scan_scene(players.scenes(0, 650_000 + held_us), "touch")
    return sorted(hit.pad for hit in detect(scans, tuning_of(Touch)))


@pytest.mark.parametrize("cover_mm", [THINNEST, THICKEST])
@pytest.mark.parametrize("name", ["charger", "battery"])
def test_a_childs_hand_counts_alone_and_among_three_adults(name, cover_mm):
    wrist_up = children_in(starter.room(name, cover_mm, wrist_down=False))
    assert pads_hit(wrist_up, [CHILD]) == [0]
    crowd = [ADULT, ADULT, ADULT, CHILD]
    assert pads_hit(children_in(starter.room(name, cover_mm)), crowd) == [0, 2, 4, 6]


def test_corrugated_card_would_miss_a_child_on_battery():
    assert (
        pads_hit(children_in(starter.room("battery", CORRUGATED, wrist_down=False)), [CHILD]) == []
    )


@pytest.mark.parametrize(("body_pf", "seed"), [(200, 1), (80, 0)])
def test_an_adult_who_leans_on_the_thinnest_card_on_a_charger_is_one_hit(body_pf, seed):
    room = replace(starter.room("charger", THINNEST), body_pf=(body_pf, body_pf))
    assert pads_hit(room, [ADULT], held_us=2_000_000, seed=seed) == [0]


def test_with_no_card_a_chargers_hum_would_stall_the_touch_block():
    def most(cover_mm):
        return added_counts(replace(starter.room("charger", cover_mm), body_pf=(200, 200)), ADULT)[
            1
        ]

    assert most(THINNEST) < 0.6 * Touch.ceiling < 0.9 * Touch.ceiling < most(PAGE_ALONE)


def test_the_doctor_finds_two_mats_sound_and_the_other_pins_bare():
    room, circuit = starter.room("battery", THICKEST), Touch(4)
    scene = Players(4, 0, room).scene(np.arange(0, 2000, 100))
    [mats] = circuit.measure(scene.at, np.array([0])).counts.tolist()
    counts = [*mats, 20, 20, 20, 20]  # a bare pin is about 10 pF
    meters = [Meter(pad, 0, codes.PAD_OK, n, n, n, 18, 0, 0) for pad, n in enumerate(counts)]
    assert pad_states(codes.SCANNER_TOUCH, meters) == ["ok"] * 4 + ["unbuilt"] * 4


def test_calibration_does_not_call_the_faintest_child_weak():
    room = children_in(starter.room("battery", THICKEST, wrist_down=False))
    assert added_counts(room, CHILD)[0] > WEAK_HAND_COUNTS
