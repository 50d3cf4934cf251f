"""Single key presses from a terminal or a pipe, without waiting for them."""

import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

ENTER = "\n"
CLOSED = ""  # the input has ended, and no key will follow


@contextmanager
def keyboard() -> Iterator[Callable[[], str | None]]:
    """Gives a function that returns the next key in lower case, or None. Ctrl-C works as usual."""
    if sys.platform == "win32" and sys.stdin.isatty():
        yield _console_key
        return
    keys: queue.SimpleQueue[str] = queue.SimpleQueue()
    with _unbuffered_terminal():
        threading.Thread(target=_forward, args=(keys,), daemon=True).start()
        yield lambda: None if keys.empty() else keys.get()


def _console_key() -> str | None:
    if sys.platform == "win32":
        import msvcrt

        if msvcrt.kbhit():
            key = msvcrt.getwch()
            if key not in "\x00\xe0":
                return key.lower().replace("\r", ENTER)
            msvcrt.getwch()  # the second half of an arrow or function key
    return None


def _forward(keys: "queue.SimpleQueue[str]") -> None:
    with suppress(OSError):
        # Not through sys.stdin, whose lock this thread would still hold as Python exits.
        while typed := os.read(sys.stdin.fileno(), 64):
            if not typed.startswith(b"\x1b"):  # F2 and F4 end in Q and S
                for key in (
                    typed.decode("latin-1").lower().replace("\r\n", ENTER).replace("\r", ENTER)
                ):
                    keys.put(key)
    keys.put(CLOSED)


@contextmanager
def _unbuffered_terminal() -> Iterator[None]:
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
