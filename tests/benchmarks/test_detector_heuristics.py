"""Switches each of the detector's heuristics off, and shows a test that then fails.

Under CPython a `const` is an ordinary global, so the value that disables a rule can be patched in.
"""

# ruff: noqa: E501 - a row a line
from importlib import import_module

import pytest

from slaptarget.virtual.pads import CALM, NOISY
from tests.firmware.detector import test_hands as hands
from tests.firmware.detector import test_odd_pads as odd
from tests.firmware.detector import test_resting as resting
from tests.firmware.detector import test_resting_hands as held
from tests.firmware.detector import test_rooms as rooms
from tests.firmware.detector import test_stalls as stalls
from tests.support.detector_rig import LARGEST

NEVER = 1 << 29
WINTER = rooms.test_the_hardest_living_rooms_meet_their_targets, "winter"
BATTERY = rooms.test_the_hardest_living_rooms_meet_their_targets, "battery"
HUM = rooms.test_each_room_meets_its_targets, "noisy"

# The constant, the value that switches its rule off, then the test and its arguments.
HEURISTICS = [
    ("resting._NOISE_DEVIATIONS", 0, resting.test_the_noise_is_measured_and_gives_no_hit, 8.0),
    ("resting._SWING_MARGIN", 0, odd.test_strong_hum_on_a_bare_pad_is_no_hit),
    ("resting._SWING_GROWTH", 1000, odd.test_a_short_dip_does_not_pass_for_hum),
    ("resting._PULL_SHARE", 25_600, hands.test_a_hovering_hand_is_slow_to_become_the_baseline),
    ("resting._SUNK_US", NEVER, resting.test_a_hand_at_power_up_gives_no_event_and_its_pad_recovers, CALM, 1),
    ("resting._RAISED_US", NEVER, odd.test_a_level_that_rises_slowly_or_a_little_is_no_hit, 40, 1),
    ("health._LIVELY_NOISE", 0, resting.test_a_quiet_pad_is_not_frozen_and_never_stops_working),
    ("health._BROKEN_US", 0, odd.test_a_firm_slap_that_clips_is_one_hit, 400, 400, 0),
    ("levels._SPARSE_SPAN_US", NEVER, rooms.test_a_31_ms_scan_finds_every_hand_and_calls_none_within_6_ms),
    ("levels._LARGEST_HAND", 1000, odd.test_a_wet_pad_does_not_deafen_the_others),
    ("levels._CROSSTALK_SHARE", 0, hands.test_crosstalk_from_very_strong_hands_is_no_hit),
    ("levels._DIMMING_COUNTS", NEVER, *BATTERY),
    ("levels._DIMMEST_SHARE", 0, hands.test_a_hovering_hand_in_a_crowd_of_small_ones_is_no_hit),
    ("levels._OWN_NOISE_SHARE", 0, held.test_other_noise_is_not_blamed_on_the_charger, held.NOISY_PAD),
    ("levels._NOISE_SPAN_US", NEVER, held.test_other_noise_is_not_blamed_on_the_charger, held.SLOW_HUM),
    ("slaps._WAIT_US", 8000, hands.test_hands_too_slow_for_a_slap_are_seldom_earlier_than_they_claim, NOISY, 3),
    ("slaps._FIRM_US", 1, rooms.test_one_configuration_serves_other_rooms, *rooms.OTHER_ROOMS["harsh"]),
    ("corner._STILL_COMING", 1000, hands.test_hands_too_slow_for_a_slap_are_seldom_earlier_than_they_claim, CALM, 0),
    ("curve._ROLLING_SHARE", 25_600, hands.test_a_quick_hand_that_rolls_down_from_its_fingertips_is_timed_as_a_slap, 7000),
    ("matching._FIT_WEIGHT", 1000, *WINTER),
    ("matching._GOOD_MISFIT", NEVER, hands.test_a_curve_that_no_landing_explains_is_unsure),
    ("stalls._PLAIN_US", NEVER, stalls.test_a_plain_stall_is_unsure_at_any_table),
    ("stalls._SUSPECT_US", NEVER, stalls.test_a_slight_stall_is_covered_at_a_table_that_stalls),
    ("stalls._WARY_DOUBT_US", 0, stalls.test_a_flat_hand_is_less_sure_at_a_table_that_stalls),
    ("stalls._BLUR_SHARE", 0, rooms.test_the_hardest_living_rooms_meet_their_targets, "battery"),
    ("presses._GAP_SCANS", NEVER, hands.test_a_draw_at_the_last_moment_that_is_allowed_leaves_quick_small_hands_covered, 3300),
    ("holds._PILING_US", 0, held.test_a_still_hand_stays_down_when_its_owners_other_hand_joins_a_pile, 150_000),
    ("holds._BOUNCE_US", 0, hands.test_a_bounce_is_one_hit, "calm", 15_000),
    ("holds._FELT_SHARE", 0, held.test_a_lift_is_reported_within_35_ms, LARGEST),
    ("holds._GONE_SHARE", 0, held.test_a_large_hand_that_lifts_a_little_is_no_new_hit_until_it_comes_down_again),
    ("holds._GONE_BAR_SHARE", 0, held.test_a_hand_that_peels_off_slowly_is_released_and_does_not_hit_again),
    ("holds._WILDEST_THRESHOLDS", 1000, odd.test_a_firm_slap_that_clips_is_one_hit, 65535, 2000, 0),
    ("holds._CREEP_STEPS", NEVER, odd.test_a_slap_is_heard_on_top_of_a_step_that_creeps),
    ("holds._FIDGET_US", 0, held.test_a_hand_whose_pressure_wanders_stays_down_for_ten_minutes),
    ("holds._OBJECT_US", NEVER, hands.test_an_object_left_on_a_pad_is_released_after_three_minutes_and_the_pad_plays_again),
    ("shifts._DIP_MARGIN_SHARE", -1, odd.test_a_dip_is_no_hit_and_costs_no_later_slap, 40, 0.08),
    ("shifts._LONGEST_DIP_US", 0, odd.test_a_dip_at_a_31_ms_scan_is_no_hit),
    ("shifts._MOST_SHARE", 256, odd.test_a_step_on_most_pads_is_no_hit),
    ("corner._UNAPPROACHED_SHARE", -256, odd.test_a_step_on_every_pad_is_no_hit, 600, 0.008),
    ("corner._UNAPPROACHED_SHARE", 256, hands.test_sixteen_hands_at_once_are_all_reported_as_ties),
    ("shifts._ALIKE_SHARE", 0, odd.test_at_a_31_ms_scan_hands_of_all_sizes_on_every_pad_are_hits),
    ("shifts._FEWEST_PADS", 0, odd.test_two_like_hands_on_two_pads_are_hits_at_a_31_ms_scan),
    ("curve._SLOPE_DOUBT", 100_000, *HUM),
    ("matching._CROSSTALK_NOISE", 0, *WINTER),
    ("matching._SCAN_BLUR_SHARE", 0, *WINTER),
    ("corner._CLIPPED_THRESHOLDS", 10_000, odd.test_a_firm_slap_that_clips_is_one_hit, 65535, 2000, 2500),
    ("corner._EARLY_US", 0, rooms.test_a_31_ms_scan_finds_every_hand_and_calls_none_within_6_ms),
    ("corner._HIDDEN_LANDING_US", NEVER, hands.test_a_31_ms_scan_allows_for_a_bounce_only_where_one_fits, (5, 9, 46), 625_000, 34_000),
    ("corner._APPROACH_SHARE", 0, hands.test_a_31_ms_scan_allows_for_a_bounce_only_where_one_fits, (1, 9, 46), 660_000, 18_000),
    ("slaps._RISING_SHARE", 25_600, hands.test_a_large_hand_laid_down_is_not_timed_while_it_still_comes),
    ("presses._NOISE_DOUBT_US", 0, held.test_under_a_chargers_switching_noise_hands_tie_and_the_cause_is_reported),
    ("presses._NOISE_ABSENCE_US", 0, held.test_switching_noise_does_not_lift_a_resting_hand),
    ("holds._STILL_US", NEVER, odd.test_a_slow_slap_is_heard_on_top_of_a_step),
    ("holds._STILL_US", -1, held.test_a_wandering_hand_that_suddenly_presses_harder_is_no_new_hit),
    ("holds._SLAP_NOTICE_US", 0, odd.test_a_slow_slap_is_heard_on_top_of_a_step),
]  # fmt: skip


@pytest.mark.parametrize("row", HEURISTICS, ids=[f"{row[0]}={row[1]}" for row in HEURISTICS])
def test_a_test_fails_without_it(row, monkeypatch):
    constant, off, test, *arguments = row
    module, name = constant.split(".")
    monkeypatch.setattr(import_module(f"slap_firmware.detector.{module}"), name, off)
    with pytest.raises((AssertionError, ValueError)):  # the second, for too few or many events
        test(*arguments)
