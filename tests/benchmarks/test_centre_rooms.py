"""The centre's figures in each simulated room, and what becomes of families' habits."""

from collections import Counter, namedtuple
from dataclasses import replace

import pytest
from rich.console import Console
from rich.table import Table

from slaptarget.bench.traces.living_rooms import Evening
from slaptarget.virtual.living_room import LIVING_ROOMS
from tests.support import pile_families
from tests.support.priced.chip import RELEASE

FAMILY_SEEDS = range(401, 407)

Target = namedtuple("Target", "first timed gap_error_us wrong called covered")
USUAL = Target(1.0, 0.93, 1500, 0.002, 0.9, 0.95)
FEW_HANDS = Target(0.6, 0.6, 1500, 0, 0.9, 0.98)
Room = namedtuple("Room", "room target seats boards slower", defaults=(7, 3, 1.0))
ONE_WRIST = replace(LIVING_ROOMS["battery"], ground_pf=13)
ROOMS = {
    "earthed": Room("earthed", USUAL),
    "battery": Room("battery", USUAL),
    "charger": Room("charger", USUAL),
    "winter": Room("winter", USUAL._replace(gap_error_us=2000)),
    "dry": Room("dry", USUAL._replace(timed=0.4)),
    "winter, 1.5 times slower": Room(
        "winter", Target(0.95, 0.9, 2500, 0.002, 0.8, 0.95), slower=1.5
    ),
    "battery, 13 pF, 2 hands": Room(ONE_WRIST, FEW_HANDS, 2, 5),
    "battery, 13 pF, 3 hands": Room(ONE_WRIST, FEW_HANDS, 3, 10),
    "battery, 13 pF, 4 hands": Room(ONE_WRIST, FEW_HANDS, 4, 5),
    "battery, 3 hands": Room("battery", FEW_HANDS, 3, 10),
    "switching, 3 hands": Room("switching", None, 3, 1),  # it must only make no hand up
}


def evenings_in(room, seats=7, boards=3):
    return [Evening(room, seed, seats=seats, pile=True) for seed in range(801, 801 + boards)]


def share(value):
    return "-" if value is None else f"{value:.2%}"


@pytest.fixture(scope="module")
def table(request):
    columns = "first timed", "all timed", "phantom", "gap p95", "wrong", "called", "covered"
    table = Table("", *columns, title="The pile, simulated, late scans included")
    yield table
    with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
        Console(width=130).print("", table)


def add_row(table, name, figures):
    table.add_row(
        name,
        *map(share, (figures.first_timed_share, figures.timed_share)),
        share(figures.extra / figures.contacts),
        f"{figures.gap_error_p95_us or '-'} µs",
        *map(share, (figures.wrong_call_share, figures.called_at_2ms_share, figures.covered_share)),
    )


@pytest.mark.parametrize("name", ROOMS)
def test_a_room(name, table, chip):
    room, target, seats, boards, slower = ROOMS[name]
    evenings = evenings_in(room, seats, boards)
    add_row(table, name, figures := chip.figures(evenings, slower=slower))
    if name in ("charger", "winter"):
        add_row(table, f"{name}, release 0.2", chip.figures(evenings, commit=RELEASE))
    assert figures.extra <= 0.005 * figures.contacts
    if target:
        assert figures.first_timed_share >= target.first
        assert figures.timed_share >= target.timed
        assert figures.gap_error_p95_us <= target.gap_error_us
        assert figures.wrong_call_share <= target.wrong
        assert figures.called_at_2ms_share >= target.called
        assert figures.covered_share >= target.covered


def test_what_families_do(capsys):
    rooms = "battery", "winter", "dry"
    table = Table("", "right", "asked", "MISTAKE", title="Cards and penalties, simulated")
    mistakes = 0
    for habit in pile_families.HABITS:
        outcomes = [pile_families.play(habit, r, seed) for r in rooms for seed in FAMILY_SEEDS]
        grades = Counter(grade for each in outcomes for grade in (each.card, each.penalty))
        table.add_row(habit.__name__, *(str(grades[each.header]) for each in table.columns[1:]))
        mistakes += grades["MISTAKE"]
    with capsys.disabled():
        Console(width=130).print("", table)
    assert mistakes == 0
