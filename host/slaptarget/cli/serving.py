"""What the commands that serve pages share: their options, their log, and running until stopped."""

import asyncio
import re
import signal
import threading
import webbrowser
from collections.abc import Callable, Coroutine
from contextlib import suppress

import click

_HTTP_ADDRESS = re.compile(
    r"(?:(?:\[(?P<ipv6>[0-9a-fA-F:]+)\]|(?P<host>[\w.-]*)):)?(?P<port>\d{1,5})"
)
_SITE = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9_.-]+|\[[0-9a-f:]+\])(:(?P<port>[0-9]{1,5}))?([/?#].*)?"
)
_USUAL_PORTS = {"http": "80", "https": "443"}


def _parse_address(_context: click.Context, _option: click.Parameter, text: str) -> tuple[str, int]:
    found = _HTTP_ADDRESS.fullmatch(text)
    if found is None or int(found["port"]) > 65535:
        raise click.BadParameter(f"{text!r} is not HOST:PORT, as in 127.0.0.1:8421")
    return found["ipv6"] or found["host"] or "127.0.0.1", int(found["port"])


def _origin(url: str) -> str:
    """As a browser names a page's site."""
    found = _SITE.fullmatch(url.lower())
    if found is None:
        raise click.BadParameter(f"{url!r} is not one site, as in http://localhost:3000")
    port = "" if found["port"] in (None, _USUAL_PORTS[found["scheme"]]) else f":{found['port']}"
    return f"{found['scheme']}://{found['host']}{port}"


http_option = click.option(
    "--http",
    metavar="HOST:PORT",
    default="127.0.0.1:8421",
    show_default=True,
    callback=_parse_address,
    help="Where to serve the pages.",
)
_allow_origin_option = click.option(
    "--allow-origin",
    "origins",
    metavar="URL",
    multiple=True,
    callback=lambda _context, _option, urls: tuple(map(_origin, urls)),
    help="Let this site's pages read the public feed. Can be repeated.",
)


def page_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `http`, `origins` and `no_browser`."""
    no_browser = click.option("--no-browser", is_flag=True, help="Do not open the display.")
    return http_option(_allow_origin_option(no_browser(command)))


def open_browser(url: str) -> None:
    """From a thread, since some browsers keep the caller waiting until they close."""
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def run_until_stopped(work: Coroutine[None, None, None]) -> None:
    async def main() -> None:
        task = asyncio.ensure_future(work)
        with suppress(NotImplementedError, AttributeError):  # Windows
            for stop in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(stop) is not signal.SIG_IGN:  # as under nohup
                    asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(main())
