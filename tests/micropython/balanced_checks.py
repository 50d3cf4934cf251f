"""The `balanced` scanner on the simulated chip. Runs the check named in argv."""

import sys
from array import array

from checks_support import (
    allocates,
    assert_two_counts_a_picofarad,
    open_scanner,
    periods_us,
    quiet_chip,
)

from slap_firmware.pins import S3_BALANCED
from slap_protocol import codes, ticks
from slap_protocol.messages import DIFFERENCE_ZERO

RAIL, CENTRE = 1 << 18, 1 << 21


def kit(pins=S3_BALANCED, wiring="balanced", has_centre=False):
    return quiet_chip("ESP32-S3", pins, wiring, has_centre)


def scanner_of(chip, pins=S3_BALANCED):
    return open_scanner(chip, "balanced", pins)


def count_with(chip, scanner, stray_na):
    chip.pads.stray_na = stray_na
    scanner.scan()
    return scanner.counts[0]


def check_a_stray_current_moves_no_count():
    chip = kit()
    chip.pads.idle_ff[1] = 80_000
    scanner = scanner_of(chip)
    still = count_with(chip, scanner, 0)
    for stray_na in (-6000, -3000, 3000, 6000):
        assert abs(count_with(chip, scanner, stray_na) / still - 1) <= 0.04, stray_na


def check_resistors_that_go_to_3v3_are_noticed_even_with_two_seats_and_a_short():
    for wiring in ("balanced", "charge"):
        chip = kit(S3_BALANCED[:4], wiring)
        chip.pads.shorted.add(S3_BALANCED[3])
        scanner = scanner_of(chip)
        assert scanner.wired_for_charge == (wiring == "charge") != scanner.self_test_passed
        scanner.scan()
        assert (scanner.counts[0] == scanner.ceiling) == scanner.wired_for_charge


def check_every_possible_edge_is_found():
    chip = kit((1,))
    chip.gpio.pull_kilohms = 660  # so that a pad small enough to settle spans the window
    scanner = scanner_of(chip, pins=(1,))
    seen = []
    for femtofarads in range(0, 150_000, 200):
        chip.pads.idle_ff[1] = femtofarads
        chip.clock.ns += 600_000
        scanner.scan()
        seen.append(scanner._times.rises[0])
    assert seen == sorted(seen)
    assert set(seen) == set(range(scanner._times.passes + 1))


def check_a_pad_that_stops_falling_is_faulty_only_after_longer_than_hum_could_last():
    chip = kit((1, 2))
    scanner = scanner_of(chip, pins=(1, 2))
    steps = ({1}, 73, False), ({1}, 1, True), ((), 1, False), ({1}, 1, False)
    for on_3v3, scans, faulty in steps:
        chip.gpio.on_3v3 = on_3v3
        for _ in range(scans):
            scanner.scan()
        assert [count == scanner.ceiling for count in scanner.counts] == [faulty, False]


def check_a_bare_board_fails_its_self_test_and_still_scans():
    scanner = scanner_of(kit(()))
    scanner.scan()
    assert (scanner.kind, scanner.self_test_passed) == (codes.SCANNER_BALANCED, False)
    assert list(scanner.counts) == [scanner.ceiling] * 16


def check_a_bare_pin_is_told_from_the_smallest_pad():
    chip = kit()
    chip.pads.idle_ff.update({1: 7000, 2: 15_000})
    scanner = scanner_of(chip)
    assert scanner.counts[0] < scanner.floor < scanner.counts[1]


def check_counts_do_not_depend_on_the_time_a_read_takes():
    for read_ns in (90, 125, 170, 260):
        chip = kit()
        chip.gpio.read_ns = read_ns
        assert_two_counts_a_picofarad(chip, scanner_of(chip), S3_BALANCED, 0.05)


def check_the_worst_hand_settles_and_crosses_at_the_worst_thresholds():
    for read_ns in (100, 146, 200):
        chip = kit()
        chip.gpio.read_ns = read_ns
        chip.gpio.pull_kilohms = 231  # 5% high
        chip.gpio.rise_mv[1], chip.gpio.fall_mv[1] = 2475, 825
        chip.pads.idle_ff[1] = 140_000
        scanner = scanner_of(chip)
        assert 0.7 * scanner.ceiling < scanner.counts[0] < 0.95 * scanner.ceiling


def check_scans_keep_their_pace_whatever_the_loop_does_and_across_the_wrap():
    chip = kit()
    scanner = scanner_of(chip)
    chip.clock.start_us = 2**30 - chip.clock.ns // 1000 - 3000
    scanner.scan()
    first_us = last_us = scanner.scan()
    for work_us in (0, 100, 240, 0, 40, 0):
        chip.clock.ns += 1000 * work_us
        now_us = scanner.scan()
        assert 550 <= ticks.diff(now_us, last_us) <= 562
        last_us = now_us
    assert 0 <= last_us < first_us
    chip.clock.ns += 5_000_000
    assert min(periods_us(scanner)) >= 550, "no hurrying after a late scan"


def check_a_scan_is_stamped_between_its_two_releases():
    chip = kit((1,))
    scanner = scanner_of(chip, pins=(1,))
    sensed_us = []
    chip.pads.femtofarads = lambda gpio: sensed_us.append(chip.clock.ticks_us()) or 30_000
    assert abs(scanner.scan() - sum(sensed_us) / 2) <= 2
    assert 70 <= sensed_us[1] - sensed_us[0] <= 73


def check_a_centre_is_found_by_its_divider_and_never_stepped_without():
    assert scanner_of(kit(has_centre=True)).has_centre
    chip = kit()
    scanner = scanner_of(chip)
    for _ in range(2):
        scanner.scan()
        assert (scanner.has_centre, scanner.centre_sign) == (False, 0)
        assert chip.gpio.outputs[0] == RAIL
    assert not chip.gpio.pulled_up


def check_the_coupling_alternates_with_the_centres_sign_and_a_stray_current_does_not():
    chip = kit(has_centre=True)
    chip.pads.idle_ff[1] = chip.pads.idle_ff[2] = 80_000
    chip.pads.centre_femtofarads = lambda gpio: 10_000 if gpio == 1 else 0
    chip.pads.stray_na = 1000
    scanner = scanner_of(chip)
    seen = {}
    for _ in range(2):
        scanner.scan()
        assert chip.gpio.outputs[0] == RAIL | (CENTRE if scanner.centre_sign > 0 else 0)
        seen[scanner.centre_sign] = [each - DIFFERENCE_ZERO for each in scanner.differences]
    # Each half moves by 230 kΩ × 10 pF × half the supply's share: 1.15 µs, or 15 counts.
    assert abs((seen[1][0] - seen[-1][0]) / 2 - 30) <= 2, seen
    assert seen[1][1] == seen[-1][1] > 20


def check_the_register_function_as_viper_on_plain_memory():
    kit(has_centre=True).install(real_viper=True)
    from slap_firmware.scanners import balanced

    memory = array("I", [0] * 17)
    memory[15] = 1 << 2  # GPIO 1 stays low, and GPIO 2 high
    balanced.GPIO_BASE = memory
    balanced.BalancedScanner._time_pass_ns = lambda _: 125  # memory takes no time
    scanner = balanced.BalancedScanner((1, 2))
    assert list(scanner.counts) == [scanner.ceiling] * 2
    assert [each - DIFFERENCE_ZERO for each in scanner.differences] == [-789, 789]
    assert (memory[2], memory[3], memory[9], memory[10]) == (RAIL, 0b110, 0b110, 0b110)
    assert not allocates(scanner.scan)


globals()[sys.argv[1]]()
