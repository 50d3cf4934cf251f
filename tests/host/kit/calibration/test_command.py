"""`slaptarget calibrate` as its user runs it, against the real firmware in a virtual target."""

import json
import os
import signal
import subprocess
import termios
import time
from contextlib import contextmanager

import pytest

from slap_protocol.reports import Heartbeat, Hit
from slaptarget.link.connection import connect
from slaptarget.virtual.orders import Build, Lift, Plug, Press, Tap
from slaptarget.virtual.process import START_S, VirtualTarget
from tests.support.tools import SLAPTARGET, slaptarget

SWAPPED, WEAK = (1, 2), 3
SEED = 26  # draws middling hands for the weak pad: far from its threshold, before and after


@contextmanager
def calibrating(target, *options, stdin=subprocess.PIPE, **how):
    connect(target.url, timeout_s=START_S).close()
    command = [*SLAPTARGET, "calibrate", "--port", target.url, *options]
    pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, bufsize=0, **pipes | how) as process:
        os.set_blocking(process.stdout.fileno(), False)
        try:
            yield process
        finally:
            process.kill()


def wait_for(process, words, meanwhile=lambda: time.sleep(0.05)):
    """Returns what was printed."""
    printed = ""
    while True:
        has_ended = process.poll() is not None
        printed += (process.stdout.read() or b"").decode()
        if words in printed:
            return printed
        assert not has_ended, printed + process.stderr.read().decode()
        meanwhile()


def slap_until(process, target, pad, words):
    """As a person does: slap, read the screen, and slap again if it still asks."""

    again_s = 0

    def slap():
        nonlocal again_s
        if time.monotonic() > again_s:
            target.order(Tap((pad,)))
            again_s = time.monotonic() + 1.25
        time.sleep(0.02)

    wait_for(process, words, slap)


def pads_hit(target, pads):
    """For each pad slapped, the pads that the board reports."""
    with connect(target.url, timeout_s=START_S) as connection:

        def listen(for_us):
            hits, first_us = [], None
            while True:
                for report in connection.read():
                    if isinstance(report, Hit):
                        hits.append(report.pad)
                    elif isinstance(report, Heartbeat):
                        first_us = first_us or report.device_us
                        if report.device_us - first_us > for_us:
                            return hits

        listen(100_000)
        found = []
        for pad in pads:
            target.order(Press((pad,)))
            target.order(Lift((pad,)))
            found.append(listen(400_000))
        return found


def test_two_swapped_wires_and_a_weak_pad_are_repaired_for_good(tmp_path):
    settings = tmp_path / "settings.json"
    build = Build(seed=SEED, swapped=(SWAPPED,), gains={WEAK: 0.2}, settings_path=str(settings))
    slaps = [0, 1, 2, WEAK, WEAK, WEAK]
    with VirtualTarget(build) as target:
        assert pads_hit(target, slaps) == [[0], [2], [1], [], [], []]

        with calibrating(target) as process:
            wait_for(process, "Clear the pads")
            process.stdin.write(b"\n")
            wait_for(process, "Slap seat 1's left")
            for pad, then in enumerate(["1's right", "2's left", "2's right", "3's left"]):
                slap_until(process, target, pad, f"Slap seat {then}")
            process.stdin.write(b"s" * 6)
            wait_for(process, "Save this")
            assert not settings.exists()
            process.stdin.write(b"\n")
            assert process.wait() == 0
            summary = process.stdout.read().decode()
        assert "1R is on the wire of 2L." in summary
        assert "2R is weak" in summary
        assert pads_hit(target, SWAPPED) == [[1], [2]]

    assert json.loads(settings.read_text())["pins"][:4] == [1, 4, 2, 5]
    with VirtualTarget(build) as restarted:  # the same seed, so the very hands that were missed
        assert pads_hit(restarted, slaps) == [[pad] for pad in slaps]


@pytest.mark.parametrize("ending", ["ctrl-c", "quit", "unplug"])
def test_stopping_before_the_save_changes_nothing(tmp_path, ending):
    settings = tmp_path / "settings.json"
    with (
        VirtualTarget(Build(settings_path=str(settings))) as target,
        calibrating(target, "--yes") as process,
    ):
        wait_for(process, "Slap seat 1's left")
        slap_until(process, target, 0, "Slap seat 1's right")
        if ending == "ctrl-c":
            process.send_signal(signal.SIGINT)
        elif ending == "quit":
            process.stdin.write(b"q")
        else:
            target.order(Plug(False))
        assert process.wait() == 1
        complaint = process.stderr.read().decode()
    assert complaint.endswith("Nothing was changed on the target.\n")
    assert "Traceback" not in complaint
    assert not settings.exists()


def test_a_board_that_cannot_write_is_not_said_to_have_saved(tmp_path):
    with (
        VirtualTarget(Build(settings_path=str(tmp_path / "absent" / "settings.json"))) as target,
        calibrating(target, "--yes") as process,
    ):
        wait_for(process, "Slap seat 1's left")
        slap_until(process, target, 0, "Slap seat 1's right")
        process.stdin.write(b"s" * 8)
        assert process.wait() == 1
        assert b"did not confirm" in process.stderr.read()


def test_meters_follow_a_hand_in_a_terminal_which_is_left_as_it_was():
    keys, terminal = os.openpty()
    before = termios.tcgetattr(terminal)
    drawing = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}
    with (
        VirtualTarget() as target,
        calibrating(target, "--meters", stdin=terminal, env=drawing) as process,
    ):
        assert "Slap" not in wait_for(process, "8R")
        target.order(Press((5,)))
        wait_for(process, "#|#")
        os.write(keys, b"q")
        wait_for(process, "\x1b[?25h")  # the cursor is back
        assert process.wait() == 0
    assert termios.tcgetattr(terminal) == before
    os.close(keys)
    os.close(terminal)


def test_simulated_hands_try_the_centre_and_follow_the_prompts_in_french():
    command = [*SLAPTARGET, "calibrate", "--virtual", "--lang", "fr"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        os.set_blocking(process.stdout.fileno(), False)
        assert "Le centre fonctionne." in wait_for(process, "la zone gauche de la place 2")
        process.stdin.write(b"s" * 7)
        assert "1G" in wait_for(process, "C’est enregistré sur la cible.")
        assert process.wait() == 0


def test_with_no_keyboard_it_says_so_and_does_not_wait_for_ever():
    with VirtualTarget() as target:
        connect(target.url, timeout_s=START_S).close()
        done = slaptarget("calibrate", "--port", target.url, stdin=subprocess.DEVNULL)
    assert done.returncode == 2
    assert "add --yes" in done.stderr
