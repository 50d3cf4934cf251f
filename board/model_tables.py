"""The tables of pad-model.md."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from board import capacitance, pad_model
from board.kits import FULL, PULL_UP_OHMS, SERIES_OHMS, ohms
from board.markdown import table
from board.pad_model import ADULT, CHILD, IDLE, THIN_COVER, Case, Scan, at_the_limits, counts
from slaptarget.kit.disc import Disc

Simulate = Callable[[Case], Scan]


def model_tables(ngspice: str = "ngspice") -> dict[str, str]:
    simulate = cache(partial(pad_model.simulate, ngspice=ngspice))
    return {
        "capacitance": _capacitance(),
        "time-out": _time_out(simulate),
        "pull-up": _pull_up(simulate),
        "series": _series(simulate),
        "hum": _hum(simulate),
    }


def _capacitance() -> str:
    disc = Disc(FULL.seats)
    parts = {
        "Pin, board, jumper and breadboard": capacitance.BOARD_PF,
        f"{disc.wire_mm // 10} cm of wire": capacitance.wire_pf(disc),
        "Pad to the ground sheet": capacitance.sheet_pf(),
        "Pad to the ground strips": capacitance.strips_pf(),
        "**An idle pad**": capacitance.idle_pf(disc),
    }
    return table(("Part", "pF"), [(name, f"{pf:.1f}") for name, pf in parts.items()])


def _time_out(simulate: Simulate) -> str:
    cases = {
        "No hand": IDLE,
        "Child": CHILD,
        "Adult": ADULT,
        "Adult, with film in place of the foam cover": THIN_COVER,
    }
    rows = []
    for name, case in cases.items():
        scan, slowest = simulate(case), simulate(at_the_limits(case))
        on_pad, beside = (f"{counts(us):.0f}" for us in (scan.rise_us, scan.next_rise_us))
        rows.append((name, on_pad, beside, _us(scan.rise_us), _us(slowest.rise_us)))
    rows.append(("**The firmware's time-out**", "", "", "", f"**{pad_model.WINDOW_US:.1f} µs**"))
    return table(("Hand", "Counts", "Counts on the next pad", "Rise", "Rise at the limits"), rows)


def _pull_up(simulate: Simulate) -> str:
    rows = []
    for value in (100_000, 220_000, PULL_UP_OHMS, 1_000_000):
        idle, child, adult = (replace(case, pull_up_ohms=value) for case in (IDLE, CHILD, ADULT))
        added_us = simulate(child).rise_us - simulate(idle).rise_us
        slowest_us = simulate(at_the_limits(adult)).rise_us
        hummed = _swing(simulate, pad_model.on_two_pin_charger(adult), idle)
        rows.append((ohms(value), f"{counts(added_us):.0f}", _us(slowest_us), hummed))
    header = (
        "Counts a child adds",
        "Adult's rise at the limits",
        "An adult adds, on a two-pin charger",
    )
    return table(("Pull-up", *header), rows)


def _series(simulate: Simulate) -> str:
    rows = []
    for value in (1, 100, SERIES_OHMS, 10_000, 100_000):
        scan = simulate(replace(at_the_limits(ADULT), series_ohms=value))
        rows.append((ohms(value), f"{scan.peak_ma:.1f} mA", f"{scan.left_mv / 1000:.2f} V"))
    return table(("Series resistor", "Peak current", "Left on the pad at release"), rows)


def _hum(simulate: Simulate) -> str:
    computers: dict[str, Callable[[Case], Case]] = {
        "Earthed": lambda case: case,
        "On battery": pad_model.on_battery,
        "On a two-pin charger": pad_model.on_two_pin_charger,
    }
    rows = [
        (name, *(_swing(simulate, powered(hand), IDLE) for hand in (CHILD, ADULT)))
        for name, powered in computers.items()
    ]
    return table(("Computer", "Counts a child adds", "Counts an adult adds"), rows)


def _swing(simulate: Simulate, hand: Case, idle: Case) -> str:
    """What a resting hand adds, at either extreme of the mains cycle."""
    rises_us = sorted(simulate(replace(hand, slope=slope)).rise_us for slope in (-1, 1))
    low, high = (f"{counts(rise_us - simulate(idle).rise_us):.0f}" for rise_us in rises_us)
    return f"{low} to {'time-out' if rises_us[1] > pad_model.WINDOW_US else high}"


def _us(time_us: float) -> str:
    return "never" if math.isinf(time_us) else f"{time_us:.1f} µs"
