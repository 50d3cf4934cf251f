"""Downloads the stock MicroPython image, once: a good copy is kept in the user's cache."""

import hashlib
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from urllib.error import HTTPError, URLError

from slaptarget.kit.flash.stock_image import Chip, opens_like_an_image
from slaptarget.messages import Phrase

_SILENCE_S = 30.0
_BLOCK_BYTES = 1 << 16


class DownloadFailed(Exception):
    """The message is the cause."""


def is_cached(chip: Chip) -> bool:
    try:
        return hashlib.sha256(chip.cached.read_bytes()).hexdigest() == chip.sha256
    except OSError:
        return False


def download(chip: Chip, done: Callable[[float], None]) -> None:
    """Calls `done` with the bytes so far. Only the right file, whole, reaches the cache."""
    try:
        with urllib.request.urlopen(chip.url, timeout=_SILENCE_S) as response:
            image = response.read(_BLOCK_BYTES)
            if not opens_like_an_image(image, chip):
                raise DownloadFailed(Phrase("flash.login_page", chip=chip.name))
            while len(image) <= chip.size and (block := response.read(_BLOCK_BYTES)):
                image += block
                done(len(image))
        if len(image) < chip.size:
            raise DownloadFailed(Phrase("flash.download_short", got=len(image), size=chip.size))
        if hashlib.sha256(image).hexdigest() != chip.sha256:
            raise DownloadFailed(Phrase("flash.wrong_checksum"))
        chip.cached.parent.mkdir(parents=True, exist_ok=True)
        chip.cached.write_bytes(image)  # if this is cut off, `is_cached` will say no
    except HTTPError as error:
        error.close()
        raise DownloadFailed(Phrase("flash.http_status", code=error.code)) from None
    except URLError as error:
        raise DownloadFailed(getattr(error.reason, "strerror", None) or error.reason) from None
    except (OSError, ValueError) as error:
        raise DownloadFailed(error) from None
    except HTTPException:
        raise DownloadFailed(Phrase("flash.connection_broke")) from None
