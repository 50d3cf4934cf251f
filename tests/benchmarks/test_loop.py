"""How evenly the loop scans, estimated by pricing each statement. Nothing here is measured."""

import pytest
from rich.console import Console
from rich.table import Table

from slaptarget.bench.traces.living_rooms import Evening
from tests.support.priced.chip import RELEASE, Periods, periods

PADS = [Evening("charger", seed) for seed in (201, 202, 203)]
PILE = [Evening("charger", 801, pile=True)]
SMALL = [Evening("earthed", seed, 35, seats=4) for seed in (201, 202, 203)]
# Evenings, whether on the small kit, and the most allowed: idle on average, and for any one scan.
CASES = {
    "pads": (PADS, False, 600, 650),
    "pile": (PILE, False, 600, 650),
    "small kit": (SMALL, True, 1000, 1100),
}
# Release 0.2 with no host, on MicroPython's ESP32 image in an emulator that counts instructions.
EMULATED = {
    "pads": (768, 1125, 1234, 2394, 2562),
    "pile": (807, 1204, 1097, 1604, 2020),
    "small kit": (1239, 1299, 1557, 3172, 3901),
}


def show(capsys, title, rows):
    table = Table("µs", *Periods._fields, title=title)
    for name, row in rows.items():
        table.add_row(name, *map(str, row))
    with capsys.disabled():
        Console(width=120).print("", table)


@pytest.mark.parametrize("name", CASES)
def test_the_prices_reproduce_the_emulated_chip(name, chip, capsys):
    """Means within 10%. A worst scan is one sample, and from other scenes, so within 25%."""
    evenings, small_kit, *_ = CASES[name]
    priced = periods(chip.runs(evenings[:1], RELEASE, small_kit, has_host=False))
    show(capsys, f"Release 0.2, {name}", {"priced": priced, "emulated": EMULATED[name]})
    idle_mean, idle_worst, landing_mean, _, landing_worst = EMULATED[name]
    assert priced.idle_mean == pytest.approx(idle_mean, rel=0.1)
    assert priced.landing_mean == pytest.approx(landing_mean, rel=0.1)
    assert priced.idle_worst == pytest.approx(idle_worst, rel=0.25)
    assert priced.landing_worst == pytest.approx(landing_worst, rel=0.25)


@pytest.mark.parametrize("name", CASES)
def test_no_scan_is_late(name, chip, capsys):
    evenings, small_kit, idle_us, worst_us = CASES[name]
    rows = {
        "now": periods(chip.runs(evenings, None, small_kit)),
        "now, 1.5 times slower": periods(chip.runs(evenings, None, small_kit, 1.5)),
        "release 0.2": periods(chip.runs(evenings, RELEASE, small_kit)),
    }
    show(capsys, f"Periods, {name}, estimated", rows)
    assert rows["now"].idle_mean <= idle_us
    assert rows["now"].landing_worst <= worst_us
