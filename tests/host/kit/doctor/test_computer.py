"""The computer's side of `doctor`, on mocked Linux, macOS and Windows."""

import errno
import grp
import os
import re
import sys
from itertools import product
from types import SimpleNamespace

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from slaptarget.kit import report
from slaptarget.kit.doctor import check_port, computer
from slaptarget.kit.doctor.diagnosis import Doctor
from slaptarget.link import ports
from slaptarget.link.errors import LinkLost
from slaptarget.messages import LANGUAGES, words
from tests.support.kit import ScriptedBuilder
from tests.support.tools import ROOT

PLATFORMS = {"Linux": "linux", "macOS": "darwin", "Windows": "win32"}
CP210X, CH340, MOUSE = (0x10C4, 0xEA60), (0x1A86, 0x7523), (0x046D, 0xC077)


class MockSystem:
    """Linux's files, the other systems' tools, and the serial library's answers."""

    def __init__(self, name, root, monkeypatch):
        self.name, self._root, self._patch = name, root, monkeypatch
        self.port = "COM7" if name == "Windows" else str(root / "ttyUSB0")
        self._outputs = dict.fromkeys(["ioreg", "lsof", "pmset", "pnputil", "powershell"], "")
        self._ports = []
        monkeypatch.setattr(computer, "_run", lambda tool, *_: self._outputs[tool])
        monkeypatch.setattr(computer, "_ROOT", root)
        for module in (computer, report):
            monkeypatch.setattr(module, "SYSTEM", name)
        for module in (check_port, ports):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=PLATFORMS[name]))
        for module in (check_port, ports):
            monkeypatch.setattr(module, "comports", lambda: self._ports)
        self.plug(MOUSE, has_port=False)
        self.refuse(errno.ENOENT, "FileNotFoundError(2)")

    def write(self, folder, **files):
        (self._root / folder).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (self._root / folder / name).write_text(text + "\n")

    def plug(self, usb_id, has_port=True):
        vid, pid = usb_id
        self.write(f"sys/bus/usb/devices/1-{pid}", idVendor=f"{vid:04x}", idProduct=f"{pid:04x}")
        self.write(f"sys/bus/usb/devices/1-{pid}:1.0")
        self._outputs["ioreg"] += f'+-o x\n | "idProduct" = {pid}\n | "idVendor" = {vid}\n'
        self._outputs["pnputil"] += f"ID d'instance : USB\\VID_{vid:04X}&PID_{pid:04X}\\5&1\r\n"
        if has_port:
            self._ports.append(ListPortInfo(self.port, skip_link_detection=True))
            self._ports[-1].vid, self._ports[-1].pid = usb_id

    def start(self, program, holding=None):
        self.write("proc/1", comm=program)
        if holding:
            self.write("proc/1/fd")
            (self._root / "proc/1/fd/3").symlink_to(holding)
            self._outputs["lsof"] = f"p1\nc{program}\nf3\n"

    def battery(self, discharging):
        status = "Discharging" if discharging else "Full"
        self.write("sys/class/power_supply/BAT0", type="Battery", status=status)
        source = "Battery Power" if discharging else "AC Power"
        self._outputs["pmset"] = f"Now drawing from '{source}'\n -InternalBattery-0\t80%\n"
        self._outputs["powershell"] = "1\r\n" if discharging else "2\r\n"

    def refuse(self, code, on_windows):
        def fail(*_, **__):
            if self.name == "Windows":
                raise serial.SerialException(f"could not open port 'COM7': {on_windows}")
            raise serial.SerialException(code, "could not open port")

        self._patch.setattr(serial, "serial_for_url", fail)

    def findings(self, port=None):
        diagnosis = Doctor(ScriptedBuilder(), 1).diagnose(port)
        assert not diagnosis.ok
        assert diagnosis.system.startswith(self.name)
        return {finding.code: finding for finding in diagnosis.findings}


@pytest.fixture(params=PLATFORMS)
def system(request, tmp_path, monkeypatch):
    return MockSystem(request.param, tmp_path, monkeypatch)


@pytest.fixture
def linux(tmp_path, monkeypatch):
    return MockSystem("Linux", tmp_path, monkeypatch)


def test_a_charge_only_cable(system):
    (finding,) = system.findings().values()
    assert "only charges" in finding.cause
    own_words = {"Linux": "UART", "macOS": "accessory", "Windows": "Device Manager"}
    assert own_words[system.name] in finding.cure


def test_a_missing_driver_is_not_blamed_on_the_cable(system):
    system.plug(CH340, has_port=False)
    (finding,) = system.findings().values()
    assert (finding.code, "CH340" in finding.cause) == ("no_driver", True)
    own_words = {"Linux": "kernel", "macOS": "System Settings", "Windows": "Windows Update"}
    assert own_words[system.name] in finding.cure


