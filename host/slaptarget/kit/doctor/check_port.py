"""Why there is no serial port, or why it will not open."""

import getpass
import os
import sys
from contextlib import suppress

from serial.tools.list_ports import comports

from slaptarget.kit.doctor import computer
from slaptarget.kit.report import Finding, finding
from slaptarget.link.errors import LinkError, LinkLost, PortBusy, PortForbidden, PortMissing
from slaptarget.link.ports import USB_BRIDGES, candidates
from slaptarget.messages import Phrase


def why_no_port() -> list[Finding]:
    bridges = sorted(USB_BRIDGES[usb_id] for usb_id in computer.usb_ids() & USB_BRIDGES.keys())
    if bridges and computer.is_running("brltty"):
        return [finding("brltty")]
    if bridges:
        return [finding("no_driver", bridge=bridges[0])]
    others = [f"{port.device} ({port.vid:04X}:{port.pid:04X})" for port in comports() if port.vid]
    strangers = [finding("unknown_port", "note", evidence=others)] if others else []
    return [finding("no_usb_device"), *strangers]


def why_not_open(port: str, error: LinkError) -> list[Finding]:
    match error:
        case PortMissing():
            present = [Phrase("doctor.board_on", port=found.device) for found in candidates()]
            return [finding("port_missing", evidence=present), *([] if present else why_no_port())]
        case PortForbidden():
            return [_why_forbidden(port)]
        case PortBusy() | LinkLost():
            code = "port_busy" if isinstance(error, PortBusy) else "link_lost"
            return known_holders(port) or [finding(code), *meddlers()]
    return [finding("port_unusable", evidence=error.args)]


def known_holders(port: str) -> list[Finding]:
    """On Linux and macOS a port can be open twice, and each program then gets half its bytes."""
    holders = [Phrase("doctor.held_by", program=name) for name in sorted(computer.holders(port))]
    return [finding("port_busy", evidence=holders)] if holders else []


def meddlers() -> list[Finding]:
    """ModemManager runs as root, so it never shows among a port's holders."""
    return [finding("modem_manager", "warning")] if computer.is_running("ModemManager") else []


def _why_forbidden(port: str) -> Finding:
    if sys.platform == "linux":
        import grp

        with suppress(OSError, KeyError):
            group = grp.getgrgid(os.stat(port).st_gid)
            # Joining root's group is no advice to give.
            if group.gr_name != "root" and group.gr_gid not in os.getgroups():
                has_joined = getpass.getuser() in group.gr_mem
                code = "log_in_again" if has_joined else "not_in_group"
                return finding(code, group=group.gr_name)
    return finding("port_forbidden")
