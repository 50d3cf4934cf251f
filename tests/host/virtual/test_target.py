"""The firmware on the virtual board, in this process and on a stepped clock."""

import queue
import time
from contextlib import suppress
from itertools import pairwise

import pytest

from slap_firmware.loop import Loop
from slap_protocol import codes, requests
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Arrival, Heartbeat, Hello, Hit, Release
from slaptarget.errors import UserError
from slaptarget.kit.target import open_target
from slaptarget.link.connection import connect
from slaptarget.virtual.board import VirtualBoard
from slaptarget.virtual.orders import (
    Back,
    Build,
    ChangeRoom,
    ChargeBody,
    Damage,
    Join,
    Lift,
    Press,
    Rest,
    RunUntil,
    Straddle,
    Tap,
    ToCentre,
)
from slaptarget.virtual.process import START_S, VirtualTarget
from slaptarget.virtual.world import START_US, World

T = START_US + 1_500_000


class Run:
    """Its own port."""

    def __init__(self, *orders, until_us=T + 1_000_000, **build):
        self.has_written = False
        self.reports, self.rows = [], []
        self._receiver = Receiver()
        waiting = queue.Queue()
        for order in (*orders, RunUntil(until_us), None):
            waiting.put(order)
        build = Build(stepped=True, settings_path="no such file", **build)
        world = World(build, self, waiting)
        board = VirtualBoard(build, world, self)
        self.knocks = []
        loop, reference = Loop(board), board.open_reference(None)
        with suppress(SystemExit):
            while loop.step():
                self.rows.append(world.disc.row)
                self.knocks += [world.disc.row.t_us - T] * reference()

    def of(self, kind):
        return [report for report in self.reports if isinstance(report, kind)]

    def times(self, kind):
        return {report.pad: report.device_us - T for report in self.of(kind)}

    def room(self):
        return 128

    def write(self, buffer, length):
        self.reports += self._receiver.feed(bytes(buffer[:length]))

    def read_into(self, buffer):
        reply = self._receiver.reply()
        buffer[: len(reply)] = reply
        return len(reply)


def test_slaps_are_timed_through_the_balanced_circuit_and_a_seed_repeats_every_scan():
    def run(seed):
        return Run(Tap((3, 8), T, gap_us=6000), seed=seed, room="winter")

    first = run(1)
    (hello,) = first.of(Hello)
    assert (hello.scanner, hello.scan_period_us) == (codes.SCANNER_BALANCED, 550)
    assert first.times(Hit) == pytest.approx({3: 0, 8: 6000}, abs=2500)
    assert first.times(Release).keys() == {3, 8}
    assert first.rows == run(1).rows != run(2).rows


def test_resting_hands_cost_twenty_scans_a_second_unless_every_scan_is_asked_for():
    def scans(**build):
        rows = Run(Rest((0, 1), T - 800_000), centre=True, until_us=T + 500_000, **build).rows
        assert all(a.centre_sign == -b.centre_sign for a, b in pairwise(rows))
        return sum(row.t_us > T for row in rows)

    assert (scans(), scans(every_scan=True)) == pytest.approx((10, 909), abs=1)


def test_hands_go_to_the_centre_and_come_back():
    run = Run(
        Rest((0, 1, 4, 5), T - 800_000),
        ToCentre(5, T),
        ToCentre(0, T + 7000),
        Back((0, 5), T + 300_000),
        centre=True,
    )
    assert run.of(Hello)[0].has_centre
    assert run.times(Arrival) == pytest.approx({5: 0, 0: 7000}, abs=1500)
    lifts_us = {5: -175_000, 0: -168_000}
    assert [0 <= run.times(Release)[pad] - lifts_us[pad] < 30_000 for pad in lifts_us] == [True] * 2
    assert run.of(Heartbeat)[-1].pads_down == 0b110011


def coupling(run, pad):
    before, last = run.rows[-2:]
    return last.centre_sign * (last.differences[pad] - before.differences[pad]) / 2


@pytest.mark.parametrize(
    ("orders", "build", "pad", "least", "most"),
    [
        ([ToCentre(0, T)], {}, 1, 25, 200),
        ([ToCentre(0, T)], {"centre_broken": True}, 1, -4, 4),
        ([ToCentre(0, T, sleeve=True)], {}, 1, 4, 25),
        ([ToCentre(0, T, feint_mm=30)], {}, 1, -4, 4),
        ([ToCentre(0, T), Lift((1,), T)], {}, 1, -4, 4),
        ([ToCentre(0, T), Join((0, 2), T)], {}, 5, 20, 200),
        ([ToCentre(0, T), Join((0, 2), T, for_us=5000)], {}, 5, -4, 4),
    ],
    ids=["a hand", "a broken wire", "a sleeve", "a feint", "a slip", "a lap", "a brush"],
)
def test_what_families_do_shows_in_the_coupling(orders, build, pad, least, most):
    run = Run(Rest((0, 1, 4, 5), T - 800_000), *orders, until_us=T + 300_000, centre=True, **build)
    assert least <= coupling(run, pad) <= most


def test_one_hand_on_two_pads_shows_a_lag_and_the_piezo_feels_its_true_contact():
    run = Run(Straddle((1, 2), T), lags_us={2: 4000}, piezo_pad=1)
    assert run.times(Hit)[2] - run.times(Hit)[1] == pytest.approx(4000, abs=1500)
    assert (run.knocks[0], run.knocks[-1]) == pytest.approx((300, 4700), abs=300)


def test_a_charger_and_static_can_be_switched_on_and_show_in_the_differences():
    def swing(*orders):
        rows = Run(Press((0,), T), *orders, until_us=T + 30_000).rows
        differences = [row.differences[0] for row in rows]
        return max(differences) - min(differences)

    assert 2 * swing() < min(swing(ChangeRoom("charger")), swing(ChargeBody(0, 2000)))


def test_broken_pads_are_found_by_the_firmware():
    run = Run(Damage(0, "shorted"), Damage(1, "open"), until_us=T + 2_000_000)
    assert run.of(Heartbeat)[-1].health[:3] == (codes.PAD_SHORTED, codes.PAD_OPEN, codes.PAD_OK)


def test_a_slow_scan_and_a_stall_show_in_the_scans_times():
    rows = Run(every_scan=True, scan_us=2000, stall_us=7000).rows
    assert {b.t_us - a.t_us for a, b in pairwise(rows)} == {2000, 9000}


def test_the_lights_that_the_firmware_draws_reach_the_parent():
    with VirtualTarget() as target, connect(target.url, timeout_s=START_S) as connection:
        connection.send(requests.set_lights([(255, 0, 0), (0, 0, 255)]))
        deadline = time.monotonic() + 30
        while len(set(target.lights)) < 2 and time.monotonic() < deadline:
            connection.read()
        shown = [tuple(map(bool, light)) for light in target.lights]
    assert (shown[0], shown[-1]) == ((True, False, False), (False, False, True))


def test_a_port_and_a_virtual_target_are_not_both_opened():
    with pytest.raises(UserError, match="not both"), open_target("COM3", Build()):
        pass
