"""Puts a faulty line between a target and a daemon."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from slaptarget.bench.faults.injector import Line
from slaptarget.bench.served_port import ServedPort, Transport
from slaptarget.link import ports
from slaptarget.link.errors import LinkLost
from slaptarget.messages import Phrase

_POLL_S = 0.002
_CHUNK_BYTES = 65536


def relay(port: str, transport: Transport, line: Line, tell: Callable[[str], None]) -> None:
    """Until interrupted, or until the target goes, which raises `LinkLost`."""
    with ExitStack() as stack:
        target = ports.open_port(port)
        stack.callback(ports.close_port, target)
        daemon = stack.enter_context(closing(ServedPort(transport)))
        target.timeout = 0
        tell(
            f"{daemon.name} is {port} behind a faulty line. Ctrl-C stops it and counts the faults."
        )
        tell(f"Run: slaptarget play --port {daemon.name}")
        while True:
            from_daemon = daemon.read(_POLL_S)
            now_us = time.monotonic_ns() // 1000
            line.to_board.put(from_daemon, now_us)
            try:
                if to_board := line.to_board.take(now_us):
                    target.write(to_board)
                from_board = target.read(_CHUNK_BYTES)
            except OSError as error:
                raise LinkLost(port, Phrase("port.unplugged")) from error
            if daemon.keeping_up:  # as on a UART, what nobody listens to is lost
                line.to_host.put(from_board, now_us)
            daemon.write(line.to_host.take(now_us))
