"""The flows that look after a target from the lobby: its set-up, and a calibration alone."""

import asyncio
import threading

from slap_protocol import codes
from slaptarget.daemon.target_link import TargetLink
from slaptarget.kit.calibration.procedure import CENTRE_TRIAL, Calibration
from slaptarget.kit.setup.page import Page
from slaptarget.kit.setup.steps import Setup
from slaptarget.kit.wiring import wiring_svg
from slaptarget.messages import Phrase
from slaptarget.table import commands
from slaptarget.table.commands import Rejected
from slaptarget.table.session import Session
from slaptarget.table.states import Aside
from slaptarget.web.server import WebServer

_CENTRE_TRIAL_S = 5.0
_POLL_S = 0.1


class TargetSetup:
    def __init__(self, session: Session, link: TargetLink, server: WebServer) -> None:
        self._session = session
        self._link = link
        self._page: Page | None = None  # the last one, whose report can still be fetched
        self._centre_trial: asyncio.Task[None] | None = None
        server.add_file("/api/setup/wiring.svg", "image/svg+xml", self._wiring)
        server.add_file("/api/setup/starter-{seats:[2-4]}.pdf", "application/pdf", self._starter)
        server.add_file("/api/setup/report.zip", "application/zip", self._report)

    def set_up(self, command: commands.SetUp, is_local: bool) -> None:
        session, page = self._session, self._page
        if not is_local:
            raise Rejected("not_here", Phrase("setup.only_here"))
        if page and session.state.mode == "setup":
            if command.action == "close":
                page.close()
                session.leave()
            else:
                page.answer(command.action, command.turn)
        elif command.action == "open":
            if session.board.virtual:
                raise Rejected("not_here", Phrase("setup.not_virtual"))
            page = Page(session.board, self._link.send, lambda: session.lobby.language)
            page.bundle = self._page.bundle if self._page else None
            session.open(Aside("setup", page))
            self._page, setup = page, Setup(page, self._link.lend_port)
            threading.Thread(target=setup.run, name="setup", daemon=True).start()

    def calibrate(self, command: commands.Calibrate) -> None:
        session = self._session
        match session.state, command.action:
            case Aside(flow=Calibration()), "close":
                session.leave()
            case Aside(flow=Calibration() as calibration), "begin" | "skip" | "save" as action:
                calibration.act(action)
            case state, "open" if state.mode != "calibration":
                if session.board.hello is None:
                    raise Rejected("no_target", Phrase("table.no_target"))
                calibration = Calibration(session.board.hello, self._link.send)
                session.open(Aside("calibration", calibration, needs_target=True))
                if session.board.virtual and session.board.has_centre:
                    self._centre_trial = asyncio.create_task(self._try_the_centre(calibration))

    def follow(self) -> None:
        """Call often, since any screen can take the table back to the lobby."""
        if self._page and self._session.state.mode != "setup":
            self._page.close()

    async def _try_the_centre(self, calibration: Calibration) -> None:
        """No key is the virtual target's centre, so simulated hands do it."""
        down, up = CENTRE_TRIAL
        for order in down:
            self._link.order(order)
        for _ in range(int(_CENTRE_TRIAL_S / _POLL_S)):
            if calibration.view().centre != "works":
                await asyncio.sleep(_POLL_S)
        for order in up:
            self._link.order(order)

    def _wiring(self) -> bytes:
        hello = self._session.board.hello
        kit = "full" if hello and hello.scanner == codes.SCANNER_BALANCED else "starter"
        return wiring_svg(kit, self._session.lobby.language).encode()

    def _starter(self, seats: str) -> bytes:
        from slaptarget.kit.template.starter import starter_pdf  # reportlab is slow to load

        return starter_pdf(int(seats), "a4", self._session.lobby.language)

    def _report(self) -> bytes | None:
        return self._page.bundle if self._page else None
