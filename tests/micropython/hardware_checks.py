"""The scanners, the port and the board on the simulated chip. Runs the check named in argv."""

import sys
from array import array

import micropython
from checks_support import (
    allocates,
    assert_two_counts_a_picofarad,
    boot,
    open_scanner,
    periods_us,
    quiet_chip,
)
from simulated_board_chip import Chip

from slap_firmware.pins import ESP32_GROUNDS, ESP32_TOUCH, S3_BALANCED
from slap_protocol import codes

ALL_KITS = [
    ("ESP32-S3", S3_BALANCED, "balanced"),
    ("ESP32", ESP32_TOUCH, "touch"),
    ("ESP32", ESP32_TOUCH, "stock"),
]


def check_the_board_knows_its_chip_and_speeds_it_up():
    for name, code in (("ESP32", codes.CHIP_ESP32), ("ESP32-S3", codes.CHIP_ESP32_S3)):
        chip = quiet_chip(name)
        board = boot(chip)
        assert (board.chip, chip.cpu_hz) == (code, 240_000_000)
    ids = {board.new_boot_id() for _ in range(64)}
    assert len(ids) > 60
    assert 1 << 29 <= max(ids) < 1 << 30


def check_an_unsupported_chip_is_named_and_left_alone():
    chip = quiet_chip("ESP32-C3")
    try:
        message = boot(chip)
    except ValueError as error:
        message = str(error)
    assert message.endswith("this is ESP32-C3")
    assert chip.cpu_hz == 160_000_000


def check_main_raises_the_clock_before_it_compiles_the_firmware():
    chip = quiet_chip()
    chip.install()
    imported = []
    sys.modules["machine"].freq = lambda hz: imported.extend(sys.modules) or sys.exit()
    try:
        __import__("main")
    except SystemExit:
        imported = [name for name in imported if name.startswith("slap_firmware.")]
    assert sorted(imported) == ["slap_firmware.chips", "slap_firmware.cpu"]


def check_importing_touches_no_hardware():
    chip = quiet_chip()
    chip.install()
    for name in (
        "board",
        "scanners.balanced",
        "scanners.stock",
        "scanners.touch",
    ):
        __import__("slap_firmware." + name)
    assert (chip.clock.ns, chip.cpu_hz) == (0, 160_000_000)


def check_each_pad_follows_its_own_pin():
    for name, pins, kind in ALL_KITS:
        chip = quiet_chip(name, pins)
        scanner = open_scanner(chip, kind, pins)
        assert (codes.SCANNER_NAMES[scanner.kind], scanner.self_test_passed) == (kind, True)
        for pin in pins:
            chip.pads.idle_ff[pin] += 25_000
            assert_two_counts_a_picofarad(chip, scanner, pins, 0.07)
            chip.pads.idle_ff[pin] -= 25_000


def check_a_shorted_pad_reads_the_ceiling_and_the_rest_work():
    for name, pins, kind in ALL_KITS:
        chip = quiet_chip(name, pins)
        chip.pads.shorted.add(pins[-1])
        scanner = open_scanner(chip, kind, pins)
        assert_two_counts_a_picofarad(chip, scanner, pins[:-1], 0.05)
        assert scanner.self_test_passed
        assert scanner.counts[-1] == scanner.ceiling


def check_stamps_cross_the_clock_wrap_at_the_true_period():
    for kind, shortest, longest in (
        ("touch", 830, 1000),
        ("stock", 31_100, 31_300),
    ):
        chip = quiet_chip()
        scanner = open_scanner(chip, kind)
        chip.clock.start_us = 2**30 - chip.clock.ns // 1000 - 4 * longest
        scanner.scan()
        first_us = scanner.scan()
        assert all(shortest <= period <= longest for period in periods_us(scanner)), kind
        assert 0 <= scanner.scan() < first_us < 2**30


def check_the_small_kits_ground_pins_are_held_low():
    chip = quiet_chip()
    open_scanner(chip, "touch")
    assert (chip.gpio.enabled[0], chip.gpio.outputs[0]) == (sum(1 << n for n in ESP32_GROUNDS), 0)


def check_touch_is_not_fooled_by_a_stale_done_flag():
    for stale_done_ns in (0, 300_000, 10**9):
        for clock_khz in (8050, 8500, 9200):
            chip = quiet_chip()
            chip.touch.stale_done_ns, chip.touch.clock_khz = stale_done_ns, clock_khz
            scanner = open_scanner(chip, "touch")
            before = chip.touch.measurements
            periods_us(scanner, 9)
            assert (scanner.kind, chip.touch.measurements) == (codes.SCANNER_TOUCH, before + 10)


def check_touch_waits_for_done_when_the_clock_is_slow():
    chip = quiet_chip()
    chip.touch.clock_khz = 6000
    scanner = open_scanner(chip, "touch")
    assert scanner.kind == codes.SCANNER_TOUCH
    assert min(periods_us(scanner)) > 7055 / 6


def check_touch_and_stock_stamp_the_middle_of_the_window():
    for kind in ("touch", "stock"):
        chip = quiet_chip()
        scanner = open_scanner(chip, kind)
        sensed = []
        chip.pads.femtofarads = lambda gpio, c=chip, s=sensed: (
            s.append(c.clock.ticks_us()) or 30_000
        )
        scanner.scan()
        assert abs(scanner.scan() - sensed[-1]) < 50, kind


