"""Doubts the hands that stall: whose curve takes long over its top, beside its foot.

Either the arm slowed such a hand, and it touches last, or the pad did, and it has touched already,
as when it lands tilted. A usual landing fits its curve nearly as well, so one slight stall proves
nothing. But a table that stalls often is landing in a way that the catalogue lacks.
"""

from array import array

from slap_protocol.portable import const, micropython, ptr32

_SHARE_BITS = const(8)

# The crossings, by their percentage of the plateau.
_AT_20 = const(0)
_AT_40 = const(2)
_AT_50 = const(3)
_AT_80 = const(6)
_AT_90 = const(7)

# These are fitted to simulated hands.
_FOOT_SHARE = const(76)  # of the time from 20 to 40%, which the top may take
_TAIL_SHARE = const(95)  # of the time from 90% to the supposed contact, which counts as top
_BLUR_SHARE = const(553)  # noise alone can stretch the top, by this much of its share of the rise
_PLAIN_US = const(1815)  # such a stall is doubted at any table,
_SUSPECT_US = const(715)  # and this one at a table that stalls
_DOUBTED_SHARE = const(164)  # of its rise
_WARY_DOUBT_US = const(540)  # for the other hands there: some of them hide a stall

# A table's habit is the mean of its last 64 stalls, each counted only between these limits.
_SLIGHT_US = const(360)
_CLEAR_US = const(1010)
_MEMORY_BITS = const(6)
_USUAL_HABIT_US = const(54)  # flat, fingers-first and braking hands mostly stay under this
_FIRST_HABIT_US = const(51)  # so near it that the first clear stall makes the table suspect


class Stalls:
    def __init__(self, crossings_us: "array[int]") -> None:
        self._crossings_us = crossings_us
        self._habit = _FIRST_HABIT_US << _MEMORY_BITS

    @micropython.viper
    def doubt_us(self, contact_us: int, noise: int, plateau: int) -> int:
        """What to add to the uncertainty of the curve that has just been matched. Call it once."""
        times_us = ptr32(self._crossings_us)
        span_us = times_us[_AT_90] - times_us[_AT_20]
        excess = (contact_us - times_us[_AT_90]) * _TAIL_SHARE
        excess -= (times_us[_AT_40] - times_us[_AT_20]) * _FOOT_SHARE
        excess -= noise * _BLUR_SHARE // plateau * span_us
        stall_us = times_us[_AT_80] - times_us[_AT_50] + (excess >> _SHARE_BITS)

        habit = int(self._habit)
        habit -= habit >> _MEMORY_BITS
        if stall_us > _SLIGHT_US:
            habit += (stall_us if stall_us < _CLEAR_US else _CLEAR_US) - _SLIGHT_US
        self._habit = habit

        is_wary = habit > _USUAL_HABIT_US << _MEMORY_BITS
        if stall_us > (_SUSPECT_US if is_wary else _PLAIN_US):
            return span_us * _DOUBTED_SHARE >> _SHARE_BITS
        return _WARY_DOUBT_US if is_wary else 0
