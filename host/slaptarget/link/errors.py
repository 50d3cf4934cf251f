"""Why there is no link. Each message names the cause and what to do about it."""

import sys
from contextlib import suppress
from pathlib import Path

from slap_protocol import VERSION
from slaptarget.errors import UserError


class LinkError(UserError):
    pass


class NoTarget(LinkError):
    def __init__(self) -> None:
        super().__init__(
            "no target found on USB. Plug it in with a data cable, or run `slaptarget doctor`."
        )


class PortMissing(LinkError):
    def __init__(self, port: str) -> None:
        super().__init__(
            f"{port}: no such port. Check the cable, or leave out --port to search for the target."
        )


class PortBusy(LinkError):
    def __init__(self, port: str) -> None:
        super().__init__(
            f"{port} is in use by another program. "
            "Close the other slaptarget, Thonny or serial monitor."
        )


class PortForbidden(LinkError):
    def __init__(self, port: str) -> None:
        cure = "Run `slaptarget doctor`."
        if sys.platform == "linux":
            with suppress(OSError, KeyError):
                if (group := Path(port).group()) != "root":
                    cure = f"Run `sudo usermod -aG {group} $USER`, then log out and in."
        super().__init__(f"{port}: no permission to open it. {cure}")


class NotATarget(LinkError):
    """`console` is whatever the device printed."""

    def __init__(self, port: str, console: str, cause: str = "it does not answer") -> None:
        super().__init__(
            f"{port} is not a target: {cause}. If it is a new board, run `slaptarget flash`."
        )
        self.console = console


class AtRepl(NotATarget):
    def __init__(self, port: str, console: str) -> None:
        super().__init__(port, console, "it is at MicroPython's prompt, not running the firmware")


class Crashing(LinkError):
    def __init__(self, port: str, traceback: str) -> None:
        self.last_line = traceback.strip().rpartition("\n")[2]
        super().__init__(
            f"{port}: the firmware fails as it starts ({self.last_line}). Run `slaptarget doctor`."
        )
        self.traceback = traceback


class WrongFirmware(LinkError):
    def __init__(self, port: str, protocol: int) -> None:
        super().__init__(
            f"{port}: the firmware speaks protocol {protocol} and this program speaks {VERSION}. "
            "Update the target with `slaptarget flash` (in a checkout: `make deploy`)."
        )


class LinkLost(LinkError):
    def __init__(self, port: str, cause: str) -> None:
        super().__init__(f"{port}: the target {cause}.")