def check_a_hung_touch_block_times_out_and_recovers():
    for kind, limit_us in (("touch", 2000), ("stock", 71_000)):
        chip = quiet_chip()
        scanner = open_scanner(chip, kind)
        scanner.scan()
        before = list(scanner.counts)
        chip.touch.hangs = True
        chip.pads.idle_ff[4] += 20_000
        assert all(0 < period < limit_us for period in periods_us(scanner))
        assert list(scanner.counts) == before
        chip.touch.hangs = False
        assert_two_counts_a_picofarad(chip, scanner, ESP32_TOUCH, 0.05)


def check_a_quiet_touch_pad_is_frozen_only_when_the_block_hangs():
    for kind in ("touch", "stock"):
        chip = quiet_chip()
        scanner = open_scanner(chip, kind)
        from slap_firmware.detector import Detector

        detector = Detector(8, scanner.ceiling, scanner.floor)
        for health in (codes.PAD_OK, codes.PAD_FROZEN):
            until_ns = chip.clock.ns + 12 * 10**9
            while chip.clock.ns < until_ns:
                detector.feed(scanner.counts, scanner.scan())
                chip.clock.ns += 8_000_000 if kind == "touch" else 25_000_000  # spares the polling
            assert [detector.health(pad) for pad in range(8)] == [health] * 8, kind
            chip.touch.hangs = True


def check_touch_falls_back_to_stock_and_says_so():
    chip = quiet_chip()
    chip.touch.ignores_trigger = True  # DONE and the readings are still there, from the timer
    scanner = open_scanner(chip, "touch")
    assert (scanner.kind, scanner.self_test_passed) == (codes.SCANNER_STOCK, False)
    assert_two_counts_a_picofarad(chip, scanner, ESP32_TOUCH, 0.02)


def check_a_dead_touch_block_still_gives_a_scanner():
    for kind in ("touch", "stock"):
        chip = quiet_chip()
        chip.touch.hangs = True
        assert not open_scanner(chip, kind).self_test_passed


def check_stock_gives_one_scan_a_measurement_even_when_nothing_changes():
    chip = quiet_chip()
    scanner = open_scanner(chip, "stock")
    before = chip.touch.measurements
    for work_ms in (0, 1, 20, 0, 28):
        chip.clock.ns += work_ms * 1_000_000
        scanner.scan()
    assert chip.touch.measurements == before + 5


def check_any_scanner_can_follow_any_other_across_a_soft_reset():
    for first in ("touch", "stock"):
        for second in ("touch", "stock"):
            chip = quiet_chip()
            open_scanner(chip, first, ESP32_TOUCH[:3]).scan()
            scanner = open_scanner(chip, second)
            assert codes.SCANNER_NAMES[scanner.kind] == second
            assert bool(chip.touch.timer_runs()) == (second == "stock")
            assert_two_counts_a_picofarad(chip, scanner, ESP32_TOUCH, 0.05)


def check_scanning_allocates_nothing():
    for name, pins, kind in ALL_KITS:
        chip = Chip(name, pins)
        scanner = open_scanner(chip, kind, pins)
        chip.pads.shorted.add(pins[0])
        assert not allocates(scanner.scan), kind
        assert allocates(lambda scanner=scanner: (scanner.scan(), scanner.counts[:1])), (
            "the control"
        )
        chip.touch.hangs = True
        assert not allocates(scanner.scan), kind


def check_touch_registers_stay_within_a_31_bit_chips_small_ints():
    """This interpreter has 63-bit small ints, so it would not show the allocation."""
    for kind in ("touch", "stock"):
        chip = quiet_chip(pins=())  # bare pins read highest
        scanner = open_scanner(chip, kind)
        chip.touch.widest = 0
        periods_us(scanner)
        assert 1 << 29 < chip.touch.widest < 1 << 30


def check_the_register_functions_as_viper_on_plain_memory():
    """The model runs these as bytecode, so here they run compiled."""
    chip = quiet_chip("ESP32")
    chip.install(real_viper=True)
    from slap_firmware import uart

    status = array("I", [0xE300C000 | 100 << 16])  # above the ESP32's field is a state machine's
    uart._STATUS[codes.CHIP_ESP32] = (status, uart._STATUS[codes.CHIP_ESP32][1])
    port = uart.Uart(codes.CHIP_ESP32)
    assert port.room() == 28
    assert not allocates(port.room)


def check_room_follows_the_fifo():
    for name in ("ESP32", "ESP32-S3"):
        chip = quiet_chip(name)
        port = boot(chip).port
        assert port.room() == 128
        chip.uart.send(128)
        assert port.room() == 0
        chip.clock.ns += 1_000_000
        assert port.room() == 11


def echo():
    """Copies input to output through the port, with the heap locked, until the input rests."""
    port = boot(quiet_chip()).port
    buffer = bytearray(100)
    micropython.heap_lock()
    while count := port.read_into(buffer):
        port.write(buffer, count)
    micropython.heap_unlock()


globals()[sys.argv[1]]()
