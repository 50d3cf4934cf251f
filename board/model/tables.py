"""The tables of pad-model.md."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from board.kits import ohms
from board.markdown import table
from board.model import capacitance, spice, starter
from board.model.spice import ADULT, CHILD, IDLE, PF, THIN_COVER, Case, Scan, at_the_limits, counts
from slaptarget.kit.boards import S3
from slaptarget.kit.disc import Disc

Simulate = Callable[[Case], Scan]


def model_tables(ngspice: str = "ngspice") -> dict[str, str]:
    simulate = partial(spice.simulate, ngspice=ngspice)
    return {
        "capacitance": _capacitance(),
        "time-out": _time_out(simulate),
        "rail": _rail(simulate),
        "series": _series(simulate),
        "strays": _strays(simulate),
        "ring": _ring(simulate),
        "pile": _pile(ngspice),
        "starter": _starter(),
    }


def _capacitance() -> str:
    disc = Disc(S3.seats)
    parts = {
        "Pin, board, jumper and breadboard": capacitance.BOARD_PF,
        f"{disc.wire_mm // 10} cm of wire": capacitance.wire_pf(disc),
        "Pad to the ground sheet": capacitance.sheet_pf(),
        "Pad to the ground strips and the ring": capacitance.strips_pf(),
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
        scan, slowest_us = simulate(case), simulate(at_the_limits(case)).pad.slowest_us
        on_pad, beside = (f"{edges.counts:.0f}" for edges in (scan.pad, scan.other))
        rows.append((name, on_pad, beside, _us(scan.pad.slowest_us), _us(slowest_us)))
    rows.append(("**The firmware's time-out**", "", "", "", f"**{_us(spice.WINDOW_US)}**"))
    return table(("Hand", "Counts", "Counts on the next pad", "An edge", "At the limits"), rows)


def _rail(simulate: Simulate) -> str:
    rows = []
    for value in (100_000, int(IDLE.rail_ohms), 470_000):
        idle, child, adult = (replace(case, rail_ohms=value) for case in (IDLE, CHILD, ADULT))
        added = simulate(child).pad.counts - simulate(idle).pad.counts
        slowest_us = simulate(at_the_limits(adult)).pad.slowest_us
        rows.append((ohms(value), f"{added:.0f}", _us(slowest_us)))
    return table(("Rail resistor", "Counts a child adds", "An adult's edge at the limits"), rows)


def _series(simulate: Simulate) -> str:
    rows = []
    for value in (1000, int(IDLE.series_ohms), 100_000):
        scan = simulate(replace(at_the_limits(ADULT), series_ohms=value))
        rows.append((ohms(value), f"{scan.unsettled_mv / 1000:.2f} V"))
    return table(("Series resistor", "Still to settle when the fall starts"), rows)


def _strays(simulate: Simulate) -> str:
    def hummed(case: Case) -> list[Case]:
        return [replace(case, slope=slope) for slope in (0, -1, 1)]

    def charged(volts: float) -> list[Case]:
        return [spice.landing(ADULT, sign * volts) for sign in (0, -1, 1)]

    rooms = {
        "Resting, earthed computer": hummed(ADULT),
        "Resting, on battery": hummed(spice.on_battery(ADULT)),
        "Resting, on a two-pin charger": hummed(spice.on_two_pin_charger(ADULT)),
        "Landing, charged to ±100 V": charged(100),
        "Landing, charged to ±500 V": charged(500),
    }
    rows = []
    for name, cases in rooms.items():
        calm, *disturbed = (simulate(case).pad for case in cases)
        rises = [counts(edges.rise_us) for edges in disturbed]
        both = [edges.counts for edges in disturbed]
        rows.append((name, f"{calm.counts:.0f}", _span(rises), _span(both)))
    return table(("An adult's hand", "Undisturbed", "The rise alone", "Rise and fall"), rows)


def _ring(simulate: Simulate) -> str:
    rows = []
    for wrists in range(3):
        ground_pf = capacitance.ground_pf(wrists)
        # Seven hands share the computer's path to the earth.
        child = replace(CHILD, ground_f=ground_pf * PF, return_f=50 * PF / spice.PILE_HANDS)
        added = simulate(child).pad.counts - simulate(IDLE).pad.counts
        rows.append((wrists, f"{ground_pf:.0f}", f"{added:.0f}"))
    return table(("Wrists on the ring", "Body to ground, pF", "Counts a child adds"), rows)


def _pile(ngspice: str) -> str:
    piles = {
        "Earthed": spice.PILE,
        "On battery": spice.on_battery(spice.PILE),
        "On a two-pin charger, at the worst hum": replace(
            spice.on_two_pin_charger(spice.PILE), slope=1
        ),
        "Earthed, very dry hands": spice.DRY_PILE,
    }
    rows = []
    for name, pile in piles.items():
        none, one, six, seven = (
            spice.coupling_counts(replace(pile, landed=landed), ngspice) for landed in (0, 1, 6, 7)
        )
        steps = ((none[0], one[0]), (six[1], seven[1]))
        rows.append((name, *(f"{abs(before):.0f} to {after:.0f}" for before, after in steps)))
    return table(("Computer", "First hand", "Seventh hand"), rows)


def _starter() -> str:
    rows = []
    for name, cover_mm in starter.COVERS.items():
        children = (
            starter.children_in(starter.room(room, cover_mm, wrist_down))
            for room, wrist_down in (("charger", True), ("battery", True), ("battery", False))
        )
        least = [starter.added_counts(room, starter.CHILD)[0] for room in children]
        adults = replace(starter.room("charger", cover_mm), body_pf=(200, 200))
        rows.append((name, *least, "{} to {}".format(*starter.added_counts(adults, starter.ADULT))))
    children_header = ("Child, on a charger", "Child, on battery", "The same, wrist lifted")
    return table(("Cover", *children_header, "Adult, on a charger"), rows)


def _span(values: list[float]) -> str:
    high = "time-out" if math.isinf(max(values)) else f"{max(values):.0f}"
    return f"{min(values):.0f} to {high}"


def _us(time_us: float) -> str:
    return "time-out" if math.isinf(time_us) else f"{time_us:.1f} µs"
