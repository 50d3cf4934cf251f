"""Looks for a target from the USB socket inwards, and stops at the first layer that fails."""

from typing import get_args

from msgspec.structs import replace

from slap_protocol import codes
from slaptarget.kit.builder import Builder
from slaptarget.kit.doctor import check_board, check_pads, check_port, computer
from slaptarget.kit.doctor.check_firmware import check_firmware
from slaptarget.kit.doctor.check_hands import check_hands
from slaptarget.kit.doctor.results import Diagnosis, Target
from slaptarget.kit.probe import Deaf, Probe, Restarted
from slaptarget.kit.report import Finding, Level, board_versions, computer_versions, finding
from slaptarget.link import ports
from slaptarget.link.connection import Connection, connect
from slaptarget.link.errors import AtRepl, Crashing, LinkError, NotATarget, WrongFirmware
from slaptarget.messages import Phrase

_ESPRESSIF = 0x303A
_PATIENCE_S = 12.0  # the firmware takes 8 s to call a pad frozen


class Doctor:
    def __init__(self, builder: Builder, seconds: float, with_hands: bool = False) -> None:
        """It watches the pads for `seconds`, and `with_hands` goes on to ask for a hand."""
        self._builder = builder
        self._seconds = seconds
        self._with_hands = with_hands
        self._target: Target | None = None

    def diagnose(self, port: str | None) -> Diagnosis:
        found = ports.candidates()
        by_port = self._examine([port] if port else [each.device for each in found])
        findings = [] if by_port else check_port.why_no_port()
        for name, own in by_port.items():
            is_native = any((each.device, each.vid) == (name, _ESPRESSIF) for each in found)
            if is_native and not any(each.code == "wrong_chip" for each in own):
                own.append(finding("native_usb", "warning"))
            findings += [replace(each, port=name) for each in dict.fromkeys(own)]
        return Diagnosis(
            ok=not any(each.level == "failure" for each in findings),
            **computer_versions(),
            usb_ids=tuple(f"{each.vid:04X}:{each.pid:04X}" for each in found),
            target=self._target,
            findings=tuple(sorted(findings, key=lambda each: get_args(Level).index(each.level))),
        )

    def _examine(self, names: list[str]) -> dict[str, list[Finding]]:
        """With a running target on any port, the other devices are left alone."""
        errors: dict[str, LinkError] = {}
        for name in names:
            self._builder.tell(Phrase("doctor.looking", port=name))
            try:
                return {name: self._examine_target(connect(name, restart_repl=False))}
            except LinkError as error:
                errors[name] = error
        return {name: self._explain(name, error) for name, error in errors.items()}

    def _explain(self, port: str, error: LinkError) -> list[Finding]:
        match error:
            case WrongFirmware():
                return [finding("wrong_protocol")]
            case Crashing():
                return [finding("crashing", evidence=error.traceback.splitlines())]
            case AtRepl():
                return self._examine_stopped(port, error.console)
            case NotATarget():
                return check_port.known_holders(port) or self._examine_stopped(port, error.console)
        return check_port.why_not_open(port, error)

    def _examine_stopped(self, port: str, console: str) -> list[Finding]:
        if "://" in port:  # the tools below need a real port's reset lines
            return [finding("silent")]
        self._builder.tell(Phrase("doctor.asking_why"))
        if why := check_board.why_not_running(port):
            return [why, *(check_port.meddlers() if why.code == "silent" else ())]
        try:
            connection = connect(port)
        except NotATarget as error:
            return [finding("crashing", evidence=check_board.last_crash(console + error.console))]
        except LinkError as error:
            return self._explain(port, error)
        return [finding("at_repl"), *self._examine_target(connection)]

    def _examine_target(self, connection: Connection) -> list[Finding]:
        port, hello, probe = connection.port, connection.hello, Probe(connection)
        self._builder.tell(Phrase("doctor.watching"))
        findings: list[Finding] = []
        period_us, pads = hello.scan_period_us, list[check_pads.PadReading]()
        try:
            with connection:
                seen = probe.watch(
                    lambda sweeps, seconds: (
                        seconds > self._seconds
                        and (seconds > _PATIENCE_S or check_pads.is_conclusive(sweeps))
                    )
                )
                period_us, pads = probe.beat.scan_period_us, list(check_pads.readings(seen))
                findings += check_pads.check_wiring(hello, seen.sweeps[-1])
                findings += check_pads.check_stillness(seen)
                findings += check_hands(probe, seen, self._builder if self._with_hands else None)
        except Restarted as restart:
            crash = str(restart).splitlines()
            findings.append(finding("crashing" if crash else "restarting", evidence=crash))
        except Deaf:
            findings.append(finding("no_meters"))
        except LinkError as error:
            return self._explain(port, error)
        self._target = Target(port, **board_versions(hello), scan_period_us=period_us, pads=pads)
        is_real, settings_fault = hello.chip != codes.CHIP_VIRTUAL, []
        if is_real and hello.notices & codes.NOTICE_SETTINGS_IGNORED:
            settings_fault = check_board.why_settings_are_ignored(port)
        if is_real and (on_battery := computer.is_on_battery()) is not None:
            findings.append(finding("on_battery" if on_battery else "on_charger", "note"))
        return [*check_firmware(hello, period_us, settings_fault), *findings]
