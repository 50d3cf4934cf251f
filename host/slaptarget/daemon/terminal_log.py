"""Tells the daemon's log about the target and any trouble, once each time it changes."""

from logging import Logger

from slap_protocol import codes
from slap_protocol.reports import Fault, Hello, Lost
from slaptarget.link.errors import NoTarget
from slaptarget.link.keeper import Connected, Disconnected, LinkNews
from slaptarget.messages import Language, Phrase, words
from slaptarget.text import code_name, pad_name
from slaptarget.views.public import PublicView

_NOTICES = {
    codes.NOTICE_SETTINGS_IGNORED: "log.settings_ignored",
    codes.NOTICE_SELF_TEST_FAILED: "log.self_test_failed",
    codes.NOTICE_WIRED_FOR_CHARGE: "log.wired_for_charge",
}


class TerminalLog:
    """It speaks the language of the last view."""

    def __init__(self, log: Logger, language: Language) -> None:
        self._words = words(language)
        self._log = log
        self._port = ""
        self._standing: list[str] = []

    def tell(self, text: object) -> None:
        self._log.info(self._words.of(text))

    def warn(self, text: object) -> None:
        self._log.warning(self._words.of(text))

    def note_link(self, news: LinkNews) -> None:
        match news:
            case Connected(port):
                self._port = port
            case Hello():
                self._note_hello(news)
            case Disconnected(NoTarget()):
                self.warn(Phrase("log.no_target"))
            case Disconnected(problem):
                self.warn(problem)
            case Lost():
                self.warn(Phrase("log.events_lost", count=news.count))
            case Fault():
                self.warn(Phrase("log.firmware_failed"))
                for line in news.traceback.splitlines():
                    self.warn(f"  {line}")

    def note_view(self, view: PublicView, join_url: str | None) -> None:
        self._words = words(view.language)
        troubles = [warning.text for warning in view.warnings]
        for faulty in view.target.faulty_pads:
            key = f"pad.{faulty.health}"
            fault = Phrase(key) if self._words.has(key) else faulty.health
            troubles.append(Phrase("log.faulty_pad", pad=pad_name(faulty.pad), fault=fault))
        news: list[str] = []
        if join_url and not view.replay:
            news.append(Phrase("log.phones_join", address=join_url.partition("#")[0]))
        if view.lobby and view.lobby.saved_game and not view.lobby.saved_game.finished:
            news.append(Phrase("log.can_resume"))
        if view.playback and view.playback.state == "ended" and not view.playback.can_close:
            news.append(Phrase("log.replay_ended"))
        for say, lines in ((self.warn, troubles), (self.tell, news)):
            for line in lines:
                if line not in self._standing:
                    say(line)
        self._standing = troubles + news

    def _note_hello(self, hello: Hello) -> None:
        scanner = code_name(codes.SCANNER_NAMES, hello.scanner)
        facts = {"pads": hello.pad_count, "scanner": scanner, "period": hello.scan_period_us}
        self.tell(Phrase("log.target", port=self._port, **facts))
        for notice, key in _NOTICES.items():
            if hello.notices & notice:
                self.warn(Phrase(key))
