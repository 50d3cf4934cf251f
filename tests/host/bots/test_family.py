"""A quick sample of tests/benchmarks/test_family.py."""

import pytest

from tests.support import family


@pytest.mark.parametrize(
    ("style", "has_centre"), [("pads", False), ("pile", True), ("pile", False)]
)
def test_no_habit_gives_a_wrong_card_or_penalty(style, has_centre):
    outcomes = family.tally(style, has_centre, readings=500)
    assert set(outcomes) == set(family.HABITS[style])
    assert [habit.__name__ for habit, counts in outcomes.items() if counts["WRONG"]] == []
    assert family.unasked_share(outcomes) > 0.9 or (style, has_centre) == ("pile", False)
