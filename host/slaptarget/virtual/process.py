"""Starts a virtual target, gives it orders, and stops it."""

import subprocess
import sys
from contextlib import suppress
from typing import Self

import msgspec

from slaptarget.errors import UserError
from slaptarget.virtual.orders import Build, Order

START_S = 30.0  # how long to wait for its hello on a slow computer
_EXIT_WAIT_S = 2.0


class VirtualTarget:
    """`url` is its serial port."""

    def __init__(self, build: Build | None = None) -> None:
        # -P: a file in the user's folder must not stand in for one of Python's modules.
        command = [sys.executable, "-P", "-m", "slaptarget.virtual"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._input = self._process.stdin
        self._write(build or Build())
        with self._process.stdout as output:
            self.url = output.readline().decode().strip()
        if not self.url:
            self.close()
            raise UserError("the virtual target could not start")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def order(self, order: Order) -> None:
        self._write(order)

    def close(self) -> None:
        with suppress(OSError):
            self._input.close()
        try:
            self._process.wait(_EXIT_WAIT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _write(self, message: Order | Build) -> None:
        with suppress(OSError):  # if the process has died, the link says so
            self._input.write(msgspec.json.encode(message) + b"\n")
            self._input.flush()
