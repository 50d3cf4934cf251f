"""Runs pad.cir in ngspice: how long a pad takes to rise, in the cases that size the circuit."""

import math
import re
import subprocess
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from board import capacitance
from board.kits import FULL, PULL_UP_OHMS, SERIES_OHMS
from slap_firmware.scanners.charge import COUNT_NS, PASS_NS, WINDOW_PASSES
from slaptarget.kit.disc import Disc

WINDOW_US = WINDOW_PASSES * PASS_NS / 1000

_PF = 1e-12
_SUPPLY_V = 3.3
_DISC = Disc(FULL.seats)
_NETLIST = Path(__file__).with_name("pad.cir")


@dataclass(frozen=True)
class Case:
    """The parameters of pad.cir. By default: the largest disc, no hand, an earthed computer."""

    supply_v: float = _SUPPLY_V
    threshold_v: float = _SUPPLY_V / 2
    leak_a: float = 0
    pull_up_ohms: float = PULL_UP_OHMS
    series_ohms: float = SERIES_OHMS
    pin_f: float = capacitance.BOARD_PF * _PF
    wire_f: float = capacitance.wire_pf(_DISC) * _PF
    pad_f: float = (capacitance.sheet_pf() + capacitance.strips_pf()) * _PF
    between_f: float = capacitance.BETWEEN_PADS_PF * _PF
    hand_f: float = 0.001 * _PF
    body_f: float = 100 * _PF
    return_f: float = 1e-6
    charger_v: float = 0
    slope: int = 0
    hold_s: float = 10e-6  # less than the firmware spends between two scans
    give_up_s: float = 500e-6


@dataclass(frozen=True)
class Scan:
    rise_us: float  # infinite if the pin never reads high
    next_rise_us: float  # the same for the pad beside it
    left_mv: float  # on the pad when it is released
    peak_ma: float  # out of the pad when it is grounded


IDLE = Case()
CHILD = Case(hand_f=capacitance.hand_pf(35, air_mm=1.5) * _PF, body_f=60 * _PF)
ADULT = Case(hand_f=capacitance.hand_pf(100, air_mm=1) * _PF, body_f=200 * _PF)
THIN_COVER = replace(ADULT, hand_f=capacitance.hand_pf(100, air_mm=0.1) * _PF)


def at_the_limits(case: Case) -> Case:
    """A 50 pF pad, a resistor 5% high, and the data sheet's worst threshold and leakage."""
    return replace(
        case,
        pad_f=50 * _PF - case.pin_f - case.wire_f,
        pull_up_ohms=case.pull_up_ohms * 1.05,
        threshold_v=0.75 * _SUPPLY_V,
        leak_a=50e-9,
    )


def on_battery(case: Case) -> Case:
    return replace(case, return_f=50 * _PF)  # a laptop and the ground sheet, on a wooden table


def on_two_pin_charger(case: Case) -> Case:
    return replace(case, return_f=1e-9, charger_v=325 / 2)  # its filter capacitor, at half mains


def simulate(case: Case, ngspice: str = "ngspice") -> Scan:
    parameters = "".join(f".param {name}={value!r}\n" for name, value in asdict(case).items())
    netlist = f"pad\n{parameters}{_NETLIST.read_text(encoding='utf-8')}"
    command = [ngspice, "--batch", "--no-spiceinit"]
    done = subprocess.run(command, input=netlist, capture_output=True, text=True, check=False)
    found = re.findall(r"^(\w+) *= *(-?\d\S*)", done.stdout, re.MULTILINE)
    measured = {name: float(value) for name, value in found}
    if "left_v" not in measured:
        raise RuntimeError(f"ngspice could not run {_NETLIST.name}:\n{done.stdout}{done.stderr}")
    return Scan(
        rise_us=measured.get("rise_s", math.inf) * 1e6,
        next_rise_us=measured.get("next_rise_s", math.inf) * 1e6,
        left_mv=measured["left_v"] * 1e3,
        peak_ma=-measured["peak_a"] * 1e3,
    )


def counts(time_us: float) -> float:
    """In the unit that `doctor` and `calibrate` show."""
    return time_us * 1000 / COUNT_NS
