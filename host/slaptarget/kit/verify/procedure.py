"""Takes a builder through the steps. Whenever it is stopped, it holds the results of those done."""

from collections.abc import Collection
from contextlib import suppress

from slap_protocol import codes
from slaptarget.kit.probe import Restarted
from slaptarget.kit.report import board_versions, computer_versions
from slaptarget.kit.verify.results import CHECKS, Measured, Result, Results, judged
from slaptarget.kit.verify.sitting import NotFelt, Sitting, Skipped
from slaptarget.kit.verify.steps import STEPS
from slaptarget.messages import Phrase


class Verification:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._results: list[Result] = []
        self._finished = False

    def run(self, names: Collection[str]) -> None:
        """The steps come in their own order. A capture needs the idle step's lead-in."""
        sitting, probe = self._sitting, self._sitting.probe
        names = [n for n in STEPS if n in names or (n == "idle" and sitting.keeps_captures)]
        for number, name in enumerate(names, 1):
            title = Phrase(f"verify.{name}_title")
            sitting.builder.tell(Phrase("verify.step", number=number, of=len(names), title=title))
            self._take(name)
        with suppress(Restarted):
            self._results.append(judged(Measured("worst_scan", probe.timing().worst_period_us)))
        self._results.append(judged(Measured("restarts", probe.restarts)))
        self._finished = True

    def results(self) -> Results:
        hello = self._sitting.probe.hello
        build = {"pads": hello.pad_count, "has_centre": hello.has_centre}
        return Results(
            ok=self._finished and not any(result.cure for result in self._results),
            finished=self._finished,
            virtual=hello.chip == codes.CHIP_VIRTUAL,
            versions={**computer_versions(), **board_versions(hello), **build},
            results=sorted(self._results, key=lambda result: list(CHECKS).index(result.check)),
        )

    def _take(self, step: str) -> None:
        left = {name: None for name, check in CHECKS.items() if check.step == step}
        try:
            for measured in STEPS[step](self._sitting):
                left.pop(measured.check, None)
                self._results.append(judged(measured))
            self._sitting.dismiss()
        except NotFelt as error:
            self._results += [judged(Measured(n, None, *error.args), "not_felt") for n in left]
        except (Skipped, Restarted) as error:
            if isinstance(error, Restarted):
                self._sitting.keeps_captures = False  # their clock would not be the lead-in's
                self._sitting.builder.tell(Phrase("verify.restarted"))
            self._results += [judged(Measured(name, None), "skipped") for name in left]