def test_a_port_with_another_usb_id_is_listed(system):
    system.plug((0x067B, 0x2303))
    assert system.findings()["unknown_port"].evidence == (f"{system.port} (067B:2303)",)


def test_a_port_that_came_back_under_another_name(system):
    system.plug(CP210X)
    (finding,) = system.findings("the-old-name").values()
    assert finding.code == "port_missing"
    assert finding.evidence == (f"There is a board on {system.port}",)


def test_a_named_port_with_no_board_anywhere(system):
    assert list(system.findings(system.port)) == ["port_missing", "no_usb_device"]


def test_a_port_in_use(system):
    system.plug(CP210X)
    system.start("thonny", holding=system.port)
    system.refuse(errno.EBUSY, "PermissionError(13, 'Access is denied.', None, 5)")
    (finding,) = system.findings().values()
    assert finding.code == "port_busy"
    if system.name == "Windows":
        assert "Access is denied" in finding.cure
    else:
        assert finding.evidence == ("Held by thonny",)


def test_a_link_that_drops(system):
    (finding,) = check_port.why_not_open("p", LinkLost("p", "was unplugged"))
    own_words = {"Linux": "socket", "macOS": "hub", "Windows": "selective suspend"}
    assert own_words[system.name] in finding.cure


@pytest.mark.parametrize("name", ["Linux", "macOS"])
def test_no_permission_is_not_called_busy(name, tmp_path, monkeypatch):
    system = MockSystem(name, tmp_path, monkeypatch)
    system.plug(CP210X)
    system.refuse(errno.EACCES, "")
    assert list(system.findings()) == ["port_forbidden"]


@pytest.mark.parametrize(
    ("group", "members", "cure"),
    [
        ("dialout", [], "`sudo usermod -aG dialout $USER`"),
        ("uucp", [], "`sudo usermod -aG uucp $USER`"),
        ("dialout", ["sam"], "Log out and in"),
        ("root", [], "Plug in again"),
    ],
)
def test_the_group_that_owns_the_port_is_named(linux, monkeypatch, group, members, cure):
    linux.plug(CP210X)
    linux.write(".", ttyUSB0="")
    linux.refuse(errno.EACCES, "")
    monkeypatch.setenv("LOGNAME", "sam")
    monkeypatch.setattr(os, "getgroups", lambda: [1000])
    monkeypatch.setattr(grp, "getgrgid", lambda _: grp.struct_group((group, "x", 20, members)))
    (finding,) = linux.findings().values()
    assert cure in finding.cure


def test_brltty_is_blamed_only_for_a_board_without_a_port(linux):
    linux.start("brltty")
    assert list(linux.findings()) == ["no_usb_device"]
    linux.plug(CH340, has_port=False)
    assert list(linux.findings()) == ["brltty"]


def test_modem_manager_is_suspected_when_no_holder_shows(linux):
    linux.plug(CP210X)
    linux.start("ModemManager")
    linux.refuse(errno.EBUSY, "")
    assert list(linux.findings()) == ["port_busy", "modem_manager"]


def test_the_native_usb_socket(system):
    system.plug((0x303A, 0x1001))
    assert "UART" in system.findings()["native_usb"].cure


def test_battery_or_charger(system):
    system.write("sys/class/power_supply/hid", type="Battery", scope="Device", status="Discharging")
    assert computer.is_on_battery() is None
    system.battery(discharging=False)
    assert computer.is_on_battery() is False
    system.battery(discharging=True)
    assert computer.is_on_battery() is True


def test_a_tool_is_run_and_a_missing_one_is_no_error(tmp_path):
    assert computer._run(sys.executable, "-c", "print('here')").strip() == "here"
    assert computer._run(str(tmp_path / "absent")) == ""


def test_a_cause_its_evidence_and_its_cure_in_french(linux):
    linux.plug(CP210X)
    (finding,) = Doctor(ScriptedBuilder(), 1).diagnose("ancien").anonymous(words("fr"))["findings"]
    assert finding["code"] == "port_missing"
    assert finding["cause"].startswith("Ce port n’existe pas.")
    assert finding["evidence"][0].startswith("Il y a une carte sur ")
    assert finding["cure"].startswith("Retirez --port")


@pytest.mark.parametrize(
    "code", [key for key in words("en").sections["finding"] if "_cure" not in key]
)
def test_every_code_has_a_cure_on_every_system_and_a_line_in_the_manual(code, monkeypatch):
    facts = dict.fromkeys(re.findall(r"\{(\w+)\}", str(words("en").sections["finding"])), 1)
    for name, language in product(PLATFORMS, LANGUAGES):
        monkeypatch.setattr(report, "SYSTEM", name)
        assert words(language).of(report.finding(code, **facts | {"pads": ()}).cure)
    assert f"`{code}`" in (ROOT / "docs" / "troubleshooting.md").read_text(encoding="utf-8")
