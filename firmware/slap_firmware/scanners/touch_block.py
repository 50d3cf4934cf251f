"""The ESP32's touch peripheral, which the `touch` and `stock` scanners share.

It counts how often each pad charges and discharges within a window, so a reading falls as the
capacitance rises. `TouchPad.read()` is never called: it sleeps up to 10 ms, never returns if the
block hangs, raises on a firm touch, and switches its pad off once the timer is stopped (ESP-IDF
components/driver/touch_sensor/esp32/touch_sensor.c, _touch_pad_read).

Registers go through `mem32`, whose accesses are volatile and so stay in order. Their addresses,
and the values read while scanning, fit a small int.
"""

from array import array

import machine

from slap_protocol.portable import const, micropython, ptr8, ptr16

# ESP-IDF components/soc/esp32/register/soc/sens_reg.h, from DR_REG_SENS_BASE in reg_base.h.
_CTRL1 = const(0x3FF48858)  # SENS_SAR_TOUCH_CTRL1_REG
_WINDOW_MASK = const(0xFFFF)  # SENS_TOUCH_MEAS_DELAY
_OUT1 = const(0x3FF48870)  # SENS_SAR_TOUCH_OUT1_REG to OUT5: the even slot is the high half
_CTRL2 = const(0x3FF48884)  # SENS_SAR_TOUCH_CTRL2_REG
_DONE = const(1 << 10)  # SENS_TOUCH_MEAS_DONE
_FSM_EN = const(1 << 11)  # SENS_TOUCH_START_FSM_EN
_START_EN = const(1 << 12)  # SENS_TOUCH_START_EN
_START_FORCE = const(1 << 13)  # SENS_TOUCH_START_FORCE
# rtc_cntl_reg.h beside it.
_STATE0 = const(0x3FF48018)  # RTC_CNTL_STATE0_REG
_TIMER_EN = const(1 << 23)  # RTC_CNTL_TOUCH_SLP_TIMER_EN
# MicroPython ports/esp32/machine_touchpad.c, with 8 and 9 swapped as touch_ll_read_raw_data does
# in ESP-IDF components/hal/esp32/include/hal/touch_sensor_ll.h.
_SLOT_GPIOS = (4, 0, 2, 15, 13, 12, 14, 27, 32, 33)
# components/hal/include/hal/touch_sensor_legacy_types.h, TOUCH_PAD_MEASURE_CYCLE_DEFAULT.
STOCK_WINDOW_CYCLES = const(0x7FFF)

CEILING = const(1000)  # 500 pF, far beyond a hand: a reading of 0 is a short
# An estimate: a bare pin, taken as 10 pF, is reported to read 76 in a window of 4,250 cycles.
_CYCLES_PER_COUNT_AT_READING_1 = 2.8


class TouchBlock:
    """Starts with the driver's timer running, as after a reset."""

    def __init__(self, pins: tuple[int, ...]) -> None:
        self.readings = array("H", [0] * len(pins))
        self._odd = 0
        self._mem32 = machine.mem32
        self._pad_count = len(pins)
        self._slots = bytes(_SLOT_GPIOS.index(pin) for pin in pins)
        # A soft reset keeps the registers, and with the timer stopped the driver would leave each
        # new pad switched off (touch_sensor.c, touch_pad_config).
        self.start_timer()
        for pin in pins:
            machine.TouchPad(machine.Pin(pin))

    def start_timer(self) -> None:
        """touch_pad_set_fsm_mode(TOUCH_FSM_MODE_TIMER), with the driver's own window."""
        self.set_window(STOCK_WINDOW_CYCLES)
        _change(_CTRL2, _START_EN | _START_FORCE, _FSM_EN)
        _change(_STATE0, 0, _TIMER_EN)

    def set_window(self, cycles: int) -> None:
        _change(_CTRL1, _WINDOW_MASK, cycles)
        self._count_at_reading_1 = int(cycles / _CYCLES_PER_COUNT_AT_READING_1)

    @micropython.viper
    def trigger(self) -> int:
        """touch_ll_start_sw_meas. DONE may go on showing the last measurement for a while."""
        mem32 = self._mem32
        started = int(mem32[_CTRL2]) | _START_EN
        mem32[_CTRL2] = started
        mem32[_CTRL2] = started ^ _START_EN
        return 0

    @micropython.viper
    def is_done(self) -> bool:
        return int(self._mem32[_CTRL2]) & _DONE != 0

    @micropython.viper
    def read(self, counts_out: object) -> int:
        """Fills `readings`, and `counts` with their reciprocals, which follow the capacitance.

        A reading is so coarse that a quiet pad's may never change. Every other measurement adds
        one to the counts, so that they stand still, and look frozen, only when the block does.
        """
        counts, readings = ptr16(counts_out), ptr16(self.readings)
        slots = ptr8(self._slots)
        mem32, count_at_reading_1 = self._mem32, int(self._count_at_reading_1)
        self._odd = odd = int(self._odd) ^ 1
        for pad in range(int(self._pad_count)):
            word = int(mem32[_OUT1 + (slots[pad] >> 1) * 4])
            readings[pad] = reading = (word if slots[pad] & 1 else word >> 16) & 0xFFFF
            count = count_at_reading_1 // reading + odd if reading else CEILING
            counts[pad] = count if count < CEILING else CEILING
        return 0


def stop_timer() -> None:
    """touch_pad_set_fsm_mode(TOUCH_FSM_MODE_SW): the block now measures only when triggered."""
    _change(_STATE0, _TIMER_EN, 0)
    _change(_CTRL2, _START_EN, _FSM_EN | _START_FORCE)


def _change(register: int, clear_bits: int, set_bits: int) -> None:
    machine.mem32[register] = machine.mem32[register] & ~clear_bits | set_bits
