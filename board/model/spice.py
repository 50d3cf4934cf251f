"""Runs the netlists in ngspice: how long a pad takes to rise and to fall."""

import math
import re
import subprocess
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from statistics import harmonic_mean

from board.model import capacitance
from slap_firmware.scanners import balanced_counts as scanner
from slaptarget.kit.boards import S3
from slaptarget.kit.disc import Disc

WINDOW_US = scanner.WINDOW_NS / 1000
PF = 1e-12
PILE_HANDS = 7
DISC = Disc(S3.seats)

_SUPPLY_V = 3.3


@dataclass(frozen=True)
class Case:
    """The netlists' parameters. By default: the largest disc, no hand, an earthed computer."""

    supply_v: float = _SUPPLY_V
    threshold_v: float = _SUPPLY_V / 2
    leak_a: float = 0
    rail_ohms: float = scanner.RAIL_OHMS
    series_ohms: float = scanner.SERIES_OHMS
    settle_s: float = scanner.SETTLE_NS / 1e9
    window_s: float = scanner.WINDOW_NS / 1e9
    pin_f: float = capacitance.BOARD_PF * PF
    pad_f: float = (capacitance.idle_pf(DISC) - capacitance.BOARD_PF) * PF
    between_f: float = capacitance.BETWEEN_PADS_PF * PF

    plate_pf_mm: float = 0.001  # the hand's capacitance through 1 mm of air
    air_mm: float = 1  # what the cover and the gap are worth as the scan ends
    speed_m_s: float = 0
    static_v: float = 0
    body_f: float = 100 * PF
    ground_f: float = capacitance.ground_pf(wrists=1) * PF

    return_f: float = 1e-6
    charger_v: float = 0
    slope: int = 0

    landed: int | None = None  # a number makes it a pile, with that many hands on the centre
    sign: int = 1
    centre_ohms: float = scanner.CENTRE_OHMS
    film_f: float = 400 * PF
    skin_f: float = 5000 * PF


@dataclass(frozen=True)
class Edges:
    """Infinite if the pin does not switch inside the window."""

    rise_us: float
    fall_us: float

    @property
    def counts(self) -> float:
        """The harmonic mean. As in the firmware, an edge that never comes lasts the window."""
        return counts(harmonic_mean(min(us, WINDOW_US) for us in (self.rise_us, self.fall_us)))

    @property
    def slowest_us(self) -> float:
        return max(self.rise_us, self.fall_us)


@dataclass(frozen=True)
class Scan:
    pad: Edges
    other: Edges  # the pad beside it, or the seventh player's
    unsettled_mv: float  # how far the pad is from the supply when its fall starts


IDLE = Case()
CHILD = Case(plate_pf_mm=capacitance.hand_pf(35, air_mm=1), air_mm=1.5, body_f=60 * PF)
ADULT = Case(plate_pf_mm=capacitance.hand_pf(100, air_mm=1), body_f=200 * PF)
PILE = Case(plate_pf_mm=capacitance.hand_pf(60, air_mm=1), air_mm=1.8, body_f=130 * PF, landed=0)
DRY_PILE = replace(PILE, skin_f=300 * PF)


def at_the_limits(case: Case) -> Case:
    """A 50 pF pad, a resistor 5% high, and the data sheet's worst threshold and leakage."""
    return replace(
        case,
        pad_f=50 * PF - case.pin_f,
        rail_ohms=case.rail_ohms * 1.05,
        threshold_v=0.75 * _SUPPLY_V,
        leak_a=50e-9,
    )


def on_battery(case: Case) -> Case:
    return replace(case, return_f=50 * PF)  # a laptop and the ground sheet, on a wooden table


def on_two_pin_charger(case: Case) -> Case:
    return replace(case, return_f=1e-9, charger_v=325 / 2)  # its filter capacitor, at half mains


def landing(case: Case, static_v: float, speed_m_s: float = 2) -> Case:
    """The last scan before the hand stops, when it moves the most charge."""
    return replace(case, air_mm=case.air_mm + 1, speed_m_s=speed_m_s, static_v=static_v)


@cache
def simulate(case: Case) -> Scan:
    parameters = [f".param {name}={value!r}" for name, value in asdict(case).items()]
    files = ("scan.cir", "pad.cir" if case.landed is None else "pile.cir")
    circuits = [Path(__file__).with_name(name).read_text(encoding="utf-8") for name in files]
    lines = ["scan", *(line for line in parameters if "None" not in line), *circuits, ".end\n"]
    command = ["ngspice", "--batch", "--no-spiceinit"]
    done = subprocess.run(
        command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=False
    )
    found = re.findall(r"^(\w+) *= *(-?\d\S*)", done.stdout, re.MULTILINE)
    measured = {name: float(value) for name, value in found}
    if "unsettled_v" not in measured:
        raise RuntimeError(f"ngspice could not run {files[1]}:\n{done.stdout}{done.stderr}")

    def edge_us(name: str) -> float:
        edge_s = measured.get(name, math.inf)
        return edge_s * 1e6 if edge_s < case.window_s else math.inf

    return Scan(
        pad=Edges(edge_us("rise_s"), edge_us("fall_s")),
        other=Edges(edge_us("other_rise_s"), edge_us("other_fall_s")),
        unsettled_mv=measured["unsettled_v"] * 1e3,
    )


def coupling_counts(pile: Case, landed: int) -> tuple[float, float]:
    """For the first player and the seventh: the part of fall − rise that follows the centre."""
    up, down = (simulate(replace(pile, landed=landed, sign=sign)) for sign in (1, -1))
    first, seventh = (
        counts((a.fall_us - a.rise_us) - (b.fall_us - b.rise_us)) / 2
        for a, b in ((up.pad, down.pad), (up.other, down.other))
    )
    return first, seventh


def counts(time_us: float) -> float:
    """In the unit that `doctor` and `calibrate` show."""
    return time_us * 1000 / scanner.COUNT_NS
