"""The starter's fairness, with the loop's own timing."""

import pytest
from rich.console import Console
from rich.table import Table

from board.model import starter
from slaptarget.bench.traces.living_rooms import Evening
from tests.support.priced.chip import periods, pooled

SEEDS = range(201, 206)
READINGS = 25
COLUMNS = "missed", "extra", "gap p95", "wrong", "called", "covered", "worst period"


@pytest.mark.parametrize("name", ["charger", "battery", "winter"])
def test_the_starter(name, chip, capsys):
    hands = 4 * READINGS * len(SEEDS)
    table = Table("", *COLUMNS, title=f"{name}, simulated: {hands} hands a row, uncalibrated")
    rooms = {
        "starter, thinnest card": starter.room(name, starter.THINNEST),
        "starter, thickest card": starter.room(name, starter.THICKEST),
    }
    figures = {}
    for kit, room in rooms.items():
        evenings = (Evening(room, seed, READINGS, seats=4) for seed in SEEDS)
        runs = chip.runs(evenings, small_kit=True)
        row = figures[kit] = pooled([run.score for run in runs]).figures()
        table.add_row(
            kit,
            str(row.missed),
            str(row.extra),
            f"{row.gap_error_p95_us} µs",
            f"{row.wrong_call_share:.2%}",
            f"{row.called_at_2ms_share:.1%}",
            f"{row.within_uncertainty_share:.1%}",
            f"{periods(runs).landing_worst} µs",
        )
    with capsys.disabled():
        Console(width=120).print("", table)
    for row in figures.values():
        assert max(row.missed, row.extra) <= hands / 100
        assert row.gap_error_p95_us <= 2200
        assert row.wrong_call_share <= 0.005
