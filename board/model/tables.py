"""The tables of pad-model.md. Each yields its header, then its rows."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from board.model import capacitance, spice, starter
from board.model.spice import ADULT, CHILD, IDLE, PF, PILE, Case, counts, simulate

Rows = Iterator[tuple[object, ...]]


def model_tables() -> dict[str, Rows]:
    tables = (mats, idle_pad, changes, strays, pile)
    return {table.__name__: table() for table in tables}


def mats() -> Rows:
    rooms = (("charger", True), ("battery", True), ("battery", False))
    yield "Cover", "Child, charger", "Child, battery", "The same, wrist lifted", "Adult, charger"
    for name, cover_mm in starter.COVERS.items():
        children = (starter.children_in(starter.room(room, cover_mm, down)) for room, down in rooms)
        least = [starter.added_counts(room, starter.CHILD)[0] for room in children]
        adults = replace(starter.room("charger", cover_mm), body_pf=(200, 200))
        yield name, *least, _span(*starter.added_counts(adults, starter.ADULT))


def idle_pad() -> Rows:
    yield "Part", "pF"
    total = {"**An idle pad**": capacitance.idle_pf(spice.DISC)}
    for name, pf in (capacitance.idle_parts_pf(spice.DISC) | total).items():
        yield name, f"{pf:.1f}"


def changes() -> Rows:
    designs: dict[str, dict[str, Any]] = {
        "**None**": {},
        "Film in place of the foam cover": {"air_mm": 0.1},
        "Rail resistor of 100 kΩ": {"rail_ohms": 100e3},
        "Rail resistor of 470 kΩ": {"rail_ohms": 470e3},
        "Series resistor of 1 kΩ": {"series_ohms": 1e3},
        "Series resistor of 100 kΩ": {"series_ohms": 100e3},
    }
    for wrists in range(3):
        designs[f"Seven hands on battery; wrists on the ring: {wrists}"] = {
            "ground_f": capacitance.ground_pf(wrists) * PF,
            "return_f": spice.on_battery(IDLE).return_f / spice.PILE_HANDS,
        }
    yield "Change", "No hand", "Child", "Adult", "Next pad", "Slowest edge, µs", "Unsettled, V"
    for name, design in designs.items():
        idle, child, adult = (simulate(replace(case, **design)) for case in (IDLE, CHILD, ADULT))
        added = (
            f"+{pad.counts - idle.pad.counts:.0f}" for pad in (child.pad, adult.pad, adult.other)
        )
        worst = simulate(spice.at_the_limits(replace(ADULT, **design)))
        limits = _span(worst.pad.slowest_us), f"{worst.unsettled_mv / 1000:.2f}"
        yield name, _span(idle.pad.counts), *added, *limits


def strays() -> Rows:
    def hummed(case: Case) -> list[Case]:
        return [replace(case, slope=slope) for slope in (0, -1, 1)]

    rooms = {
        "Resting, earthed computer": hummed(ADULT),
        "Resting, on battery": hummed(spice.on_battery(ADULT)),
        "Resting, on a two-pin charger": hummed(spice.on_two_pin_charger(ADULT)),
        "Landing, charged to ±100 V": [spice.landing(ADULT, volts) for volts in (0, -100, 100)],
        "Landing, charged to ±500 V": [spice.landing(ADULT, volts) for volts in (0, -500, 500)],
    }
    yield "An adult's hand", "Undisturbed", "The rise alone", "Rise and fall"
    for name, cases in rooms.items():
        calm, *disturbed = (simulate(case).pad for case in cases)
        rises = sorted(counts(edges.rise_us) for edges in disturbed)
        both = sorted(edges.counts for edges in disturbed)
        yield name, _span(calm.counts), _span(*rises), _span(*both)


def pile() -> Rows:
    piles = {
        "Earthed": PILE,
        "On battery": spice.on_battery(PILE),
        "On a two-pin charger, at the worst hum": replace(spice.on_two_pin_charger(PILE), slope=1),
        "Earthed, very dry hands": spice.DRY_PILE,
    }
    yield "Computer", "First hand", "Seventh hand"
    for name, case in piles.items():
        none, one, six, seven = (spice.coupling_counts(case, landed) for landed in (0, 1, 6, 7))
        yield name, _span(abs(none[0]), one[0]), _span(abs(six[1]), seven[1])


def _span(*values: float) -> str:
    return " to ".join("time-out" if math.isinf(value) else f"{value:.0f}" for value in values)
