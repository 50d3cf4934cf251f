"""Hands that land in a way that the catalogue lacks."""

from dataclasses import replace

from slaptarget.virtual.pads import CALM, Hand
from tests.support.detector_rig import Rig, assert_covers

FLAT = Hand(speed_m_s=2)
TILTED = Hand(speed_m_s=2, tilt_mm=6)
HEEL_FIRST = Hand(area_cm2=35, speed_m_s=1, body_pf=60, arch_mm=5, first_share=0.45)
QUIET = [FLAT] * 60


def last_of(hands):
    """The last hand's hit, and its true contact."""
    rig = Rig(replace(CALM, scan_us=550), pad_count=1)
    contacts_us = range(500_000, 500_000 + 200_000 * len(hands), 200_000)
    for contact_us, hand in zip(contacts_us, hands, strict=True):
        rig.slap(0, contact_us, hand, hold_us=50_000)
    return rig.run_sparsely(contacts_us.stop).hits[-1], contacts_us[-1]


def test_a_plain_stall_is_unsure_at_any_table():
    hit, _ = last_of([*QUIET, HEEL_FIRST])
    assert hit.uncertainty_us > 3000
    assert_covers(*last_of([*QUIET, Hand(speed_m_s=1, arch_mm=4, first_share=0.4)]))


def test_a_slight_stall_is_covered_at_a_table_that_stalls():
    assert_covers(*last_of([HEEL_FIRST, HEEL_FIRST, TILTED]))


def test_a_flat_hand_is_less_sure_at_a_table_that_stalls():
    wary, _ = last_of([HEEL_FIRST, HEEL_FIRST, FLAT])
    calm, _ = last_of([FLAT, FLAT, FLAT])
    assert 300 < wary.uncertainty_us - calm.uncertainty_us < 700


def test_a_table_that_lands_flat_again_is_trusted_again():
    hit, _ = last_of([HEEL_FIRST, HEEL_FIRST, *QUIET, TILTED])
    assert hit.uncertainty_us < 1500
