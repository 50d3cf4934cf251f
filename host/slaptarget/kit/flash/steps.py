"""Takes a board from the box to running. Any step can be cut off, and the whole run again."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from slap_firmware import chips
from slap_protocol.reports import Hello
from slaptarget.errors import BadInput, CheckFailed, UserError
from slaptarget.kit.builder import Builder
from slaptarget.kit.doctor.check_board import last_crash
from slaptarget.kit.flash import board_files, download, esptool, mpremote
from slaptarget.kit.flash.board_files import MAIN
from slaptarget.kit.flash.mpremote import Survey
from slaptarget.kit.flash.stock_image import CHIPS, VERSION, Chip, chip_of_image
from slaptarget.kit.flash.tool_process import ToolFailed
from slaptarget.kit.report import Finding, dotted, finding
from slaptarget.link import ports
from slaptarget.link.connection import BOOT_S, connect
from slaptarget.link.errors import AtRepl, Crashing, LinkLost, NoTarget, NotATarget, PortMissing
from slaptarget.messages import Phrase

_OLDEST_MICROPYTHON = (1, 29)
_REAPPEAR_S = 10.0  # a native USB port is gone while the board resets
_BOOT_BUTTON = Phrase("flash.boot_button")
_RUN_AGAIN = Phrase("flash.run_again")
_USE_YES = Phrase("flash.use_yes")
_ASK_STOCK = Phrase("flash.ask_stock", cause=Phrase("finding.psram"))


class Refused(CheckFailed):
    """The builder said no."""


class Flash:
    def __init__(self, port: str | None, builder: Builder) -> None:
        self.findings: list[Finding] = []
        self._named_port = port
        self._port = port or ""
        self._builder = builder
        self._at_repl = False

    def run(self, image: Path | None = None, lights: int | None = None) -> Hello:
        try:
            self._install(image, lights)
        except CheckFailed:
            if self._at_repl:
                mpremote.reset(self._port)  # the survey stopped its program
            raise
        return self._restart()

    def _install(self, image: Path | None, lights: int | None) -> None:
        image_chip = chip_of_image(image) if image else None
        self._find_port()
        self._builder.tell(Phrase("flash.looking", port=self._port))
        survey = self._survey()
        chip = self._identify(survey)
        if image and image_chip != chip:
            cause = Phrase("flash.image_of_other_board", chip=chip.name, url=chip.download_page)
            raise BadInput(image, cause)
        if image:
            survey = self._install_micropython(chip, image)
        elif not survey or survey.version < _OLDEST_MICROPYTHON:
            survey = self._install_stock_image(chip, self._lack(survey, chip))
        elif _stock_image_would_help(survey, chip) and self._builder.agrees(_ASK_STOCK):
            survey = self._install_stock_image(chip, Phrase("flash.replacing", chip=chip.name))
        if survey.psram:
            self.findings.append(finding("psram", "warning"))
        if survey.version < _OLDEST_MICROPYTHON:
            raise CheckFailed(Phrase("flash.without_image", lack=self._lack(survey, chip)))
        self._builder.tell(Phrase("flash.found", chip=chip.name, version=dotted(survey.version)))
        self._copy_firmware(self._set_aside_other_main(survey))
        if lights is not None:
            with self._failure_as(Phrase("flash.lights_not_saved"), Phrase("flash.ask_doctor")):
                mpremote.set_lights(self._port, lights)
            self._builder.tell(Phrase("flash.lights_saved", count=lights))

    def _find_port(self) -> None:
        """Opens it once, since the link names a fault's cause and the tools do not."""
        names = [self._named_port] if self._named_port else [p.device for p in ports.candidates()]
        if not names:
            raise NoTarget
        if len(names) > 1:
            raise UserError(Phrase("flash.several_boards", ports=names))
        self._port = names[0]
        ports.close_port(ports.open_port(self._port))

    def _survey(self) -> Survey | None:
        """None without MicroPython. Asks twice: a board that is still booting misses Ctrl-C."""
        for attempt in range(2):
            if attempt:
                self._builder.tell(Phrase("flash.trying_again"))
            try:
                survey = mpremote.survey(self._port)
            except ToolFailed:
                continue
            self._at_repl = True
            return survey if survey.interpreter == "micropython" else None
        return None

    def _identify(self, survey: Survey | None) -> Chip:
        if survey:
            name = survey.machine
        elif esptool.is_installed():
            self._builder.tell(Phrase("flash.asking_chip"))
            with self._failure_as(Phrase("flash.no_chip"), _BOOT_BUTTON):
                name = esptool.identify(self._port)
        else:
            pages = [f"{chip.name}: {chip.download_page}" for chip in CHIPS.values()]
            raise CheckFailed(Phrase("flash.silent_without_esptool", port=self._port, pages=pages))
        try:
            return CHIPS[chips.identify(name)]
        except ValueError:
            other = name.rpartition(" with ")[2]
            raise CheckFailed(Phrase("flash.other_chip", port=self._port, chip=other)) from None

    def _install_stock_image(self, chip: Chip, why: str) -> Survey:
        """From the cache, or else downloaded."""
        if not esptool.is_installed():
            raise CheckFailed(Phrase("flash.needs_esptool", lack=why))
        self._builder.tell(why)
        if not download.is_cached(chip):
            by_hand = Phrase("flash.download_by_hand", url=chip.download_page)
            self._ask(Phrase("flash.ask_download", version=VERSION, url=chip.url), by_hand)
            try:
                with self._builder.progress(Phrase("flash.downloading"), chip.size) as done:
                    download.download(chip, done)
            except download.DownloadFailed as error:
                raise CheckFailed(
                    Phrase("flash.download_failed", cause=error, url=chip.url)
                ) from None
        return self._install_micropython(chip, chip.cached)

    def _lack(self, survey: Survey | None, chip: Chip) -> str:
        board = {"port": self._port, "chip": chip.name, "oldest": dotted(_OLDEST_MICROPYTHON)}
        if survey:
            return Phrase("flash.too_old", version=dotted(survey.version), **board)
        return Phrase("flash.no_micropython", **board)

    def _install_micropython(self, chip: Chip, image: Path) -> Survey:
        """Erases only if it must: the settings may be there even when nothing answers."""
        if not esptool.is_installed():
            raise UserError(Phrase("flash.image_needs_esptool"))
        self._ask(Phrase("flash.ask_write", image=image.name, chip=chip.name, port=self._port))
        survey = self._write_image(chip, image, erase=False)
        if survey is None:
            self._ask(Phrase("flash.ask_erase"))
            survey = self._write_image(chip, image, erase=True)
        if survey is None:
            raise CheckFailed(Phrase("flash.written_but_silent", port=self._port))
        return survey

    def _write_image(self, chip: Chip, image: Path, erase: bool) -> Survey | None:
        self._at_repl = False
        with (
            self._failure_as(Phrase("flash.write_failed"), _BOOT_BUTTON),
            self._builder.progress(Phrase("flash.writing"), 100) as done,
        ):
            esptool.write(self._port, chip, image, erase, done)
        self._await_port()
        return self._survey()

    def _set_aside_other_main(self, survey: Survey) -> dict[str, str | None]:
        """Returns the files that are left."""
        if board_files.is_our_main(bytes(survey.main_start)):
            return survey.files
        names = (f"main_old{number or ''}.py" for number in itertools.count())
        spare = next(name for name in names if name not in survey.names)
        self._ask(Phrase("flash.ask_rename", name=spare))
        with self._failure_as(Phrase("flash.rename_failed"), _RUN_AGAIN):
            mpremote.rename(self._port, MAIN, spare)
        return {path: digest for path, digest in survey.files.items() if path != MAIN}

    def _copy_firmware(self, on_board: dict[str, str | None]) -> None:
        files = board_files.firmware_files()
        changes = board_files.changes(files, on_board)
        if not changes.copy:
            self._builder.tell(Phrase("flash.up_to_date"))
            return
        sizes = [files[path].stat().st_size for path in changes.copy]
        bytes_before = dict(zip(changes.copy, itertools.accumulate([0, *sizes]), strict=False))
        copying = Phrase("flash.copying", count=len(sizes), total=len(files))
        with (
            self._failure_as(Phrase("flash.copy_failed"), _RUN_AGAIN),
            self._builder.progress(copying, sum(sizes)) as done,
        ):
            mpremote.apply(self._port, changes, files, lambda path: done(bytes_before[path]))
            # The REPL's wire has no checksum.
            if wrong := board_files.changes(files, mpremote.survey(self._port).files).copy:
                raise ToolFailed([Phrase("flash.arrived_damaged", path=wrong[0])])

    def _restart(self) -> Hello:
        self._builder.tell(Phrase("flash.restarting"))
        mpremote.reset(self._port)
        try:
            with suppress(LinkLost, PortMissing):  # a native USB port may be about to vanish
                return self._hello()
            return self._hello()
        except AtRepl as error:
            cause = [Phrase("flash.no_error"), *last_crash(error.console)][-1]
        except Crashing as error:
            cause = error.last_line
        except NotATarget:
            raise CheckFailed(Phrase("flash.no_hello", port=self._port)) from None
        raise CheckFailed(Phrase("flash.stops", port=self._port, cause=cause))

    def _hello(self) -> Hello:
        self._await_port()
        with connect(self._port, timeout_s=BOOT_S) as connection:
            return connection.hello

    def _await_port(self) -> None:
        """After a reset it may come back under another name."""
        deadline = time.monotonic() + _REAPPEAR_S
        while time.monotonic() < deadline:
            with suppress(NoTarget, PortMissing):
                self._find_port()
                return
            time.sleep(0.2)
        self._find_port()

    def _ask(self, question: str, otherwise: str = _USE_YES) -> None:
        if not self._builder.agrees(question):
            raise Refused(Phrase("flash.refused", cure=otherwise))

    @contextmanager
    def _failure_as(self, what: str, cure: str) -> Iterator[None]:
        try:
            yield
        except ToolFailed as error:
            message = Phrase("flash.failed", port=self._port, what=what, cause=error, cure=cure)
            raise CheckFailed(message) from error


def _stock_image_would_help(survey: Survey, chip: Chip) -> bool:
    """The S3's stock image uses quad PSRAM wherever it finds some, and cannot use octal."""
    avoids_psram = chip.name == "ESP32" or "octal" in survey.machine.lower()
    return survey.psram and avoids_psram and esptool.is_installed()
