"""Asks each operating system what it knows of USB, the port and the power. It changes nothing.

Every question may go unanswered, since a tool can be missing or a file private.
"""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from slaptarget.kit.report import SYSTEM

_ROOT = Path("/")
_TOOL_S = 15.0


def usb_ids() -> set[tuple[int, int]]:
    """Of every device, including those that have no driver."""
    if SYSTEM == "macOS":
        devices = _run("ioreg", "-p", "IOUSB", "-l", "-w", "0").split("+-o ")
        ids = (dict(re.findall(r'"id(Vendor|Product)" = (\d+)', device)) for device in devices)
        return {(int(each["Vendor"]), int(each["Product"])) for each in ids if len(each) == 2}
    if SYSTEM == "Windows":
        listing = _run("pnputil", "/enum-devices", "/connected")
        pairs = re.findall(r"(?i)VID_([0-9A-F]{4})&PID_([0-9A-F]{4})", listing)
    else:
        folders = _ROOT.glob("sys/bus/usb/devices/*")
        pairs = [(_read(each / "idVendor"), _read(each / "idProduct")) for each in folders]
    return {(int(vendor, 16), int(product, 16)) for vendor, product in pairs if vendor and product}


def is_on_battery() -> bool | None:
    """None for a computer that has none."""
    if SYSTEM == "macOS":
        state = _run("pmset", "-g", "batt")
        return "Battery Power" in state if "InternalBattery" in state else None
    if SYSTEM == "Windows":
        query = "(Get-CimInstance Win32_Battery).BatteryStatus"  # 1 is discharging
        states = _run("powershell", "-NoProfile", "-NonInteractive", "-Command", query).split()
        return "1" in states if states else None
    states = [
        _read(supply / "status")
        for supply in _ROOT.glob("sys/class/power_supply/*")
        # A wireless mouse's battery has the scope "Device".
        if _read(supply / "type") == "Battery" and _read(supply / "scope") != "Device"
    ]
    return "Discharging" in states if states else None


def holders(port: str) -> set[str]:
    """The names of other programs that have the port open. Windows does not say."""
    if SYSTEM == "macOS":
        return set(re.findall(r"^c(.+)", _run("lsof", "-F", "c", "--", port), re.MULTILINE))
    device, names = os.path.realpath(port), set()
    for process in _processes():
        with suppress(OSError):  # another user's, or ended since it was listed
            if device in map(os.readlink, (process / "fd").iterdir()):
                names.add(_read(process / "comm"))
    return names


def is_running(program: str) -> bool:
    """Only Linux says."""
    return any(_read(process / "comm") == program for process in _processes())


def _processes() -> list[Path]:
    found = _ROOT.glob("proc/[0-9]*") if SYSTEM == "Linux" else ()
    return [process for process in found if process.name != str(os.getpid())]


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _run(*command: str) -> str:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TOOL_S, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
