"""`slaptarget kiosk`"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from urllib.parse import urlsplit

import click

from slaptarget.cli.output import tell
from slaptarget.cli.serving import http_option
from slaptarget.errors import UserError
from slaptarget.messages import Phrase
from slaptarget.web.server import local_url

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--kiosk",
    "--autoplay-policy=no-user-gesture-required",
    # With no mouse, nothing may ask a question: not a first run, a keyring, or "Restore pages?".
    "--incognito",
    "--no-first-run",
    "--noerrdialogs",
    "--password-store=basic",
    "--disable-features=Translate",
    "--disable-background-networking",
    "--disable-component-update",
)
_RETRY_S = 1.0


@click.command()
@http_option
def command(http: tuple[str, int]) -> None:
    """Show the display full screen, with sound, once the daemon answers."""
    browser = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if browser is None:
        raise UserError(Phrase("service.no_browser"))
    url = local_url(*http)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    tell(Phrase("service.waiting", address=url))
    # Opened too soon, the browser would show an error page. One that crashes is opened again.
    while not _answers(url) or _browse([browser, *_FLAGS, *as_root], url):
        time.sleep(_RETRY_S)


def _browse(browser: list[str], url: str) -> int:
    """In a new profile: after a power cut, an old one can stay locked under an old host name."""
    with tempfile.TemporaryDirectory(prefix="slaptarget-", ignore_cleanup_errors=True) as profile:
        return subprocess.run([*browser, f"--user-data-dir={profile}", url]).returncode


def _answers(url: str) -> bool:
    address = urlsplit(url)
    with suppress(OSError), socket.create_connection((address.hostname, address.port or 80), 1):
        return True
    return False
