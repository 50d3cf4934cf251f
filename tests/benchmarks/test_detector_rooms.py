"""Fairness in each simulated room, late scans included, beside release 0.2 and a threshold."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import pytest
from rich.console import Console
from rich.table import Table

from slap_firmware.scanners.balanced_counts import PERIOD_US
from slaptarget.bench.traces.detect import Hit, detect
from slaptarget.bench.traces.living_rooms import Evening
from slaptarget.bench.traces.rooms import IdealTrace
from slaptarget.bench.traces.scanning import tuning_of
from slaptarget.bench.traces.score import score
from slaptarget.virtual.circuits import Charge
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.pads import CONDITIONS
from tests.support.priced.chip import RELEASE, pooled
from tests.support.room_targets import (
    LIVING_ROOM_TARGETS,
    OTHER_LANDINGS_TARGET,
    SMALL_KIT_TARGET,
    TARGETS,
    Target,
    shortfalls,
)

SEEDS = range(201, 211)
SCENE_SEEDS = SEEDS[:5]
MANY_SEEDS = range(201, 261)  # wrong calls bunch: one evening has none, and the next has seven
THRESHOLD = 22  # between the most that crosstalk gives and the least that a hand does
DEBOUNCE_US = 24_000
STOCK_SCAN_US = 31_000
OTHER_LANDINGS = {
    "stopping and rolling": (("soft", "rolling"), SEEDS),
    # The catalogue lacks the rest. The doubt of a stall was tuned on these three,
    "tilted": (("tilted",), MANY_SEEDS),
    "heel first": (("heel_first",), MANY_SEEDS),
    "a long stop": (("long_stop",), MANY_SEEDS),
    # and not on these.
    "cupped": (("cupped",), SEEDS),
    "sliding": (("sliding",), SEEDS),
    "any roll": (("any_roll",), SEEDS),
}
COLUMNS = "missed", "extra", "gap p95", "wrong", "called", "lag", "covered", "queued p99"


def fixed_threshold(scans, scan_us):
    """What a buzzer usually does. At fast scans it asks for two in a row, against spikes."""
    idle = [counts for t_us, counts, *_ in scans if t_us < 400_000]
    for pad in range(len(idle[0])):
        limit = fmean(counts[pad] for counts in idle) + THRESHOLD
        felt_us = rose_us = None
        for t_us, counts, *_ in scans:
            if counts[pad] < limit:
                rose_us = None
                continue
            if rose_us is None:
                rose_us = t_us
                if scan_us < STOCK_SCAN_US:
                    continue
            if felt_us is None or t_us - felt_us > DEBOUNCE_US + 2 * scan_us:
                yield Hit(pad, rose_us, scan_us // 2, t_us)
            felt_us = t_us


def thinned(scans, scan_us):
    due_us = 0
    for scan in scans:
        if scan.t_us >= due_us:
            due_us += scan_us
            yield scan


def cells(figures):
    return [
        str(figures.missed),
        str(figures.extra),
        f"{figures.gap_error_p95_us} µs",
        f"{figures.wrong_call_share:.2%}",
        f"{figures.called_at_2ms_share:.1%}",
        f"{figures.small_hand_lag_us:+} µs",
        f"{figures.within_uncertainty_share:.1%}",
        f"{figures.latency_p99_us / 1000:.1f} ms",
    ]


def show(capsys, title, rows):
    """`rows` gives each method's figures, and the target that they must meet or None."""
    table = Table("", *COLUMNS, "misses", title=f"{title}, simulated")
    misses = {name: shortfalls(*row) if row[1] else [] for name, row in rows.items()}
    for name, (figures, _) in rows.items():
        table.add_row(name, *cells(figures), ", ".join(misses[name]))
    with capsys.disabled():
        Console(width=150).print("", table)
    assert not any(misses.values()), misses


def never_late(evenings, find_hits):
    """For the baselines that have no firmware to be late."""
    scores = [
        score(
            find_hits(each), [replace(c, reading=(each.seed, c.reading)) for c in each.contacts()]
        )
        for each in evenings
    ]
    return pooled(scores).figures()


def evenings_in(room, **options):
    return [Evening(room, seed, **options) for seed in SCENE_SEEDS]


@pytest.mark.parametrize("name", LIVING_ROOM_TARGETS)
def test_a_living_room(name, chip, capsys):
    """The small kit has 8 pads, so its 4 seats play more readings."""
    evenings, small = evenings_in(name), evenings_in(name, readings=35, seats=4)
    charge = never_late(evenings, lambda each: detect(each.scans("charge"), tuning_of(Charge)))
    threshold = never_late(evenings, lambda each: fixed_threshold(list(each.scans()), PERIOD_US))
    rows = {
        "full kit": (chip.figures(evenings), LIVING_ROOM_TARGETS[name]),
        "full kit, release 0.2": (chip.figures(evenings, commit=RELEASE), None),
        "small kit": (chip.figures(small, small_kit=True), SMALL_KIT_TARGET),
        "charge circuit, never late": (charge, None),
        "threshold, never late": (threshold, None),
    }
    show(capsys, name, rows)


@pytest.mark.parametrize("name", ["winter", "battery"])
def test_a_living_room_if_the_estimates_flatter(name, chip, capsys):
    """The chip may be slower, and only one wrist may be on the ring of ground."""
    evenings, target = evenings_in(name), LIVING_ROOM_TARGETS[name]
    one_wrist = evenings_in(replace(LIVING_ROOMS[name], ground_pf=13))
    target = target._replace(called_share=0.75)
    slower = target._replace(gap_error_us=2500, queued_us=None)
    rows = {
        "1.5 times slower": (chip.figures(evenings, slower=1.5), slower),
        "13 pF to ground": (chip.figures(one_wrist), target),
    }
    show(capsys, name, rows)


@pytest.mark.parametrize("name", OTHER_LANDINGS)
def test_other_landings(name, chip, capsys):
    """Each family is mixed evenly with the usual three."""
    usual, (landings, seeds) = LIVING_ROOMS["charger"], OTHER_LANDINGS[name]
    room = replace(usual, landings=usual.landings + landings)
    evenings = [Evening(room, seed) for seed in seeds]
    show(capsys, name, {"full kit": (chip.figures(evenings), OTHER_LANDINGS_TARGET)})


def test_a_switching_charger_makes_ties(chip, capsys):
    target = Target(0.05, None, 0.005, 0, missed_share=0.05, covered_share=0.85)
    show(capsys, "switching", {"full kit": (chip.figures(evenings_in("switching")), target)})


@pytest.mark.parametrize("name", TARGETS)
def test_a_room(name, capsys):
    room = CONDITIONS[name]
    scores = defaultdict(list)
    for seed in SEEDS:
        trace = IdealTrace(room, seed)
        scans = list(trace.scans())
        stock = list(thinned(scans, STOCK_SCAN_US))
        for method, hits in {
            "detector": detect(scans),
            "threshold": fixed_threshold(scans, room.scan_us),
            "detector, 31 ms": detect(stock),
            "threshold, 31 ms": fixed_threshold(stock, STOCK_SCAN_US),
        }.items():
            contacts = [replace(c, reading=(seed, c.reading)) for c in trace.contacts()]
            scores[method].append(score(hits, contacts))
    rows = {method: (pooled(each).figures(), None) for method, each in scores.items()}
    rows["detector"] = rows["detector"][0], TARGETS[name]
    show(capsys, f"{name}, on an ideal scanner", rows)
