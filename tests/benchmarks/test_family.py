"""Fidgeting families play to the referee, and every verdict is set against the rulebook's."""

from collections import Counter

import pytest

from tests.support import family

READINGS = 20_000  # on each kind of target
FIRST_SEED = 2_000_000  # the gestures were not tuned on these
OUTCOMES = ("right", "asked", "void", "no reading", "WRONG")


@pytest.mark.parametrize(
    ("style", "has_centre"), [("pile", True), ("pile", False), ("pads", False)]
)
def test_family(style, has_centre, capsys):
    outcomes = family.tally(style, has_centre, READINGS, FIRST_SEED)
    rows = {habit.__name__: outcomes[habit] for habit in family.HABITS[style]}
    rows["all"] = sum(rows.values(), Counter())
    share = family.unasked_share(outcomes)
    with capsys.disabled():
        print(f"\n{style}, {'with a' if has_centre else 'no'} centre (simulated)")
        print(" " * 32, *(f"{name:>10}" for name in OUTCOMES))
        for habit, counts in rows.items():
            print(f"{habit:32}", *(f"{counts[name]:10}" for name in OUTCOMES))
        print(f"Settled unasked, of the habits that should be: {share:.1%}")
    assert rows["all"]["WRONG"] == 0
    assert share >= 0.97 or (style, has_centre) == ("pile", False)
