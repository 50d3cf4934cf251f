"""`slaptarget service` and `kiosk`. Nothing is installed outside a test's own folder."""

import os
import shlex
import socket
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from slaptarget.cli import kiosk, play, service
from slaptarget.errors import UserError

UNIT = "systemd/user/slaptarget.service"
ENABLED = "systemd/user/default.target.wants/slaptarget.service"
AUTOSTART = "autostart/slaptarget-kiosk.desktop"


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(service.platformdirs, "user_config_path", lambda: tmp_path / "config")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "config"


def run(*arguments, command=service.command):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def installed(config):
    return {str(path.relative_to(config)) for path in config.rglob("*") if path.is_file()}


def test_it_prints_what_it_would_install_and_removes_what_it_installed(config):
    printed = run()
    assert not config.exists()
    run("--install")
    assert installed(config) == {UNIT, ENABLED, AUTOSTART}
    assert all((config / name).read_text() in printed for name in (UNIT, AUTOSTART))
    run("--install", "--no-kiosk")
    assert installed(config) == {UNIT, ENABLED}
    run("--remove")
    assert not any(path.is_symlink() or path.is_file() for path in config.rglob("*"))


def test_the_daemon_gets_the_options_with_whole_paths(tmp_path):
    Path("ours.txt").write_text("cat\ndog\n")
    options = ["--data", "my games", "--deck", "ours.txt", "--http", "[::1]:9000", "--mute"]
    printed = run(*options, "--allow-origin", "http://a.test/", "--allow-origin", "http://b.test")
    words = shlex.split(printed.partition("ExecStart=")[2].partition("\n")[0])
    given = play.command.make_context("play", words[words.index("play") + 1 :]).params
    assert {name: value for name, value in given.items() if value} == {
        "data": tmp_path / "my games",
        "deck_paths": (tmp_path / "ours.txt",),
        "http": ("::1", 9000),
        "room": "earthed",
        "origins": ("http://a.test", "http://b.test"),
        **dict.fromkeys(["mute", "lan", "resume", "no_browser"], True),
    }
    assert 'kiosk --http "[::1]:9000"\n' in printed


def test_a_service_can_be_closed_to_the_network():
    assert " play --no-lan --resume " in run("--no-lan")


def test_a_path_stays_a_path(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/100% $sure/python")
    printed = run("--data", '/a "b" \\ $HOME %h ;')
    assert 'ExecStart="/opt/100%% $sure/python" ' in printed
    assert r' --data "/a \"b\" \\ $$HOME %%h ;"' in printed
    assert r'Exec="/opt/100%% \\$sure/python" ' in printed


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--data", "a\nExecStartPre=b"], "cannot be written"),
        (["--deck", "missing.csv"], "missing.csv"),
        (["--virtual", "--port", "COM3"], "either"),
        (["--http", "0"], "fixed port"),
        (["--no-lan", "--http", "0.0.0.0:8421"], "either --no-lan"),
    ],
)
def test_a_service_that_could_not_work_is_not_installed(config, options, cause):
    with pytest.raises(UserError, match=cause):
        run("--install", *options)
    assert not config.exists()


@pytest.mark.parametrize("action", ["--install", "--remove"])
def test_someones_own_unit_is_left_alone(config, action):
    (config / UNIT).parent.mkdir(parents=True)
    (config / UNIT).write_text("[Service]\n")
    with pytest.raises(UserError, match="was not written by"):
        run(action)
    assert (config / UNIT).read_text() == "[Service]\n"


def test_the_kiosk_waits_for_the_daemon_and_reopens_a_browser_that_crashed(tmp_path, monkeypatch):
    opened, browser = tmp_path / "opened", tmp_path / "chromium"
    browser.write_text(
        '#!/bin/sh\ntest -e opened; crashed=$?; echo "$@" >> opened; exit $crashed\n'
    )
    browser.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    waits = []
    with socket.socket() as daemon:
        daemon.bind(("127.0.0.1", 0))
        port = daemon.getsockname()[1]
        monkeypatch.setattr(
            kiosk.time, "sleep", lambda _: (waits.append(opened.exists()), daemon.listen())
        )
        run("--http", str(port), command=kiosk.command)
    first, second = opened.read_text().splitlines()
    assert waits == [False, True]
    profiles = {line.partition("--user-data-dir=")[2].split()[0] for line in (first, second)}
    assert len(profiles) == 2  # so that no lock outlives a power cut
    assert not any(map(os.path.exists, profiles))
    assert first.endswith(f" http://127.0.0.1:{port}/")
    assert "--autoplay-policy=no-user-gesture-required" in first
