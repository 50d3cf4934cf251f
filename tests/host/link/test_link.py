import os
import queue
import socket
import termios
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from serial.tools.list_ports_common import ListPortInfo

from slap_protocol import framing, messages, reports
from slaptarget.link import errors, ports
from slaptarget.link.connection import connect
from slaptarget.link.keeper import Connected, Disconnected, LinkKeeper
from slaptarget.virtual.orders import Crash, Damage, Press
from slaptarget.virtual.process import START_S, VirtualTarget
from tests.support.fake_board import FakeBoard

NOBODY = 65534


@pytest.fixture
def pty():
    ours, theirs = os.openpty()
    yield os.ttyname(theirs)
    os.close(ours)
    os.close(theirs)


@contextmanager
def device_that_says(data):
    with socket.create_server(("127.0.0.1", 0)) as server:

        def answer():
            with server.accept()[0] as line:
                line.recv(99)
                line.sendall(data)
                while line.recv(99):
                    pass

        threading.Thread(target=answer, daemon=True).start()
        yield f"socket://127.0.0.1:{server.getsockname()[1]}"


def usb(device, vid=0x10C4, pid=0xEA60):
    port = ListPortInfo(device, skip_link_detection=True)
    port.vid, port.pid = vid, pid
    return port


def next_of(kind, read):
    while True:
        for news in read():
            if isinstance(news, kind):
                return news


def test_a_missing_port(tmp_path):
    with pytest.raises(errors.PortMissing, match="no such port"):
        connect(str(tmp_path / "ttyUSB9"))


def test_a_file_is_not_a_serial_port():
    with pytest.raises(errors.LinkError, match="cannot be used as a serial port"):
        connect(__file__)


@pytest.mark.parametrize("url", ["socket://127.0.0.1", "socket://127.0.0.1:x", "what://ever"])
def test_a_malformed_url(url):
    with pytest.raises(errors.LinkError, match="socket://HOST:PORT"):
        connect(url)


def test_two_programs_cannot_share_a_port(pty):
    with ports.open_port(pty), pytest.raises(errors.PortBusy, match="in use by another program"):
        connect(pty)


def test_a_port_that_drops_out_while_it_opens(pty, monkeypatch):
    def drop_out(*_):
        raise termios.error(5, "Input/output error")

    monkeypatch.setattr(termios, "tcflush", drop_out)
    with pytest.raises(errors.LinkError, match="Input/output error"):
        connect(pty)


def test_no_permission_is_not_called_busy(pty):
    os.chmod(pty, 0)
    assert Path(pty).group()  # loads its module, which the user below may not be able to read
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        with pytest.raises(errors.PortForbidden, match="no permission"):
            connect(pty)
    finally:
        os.seteuid(user)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("could not open port 'COM4': PermissionError(13, 'Access is denied.')", errors.PortBusy),
        ("could not open port 'COM4': FileNotFoundError(2, 'Not found.')", errors.PortMissing),
    ],
)
def test_windows_errors_are_told_apart(monkeypatch, text, error):
    def refuse(*_, **__):
        raise ports.serial.SerialException(text)

    monkeypatch.setattr(ports.serial, "serial_for_url", refuse)
    monkeypatch.setattr(ports, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(error):
        connect("COM4")


def test_a_device_that_is_not_a_target():
    with device_that_says(b"Marlin 2.1\nok\n") as url, pytest.raises(errors.NotATarget) as caught:
        connect(url, timeout_s=1)
    assert "is not a target" in str(caught.value)


def test_another_firmware_version_is_told_how_to_update():
    with (
        device_that_says(framing.encode(bytes([messages.HELLO, 2, 0]))) as url,
        pytest.raises(errors.WrongFirmware, match=r"protocol 2 .* `slaptarget flash`"),
    ):
        connect(url)


def test_micropython_without_the_firmware_is_named(tmp_path):
    with FakeBoard(tmp_path, firmware=False) as board, pytest.raises(errors.AtRepl):
        connect(board.port, timeout_s=START_S)


def test_with_nothing_on_usb(monkeypatch):
    monkeypatch.setattr(ports, "comports", lambda: [usb("/dev/mouse", 0x046D, 0xC077)])
    with pytest.raises(errors.NoTarget):
        connect()


def test_the_target_is_found_by_usb_id_and_again_under_another_name(monkeypatch, tmp_path):
    plugged, news = [usb(str(tmp_path / "gone"))], queue.SimpleQueue()
    monkeypatch.setattr(ports, "comports", lambda: list(plugged))
    with VirtualTarget() as first, VirtualTarget() as second:
        plugged.append(usb(first.url))
        connection = connect(timeout_s=START_S)
        assert connection.port == first.url
        keeper = LinkKeeper(news.put, connection)
        keeper.start()
        try:
            next_of(reports.Heartbeat, news.get)
            first.close()
            assert "unplugged" in str(next_of(Disconnected, news.get).problem)
            plugged[:] = [usb(second.url)]
            assert next_of(Connected, news.get).port == second.url
            next_of(reports.Heartbeat, news.get)
            second.order(Press((6,)))
            assert next_of(reports.Hit, news.get).pad == 6
        finally:
            keeper.stop()


def test_an_exception_in_the_loop_is_reported_and_the_loop_restarts():
    with VirtualTarget() as target, connect(target.url, timeout_s=START_S) as link:
        boot_id = link.hello.boot_id
        target.order(Crash())
        assert "a crash was ordered" in next_of(reports.Fault, link.read).traceback
        while link.hello.boot_id == boot_id:
            link.read()
        target.order(Press((2,)))
        assert next_of(reports.Hit, link.read).pad == 2


def test_a_broken_pad_is_reported_and_the_rest_keep_working():
    with VirtualTarget() as target, connect(target.url, timeout_s=START_S) as link:
        target.order(Damage(9, "open"))
        while not any(health := next_of(reports.Heartbeat, link.read).health):
            pass
        assert [pad for pad, code in enumerate(health) if code] == [9]
        target.order(Press((8,)))
        assert next_of(reports.Hit, link.read).pad == 8
