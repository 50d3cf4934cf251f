"""What `play` and `replay --show` share: the address of the pages, and running until Ctrl-C."""

import asyncio
import queue
import re
import signal
import threading
import webbrowser
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress

import click

from slaptarget.cli.output import tell

_LINES_WAITING = 1000
_HTTP_ADDRESS = re.compile(
    r"(?:(?:\[(?P<ipv6>[0-9a-fA-F:]+)\]|(?P<host>[\w.-]*)):)?(?P<port>\d{1,5})"
)


def _parse_address(_context: click.Context, _option: click.Parameter, text: str) -> tuple[str, int]:
    found = _HTTP_ADDRESS.fullmatch(text)
    if found is None or int(found["port"]) > 65535:
        raise click.BadParameter(f"{text!r} is not HOST:PORT, as in 127.0.0.1:8421")
    return found["ipv6"] or found["host"] or "127.0.0.1", int(found["port"])


http_option = click.option(
    "--http",
    metavar="HOST:PORT",
    default="127.0.0.1:8421",
    show_default=True,
    callback=_parse_address,
    help="Where to serve the pages.",
)
no_browser_option = click.option("--no-browser", is_flag=True, help="Do not open the display.")


def open_browser(url: str) -> None:
    """From a thread, since some browsers keep the caller waiting until they close."""
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


@contextmanager
def background_tell() -> Iterator[Callable[[str], None]]:
    """`tell` from a thread: a terminal that is closed, full or frozen must not stop a game."""
    lines: queue.Queue[str | None] = queue.Queue(_LINES_WAITING)

    def write() -> None:
        while (line := lines.get()) is not None:
            with suppress(OSError):
                tell(line)

    def put(line: str | None) -> None:
        with suppress(queue.Full):
            lines.put_nowait(line)

    writer = threading.Thread(target=write, name="terminal", daemon=True)
    writer.start()
    try:
        yield put
    finally:
        put(None)
        writer.join(1)


def run_until_stopped(work: Coroutine[None, None, None]) -> None:
    async def main() -> None:
        task = asyncio.ensure_future(work)
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(main())
