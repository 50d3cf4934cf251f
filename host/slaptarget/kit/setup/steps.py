"""From a board in its box to a practice race. It runs in a thread, and may wait as it likes.

Unplugging goes back to looking for the board, and then on from the step that was reached.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from slap_firmware import VERSION
from slap_protocol.reports import Hello
from slaptarget.errors import UserError
from slaptarget.kit.calibration import wording
from slaptarget.kit.calibration.procedure import Action, Calibration
from slaptarget.kit.calibration.view import CalibrationView
from slaptarget.kit.doctor import check_pads, check_port
from slaptarget.kit.doctor.check_firmware import check_firmware
from slaptarget.kit.flash.steps import Flash, Refused
from slaptarget.kit.probe import Probe, Restarted
from slaptarget.kit.report import Finding, dotted
from slaptarget.kit.setup.page import Closed, Page, SharedLink, Step, Unplugged
from slaptarget.link import ports
from slaptarget.link.errors import Crashing, NotATarget, WrongFirmware
from slaptarget.messages import Phrase

_LOOK_AGAIN_S = 1.0
_COMES_BACK_S = 30.0  # after flashing: opening the port may restart the board, which then compiles
_STILL_S = 2.0
_CALIBRATION_ACTIONS: dict[str | None, Action] = {
    "begin": "begin", "again": "begin", "skip_seat": "skip", "save": "save",
}  # fmt: skip


class Setup:
    def __init__(self, page: Page, lend_port: Callable[[], AbstractContextManager[None]]) -> None:
        """Within `lend_port`, the daemon leaves the serial ports alone."""
        self._page = page
        self._lend_port = lend_port
        self._reached: Step = "pads"
        self._keeps_old_firmware = False
        self._findings: list[Finding] = []  # of the last flashing

    def run(self) -> None:
        """Until the page is closed."""
        page, steps = self._page, {"pads": self._pads, "race": self._race, "report": self._report}
        with suppress(Closed):
            while True:
                try:
                    page.step = "board"
                    probe = Probe(SharedLink(page, self._find_board()))
                    page.step = self._reached
                    steps[self._reached](probe)
                except (Unplugged, Restarted, Refused):
                    continue
                except (UserError, OSError) as error:
                    is_worded = error.args and isinstance(error.args[0], Phrase)
                    cause = error.args[0] if is_worded else str(error)
                    page.ask(Phrase("setup.stopped"), "retry", notes=(cause,))

    def _find_board(self) -> Hello:
        page = self._page
        while True:
            hello, problem = page.board.hello, page.board.problem
            if hello and (hello.firmware >= VERSION or self._keeps_old_firmware):
                return hello
            if hello:
                versions = {"theirs": dotted(hello.firmware), "ours": dotted(VERSION)}
                if page.ask(Phrase("setup.outdated", **versions), "update", "keep") == "keep":
                    self._keeps_old_firmware = True
                else:
                    self._flash(page.board.port)
            elif isinstance(problem, NotATarget | WrongFirmware | Crashing):
                page.show(Phrase("setup.found"), "install", notes=(Phrase("setup.asks_first"),))
                if page.choice():
                    self._flash(None if ports.candidates() else page.board.port)
                page.pause()
            else:
                self._explain_absence()
                page.pause(_LOOK_AGAIN_S)

    def _explain_absence(self) -> None:
        page, found = self._page, ports.candidates()
        if problem := page.board.problem:
            port = found[0].device if found else page.board.port or ""
            page.show(Phrase("setup.plug_in"), findings=check_port.why_not_open(port, problem))
        elif found:
            page.show(Phrase("setup.listening"))
        else:
            page.show(Phrase("setup.plug_in"), findings=check_port.why_no_port())

    def _flash(self, port: str | None) -> None:
        page = self._page
        page.show(Phrase("setup.listening"))
        with self._lend_port():
            flash = Flash(port, page)
            flash.run()
        self._findings = flash.findings
        for _ in range(int(_COMES_BACK_S / _LOOK_AGAIN_S)):
            if page.board.hello is None:
                page.pause(_LOOK_AGAIN_S)

    def _pads(self, probe: Probe) -> None:
        """The doctor's checks beside live meters, and then the calibration."""
        page = self._page
        page.show(Phrase("doctor.watching"))
        still = probe.watch(lambda _, seconds: seconds > _STILL_S)
        firmware = check_firmware(probe.hello, probe.beat.scan_period_us)
        standing = [*self._findings, *firmware, *check_pads.check_stillness(still)]
        calibration = Calibration(probe.hello, probe.send)
        for view in calibration.run(probe):
            if (action := page.choice()) in _CALIBRATION_ACTIONS:
                calibration.act(_CALIBRATION_ACTIONS[action])
            elif action == "recheck":
                return
            elif action == "next":
                break
            elif view.phase != "meters":
                page.step = "calibration"
                notes = tuple(filter(None, (wording.hint(view), *wording.notes(view))))
                page.show(wording.prompt(view), *_actions(view), notes=notes, calibration=view)
            elif view.meters:
                page.step = "pads"
                findings = [*check_pads.check_wiring(probe.hello, calibration.meters), *standing]
                page.show(
                    Phrase("setup.try_pads"),
                    *_actions(view),
                    notes=(*wording.centre(view), Phrase("setup.smallest_hand")),
                    findings=tuple(dict.fromkeys(findings)),
                    calibration=view,
                )
        self._reached = "race"

    def _race(self, probe: Probe) -> None:
        """The page draws it, from the slaps that the lobby always shows."""
        self._page.show(Phrase("setup.race"), "next")
        while not self._page.choice():
            probe.wait(1)
            probe.forget()
        self._reached = "report"

    def _report(self, probe: Probe) -> None:
        page = self._page
        if page.bundle is None:
            page.ask(Phrase("setup.offer_report"), "measure", notes=(Phrase("setup.why_report"),))
        else:
            page.ask(Phrase("setup.report_ready"), "remeasure", notes=(Phrase("setup.send_it"),))
        if hello := page.board.hello:  # which may have restarted while that was on show
            self._measure(Probe(SharedLink(page, hello)))

    def _measure(self, probe: Probe) -> None:
        # Here, since they bring numpy, which the daemon otherwise does without.
        from slaptarget.kit.verify.bundle import pack_bundle
        from slaptarget.kit.verify.procedure import Verification
        from slaptarget.kit.verify.sitting import Sitting
        from slaptarget.kit.verify.steps import STEPS

        sitting = Sitting(probe, self._page, keeps_captures=True)
        verification = Verification(sitting)
        try:
            verification.run(STEPS.keys() - {"piezo", None if probe.hello.has_centre else "pile"})
        finally:  # a pulled cable loses nothing that was measured
            self._page.bundle = pack_bundle(verification.results(), sitting.captures)


def _actions(view: CalibrationView) -> tuple[str, ...]:
    return {
        "meters": ("begin", "recheck", "next"),
        "asking": ("skip_seat", "again"),
        "review": ("save", "again") if view.learnt else ("again", "next"),
        "failed": ("save", "next"),
    }.get(view.phase, ())
