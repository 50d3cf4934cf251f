"""The flows that look after a target from the lobby: its set-up, and a calibration alone."""

import threading

from slap_protocol import codes
from slaptarget.daemon.target_link import TargetLink
from slaptarget.errors import Rejected
from slaptarget.kit.setup.page import Page
from slaptarget.kit.setup.steps import Setup
from slaptarget.kit.wiring import wiring_svg
from slaptarget.messages import Phrase
from slaptarget.table import commands
from slaptarget.table.session import Session
from slaptarget.table.states import Aside, Mode
from slaptarget.web.server import WebServer


class TargetSetup:
    def __init__(self, session: Session, link: TargetLink, server: WebServer) -> None:
        self._session = session
        self._link = link
        self._setup: Setup | None = None  # the last one, whose report can still be fetched
        server.add_file("/api/setup/wiring.svg", "image/svg+xml", self._wiring)
        starter = "/api/setup/starter-{seats:[2-4]}-{paper:a4|letter}.pdf"
        server.add_file(starter, "application/pdf", self._starter)
        server.add_file("/api/setup/report.zip", "application/zip", self._report)

    def obey(self, command: commands.SetUp | commands.Calibrate, is_local: bool) -> None:
        session = self._session
        mode: Mode = "setup" if isinstance(command, commands.SetUp) else "calibration"
        if mode == "setup" and not is_local:
            raise Rejected("not_here", Phrase("setup.only_here"))
        match session.state, command.action:
            case Aside(flow=Page() as page) as aside, action if aside.mode == mode:
                if action == "close":
                    session.leave()
                elif action != "open":
                    page.answer(action, command.turn)
            case _, "open":
                self._open(mode)
        self.follow()

    def follow(self) -> None:
        """Call often, since any screen can take the table back to the lobby."""
        state = self._session.state
        if self._setup and not (isinstance(state, Aside) and state.flow is self._setup.page):
            self._setup.page.close()

    def _open(self, mode: Mode) -> None:
        session, is_whole = self._session, mode == "setup"
        if session.board.hello is None and (session.board.virtual or not is_whole):
            raise Rejected("no_target", Phrase("table.no_target"))
        page = Page(session, "board" if is_whole else "pads", self._link.send)
        session.open(Aside(mode, page))
        if is_whole and session.board.virtual:  # it only stood in for the real one
            self._link.forget_virtual_target()
        page.hands = self._link.order if session.board.virtual else None
        self.follow()
        setup = Setup(page, self._link.lend_port)
        setup.bundle, self._setup = self._report(), setup
        step = setup.next_step if is_whole else setup.calibrate_alone
        threading.Thread(target=setup.run, args=(step,), name=mode, daemon=True).start()

    def _wiring(self) -> bytes:
        hello = self._session.board.hello
        kit = "full" if hello and hello.scanner == codes.SCANNER_BALANCED else "starter"
        return wiring_svg(kit, self._session.lobby.language).encode()

    def _starter(self, seats: str, paper: str) -> bytes:
        from slaptarget.kit.template.starter import starter_pdf  # reportlab is slow to load

        return starter_pdf(int(seats), paper, self._session.lobby.language)

    def _report(self) -> bytes | None:
        return self._setup.bundle if self._setup else None
