"""One source must behave alike as viper, as 31-bit bytecode and under CPython."""

import ast
import functools
import importlib
import re
import sys
import types
from array import array
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import slap_firmware.detector
from slap_protocol import codes, ticks
from slaptarget.bench.traces.detect import Tuning, detect
from slaptarget.bench.traces.on_micropython import detect_under_micropython
from slaptarget.capture.trace import Scan
from slaptarget.virtual.pads import CEILING, CONDITIONS, Hand
from tests.support.detector_rig import FLOOR, Rig
from tests.support.tools import ROOT, program, run_micropython

MODULES = [  # each after what it imports
    *("history", "events", "health", "resting", "levels", "slaps", "holds", "shifts"),
    *("landings", "curve", "matching", "stalls", "corner", "presses", "core"),
]
FOLDER = Path(slap_firmware.detector.__file__).parent
SHARED = {
    *("_PADS", "_SLOT_MASK", "_TICKS_MASK", "_CROSSINGS", "_MIDDLE"),
    *("_SHARE_BITS", "_WHOLE", "_NOISE_BITS", "_NOISE_SHARE_BITS"),
}
OWN_LAYOUTS = {"_WORDS", "_STEP_BITS", "_FINE_BITS"}
WRAP_US = 503_000
PADS = 6


@functools.cache
def eventful_scans(scan_us):
    """Every kind of landing across a clock wrap, a hand at power-up, a gap, and faults."""
    rig = Rig(replace(CONDITIONS["noisy"], scan_us=scan_us), pad_count=PADS)
    scans = []
    rig.tamper = lambda counts: scans.append(
        Scan(rig.now_us + ticks.MASK + 1 - WRAP_US, counts.tolist())
    )
    rig.slap(5, -100_000, hold_us=500_000)
    kinds = [{}, {"fingers_first": True}, {"brake_us": 4000}, {"gentle": True}, {"hover_mm": 20}]
    for pad, kind in enumerate(kinds):
        rig.slap(pad, 500_000 + 900 * pad, Hand(bounce_us=10_000, **kind), hold_us=120_000)
    rig.slap(1, 1_000_000, hold_us=20_000_000)
    rig.run(700_000).now_us = 1_100_000
    rig.run(1_200_000).pads.faults.update({1: "frozen", 2: "shorted", 3: "open"})
    rig.run(11_000_000, scan_us=50_000)
    return scans


