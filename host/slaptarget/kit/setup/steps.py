"""From a board in its box to a practice race. It runs in a thread, and may wait as it likes.

Unplugging goes back to looking for the board, and then on from the step that was reached.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from msgspec.structs import replace

from slap_firmware import VERSION
from slaptarget.errors import UserError
from slaptarget.kit.builder import BuilderView, Step
from slaptarget.kit.calibration.procedure import Calibration
from slaptarget.kit.doctor import check_pads, check_port
from slaptarget.kit.doctor.check_firmware import check_firmware
from slaptarget.kit.flash.steps import Flash, Refused
from slaptarget.kit.probe import Restarted
from slaptarget.kit.report import Finding, dotted
from slaptarget.kit.setup.page import Closed, Page, Unplugged
from slaptarget.link import ports
from slaptarget.link.errors import Crashing, LinkLost, NotATarget, PortMissing, WrongFirmware
from slaptarget.messages import Phrase

_LOOK_AGAIN_S = 0.5
_COMES_BACK_S = 30.0  # after flashing: opening the port may restart the board, which then compiles
_STILL_S = 2.0


class Setup:
    def __init__(self, page: Page, lend_port: Callable[[], AbstractContextManager[None]]) -> None:
        """Within `lend_port`, the daemon leaves the serial ports alone."""
        self.page, self._lend_port = page, lend_port
        self.bundle: bytes | None = None
        self._reached: Step = "pads"
        self._keeps_old_firmware = False
        self._findings: list[Finding] = []  # of the last flashing

    def run(self, step: Callable[[], None]) -> None:
        """Repeats `next_step` or `calibrate_alone`, until the page is closed."""
        with suppress(Closed):
            while True:
                try:
                    with suppress(Unplugged, Restarted, Refused):
                        step()
                except (UserError, OSError) as error:
                    self.page.ask(Phrase("setup.stopped"), "retry", notes=(error,))

    def next_step(self) -> None:
        self.page.step = "board"
        self._find_board()
        self.page.step = self._reached
        {"pads": self._pads, "race": self._race, "report": self._report}[self._reached]()

    def calibrate_alone(self) -> None:
        """Any trusted screen may ask for this, so it never flashes."""
        page = self.page
        while page.board.hello is None:
            page.show(Phrase("setup.calibration_lost"))
            page.pause()
        probe = self.page.probe()
        calibration = Calibration(probe.hello, probe.meters())
        calibration.run(probe, page.offer, page.hands)
        page.offer(replace(calibration.view(), meters=()))
        while page.choice() != "begin":
            page.pause()

    def _find_board(self) -> None:
        page = self.page
        while True:
            hello, problem, found = page.board.hello, page.board.problem, ports.candidates()
            port = found[0].device if found else page.board.port or ""
            if hello and (hello.firmware >= VERSION or self._keeps_old_firmware):
                return
            if hello:
                versions = {"theirs": dotted(hello.firmware), "ours": dotted(VERSION)}
                page.show(Phrase("setup.outdated", **versions), "update", "keep")
            elif isinstance(problem, NotATarget | WrongFirmware | Crashing):
                page.show(Phrase("setup.found"), "install", notes=(Phrase("setup.asks_first"),))
            elif problem and not isinstance(problem, PortMissing | LinkLost):
                page.show(Phrase("setup.plug_in"), findings=check_port.why_not_open(port, problem))
            elif found:
                page.show(Phrase("setup.listening"))
            else:
                page.show(Phrase("setup.plug_in"), findings=check_port.why_no_port())
            page.pause(_LOOK_AGAIN_S)
            if (answer := page.choice()) == "keep":
                self._keeps_old_firmware = True
            elif answer:
                self._flash(page.board.port if hello or not found else None)

    def _flash(self, port: str | None) -> None:
        page = self.page
        page.show(Phrase("setup.listening"))
        flash, boards = Flash(port, page), len(ports.candidates())
        try:
            with self._lend_port():
                flash.run()
        except UserError:
            if len(ports.candidates()) < boards:  # which is all that the tool's complaint means
                raise Unplugged from None
            raise
        self._findings = flash.findings
        for _ in range(int(_COMES_BACK_S / _LOOK_AGAIN_S)):
            if page.board.hello is None:
                page.pause(_LOOK_AGAIN_S)

    def _pads(self) -> None:
        """The doctor's checks beside live meters, and then the calibration."""
        page, probe = self.page, self.page.probe()
        page.show(Phrase("doctor.watching"))
        still = probe.watch(lambda _, seconds: seconds > _STILL_S)
        firmware = check_firmware(probe.hello, probe.beat.scan_period_us)
        standing = [*self._findings, *firmware, *check_pads.check_stillness(still)]

        def ask(view: BuilderView) -> str | None:
            if view.step == "pads":
                view = replace(
                    view,
                    prompt=Phrase("setup.try_pads"),
                    actions=(*view.actions, "recheck", "next"),
                    notes=(*view.notes, Phrase("setup.smallest_hand")),
                    findings=tuple(dict.fromkeys((*view.findings, *standing))),
                )
            elif len(view.actions) == 1:  # nothing was learnt, or it was not saved
                view = replace(view, actions=(*view.actions, "next"))
            return page.offer(view)

        if Calibration(probe.hello, still.sweeps[-1]).run(probe, ask, None) != "recheck":
            self._reached = "race"

    def _race(self) -> None:
        """The page draws it, from the slaps that the lobby always shows."""
        self._ask_while_plugged_in(Phrase("setup.race"), "next")
        self._reached = "report"

    def _report(self) -> None:
        # Here, since they bring numpy, which the daemon otherwise does without.
        from slaptarget.kit.verify.bundle import pack_bundle
        from slaptarget.kit.verify.procedure import Verification
        from slaptarget.kit.verify.sitting import Sitting
        from slaptarget.kit.verify.steps import STEPS

        if self.bundle is None:
            why = Phrase("setup.why_report")
            self._ask_while_plugged_in(Phrase("setup.offer_report"), "measure", why)
        else:
            self.page.ask(
                Phrase("setup.report_ready"), "remeasure", notes=(Phrase("setup.send_it"),)
            )
        self._reached = "pads"  # if one is faulty, the next line fails and its cure is there
        sitting = Sitting(self.page.probe(), self.page, keeps_captures=True)
        self._reached = "report"
        verification, has_centre = Verification(sitting), sitting.probe.hello.has_centre
        try:
            verification.run(STEPS.keys() - ({"piezo"} if has_centre else {"piezo", "pile"}))
        finally:  # a pulled cable loses nothing that was measured
            if (results := verification.results()).finished or self.bundle is None:
                self.bundle = pack_bundle(results, sitting.captures)

    def _ask_while_plugged_in(self, prompt: str, action: str, *notes: str) -> None:
        self.page.show(prompt, action, notes=notes)
        while not self.page.choice():
            self.page.read()
