"""Starts a virtual target, gives it orders, and stops it."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Self

import msgspec

from slaptarget.errors import UserError
from slaptarget.virtual.orders import Build, Order

START_S = 30.0  # how long to wait for its hello on a slow computer
_EXIT_WAIT_S = 2.0


class VirtualTarget:
    """`url` is its serial port, and `lights` is (red, green, blue) for each, as last drawn."""

    def __init__(self, build: Build | None = None) -> None:
        # -P: a file in the user's folder must not stand in for one of Python's modules.
        command = [sys.executable, "-P", "-m", "slaptarget.virtual"]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # its matrices are tiny
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self.lights: tuple[tuple[int, int, int], ...] = ()
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._input = self._process.stdin
        self._write(build or Build())
        output = self._process.stdout
        self.url = output.readline().decode().strip()
        threading.Thread(target=self._read_lights, args=(output,), daemon=True).start()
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

    def _read_lights(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                levels = bytes.fromhex(line.decode())  # green comes first, as on the strip's wire
                self.lights = tuple(zip(levels[1::3], levels[::3], levels[2::3], strict=True))

    def _write(self, message: Order | Build) -> None:
        with suppress(OSError):  # if the process has died, the link says so
            self._input.write(msgspec.json.encode(message) + b"\n")
            self._input.flush()
