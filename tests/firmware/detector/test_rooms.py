from dataclasses import replace

import pytest

from slaptarget.bench.traces.detect import detect
from slaptarget.bench.traces.living_rooms import Evening
from slaptarget.bench.traces.rooms import IdealTrace
from slaptarget.bench.traces.score import score
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.pads import CALM, CONDITIONS, NOISY
from tests.support.room_targets import (
    LIVING_ROOM_TARGETS,
    OTHER_LANDINGS_TARGET,
    TARGETS,
    Target,
    shortfalls,
)

OTHER_ROOMS = {
    "100 us": (replace(CALM, scan_us=100), 4, TARGETS["calm"]),
    "500 us ring": (replace(CALM, scan_us=500, neighbours="ring"), 8, TARGETS["noisy"]),
    "2 ms": (replace(CALM, scan_us=2000), 16, Target(0, 1600, 0.01, 0.6, 500)),
    "long wires": (replace(NOISY, scan_us=600, idle_counts=(200, 250)), 8, TARGETS["slow"]),
    "harsh": (CONDITIONS["harsh"], 16, Target(0.01, 900, 0.02, 0.85, 400)),
    "mixed landings": (CONDITIONS["mixed"], 8, Target(0, None, 0.015, 0.75, 500)),
    "touch": (CONDITIONS["touch"], 8, Target(0, 1300, 0.01, 0.85, 400)),
}


def figures_of(trace):
    return score(detect(trace.scans()), trace.contacts()).figures()


@pytest.mark.parametrize("name", TARGETS)
def test_each_room_meets_its_targets(name):
    figures = figures_of(IdealTrace(CONDITIONS[name], seed=1))
    assert figures.contacts == 140
    target = TARGETS[name]
    if name == "noisy":  # hum makes a few of these hands seem to stall. `make bench` pools evenings
        target = target._replace(called_share=0.85)
    assert shortfalls(figures, target) == [], figures
    if name == "calm":
        assert figures.within_uncertainty_share >= 0.97


@pytest.mark.parametrize("name", ["winter", "battery"])
def test_the_hardest_living_rooms_meet_their_targets(name):
    """Of one evening's 140 hands, two more may go uncovered by chance."""
    figures, target = figures_of(Evening(name, seed=1)), LIVING_ROOM_TARGETS[name]
    target = target._replace(covered_share=target.covered_share - 0.015)
    assert shortfalls(figures, target) == [], figures


def test_tilted_hands_which_the_catalogue_lacks_are_covered():
    """One evening may have a few wrong calls together. `make bench` holds ten to the floor."""
    room = LIVING_ROOMS["charger"]
    figures = figures_of(Evening(replace(room, landings=(*room.landings, "tilted")), seed=1))
    assert shortfalls(figures, OTHER_LANDINGS_TARGET._replace(wrong_share=0.01)) == [], figures


def test_hands_that_stop_or_roll_down_are_covered():
    """Every hand is one of them here. `make bench` mixes them with the usual landings."""
    room = replace(LIVING_ROOMS["charger"], landings=("soft", "rolling", "rolling"))
    figures = figures_of(Evening(room, seed=1, readings=10))
    assert shortfalls(figures, OTHER_LANDINGS_TARGET._replace(covered_share=0.7)) == [], figures


@pytest.mark.parametrize(("room", "pad_count", "target"), OTHER_ROOMS.values(), ids=OTHER_ROOMS)
def test_one_configuration_serves_other_rooms(room, pad_count, target):
    figures = figures_of(IdealTrace(room, seed=2, readings=10, pad_count=pad_count))
    assert shortfalls(figures, target) == [], figures


def test_a_31_ms_scan_finds_every_hand_and_calls_none_within_6_ms():
    trace = IdealTrace(CONDITIONS["stock"], seed=1, readings=60)
    result = score(detect(trace.scans()), trace.contacts())
    assert (result.missed, result.extra) == ([], [])
    assert not any(pair.called for pair in result.pairs)
    assert result.figures().within_uncertainty_share >= 0.98
