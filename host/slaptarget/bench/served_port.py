"""A port that a daemon opens as if it were a target's: a loopback socket or a pty."""

import os
import select
import sys
from contextlib import suppress
from typing import Literal

from slaptarget.errors import UserError
from slaptarget.virtual.port import SocketPort

Transport = Literal["socket", "pty"]


class ServedPort:
    """`name` is what to give as `--port`. Only `read` waits, and nothing written is lost."""

    def __init__(self, transport: Transport) -> None:
        self._end = SocketPort() if transport == "socket" else _Pty()
        self.name, self.close = self._end.url, self._end.close
        self._unsent, self._buffer = bytearray(), bytearray(65536)

    @property
    def keeping_up(self) -> bool:
        """Whether the daemon's end has taken all that was written."""
        return not self._unsent

    def write(self, data: bytes) -> None:
        self._unsent += data
        if self._unsent:
            del self._unsent[: self._end.send(self._unsent)]

    def read(self, timeout_s: float) -> bytes:
        count = self._end.read_into(self._buffer) if self._end.wait_for_host(timeout_s) else 0
        return bytes(self._buffer[:count])


class _Pty:
    def __init__(self) -> None:
        if sys.platform == "win32":
            raise UserError("Windows has no pty: use a socket")
        import tty

        self._ours, self._theirs = os.openpty()  # theirs stays open, or ours would read as hung up
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        self.url = os.ttyname(self._theirs)

    def wait_for_host(self, timeout_s: float) -> bool:
        return bool(select.select([self._ours], [], [], timeout_s)[0])

    def read_into(self, buffer: bytearray) -> int:
        with suppress(BlockingIOError):  # the daemon flushed the port as it opened it
            return os.readv(self._ours, [buffer])
        return 0

    def send(self, data: bytearray) -> int:
        with suppress(BlockingIOError):
            return os.write(self._ours, data)
        return 0

    def close(self) -> None:
        os.close(self._ours)
        os.close(self._theirs)
