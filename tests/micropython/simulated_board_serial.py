"""The simulated board's serial port: this process's standard input and output, as on an ESP32."""

import builtins
import select
import sys
import time

from simulated_board_chip import Module

_RING_BYTES = 259  # mphalport.c: what does not fit is dropped
_CTRL_C = 3
_LEAD_US = 2000


class Serial:
    def __init__(self, chip, control, obey):
        """`obey` is called with each line that arrives on the `control` stream."""
        self._chip = chip
        self._control = control
        self._obey = obey
        self._ring = bytearray(_RING_BYTES)
        self._first = self._count = 0
        self._byte = bytearray(1)
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)
        self._poller.register(control, select.POLLIN)
        self._offset_us = time.ticks_us()
        self.program_is_running = False
        chip.while_sleeping = self.pump

    def install(self, version):
        stream = Module(buffer=self, write=self.write_text)
        implementation = Module(sys.implementation, version=version or sys.implementation.version)
        sys.modules["sys"] = Module(sys, stdin=stream, stdout=stream, implementation=implementation)
        sys.modules["select"] = Module(select, poll=lambda: self)
        builtins.print = lambda *values, end="\n": self.write_text(" ".join(map(str, values)) + end)

    def write(self, data, length=None):
        length = len(data) if length is None else length
        self._chip.uart.send(length)
        try:
            sys.stdout.buffer.write(data, length)
        except OSError:
            pass  # nobody is reading, and a UART does not care

    def write_text(self, text):
        self.write(text.replace("\n", "\r\n").encode())

    def readinto(self, buffer):
        for index in range(len(buffer)):
            buffer[index] = self.read_byte()
        return len(buffer)

    def read_byte(self):
        while not self._count:
            self.pump(wait_ms=100)
        byte = self._ring[self._first]
        self._first = (self._first + 1) % _RING_BYTES
        self._count -= 1
        return byte

    def discard_input(self):
        self._count = 0

    def register(self, stream, events):
        assert stream.buffer is self
        assert events == select.POLLIN

    def ipoll(self, timeout_ms):
        assert timeout_ms == 0
        if not self._count:
            self.pump()
        return (self,) if self._count else ()

    def pump(self, wait_ms=0):
        """Does the receive interrupt's work, and keeps the board from outrunning the wall clock."""
        if not wait_ms:
            self._keep_pace()
        # The REPL empties the ring faster than a wire fills it, but not faster than a pty does.
        while self.program_is_running or self._count < _RING_BYTES:
            stream = self._ready_stream(wait_ms)
            if stream is None:
                return
            if stream is self._control:
                self._obey(stream.readline())
            elif sys.stdin.buffer.readinto(self._byte):
                self._receive(self._byte[0])
            wait_ms = 0

    def _ready_stream(self, wait_ms):
        for stream, _ in self._poller.ipoll(wait_ms):
            return stream
        return None

    def _receive(self, byte):
        if byte == _CTRL_C and self.program_is_running:
            raise KeyboardInterrupt
        if self._count < _RING_BYTES:
            self._ring[(self._first + self._count) % _RING_BYTES] = byte
            self._count += 1

    def _keep_pace(self):
        ahead_us = self._chip.clock.ns // 1000 + self._offset_us - time.ticks_us()
        if ahead_us > _LEAD_US and self.program_is_running:
            time.sleep_us(min(ahead_us, 10 * _LEAD_US))
        if not 0 <= ahead_us <= 10 * _LEAD_US:
            self._offset_us -= ahead_us  # time lost to a busy machine is not made up
