"""A simulated target's serial port: a loopback socket that pyserial opens as `socket://`."""

import select
import socket
from contextlib import suppress

_FIFO_BYTES = 128


class SocketPort:
    """Like a UART, it never waits, and what nobody is listening to is lost."""

    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setblocking(False)
        self._host: socket.socket | None = None
        self._plugged = True
        self.url = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"
        self.has_written = False

    def room(self) -> int:
        return _FIFO_BYTES

    def write(self, buffer: bytearray, length: int) -> None:
        self.has_written = True
        self.send(buffer[:length])

    def send(self, data: bytearray) -> int:
        """How much the host's end took."""
        with suppress(OSError):  # `read_into` notices a hang-up
            return self._host.send(data) if self._host else 0
        return 0

    def read_into(self, buffer: bytearray) -> int:
        if self._host is None:
            self._accept()
        if self._host is None:
            return 0
        try:
            count = self._host.recv_into(buffer)
        except BlockingIOError:
            return 0
        except OSError:
            count = 0
        if not count:
            self._hang_up()
        return count

    def wait_for_host(self, timeout_s: float) -> bool:
        """Whether the host has sent something."""
        if self._host is None:
            select.select([self._listener], [], [], timeout_s)
            self._accept()
        return bool(self._host and select.select([self._host], [], [], timeout_s)[0])

    def plug(self, plugged: bool) -> None:
        self._plugged = plugged
        if not plugged:
            self._hang_up()

    def close(self) -> None:
        self._hang_up()
        self._listener.close()

    def _accept(self) -> None:
        with suppress(BlockingIOError, ConnectionError):
            self._host, _ = self._listener.accept()
            self._host.setblocking(False)
            self._host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self.plug(self._plugged)

    def _hang_up(self) -> None:
        if self._host:
            self._host.close()
            self._host = None
