"""The stock image's download, from a local server."""

import hashlib
import socket
import time

import pytest

from slap_protocol import codes
from slaptarget.kit.flash import download
from slaptarget.kit.flash.download import DownloadFailed
from slaptarget.kit.flash.stock_image import CHIPS, MIRROR_VARIABLE
from tests.support.fake_image import micropython_image

IMAGE = micropython_image("ESP32-S3")
S3 = CHIPS[codes.CHIP_ESP32_S3]._replace(size=len(IMAGE), sha256=hashlib.sha256(IMAGE).hexdigest())


def fetch():
    progress = []
    download.download(S3, progress.append)
    return progress


def test_it_is_kept_in_the_cache_and_its_progress_is_told(site):
    site.files[S3.cached.name] = IMAGE
    assert not download.is_cached(S3)
    assert fetch()[-1] == len(IMAGE)
    assert download.is_cached(S3)
    assert S3.cached.read_bytes() == IMAGE


def test_a_damaged_copy_in_the_cache_is_replaced(site):
    site.files[S3.cached.name] = IMAGE
    fetch()
    S3.cached.write_bytes(IMAGE[:-1])
    assert not download.is_cached(S3)
    fetch()
    assert download.is_cached(S3)


def endless(request):
    request.send_response(200)
    request.end_headers()
    while True:
        request.wfile.write(IMAGE)


def broken_chunk(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffff\r\nshort")


REPLIES = {
    "missing": (None, "answered 404"),
    "empty": (b"", "not an ESP32-S3 image"),
    "a login page": (b"<!doctype html>" * 9, "Wi-Fi login page"),
    "another chip's": (micropython_image("ESP32"), "not an ESP32-S3 image"),
    "cut short": (IMAGE[:70_000], "stopped after 70,000 of"),
    "a changed byte": (IMAGE[:500] + b"?" + IMAGE[501:], "checksum is wrong"),
    "endless": (endless, "checksum is wrong"),
    "hung up": (lambda request: None, "closed connection"),
    "a broken chunk": (broken_chunk, "the connection broke"),
}


@pytest.mark.parametrize("name", REPLIES)
def test_a_bad_reply_is_explained_and_not_kept(site, name):
    site.files[S3.cached.name], cause = REPLIES[name]
    with pytest.raises(DownloadFailed, match=cause):
        fetch()
    assert not S3.cached.exists()


def test_a_silent_server_is_given_up(site, monkeypatch):
    monkeypatch.setattr(download, "_SILENCE_S", 0.05)
    site.files[S3.cached.name] = lambda request: time.sleep(0.3)
    with pytest.raises(DownloadFailed, match="timed out"):
        fetch()


def test_no_connection_is_explained(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # and never listens
        monkeypatch.setenv(MIRROR_VARIABLE, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DownloadFailed, match=r"refused|timed out"):
            fetch()


def test_a_mirror_that_is_no_address_is_explained(monkeypatch):
    monkeypatch.setenv(MIRROR_VARIABLE, "nonsense")
    with pytest.raises(DownloadFailed, match="unknown url type"):
        fetch()


def test_a_cache_that_cannot_be_written_is_named(site):
    site.files[S3.cached.name] = IMAGE
    S3.cached.parent.touch()
    with pytest.raises(DownloadFailed, match=r"exists: .*slaptarget"):
        fetch()