@functools.cache
def wild_scans(seed):
    """Counts and intervals from one end of their range to the other, with slap-like rises."""
    random = Random(seed)
    period_us = [160, 250, 1000, 3400, 31_000, 900_000][seed % 6]
    scans = [Scan(scan * period_us, [2] * PADS) for scan in range(300_000 // period_us + 12)]
    while len(scans) < 2500:
        goals = [random.choice([0, 1, 2, 2, 2, 30, 2000, 65534, 65535]) for _ in range(PADS)]
        pace, noise = random.choice([0.02, 0.2, 0.6, 1]), random.choice([0, 0, 1, 3000])
        for _ in range(random.randrange(1, 120)):
            t_us, counts, *_ = scans[-1]
            odd_us = random.choice([1, 160, 3499, 8999, 50_000, 59_000_000])
            counts = [
                round(count + (goal - count) * pace + random.gauss(0, noise))
                for count, goal in zip(counts, goals, strict=True)
            ]
            t_us += odd_us if random.random() < 0.03 else period_us
            scans.append(Scan(t_us, [min(max(count, 0), 65535) for count in counts]))
    return scans


CASES = {
    **{f"{us} us": (eventful_scans, us, Tuning(CEILING, FLOOR)) for us in (250, 1000, 31_000)},
    **{
        f"wild {seed}": (wild_scans, seed, Tuning(hand_counts=(1, 65535, 0, 5)))
        for seed in range(6)
    },
}
EVERY_CASE = pytest.mark.parametrize(("make", "variety", "tuning"), CASES.values(), ids=CASES)


@EVERY_CASE
def test_viper_gives_the_same_hits_as_cpython(make, variety, tuning):
    hits = []
    detect_under_micropython(program("micropython"), make(variety), tuning, hits.append)
    assert len(hits) >= 4
    assert hits == list(detect(make(variety), tuning))


@EVERY_CASE
def test_the_order_of_events_and_the_watermark_hold_whatever_comes_in(make, variety, tuning):
    scans = make(variety)
    rig = Rig(pad_count=PADS, clock_us=scans[0].t_us, ceiling=tuning.ceiling)
    for t_us, counts, *_ in scans:
        rig.now_us = t_us - scans[0].t_us
        rig.feed(counts)
    assert rig.releases


class _CheckArithmetic(ast.NodeTransformer):
    """Passes the result of every operation through `_small`."""

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("_small", ast.Load()), [self.generic_visit(node)], [])

    def visit_AugAssign(self, node):
        value = ast.BinOp(ast.parse(ast.unparse(node.target)).body[0].value, node.op, node.value)
        return ast.Assign([node.target], self.visit(value))


def _small(value):
    if isinstance(value, int) and not -(2**30) <= value < 2**30:
        raise OverflowError(value)
    return value


class _Unsigned:
    """A pointer that refuses what viper would read back differently, or store out of bounds."""

    def __init__(self, buffer):
        self._buffer = buffer

    def __getitem__(self, index):
        assert index >= 0
        assert self._buffer[index] >= 0
        return self._buffer[index]

    def __setitem__(self, index, value):
        assert index >= 0
        assert value >= 0
        self._buffer[index] = value


def load_checked(monkeypatch, name, source):
    tree = ast.fix_missing_locations(_CheckArithmetic().visit(ast.parse(source)))
    module = types.ModuleType(name)
    module._small = _small
    exec(compile(tree, name, "exec"), vars(module))
    module.ptr16 = module.ptr32 = _Unsigned
    monkeypatch.setitem(sys.modules, name, module)
    return module


@EVERY_CASE
def test_no_value_needs_more_than_31_bits(make, variety, tuning, monkeypatch):
    for name in MODULES:
        source = (FOLDER / f"{name}.py").read_text(encoding="utf-8")
        module = load_checked(monkeypatch, f"slap_firmware.detector.{name}", source)
    detector = module.Detector(PADS, tuning.ceiling, tuning.floor, tuning.hand_counts)
    event = array("i", [0] * 4)
    events = 0
    for t_us, counts, *_ in make(variety):
        detector.feed(counts, t_us & ticks.MASK)
        detector.watermark_us()
        detector.noise_centi(0)
        while detector.pop(event):
            events += 1
    assert events >= 8


@pytest.mark.parametrize("source", ["x = (2 << 29) - 1", "x = [1 << 29]; x[0] *= 2"])
def test_the_31_bit_check_sees_an_intermediate_value(source, monkeypatch):
    with pytest.raises(OverflowError):
        load_checked(monkeypatch, "control", source)


@pytest.mark.parametrize("scan_us", [250, 31_000])
def test_nothing_allocates(scan_us, tmp_path):
    words = array("H")
    for t_us, counts, *_ in eventful_scans(scan_us):
        words.extend([t_us >> 15 & 0x7FFF, t_us & 0x7FFF, *counts])
    (tmp_path / "scans").write_bytes(words)
    script = ROOT / "tests" / "micropython" / "detector_under_heap_lock.py"
    arguments = script, tmp_path / "scans", PADS, CEILING, FLOOR
    assert int(run_micropython(*arguments)) >= 10
    assert run_micropython(*arguments, "control") == "allocated\n"


@pytest.mark.parametrize("name", MODULES)
def test_functions_name_their_numbers(name):
    tree = ast.parse((FOLDER / f"{name}.py").read_text(encoding="utf-8"))
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    numbers = {
        node.value
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    }
    assert numbers <= {0, 1, 2}


def test_modules_repeat_only_sizes_and_agree_on_them():
    assert {path.stem for path in FOLDER.glob("*.py")} == {"__init__", *MODULES}
    values = defaultdict(list)
    for name in MODULES:
        source = (FOLDER / f"{name}.py").read_text(encoding="utf-8")
        for key in re.findall(r"(?m)^(\w+) = const", source):
            values[key].append(vars(importlib.import_module(f"slap_firmware.detector.{name}"))[key])
    assert {key for key, each in values.items() if len(each) > 1} <= SHARED | OWN_LAYOUTS
    assert all(len(set(values[key])) == 1 for key in SHARED)
    assert (values["_PADS"][0], values["_TICKS_MASK"][0]) == (codes.MAX_PADS, ticks.MASK)
    for name in ("PAD_OK", "PAD_SHORTED", "PAD_OPEN", "PAD_FROZEN"):
        assert values[f"_{name}"] == [getattr(codes, name)]
