"""Fairness in each simulated room, beside the other scanners and a fixed threshold."""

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
from slaptarget.bench.traces.score import Score, score
from slaptarget.virtual.circuits import CIRCUITS, Balanced
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.pads import CONDITIONS
from tests.support.room_targets import LIVING_ROOM_TARGETS, TARGETS, shortfalls

SEEDS = range(201, 211)
SCENE_SEEDS = SEEDS[:5]
THRESHOLD = 22  # between the most that crosstalk gives and the least that a hand does
DEBOUNCE_US = 24_000
STOCK_SCAN_US = 31_000
COLUMNS = "missed", "extra", "gap p95", "wrong", "called", "lag", "covered", "queued p99"


def fixed_threshold(scans, scan_us):
    """What a buzzer usually does. At fast scans it asks for two in a row, against spikes."""
    idle = [counts for t_us, counts in scans if t_us < 400_000]
    for pad in range(len(idle[0])):
        limit = fmean(counts[pad] for counts in idle) + THRESHOLD
        felt_us = rose_us = None
        for t_us, counts in scans:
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


def pooled(scores):
    parts = ("matches", "missed", "extra", "pairs")
    return Score(*([item for each in scores for item in getattr(each, part)] for part in parts))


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


def show(capsys, title, scores, target):
    """Prints a row a method. The first is the one that must meet the target."""
    ours = next(iter(scores.values()))
    table = Table("", *COLUMNS, title=f"{title}, simulated: {len(ours)} seeds of 140 contacts")
    for method, each in scores.items():
        table.add_row(method, *cells(pooled(each).figures()))
    if target:
        met = sum(not shortfalls(each.figures(), target) for each in ours)
        table.caption = f"{met} seeds meet every target on their own"
    with capsys.disabled():
        Console(width=120).print("", table)
    if target:
        assert shortfalls(pooled(ours).figures(), target) == []


@pytest.mark.parametrize("name", [*LIVING_ROOM_TARGETS, "switching"])
def test_a_living_room(name, capsys):
    """The `touch` scanner has 8 pads, so its 4 seats play more readings."""
    scores = defaultdict(list)
    for seed in SCENE_SEEDS:
        evenings = {"touch": Evening(name, seed, readings=35, seats=4)}
        for scanner in ("balanced", "charge", "touch"):
            evening = evenings.get(scanner, Evening(name, seed))
            scans, contacts = list(evening.scans(scanner)), evening.contacts()
            scores[scanner].append(score(detect(scans, tuning_of(CIRCUITS[scanner])), contacts))
            if scanner == "balanced":
                hits = fixed_threshold(scans, PERIOD_US)
                scores["balanced, threshold"].append(score(hits, contacts))
    show(capsys, name, scores, LIVING_ROOM_TARGETS.get(name))


@pytest.mark.parametrize("name", ["winter", "battery"])
def test_a_living_room_if_the_estimates_flatter(name, capsys):
    """The loop may overrun while hands land, and only one wrist may be on the ring of ground."""
    scores = defaultdict(list)
    for seed in SCENE_SEEDS:
        late = Balanced(14, seed)
        late.period_us = 800
        for method, (room, circuit) in {
            "800 µs scan": (name, late),
            "13 pF to ground": (replace(LIVING_ROOMS[name], ground_pf=13), "balanced"),
        }.items():
            evening = Evening(room, seed)
            hits = detect(evening.scans(circuit), tuning_of(Balanced))
            scores[method].append(score(hits, evening.contacts()))
    show(capsys, name, scores, None)


@pytest.mark.parametrize("name", [*TARGETS, "mixed", "harsh", "touch"])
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
            scores[method].append(score(hits, trace.contacts()))
    show(capsys, name, scores, TARGETS.get(name))
