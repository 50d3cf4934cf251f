"""Each check's limit and verdict. With `--json`, and in a bundle, the results stand as here.

Nothing here is text from the computer or the board, so it holds no name and no path.
"""

import json
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from slaptarget.kit.report import Finding, Report
from slaptarget.messages import Phrase
from slaptarget.text import pad_name

_SIMULATED = Path(__file__).with_name("simulated.json")  # from `slaptarget verify --virtual --json`
_STYLES = {"fail": "bold red", "not_felt": "bold red", "skipped": "dim"}

Verdict = Literal["pass", "fail", "not_felt", "skipped"]
"""`not_felt`: the target did not feel what was asked for, which fails too."""


class Check(NamedTuple):
    step: str | None  # None: throughout
    unit: str
    limit: float
    at_least: bool = False


# docs/verify.md gives the reason for each limit.
CHECKS = {
    "scan_period": Check("idle", "µs", 1200),
    "worst_scan": Check(None, "µs", 4000),
    "restarts": Check(None, "", 0),
    "idle_noise": Check("idle", "counts", 3),
    "battery_noise": Check("battery", "counts", 4),
    "battery_hum": Check("battery", "%", 20),
    "charger_noise": Check("charger", "counts", 4),
    "charger_hum": Check("charger", "%", 20),
    "crosstalk": Check("crosstalk", "%", 20),
    "static": Check("static", "%", 50),
    "straddle_gap": Check("straddle", "µs", 2000),
    "straddle_calls": Check("straddle", "%", 20),
    "piezo_offset": Check("piezo", "µs", 3000),
    "piezo_scatter": Check("piezo", "µs", 2000),
    "centre_first": Check("pile", "%", 50, at_least=True),
    "centre_step": Check("pile", "counts", 3, at_least=True),
    "centre_timed": Check("pile", "%", 40, at_least=True),
}


class Measured(NamedTuple):
    check: str
    value: float | None
    pad: int | None = None  # where it was measured, or was worst
    hand: int | None = None  # its place in a pile, from 1


class Result(Struct, frozen=True):
    check: str
    verdict: Verdict
    value: float | None
    simulated: float | None
    limit: float
    at_least: bool
    unit: str
    pad: int | None
    hand: int | None
    cure: str | None  # of a failure


class Results(Struct, frozen=True):
    ok: bool
    finished: bool
    virtual: bool
    versions: dict[str, str | int]
    results: list[Result]

    def report(self) -> Report:
        failures: dict[str, list[str]] = {}
        for result in self.results:
            if result.cure:
                failures.setdefault(result.cure, []).append(_name(result))
        ending = "stopped" if not self.finished else "all_passed" if self.ok else "some_failed"
        if self.ok and any(result.verdict == "skipped" for result in self.results):
            ending = "some_skipped"
        target = Phrase("verify.target", **self.versions)
        return Report(
            [target, Phrase("verify.is_virtual")] if self.virtual else [target],
            Phrase("verify.columns"),
            [(_cells(result), _STYLES.get(result.verdict)) for result in self.results],
            [
                Finding("verify", "failure", Phrase("verify.checks", names=names), cure)
                for cure, names in failures.items()
            ],
            Phrase(f"verify.{ending}"),
        )


def judged(measured: Measured, verdict: Verdict = "fail") -> Result:
    """It passes if it has a value within its limit, and otherwise gets the `verdict`."""
    check, value, pad, hand = measured
    _, unit, limit, at_least = CHECKS[check]
    if value is not None:
        value = round(float(value), 1 if unit == "counts" else 0)
        verdict = "pass" if (value >= limit if at_least else value <= limit) else verdict
    cures = {"fail": check, "not_felt": "no_knock" if "piezo" in check else "not_felt"}
    where = Phrase("verify.the_pads") if pad is None else pad_name(pad)
    cure = Phrase(f"cure.{cures[verdict]}", pad=where) if verdict in cures else None
    simulated = _simulated().get((check, hand))
    return Result(check, verdict, value, simulated, limit, at_least, unit, pad, hand, cure)


def _name(result: Result) -> str:
    return Phrase(f"check.{'centre_hand' if result.hand else result.check}", hand=result.hand)


def _cells(result: Result) -> list[str]:
    key = "verify.counts" if result.unit == "counts" else "verify.figure"
    figures = (
        "-" if value is None else Phrase(key, value=value, unit=result.unit)
        for value in (result.value, result.simulated)
    )
    limit = Phrase("verify.at_least" if result.at_least else "verify.at_most", limit=result.limit)
    return [_name(result), *figures, limit, Phrase(f"verify.{result.verdict}")]


@cache
def _simulated() -> dict[tuple[str, int | None], float | None]:
    results = json.loads(_SIMULATED.read_bytes())["results"]
    return {(result["check"], result["hand"]): result["value"] for result in results}
